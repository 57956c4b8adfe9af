"""Which piece of a Parameter this process holds, and what the forward network sees of it."""

from __future__ import annotations

import dataclasses
import functools
import itertools
import weakref
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import torch
import torch.distributed as dist

from ms_compat._core import parallel, placement, slot, torch_internals
from ms_compat._core.base import ParameterBase, TensorBase, splitting
from ms_compat._core.cuts import Cut
from ms_compat._core.state import override, state
from ms_compat._split import _mesh
from ms_compat._split._gradients import marked
from ms_compat._split._mesh import Axes, Dims
from ms_compat._split._spread import Spread, leave

_placed: weakref.WeakValueDictionary[int, Any] = weakref.WeakValueDictionary()
_serial_numbers = itertools.count()


@dataclasses.dataclass(frozen=True)
class Layout:
    shape: tuple[int, ...]
    axes: Axes
    """How the network computes with it."""
    optimizer: Dims = ()
    """The dims along which the parallel optimizer cuts axis 0 of that again."""

    @functools.cached_property
    def cut(self) -> Cut:
        """In MindSpore's terms, with neighbouring dims that do the same as one axis of the device matrix."""
        grid = range(len(_mesh.grid()))
        roles = [next((axis for axis, dims in enumerate(self.axes) if dim in dims), None) for dim in grid]
        runs = [(role, _mesh.count(dims)) for role, dims in itertools.groupby(grid, roles.__getitem__)]
        axes = tuple(tuple(i for i, (role, _) in enumerate(runs) if role == axis) for axis in range(len(self.shape)))
        return Cut(tuple(length for _, length in runs), axes, _mesh.count(self.optimizer))

    @property
    def box(self) -> list[range]:
        return self.cut.box(self.cut.part(dist.get_rank()), self.shape)

    @property
    def stored(self) -> Axes:
        """All the dims that cut each axis, though not in their order."""
        return ((*self.axes[0], *self.optimizer), *self.axes[1:]) if self.axes else ()

    def computed(self, piece: torch.Tensor) -> torch.Tensor:
        """From the piece that is stored."""
        return _mesh.redistribute(piece, *self._of_optimizer) if self.optimizer else piece

    def narrowed(self, piece: torch.Tensor) -> torch.Tensor:
        """The reverse of `computed`."""
        return _mesh.redistribute(piece, *self._of_optimizer[::-1]) if self.optimizer else piece

    @property
    def _of_optimizer(self) -> tuple[Axes, Axes]:
        return (self.optimizer, *_mesh.uncut(len(self.shape) - 1)), _mesh.uncut(len(self.shape))


def cut_of(x: TensorBase) -> Cut | None:
    """None unless `x` is a Parameter that holds a piece."""
    layout = x._layout if isinstance(x, ParameterBase) else None
    return None if layout is None or layout.cut.is_whole else layout.cut


def layouts(parameters: Iterable[Any]) -> dict[str, tuple[Any, ...]]:
    """As in `Cell.parameter_layout_dict`: device matrix, tensor map, piece's shape, fields, evenness and group."""

    def described(layout: Layout) -> tuple[Any, ...]:
        cut = layout.cut
        maps = [[len(cut.matrix) - 1 - i for i in each] or [-1] for each in cut.axes]
        tensor_map = [each[0] if len(each) == 1 else each for each in maps]
        group = f"{cut.parts}-optimizer" if layout.optimizer else ""
        return list(cut.matrix), tensor_map, _mesh.piece_shape(layout.shape, layout.axes), 0, True, group

    return {parameter.name: described(parameter._layout) for parameter in parameters if parameter._layout is not None}


def place(weight: Any, axes: Axes | None = None) -> Layout:
    """Settle the layout of `weight`, if that has not been done, and give it and its clones their pieces."""
    if weight._layout is None and (leader := weight._leader and weight._leader()) is not None and axes is None:
        place(leader)
    if weight._layout is None:
        with override(in_network=False):
            axes = axes or _mesh.uncut(weight.ndim)
            _lay_out(weight, Layout(weight.shape, axes, _optimizer_dims(weight, axes)))
    return weight._layout


def _optimizer_dims(weight: Any, axes: Axes) -> Dims:
    setting = parallel.get_auto_parallel_context
    config = setting("parallel_optimizer_config")
    is_on = setting("enable_parallel_optimizer") or setting("parallel_mode") == "auto_parallel"
    if not (is_on and weight.parallel_optimizer and weight.requires_grad and weight.ndim):
        return ()
    if weight.nbytes < 1024 * config.get("parallel_optimizer_threshold", 64):
        return ()
    dims, size = _mesh.spare(axes), config.get("optimizer_weight_shard_size", setting("optimizer_weight_shard_size"))
    dims = next((dims[i:] for i in range(len(dims) + 1) if _mesh.count(dims[i:]) == size), dims)
    return dims if weight.shape[0] % _mesh.count((*axes[0], *dims)) == 0 else ()


