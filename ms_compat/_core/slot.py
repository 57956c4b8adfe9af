"""What a Parameter holds: a recipe until it is first read, and from then on a `torch.nn.Parameter`."""

from __future__ import annotations

import dataclasses
import threading
import weakref
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

import torch

from ms_compat._core.torch_internals import outside_transforms

if TYPE_CHECKING:
    from ms_compat._core.base import ParameterBase

Box: TypeAlias = Sequence[range]
"""A piece of a tensor: the positions that it has along each axis."""

Conversion: TypeAlias = Callable[[torch.Tensor], torch.Tensor]


@dataclasses.dataclass(eq=False)
class _Kept:
    """The source of values that are in memory already."""

    values: torch.Tensor

    def __call__(self, box: Box) -> torch.Tensor:
        return self.values[tuple(slice(span.start, span.stop, span.step) for span in box)]


@dataclasses.dataclass(frozen=True)
class Recipe:
    """Values that are settled, seed and all, and that take no memory of their own until they are drawn."""

    form: torch.Tensor
    """A tensor on the meta device, with their shape and type."""
    device: torch.device
    source: Callable[[Box], torch.Tensor]
    is_lent: bool = False
    """Whether `source` gives memory that it keeps, so that each draw has to be a copy."""

    @classmethod
    def keeping(cls, values: torch.Tensor, device: torch.device) -> Recipe:
        """Take over `values`, whose memory nothing else may hold. The last Parameter to draw this inherits it."""
        form = torch.empty(values.shape, dtype=values.dtype, device="meta")
        return cls(form, device, _Kept(values), is_lent=True)

    def draw(self, box: Box | None = None) -> torch.Tensor:
        """All the values, or one piece without the rest. No tracer or transform that is running sees this."""
        box = [range(length) for length in self.form.shape] if box is None else box
        with outside_transforms():
            if self.device.type == "meta":
                return self.form.new_empty([len(span) for span in box])
            return self.source(box).to(self.device, copy=self.is_lent)

    def then(self, convert: Conversion) -> Recipe:
        """These values after `convert`, which may change their type and their device."""
        with outside_transforms():
            sample = convert(torch.empty(0, dtype=self.form.dtype, device=self.device))
            return Recipe(self.form.to(sample.dtype), sample.device, lambda box: convert(self.draw(box)))

    def to(self, dtype: torch.dtype, device: torch.device) -> Recipe:
        """`then` for a cast and a move, without a copy before them."""
        if dtype is self.form.dtype:
            return dataclasses.replace(self, device=device)
        with outside_transforms():
            return Recipe(self.form.to(dtype), device, lambda box: self.source(box).to(device).to(dtype))

    def with_row(self, row: int, value: torch.Tensor) -> Recipe:
        """These values, with the scalar `value` all over `row`."""

        def source(box: Box) -> torch.Tensor:
            values = self.draw(box)
            if row in box[0]:
                values[box[0].index(row)] = value
            return values

        return Recipe(self.form, self.device, source)

    def __deepcopy__(self, memo: dict[int, Any]) -> Recipe:
        return self


DRAWING = threading.RLock()
"""Two threads that first read one tensor must get the same memory."""


class DrawnOnFirstRead:
    """`Parameter._p`, until the instance has an attribute of that name. So later reads cost nothing."""

    def __get__(self, parameter: ParameterBase | None, owner: type | None = None) -> Any:
        if parameter is None:
            return self
        with DRAWING:
            if parameter._recipe is not None:
                fill(parameter, _drawn(parameter))
        return vars(parameter)["_p"]


def _drawn(parameter: ParameterBase) -> torch.Tensor:
    """Its values, in memory of its own. It is the last heir if the source dies once it lets go of that."""
    recipe: Any = parameter._recipe
    if isinstance(recipe.source, _Kept) and recipe.device.type == "cpu":
        values, source = recipe.source.values, weakref.ref(recipe.source)
        parameter._recipe = recipe = dataclasses.replace(recipe, source=weakref.proxy(recipe.source))
        if (shared := source()) is None:
            return values
        parameter._recipe = recipe = dataclasses.replace(recipe, source=shared)
    return recipe.draw()


def fill(parameter: ParameterBase, values: torch.Tensor) -> None:
    """Give `parameter` a new `torch.nn.Parameter` over the memory of `values`."""
    with outside_transforms():
        is_trained = parameter.requires_grad and (values.is_floating_point() or values.is_complex())
        hold(parameter, torch.nn.Parameter(ordinary(values), is_trained))


def ordinary(t: torch.Tensor) -> torch.Tensor:
    """`t`, as a tensor that a Parameter can hold. A split model has other kinds."""
    return t.ordinary() if hasattr(t, "ordinary") else t


def hold(parameter: ParameterBase, tensor: torch.Tensor) -> None:
    parameter._p = tensor
    vars(parameter).pop("_recipe", None)


def convert(parameter: ParameterBase, conversion: Conversion) -> None:
    """Change the device or the type of `parameter`. As `Module.to` does, keep its torch tensor if that can be done."""
    if parameter._recipe is not None:
        parameter._recipe = parameter._recipe.then(conversion)
    elif (values := conversion(parameter._p.detach())).is_meta == parameter._p.is_meta:
        parameter._p.data = values
    else:
        fill(parameter, values)
