"""How a pipeline runs.

Rows flow through the operations as recipes: "map 3 of row 17 of the source". Whatever only orders or groups rows never
looks inside one, so a whole batch is read, transformed and stacked by one worker, and a shuffle holds only indices.
Recipes are carried out where values are needed: at the iterator, at a filter, or before a user's function that must
stay in this process.
"""

from __future__ import annotations

import itertools
import os
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from ms_compat.dataset import _random, _workers, config
from ms_compat.dataset._values import Values

if TYPE_CHECKING:
    from ms_compat.dataset._base import Dataset

Origin: TypeAlias = tuple[int, int]
"""The stage that made a row, and its index there."""


class Ready(NamedTuple):
    values: Values
    origin: Origin


class Recipe(NamedTuple):
    stage: int
    key: _random.Key
    argument: Any
    inputs: tuple[Row, ...]
    origin: Origin


Row: TypeAlias = Ready | Recipe
Passes: TypeAlias = Iterator[Iterator[Row]]
"""An endless series of passes over a dataset."""

_PATIENCE = 0.1
"""Workers that nobody asked for start once they would have saved this many seconds."""
_SECONDS_PER_BYTE, _SECONDS_PER_ROW = 1e-9, 1e-4


class Run:
    """An iterator's use of a pipeline. A getter is only `peeking`: it starts no worker and calls no callback."""

    def __init__(self, root: Dataset, peeking: bool = False) -> None:
        self.stages = list(dict.fromkeys(root._walk()))
        self.seed = config._seed_or_entropy()
        self.epoch = 0
        self.peeking = peeking
        self.on_epoch_end: list[Callable[[], None]] = []
        in_step = any(stage._keeps_step for stage in self.stages)
        self._serial = peeking or in_step or config.get_debug_mode() or not _workers.available()
        self._passes: Counter[int] = Counter()
        self._pools: list[_workers.Pool] = []

    def end_epoch(self) -> None:
        for notify in self.on_epoch_end:
            notify()
        self.epoch += 1

    def close(self) -> None:
        while self._pools:
            self._pools.pop().close()

    def order_seed(self) -> int:
        """Under a seed all shuffles start alike, as in MindSpore. Without one they are independent."""
        return self.seed if config._is_seeded() else config._seed_or_entropy()

    def recipes(self, node: Dataset, work: Iterable[tuple[Any, tuple[Row, ...]]]) -> Iterator[Row]:
        """One pass of `node._compute(argument, *inputs)`. An int argument is the row's index in a source."""
        stage = self.stages.index(node)
        self._passes[stage] += 1
        key = (self.seed, stage, self._passes[stage])
        return (
            Recipe(
                stage,
                (*key, n),
                argument,
                inputs,
                inputs[0].origin if inputs and not node._groups_rows else (stage, n if inputs else argument),
            )
            for n, (argument, inputs) in enumerate(work)
        )

    def ready(self, node: Dataset, rows: Iterable[Values]) -> Iterator[Ready]:
        """One pass of rows that `node` makes in this process."""
        stage, n = self.stages.index(node), 0
        try:
            for values in rows:
                yield Ready(values, (stage, n))
                n += 1
        except Exception as error:
            raise self.failure(node, (stage, n), error) from error

    def value(self, row: Row, in_worker: bool = False) -> Values:
        if isinstance(row, Ready):
            return row.values
        inputs = [self.value(item, in_worker) for item in row.inputs]
        node = self.stages[row.stage]
        try:
            if in_worker and node._runs_user_code:
                _random.seed_libraries(row.key)
            with _random.Keyed(row.key):
                return node._compute(row.argument, *inputs)
        except Exception as error:
            raise self.failure(node, row.origin, error) from error

    def failure(self, node: Dataset, origin: Origin, error: Exception) -> RuntimeError:
        """MindSpore turns whatever a pipeline raises into a RuntimeError."""
        place = self.stages[origin[0]]._describe(origin[1])
        reason = "".join(traceback.format_exception_only(error)).strip()
        return RuntimeError(f"{type(node).__name__} failed on {place}: {reason}")

    def here(self, rows: Iterable[Row]) -> Iterator[Ready]:
        """Carry out `rows` in this process, each when it is asked for."""
        return (Ready(self.value(row), row.origin) for row in rows)

    def computed(self, node: Dataset) -> Iterator[Iterator[Ready]]:
        """The passes of `node`, carried out by as many workers as its operations ask for."""
        waiting = list(node._waiting())
        counts = [count for stage in waiting if (count := stage._workers())]
        if self._serial or not counts:
            return map(self.here, node._passes(self))
        # MindSpore gives each operation its own workers. Here they share the processors that this would keep busy.
        size = max(*counts, min(sum(counts), os.cpu_count() or 1))
        pool = _workers.Pool(self._values, size, lasting=not any(stage._sees_changes() for stage in waiting))
        pool.wanted = any(stage._asks_for_workers() for stage in waiting)
        self._pools.append(pool)
        return (self._shared(rows, pool) for rows in node._passes(self))

    def _values(self, rows: list[Row]) -> list[Ready]:
        return [Ready(self.value(row, in_worker=True), row.origin) for row in rows]

    def _shared(self, rows: Iterator[Row], pool: _workers.Pool) -> Iterator[Ready]:
        saving = 0.0
        while not pool.wanted:
            if (row := next(rows, None)) is None:
                return
            start = time.perf_counter()
            values = self.value(row)
            cost = _SECONDS_PER_ROW + _SECONDS_PER_BYTE * sum(getattr(value, "nbytes", 0) for value in values)
            saving += min(time.perf_counter() - start - cost, _PATIENCE / 2)  # one slow import is no reason
            pool.wanted = saving >= _PATIENCE
            yield Ready(values, row.origin)
        yield from itertools.chain.from_iterable(pool.map(rows))
