"""Primitives for object detection: boxes and regions."""

from collections.abc import Sequence

import torch

from ms_compat._core import checks, declare, rng
from ms_compat._core.base import unwrap, wrap, wrap_all
from ms_compat._core.errors import api, op
from ms_compat._ops.vision import _random_crop, boxes, regions
from ms_compat._ops.vision.boxes import NO_SCALE, NO_SHIFT, Floats
from ms_compat._ops.vision.resizing import Size
from ms_compat.common.tensor import Tensor
from ms_compat.ops.primitive import Primitive

__all__ = [
    "IOU",
    "BoundingBoxDecode",
    "BoundingBoxEncode",
    "CheckValid",
    "CropAndResize",
    "ROIAlign",
    "SampleDistortedBoundingBoxV2",
]


class IOU(Primitive):
    """Primitive form of `ops.iou`."""

    def __init__(self, mode: str = "iou") -> None:
        super().__init__()
        self.mode = boxes.check_iou_mode(mode)

    def __call__(self, anchor_boxes: Tensor, gt_boxes: Tensor) -> Tensor:
        return boxes.iou(anchor_boxes, gt_boxes, self.mode)


@declare.departure("The boxes have gradients, where MindSpore raises")
class BoundingBoxEncode(Primitive):
    """Primitive form of `ops.bounding_box_encode`."""

    @api
    def __init__(self, means: Floats = NO_SHIFT, stds: Floats = NO_SCALE) -> None:
        super().__init__()
        self.means, self.stds = boxes.check_floats("means", means), boxes.check_floats("stds", stds)

    def __call__(self, anchor_box: Tensor, groundtruth_box: Tensor) -> Tensor:
        return boxes.bounding_box_encode(anchor_box, groundtruth_box, self.means, self.stds)


@declare.departure("The boxes have gradients, where MindSpore raises")
class BoundingBoxDecode(Primitive):
    """Primitive form of `ops.bounding_box_decode`."""

    @api
    def __init__(
        self, max_shape: Floats | None, means: Floats = NO_SHIFT, stds: Floats = NO_SCALE, wh_ratio_clip: float = 0.016
    ) -> None:
        super().__init__()
        self.means, self.stds = boxes.check_floats("means", means), boxes.check_floats("stds", stds)
        self.wh_ratio_clip = checks.instance("wh_ratio_clip", wh_ratio_clip, float)
        self.max_shape = boxes.check_max_shape(max_shape)

    def __call__(self, anchor_box: Tensor, deltas: Tensor) -> Tensor:
        return boxes.bounding_box_decode(anchor_box, deltas, self.max_shape, self.means, self.stds, self.wh_ratio_clip)


class CheckValid(Primitive):
    """Primitive form of `ops.check_valid`."""

    def __init__(self) -> None:
        super().__init__()

    def __call__(self, bboxes: Tensor, img_metas: Tensor) -> Tensor:
        return boxes.check_valid(bboxes, img_metas)


@declare.departure(
    "`ROIAlign` with `sample_num <= 0` takes `floor(bin size)` points, as MindSpore's CPU kernel does, but at least"
    " one, where that gives NaN"
)
@declare.departure(
    "`ROIAlign` gives zeros for a region with `x0 == x1 == 0`, where the CPU kernel leaves the output uninitialised"
)
@declare.refused("`vmap` over the regions, and second derivatives (an error from torch)")
class ROIAlign(Primitive):
    """Pools each (image, x0, y0, x1, y1) region of NCHW features to one size. The regions get no gradient.

    With `roi_end_mode` 1, the far edges are inside the region. With 0, a region is at least one pixel wide.
    """

    @api
    def __init__(
        self, pooled_height: int, pooled_width: int, spatial_scale: float, sample_num: int = 2, roi_end_mode: int = 1
    ) -> None:
        super().__init__()
        self.pooled_height = checks.integer("pooled_height", pooled_height, at_least=1)
        self.pooled_width = checks.integer("pooled_width", pooled_width, at_least=1)
        self.spatial_scale = checks.instance("spatial_scale", spatial_scale, float)
        self.sample_num = checks.integer("sample_num", sample_num)
        self.roi_end_mode = checks.one_of("roi_end_mode", checks.integer("roi_end_mode", roi_end_mode), (0, 1))

    @op
    def __call__(self, features: Tensor, rois: Tensor) -> Tensor:
        t = checks.rank("features", checks.floating("features", unwrap(features)), 4)
        table, size = checks.floating("rois", unwrap(rois)), (self.pooled_height, self.pooled_width)
        return wrap(regions.roi_align(t, table, size, self.spatial_scale, self.sample_num, self.roi_end_mode))


