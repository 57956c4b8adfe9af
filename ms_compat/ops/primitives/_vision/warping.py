"""Primitives that read an image at places that a tensor gives."""

from ms_compat._core import checks, declare
from ms_compat._core.base import unwrap, wrap
from ms_compat._core.errors import api, op
from ms_compat._core.old_calls import renamed
from ms_compat._ops.vision import resizing, warping
from ms_compat._ops.vision.resizing import Size
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = ["AffineGrid", "ExtractGlimpse", "GridSampler2D", "GridSampler3D", "ScaleAndTranslate"]


class _GridSampler(Primitive):
    _rank: int

    @api
    def __init__(
        self, interpolation_mode: str = "bilinear", padding_mode: str = "zeros", align_corners: bool = False
    ) -> None:
        super().__init__()
        self.interpolation_mode, self.padding_mode = warping.check_grid_modes(interpolation_mode, padding_mode)
        self.align_corners = checks.flag("align_corners", align_corners)

    @renamed(input="input_x")
    @op
    def __call__(self, input_x: Tensor, grid: Tensor) -> Tensor:
        checks.rank("input_x", unwrap(input_x), self._rank)
        return warping.grid_sample(input_x, grid, self.interpolation_mode, self.padding_mode, self.align_corners)


class GridSampler2D(_GridSampler):
    """Primitive form of `ops.grid_sample`, for images."""

    _rank = 4


class GridSampler3D(_GridSampler):
    """Primitive form of `ops.grid_sample`, for volumes."""

    _rank = 5


class AffineGrid(Primitive):
    """Primitive form of `ops.affine_grid`."""

    @api
    def __init__(self, align_corners: bool = False) -> None:
        super().__init__()
        self.align_corners = checks.flag("align_corners", align_corners)

    def __call__(self, theta: Tensor, output_size: Size) -> Tensor:
        return warping.affine_grid(theta, output_size, self.align_corners)


class ScaleAndTranslate(Primitive):
    """Scales and then shifts NHWC images through a filter. The result is float32."""

    @api
    def __init__(self, kernel_type: str = "lanczos3", antialias: bool = True) -> None:
        super().__init__()
        kernel = checks.instance("kernel_type", kernel_type, str)
        self.kernel_type = checks.one_of("kernel_type", kernel, tuple(warping.FILTERS))
        self.antialias = checks.flag("antialias", antialias)

    @op
    def __call__(self, images: Tensor, size: Size, scale: Tensor, translation: Tensor) -> Tensor:
        t, lengths = checks.rank("images", unwrap(images), 4), resizing.check_size("size", size, 2)
        factors = checks.shape_is("scale", checks.floating("scale", unwrap(scale)), (2,)).float()
        shifts = checks.shape_is("translation", checks.floating("translation", unwrap(translation)), (2,)).float()
        return wrap(warping.scale_and_translate(t, lengths, factors, shifts, self.kernel_type, self.antialias))


@declare.no_effect("uniform_noise", 'Beyond requiring `noise="uniform"`, as in MindSpore')
class ExtractGlimpse(Primitive):
    """Cuts a window from each NHWC image, and fills what lies outside the image with noise."""

    @api
    def __init__(
        self, centered: bool = True, normalized: bool = True, uniform_noise: bool = True, noise: str = "uniform"
    ) -> None:
        super().__init__()
        self.centered, self.normalized = checks.flag("centered", centered), checks.flag("normalized", normalized)
        self.uniform_noise = checks.flag("uniform_noise", uniform_noise)
        kinds = ("uniform",) if uniform_noise else ("uniform", "gaussian", "zero")
        self.noise = checks.one_of("noise", checks.instance("noise", noise, str), kinds)

    @op
    def __call__(self, x: Tensor, size: Size, offsets: Tensor) -> Tensor:
        t, lengths = checks.rank("x", checks.floating("x", unwrap(x)), 4), resizing.check_size("size", size, 2)
        centres = checks.shape_is("offsets", checks.floating("offsets", unwrap(offsets)), (len(t), 2))
        return wrap(warping.glimpses(t, lengths, centres, self.centered, self.normalized, self.noise))
