"""The way into the forward network and out of it: whose rows it gets, and what the processes must share."""

from __future__ import annotations

import contextlib
import functools
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import torch
import torch.distributed as dist

from ms_compat._core import parallel, rng, tree
from ms_compat._core.base import ParameterBase, TensorBase, wrap
from ms_compat._core.cuts import Cut
from ms_compat._core.state import override, state
from ms_compat._split import _functions as _functions
from ms_compat._split import _mesh, _weights
from ms_compat._split._gradients import Piece
from ms_compat._split._spread import Spread, enter, leave, recut, whole


def is_network(cell: Any, arguments: Any) -> bool:
    """Whether this call of an outermost Cell is a forward pass, and no part of the step around one."""
    tensors = [x for x in tree.leaves(arguments, TensorBase) if not isinstance(x, ParameterBase)]
    if not tensors or any(isinstance(x._t, Piece) for x in tensors):
        return False
    cells = [each for _, each in cell.cells_and_names()]
    if any(getattr(each, "_is_optimizer", False) or each._is_training_step for each in cells):
        return False
    has_weights = any(weight._form.is_floating_point() for weight in cell.get_parameters())
    return has_weights or state.tape is not None or any(getattr(each, "_is_loss", False) for each in cells)


def as_network(owner: Any, function: Callable[..., Any]) -> Callable[..., Any]:
    return lambda *args, **kwargs: call_network(owner, function, args, kwargs)


def call_network(owner: Any, function: Callable[..., Any], args: Sequence[Any], kwargs: dict[str, Any]) -> Any:
    """`function` sees the batch of all processes, and each gets the rows of the results that belong to its own."""
    if state.in_network:
        return function(*args, **kwargs)
    _check_settings()
    shapes = [x._form.shape for x in tree.leaves((args, kwargs), TensorBase)]
    seen, key = _known_calls(owner), (getattr(owner, "training", None), *shapes)
    is_new, placed = key not in seen, len(_weights._placed)
    with _mesh.checking() if is_new else contextlib.nullcontext(), _same_draws(), override(in_network=True):
        _mesh.agree("starts with inputs of the shapes", shapes)
        (args, kwargs), batch = _whole_inputs((args, kwargs))
        output = tree.map_leaves(functools.partial(_own_rows, batch), function(*args, **kwargs), TensorBase)
    seen.add(key)
    if len(_weights._placed) != placed:
        _weights.save_strategy()
    return output


def _known_calls(owner: Any) -> set[Any]:
    return getattr(getattr(owner, "__func__", owner), "__dict__", {}).setdefault("_checked_calls", set())


def _check_settings() -> None:
    setting = parallel.get_auto_parallel_context
    if setting("device_num") != dist.get_world_size():
        raise ValueError(f"'device_num' is {setting('device_num')}, but there are {dist.get_world_size()} processes.")
    if not setting("loss_repeated_mean"):
        raise NotImplementedError("ms_compat does not support 'loss_repeated_mean' other than True for a split model.")


def _whole_inputs(inputs: Any) -> tuple[Any, int | None]:
    """Also the size of the whole batch, if each process gave rows of its own."""
    strategy = parallel.get_auto_parallel_context("dataset_strategy")
    tensors = [x for x in tree.leaves(inputs, TensorBase) if not isinstance(x, ParameterBase)]
    if isinstance(strategy, tuple) and len(strategy) != len(tensors):
        raise ValueError(f"'dataset_strategy' has {len(strategy)} entries, but there are {len(tensors)} inputs.")
    entries = dict(
        zip(map(id, tensors), strategy if isinstance(strategy, tuple) else [strategy] * len(tensors), strict=True)
    )

    def entered(x: TensorBase) -> TensorBase:
        t, entry = x._t if id(x) in entries else None, entries.get(id(x))
        if t is None or not t.ndim:
            return x
        if entry == "data_parallel":
            return wrap(enter(t, _mesh.by_rows(t.ndim)))
        if entry != "full_batch":
            return wrap(_by_dataset_strategy(t, entry))
        return wrap(recut(t, _mesh.by_rows(t.ndim))) if len(t) and len(t) % dist.get_world_size() == 0 else x

    rows = [len(x._t) * dist.get_world_size() for x in tensors if x._t.ndim and strategy == "data_parallel"]
    return tree.map_leaves(entered, inputs, TensorBase), next(iter(rows), None)