def _lay_out(weight: Any, layout: Layout) -> None:
    _mesh.agree("lays out", weight.name, layout)
    loaded, box = vars(weight).pop("_loaded_piece", None), layout.box
    with torch_internals.outside_transforms():
        if loaded is not None:
            if (found := list(loaded.shape)) != (expected := list(map(len, box))):
                raise RuntimeError(f"{weight.name!r} was loaded with the shape {found}, but its piece has {expected}.")
            piece = _piece_of(loaded, None).to(placement.of(weight), weight._form.dtype)
        else:  # processes with seeds of their own have drawn different copies
            piece = _mesh.from_first_copy(_piece_of(weight, box), layout.stored)
    if layout.cut.is_whole and weight._recipe is None:
        weight._p.data = piece
    else:
        slot.fill(weight, piece)
    weight._layout, _placed[next(_serial_numbers)] = layout, weight
    for clone in filter(lambda x: x is not None, [each() for each in vars(weight).pop("_clones", ())]):
        if clone._layout is None and clone.shape == layout.shape:
            _lay_out(clone, layout)


def _piece_of(x: Any, box: list[range] | None) -> torch.Tensor:
    """In memory of its own. The rest of `x` is not drawn."""
    if x._recipe is not None:
        return x._recipe.draw(box)
    t = x._p if isinstance(x, ParameterBase) else x._t
    t = t.detach()[tuple(slice(span.start, span.stop) for span in box or ())]
    return t.clone(memory_format=torch.contiguous_format)


def follow(clone: Any, weight: Any) -> None:
    """A clone, such as an optimizer's state, is cut as its weight is."""
    if weight._layout is None:
        clone._leader = weakref.ref(weight)
        vars(weight).setdefault("_clones", []).append(weakref.ref(clone))
    elif clone.shape == weight.shape:
        clone._layout, _placed[next(_serial_numbers)] = weight._layout, clone


def _handed_out(weight: Any) -> torch.Tensor:
    if not state.in_network:
        return marked(weight._hand_out(as_stored=True), weight)
    if weight._layout is None:
        with override(in_network=False):
            form = torch.empty(weight.shape, dtype=weight._form.dtype, device="meta")
            where = placement.of(weight)

        def source(wanted: Axes | None) -> tuple[torch.Tensor, Axes]:
            layout = place(weight, wanted)
            return layout.computed(weight._p.detach()), layout.axes

        if weight.requires_grad or weight.ndim > 1:  # else it is state, such as a moving mean
            return Spread.later(form, where, source)
    layout, t = place(weight), weight._hand_out(as_stored=True)
    scale = 1 / _mesh.count(_mesh.spare(layout.axes)) if parallel.get_auto_parallel_context("gradients_mean") else 1
    return _Weight.apply(t, layout, scale) if t.requires_grad or not layout.cut.is_whole else t


class _Weight(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, piece: torch.Tensor, layout: Layout, scale: float) -> torch.Tensor:
        ctx.layout, ctx.scale, piece = layout, scale, piece.detach()
        if layout.cut.is_whole:
            return piece
        form = torch.empty(layout.shape, dtype=piece.dtype, device="meta")
        return Spread.later(form, piece.device, lambda wanted: (layout.computed(piece), layout.axes))

    @staticmethod
    def backward(ctx: Any, gradient: torch.Tensor) -> tuple[torch.Tensor, None, None]:
        piece = ctx.layout.narrowed(leave(gradient, ctx.layout.axes))
        return piece if ctx.scale == 1 else piece * ctx.scale, None, None


def _to_store(weight: Any, value: torch.Tensor | None) -> torch.Tensor:
    layout = place(weight)
    if value is None:
        refuse_pieces("an update in place inside the network", [weight])
        return weight._p
    return layout.narrowed(leave(value.detach().expand(layout.shape), layout.axes))


splitting.handed_out, splitting.to_store = _handed_out, _to_store


def whole_values(x: Any) -> torch.Tensor:
    """All of a Parameter. Each process must ask."""
    layout = x._layout
    return _mesh.redistribute(layout.computed(x._p.detach()), layout.axes, _mesh.uncut(len(layout.shape)))


def load(weight: Any, value: Any) -> bool:
    """Give `weight` its piece of a whole `value`, or keep a piece until there is a layout. False if neither applies."""
    if (layout := weight._layout) is not None:
        if layout.cut.is_whole or value.shape != layout.shape:
            return False
        with torch_internals.outside_transforms():
            weight._p.data = _piece_of(value, layout.box).to(weight._p)
        return True
    vars(weight).pop("_loaded_piece", None)
    if not may_be_piece(value.shape, weight.shape):
        return False
    weight._loaded_piece = value
    return True


def may_be_piece(shape: tuple[int, ...], whole: tuple[int, ...]) -> bool:
    divides = len(shape) == len(whole) and all(n and m % n == 0 for n, m in zip(shape, whole, strict=True))
    return divides and shape != whole


def refuse_pieces(what: str, weights: Iterable[Any]) -> None:
    """For what needs all of a weight, as an update that takes its norm does."""
    for weight in weights:
        if cut_of(weight) is not None:
            raise NotImplementedError(
                f"ms_compat does not support {what} for {weight.name!r}, which is cut over processes. "
                "Give it no strategy, and set its 'parallel_optimizer' to False."
            )


def save_strategy() -> None:
    """Write the file that `strategy_ckpt_config` asks for."""
    config = parallel.get_auto_parallel_context("strategy_ckpt_config")
    if name := config.get("save_file") or parallel.get_auto_parallel_context("strategy_ckpt_save_file"):
        from ms_compat.formats import atomic, strategy

        path, file = Path(name), strategy.of_cuts({weight.name: weight._layout.cut for weight in _placed.values()})
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic.replacing(path, 0o644) as scratch:
            scratch.write_bytes(strategy.dump(file, path))
