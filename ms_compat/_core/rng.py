"""The global seed, and the streams of operators that have a seed of their own."""

import contextlib
import weakref
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import numpy as np
import torch

from ms_compat._core import checks, device
from ms_compat._core.errors import api


class _Tracked(torch.Generator):
    """A generator that `rewound` can find."""

    def __init__(self, device: torch.device) -> None:
        _tracked.add(self)

    def __reduce__(self) -> tuple[Any, ...]:
        return _Tracked, *super().__reduce__()[1:]  # torch would make the copy a plain generator


_tracked: weakref.WeakSet[torch.Generator] = weakref.WeakSet()


class Stream:
    """Random numbers that follow from a seed, on whichever device asks for them."""

    def __init__(self, seed: int) -> None:
        self._seed = seed
        self._generators: dict[torch.device, torch.Generator] = {}

    def on(self, device: torch.device) -> torch.Generator | None:
        """What to give a torch kernel as its `generator`."""
        if device.type != "meta" and device not in self._generators:
            self._generators[device] = _Tracked(device).manual_seed(self._seed)
        return self._generators.get(device)


Seed: TypeAlias = int | Stream | None
"""A function's `seed` argument, through which a Primitive or a `Generator` passes its own stream."""

_seed: int | None = None
_streams: dict[int, Stream] = {}

followers: list[Callable[[int], None]] = []
"""What higher layers want called with each global seed."""


@api
def set_seed(seed: int) -> None:
    """Seed the initializers, the random operators and, as MindSpore does, `numpy.random`."""
    global _seed
    np.random.seed(checks.integer("seed", seed, at_least=0))
    torch.manual_seed(seed)
    _streams.clear()
    _seed = seed
    for follow in followers:
        follow(seed)


def get_seed() -> int | None:
    """The seed last given to `set_seed`, or None."""
    return _seed


@contextlib.contextmanager
def seeded_as(seed: int | None) -> Iterator[None]:
    """A block in which the streams that are begun follow from another global seed."""
    global _seed
    own, _seed = _seed, seed
    try:
        yield
    finally:
        _seed = own


def fixed(*seeds: int) -> Stream:
    """A stream that depends on `seeds` alone."""
    return Stream(_mixed(*(seed % 2**64 for seed in seeds)))


def new_stream(seed: int, device: torch.device) -> torch.Generator | None:
    """A generator that depends on an operator's `seed` and on the global one."""
    return Stream(_mixed(seed, _seed or 0)).on(device)


def stream(seed: Seed, device: torch.device) -> torch.Generator | None:
    """The generator behind a function's `seed` argument. It goes on from call to call, until `set_seed`.

    A seed of 0 is no seed, and gives None, which is torch's own generator.
    """
    if isinstance(seed, Stream):
        return seed.on(device)
    if seed is None or checks.integer("seed", seed, at_least=0) == 0:
        return None
    if seed not in _streams:
        _streams[seed] = Stream(_mixed(seed, _seed or 0))
    return _streams[seed].on(device)


Positions: TypeAlias = dict[torch.Generator, torch.Tensor]


def positions() -> Positions:
    """How far each stream has got, and torch's own generators."""
    return {generator: generator.get_state() for generator in _generators()}


def _generators() -> list[torch.Generator]:
    device.current()  # which starts CUDA, if the program uses it
    on_gpu = torch.cuda.default_generators if torch.cuda.is_initialized() else ()
    return [torch.default_generator, *on_gpu, *_tracked]


def defaults() -> list[torch.Generator]:
    """torch's own generators: the CPU's, and that of the program's GPU."""
    place = device.of_program()
    return [torch.default_generator, *([torch.cuda.default_generators[place.index]] if place.type == "cuda" else [])]


@contextlib.contextmanager
def rewound(earlier: Positions) -> Iterator[None]:
    """A block that draws what was drawn after the `earlier` positions, and leaves each stream where it found it."""

    def go_to(places: Positions) -> None:
        for generator in _generators():
            if generator in places:
                generator.set_state(places[generator])
            else:
                generator.manual_seed(generator.initial_seed())

    now = positions()
    go_to(earlier)
    try:
        yield
    finally:
        go_to(now)


def _mixed(*seeds: int) -> int:
    return int(np.random.SeedSequence(seeds).generate_state(1, np.uint64)[0])


def _get_graph_seed(op_seed: int | None, kernel_name: str) -> tuple[int, int]:
    """Two seeds for a random Primitive in a user's own layer. Each call gives others, unless nothing is seeded."""
    if _seed is None and not op_seed:
        return 0, 0
    first, second = torch.randint(1, 2**31, (2,), generator=stream(op_seed, torch.device("cpu"))).tolist()
    return first, second