def _by_dataset_strategy(t: torch.Tensor, cuts: Any) -> torch.Tensor:
    """MindSpore's versions differ on which ranks repeat an input, so the inputs themselves tell."""
    if hasattr(cuts, "to_dict"):
        layout = cuts.to_dict()
        matrix, maps = (
            list(layout["device_matrix"]),
            [x if isinstance(x, tuple) else (x,) for x in layout["tensor_map"]],
        )
        candidates = [Cut.of(matrix, maps)]
    else:
        if len(cuts) != t.ndim or dist.get_world_size() % (pieces := math.prod(cuts)):
            raise ValueError(f"'dataset_strategy' has {cuts} for an input of the shape {tuple(t.shape)}.")
        copies, axes = dist.get_world_size() // pieces, range(t.ndim)
        candidates = [
            Cut((copies, *cuts), tuple((i + 1,) for i in axes)),
            Cut((*cuts, copies), tuple((i,) for i in axes)),
        ]
    every = whole(enter(t[None], _mesh.by_rows(t.ndim + 1)))
    for cut in candidates:
        firsts = {cut.part(rank): rank for rank in reversed(range(len(every)))}
        if t.is_meta or all(_same_bits(every[rank], every[firsts[cut.part(rank)]]) for rank in range(len(every))):
            blocks = every[[firsts[part] for part in cut.all_parts()]].reshape(*cut.counts, *t.shape)
            order = [axis + offset for axis in range(t.ndim) for offset in (0, t.ndim)]
            return blocks.permute(order).reshape(cut.whole_shape(t.shape))
    raise ValueError(f"By 'dataset_strategy' {cuts}, some processes must feed the same input, but theirs differ.")


def _same_bits(a: torch.Tensor, b: torch.Tensor) -> bool:
    return bool(((a == b) | ((a != a) & (b != b))).all())


def _own_rows(batch: int | None, x: TensorBase) -> TensorBase:
    t = x._t
    if batch and t.ndim and len(t) % batch == 0:
        return wrap(leave(t, _mesh.by_rows(t.ndim)))
    return wrap(whole(t)) if isinstance(t, Spread) or isinstance(x, ParameterBase) else x


@contextlib.contextmanager
def _same_draws() -> Iterator[None]:
    """Each process draws the first one's random numbers, whole. One that has a seed of its own gets that back."""
    generators = rng.defaults()
    own = [generator.get_state() for generator in generators]
    seed = torch.tensor([-1 if rng.get_seed() is None else rng.get_seed()], device="cpu").view(torch.uint8)
    shared = torch.cat([seed, *own])
    dist.broadcast(shared, 0)
    first_seed, *states = (part.clone() for part in shared.split([len(seed), *map(len, own)]))
    if torch.equal(shared, torch.cat([seed, *own])):
        yield
        return
    for generator, position in zip(generators, states, strict=True):
        generator.set_state(position)
    try:
        with rng.seeded_as(None if (number := int(first_seed.view(torch.int64))) < 0 else number):
            yield
    finally:
        for generator, position in zip(generators, own, strict=True):
            generator.set_state(position)


def rehearse(function: Callable[[], Any], weights: Sequence[Any]) -> None:
    """A weight's layout is known at its first use, and a gradient needs it before. So try `function` once."""
    weights = [weight for weight in weights if isinstance(weight, ParameterBase) and weight._layout is None]
    if weights:
        with _mesh.checking(), rng.rewound(rng.positions()), override(rehearsal=True, replay=True):
            function()
            for weight in weights:
                _weights.place(weight)
        _weights.save_strategy()