@declare.refused("Second derivatives (an error from torch)")
class CropAndResize(Primitive):
    """Primitive form of `ops.crop_and_resize`."""

    @api
    def __init__(self, method: str = "bilinear", extrapolation_value: float = 0.0) -> None:
        super().__init__()
        self.method = regions.check_crop_method(method)
        self.extrapolation_value = checks.instance("extrapolation_value", extrapolation_value, float)

    def __call__(self, x: Tensor, boxes: Tensor, box_index: Tensor, crop_size: Size) -> Tensor:
        return regions.crop_and_resize(x, boxes, box_index, crop_size, self.method, self.extrapolation_value)


def _check_range(name: str, ends: Sequence[float], high: float) -> Sequence[float]:
    for end in checks.instance(name, ends, list, tuple):
        checks.real(name, checks.instance(name, end, float), 0, high, "(]")
    if len(ends) != 2 or ends[0] >= ends[1]:
        raise ValueError(f"'{name}' must be a low end and a higher one, but got {ends}.")
    return ends


class SampleDistortedBoundingBoxV2(Primitive):
    """Picks a random crop that keeps enough of one object. Gives the arguments for `Slice`, and the crop as a box."""

    @api
    def __init__(
        self,
        seed: int = 0,
        seed2: int = 0,
        aspect_ratio_range: Sequence[float] = (0.75, 1.33),
        area_range: Sequence[float] = (0.05, 1.0),
        max_attempts: int = 100,
        use_image_if_no_bounding_boxes: bool = False,
    ) -> None:
        super().__init__()
        self.seed, self.seed2 = checks.integer("seed", seed), checks.integer("seed2", seed2)
        self.aspect_ratio_range = _check_range("aspect_ratio_range", aspect_ratio_range, torch.inf)
        self.area_range = _check_range("area_range", area_range, 1)
        self.max_attempts = checks.integer("max_attempts", max_attempts, at_least=1)
        name = "use_image_if_no_bounding_boxes"
        self.use_image_if_no_bounding_boxes = checks.flag(name, use_image_if_no_bounding_boxes)
        both = (seed % 2**64) << 64 | seed2 % 2**64
        self._generator = rng.new_stream(both, torch.device("cpu")) if both else None

    @op
    def __call__(self, image_size: Tensor, bounding_boxes: Tensor, min_object_covered: Tensor) -> tuple[Tensor, ...]:
        shape = checks.shape_is("image_size", unwrap(image_size), (3,))
        height, width, _ = checks.integers("image_size", image_size, at_least=1)
        objects = checks.rank("bounding_boxes", checks.floating("bounding_boxes", unwrap(bounding_boxes)), 3)
        objects = boxes.rows("bounding_boxes", objects.detach().flatten(0, 1), 4).cpu()
        if not len(objects):
            if not self.use_image_if_no_bounding_boxes:
                raise ValueError("'bounding_boxes' must not be empty unless 'use_image_if_no_bounding_boxes' is True.")
            objects = objects.new_tensor([[0, 0, 1, 1]])
        if not ((objects[:, :2] >= 0) & (objects[:, :2] <= objects[:, 2:]) & (objects[:, 2:] <= 1)).all():
            raise ValueError(f"'bounding_boxes' must be (y0, x0, y1, x1) within [0, 1], but got {objects.tolist()}.")
        coverage = checks.real("min_object_covered", unwrap(min_object_covered).item(), 0, 1)
        settings = self.aspect_ratio_range, self.area_range, self.max_attempts, self._generator
        top, left, rows, columns = _random_crop.choose(height, width, objects, coverage, *settings)
        begin, size = torch.tensor([[top, left, 0], [rows, columns, -1]], device=shape.device).to(shape.dtype)
        box = [top / height, left / width, (top + rows) / height, (left + columns) / width]
        return wrap_all([begin, size, torch.tensor([[box]], device=shape.device)])
