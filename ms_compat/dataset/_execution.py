"""How a pipeline runs.

Rows flow through the operations as recipes: "map 3 of row 17 of the source". Whatever only orders or groups rows never
looks inside one, so a whole batch is read, transformed and stacked by one worker, and a shuffle holds only indices.

A user's function has a `Venue`, and the built-in work around it joins it there. Recipes are carried out at the
iterator, and wherever the venue changes.

Where built-in stages make all the rows of a batch, each stage does its part for all of them at once (`_stacks.py`).
"""

from __future__ import annotations

import enum
import functools
import os
import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, TypeAlias

from ms_compat.dataset import _processes, _random, _recipes, _stacks, _threads, config
from ms_compat.dataset._pool import Pool
from ms_compat.dataset._recipes import Bundle, Level, Origin, Ready, Recipe, Recipes, Row, Step, Work
from ms_compat.dataset._values import Values

if TYPE_CHECKING:
    from ms_compat.dataset._base import Dataset

Passes: TypeAlias = Iterator[Iterator[Row]]
"""An endless series of passes over a dataset."""


class Venue(enum.Enum):
    """Where a stage's work must be done."""

    PROGRAM = enum.auto()
    """In order, each row when it is asked for. Such a stage gets and gives only `Ready` rows."""
    THREADS = enum.auto()
    PROCESSES = enum.auto()


_PATIENCE = 0.1
"""Workers that nobody asked for start once they would have saved this many seconds."""
_SECONDS_PER_BYTE, _SECONDS_PER_RECIPE, _SECONDS_PER_ROW = 1e-9, 1e-5, 1e-4
"""What it costs the program to have a worker make a row."""
_STAGES_PER_STACK = 50
"""Each stage draws on the one before it by a few nested calls, and Python limits their depth."""


class Run:
    """An iterator's use of a pipeline. A getter is only `peeking`: it starts no worker and calls no callback."""

    def __init__(self, root: Dataset, peeking: bool = False) -> None:
        self.stages = list(root._walk(lambda stage: stage._inputs()))
        self.seed = config._seed_or_entropy()
        self.epoch = 0
        self.peeking = peeking
        self.on_epoch_end: list[Callable[[], None]] = []
        self.holding = functools.cache(functools.partial(_holding, self.stages))
        self._number = 0 if peeking else _random.count_iterator()
        self._serial = peeking or config.get_debug_mode() or any(stage._keeps_step for stage in self.stages)
        self._places = {stage: place for place, stage in enumerate(self.stages)}
        self._passes: Counter[int] = Counter()
        self._pools: list[Pool] = []
        self._closed = False
        self._stacking = {place for stage, place in self._places.items() if stage._only_stacks}
        self._rowwise = {
            place for stage, place in self._places.items() if not (stage._runs_user_code or stage._groups_rows)
        }
        self._unfit: set[int] = set()
        """The stacking stages whose rows this process has found to need making one at a time."""

        self._venues: dict[Dataset, Venue | None] = {}
        """Where the recipes that each stage gives must be carried out."""
        self._cuts: set[Dataset] = set()
        """The stages whose recipes are carried out before the next stage gets them."""
        self._depths: dict[Dataset, int] = {}
        for stage in self.stages:
            inputs = stage._inputs()
            pending = {item: self._venues[item] for item in inputs if self._venues[item] is not Venue.PROGRAM}
            venue = self._venues[stage] = stage._venue() or next(filter(None, pending.values()), None)
            self._cuts.update(item for item in pending if venue is Venue.PROGRAM or pending[item] not in (None, venue))
            self._depths[stage] = 1 + max((self._depths[item] % _STAGES_PER_STACK for item in inputs), default=0)

    def end_epoch(self) -> None:
        for notify in self.on_epoch_end:
            notify()
        self.epoch += 1

    def close(self) -> None:
        self._closed = True
        while self._pools:
            self._pools.pop().close()

    def order_seed(self) -> int:
        """Under a seed all shuffles start alike, as in MindSpore. Without one they are independent."""
        return self.seed if config._is_seeded() else config._seed_or_entropy()

    # Making rows.

    def passes(self, node: Dataset) -> Passes:
        """The passes of `node`, for the stage after it."""
        return self.computed(node) if node in self._cuts else self._made_by(node)

    def _made_by(self, node: Dataset) -> Passes:
        def passes() -> Passes:
            own = node._passes(self)
            yield from map(self._here, own) if self._venues[node] is Venue.PROGRAM else own

        return map(_threads.Relay, _threads.Relay(passes())) if self._depths[node] == _STAGES_PER_STACK else passes()

    def recipes(self, node: Dataset, work: Iterable[Work]) -> Iterator[Row]:
        """One pass of `node._compute(argument, *inputs)`. An int argument is the row's index in a source."""
        return Recipes(*self._next_pass(node), work, node._groups_rows)

    def mapped(self, node: Dataset, rows: Iterator[Row]) -> Iterator[Row]:
        """One pass of `node._compute(None, row)`, over a pass that nothing has read from."""
        if isinstance(rows, Recipes):
            return rows.then(*self._next_pass(node))
        return self.recipes(node, ((None, (row,)) for row in rows))

    def _next_pass(self, node: Dataset) -> tuple[int, int]:
        stage = self._places[node]
        self._passes[stage] += 1
        return stage, self._passes[stage]

    def ready(self, node: Dataset, rows: Iterable[Values]) -> Iterator[Ready]:
        """One pass of rows that `node` makes in the program."""
        stage, n = self._places[node], 0
        try:
            for values in rows:
                yield Ready(values, (stage, n))
                n += 1
        except Exception as error:
            raise self._failure(node, (stage, n), error) from error

    # Carrying them out.

    def value(self, row: Row) -> Values:
        return row.values if isinstance(row, Ready) else self._carry_out(self._steps(row)).values

    def _steps(self, row: Row) -> list[Step]:
        return _recipes.steps(row, self._stacking, self._rowwise)

    def _carry_out(self, steps: list[Step], in_fork: bool = False) -> Ready:
        stack: list[Values] = []
        for step in steps:
            if isinstance(step, Recipe):
                first = len(stack) - len(step.inputs)
                stack[first:] = [self._make(step, stack[first:], in_fork)]
            elif isinstance(step, Ready):
                stack.append(step.values)
            else:
                stack.append(self._batch(step, in_fork))
        return Ready(stack[0], (step.batch if isinstance(step, Bundle) else step).origin)

    def _make(self, recipe: Recipe, inputs: list[Values], in_fork: bool = False) -> Values:
        stages, passes, number, argument, _, origin = recipe
        for i, stage in enumerate(stages):
            if self._closed:
                raise RuntimeError("The iterator has stopped.")
            node, key = self.stages[stage], self._key(stage, passes[i], number)
            try:
                if in_fork and node._runs_user_code:
                    _random.seed_libraries(key)
                with _random.Keyed(key, not node._runs_user_code):
                    argument, inputs = None, [node._compute(argument, *inputs)]
            except Exception as error:
                raise self._failure(node, origin, error) from error
        return inputs[0]

    def _key(self, stage: int, count: int, number: int) -> _random.Key:
        return self.seed, stage, count, number, self._number

    def _batch(self, bundle: Bundle, in_fork: bool) -> Values:
        """Built-in stages have no state. So after any fault the rows are made singly, which finds the one to blame."""
        batch, levels = bundle
        if batch.stages[0] not in self._unfit and not self._closed:
            try:
                stacks = self._all_rows(levels)
            except Exception:
                self._unfit.add(batch.stages[0])
            else:
                rest = batch._replace(stages=batch.stages[1:], passes=batch.passes[1:], argument=None)
                return self._make(rest, [stacks], in_fork)
        return self._make(batch, [self._one_row(levels, i) for i in range(len(levels[0].origins))], in_fork)

    def _all_rows(self, levels: list[Level]) -> Values:
        stack: list[Values] = []
        for level in levels:
            first, arguments = len(stack) - level.arity, level.arguments
            if not level.stages:
                stack.append(_stacks.join(arguments))
            for i, stage in enumerate(level.stages):
                rows = _random.Rows(self._keys(level, i))
                stack[first:] = [self.stages[stage]._compute_batch(rows, arguments, *stack[first:])]
                arguments = [None] * len(arguments)
        return stack[0]

    def _keys(self, level: Level, i: int) -> Iterator[_random.Key]:
        for passes, number in zip(level.passes, level.numbers, strict=True):
            yield self._key(level.stages[i], passes[i], number)

    def _one_row(self, levels: list[Level], i: int) -> Values:
        stack: list[Values] = []
        for level in levels:
            first = len(stack) - level.arity
            stack[first:] = [self._make(level.recipe(i), stack[first:]) if level.stages else level.arguments[i]]
        return stack[0]

    def _failure(self, node: Dataset, origin: Origin, error: Exception) -> RuntimeError:
        """MindSpore turns whatever a pipeline raises into a RuntimeError."""
        place = self.stages[origin[0]]._describe(origin[1])
        reason = "".join(traceback.format_exception_only(error)).strip()
        return RuntimeError(f"{type(node).__name__} failed on {place}: {reason}")

    def _here(self, rows: Iterable[Row]) -> Iterator[Ready]:
        """Carry out `rows` in the program, each when it is asked for."""
        return (row if isinstance(row, Ready) else self._carry_out(self._steps(row)) for row in rows)

    def computed(self, node: Dataset) -> Iterator[Iterator[Ready]]:
        """The passes of `node`, carried out by as many workers as its operations ask for."""
        if (pool := self._pool(node)) is None:
            return map(self._here, self._made_by(node))
        self._pools.append(pool)
        return (self._shared(rows, pool) for rows in self._made_by(node))

    def _pool(self, node: Dataset) -> Pool | None:
        def pending(stage: Dataset) -> list[Dataset]:
            return [item for item in stage._inputs() if item not in self._cuts and venues[item] is not Venue.PROGRAM]

        venues, forks = self._venues, self._venues[node] is not Venue.THREADS
        if self._serial or venues[node] is Venue.PROGRAM or (forks and not _processes.available()):
            return None
        waiting = [stage for stage in node._walk(pending) if stage._is_costly]
        if not (counts := [stage.num_parallel_workers or config.get_num_parallel_workers() for stage in waiting]):
            return None
        # MindSpore gives each operation its own workers. Here they share the processors that this would keep busy.
        size = max(*counts, min(sum(counts), os.cpu_count() or 1))
        kind = _processes.Processes if forks else _threads.Threads
        pool = kind(lambda chunk: [self._carry_out(steps, in_fork=forks) for steps in chunk], size)
        pool.wanted = venues[node] is not None or any((stage.num_parallel_workers or 1) > 1 for stage in waiting)
        return pool

    def _shared(self, rows: Iterator[Row], pool: Pool) -> Iterator[Ready]:
        saving = 0.0
        while not pool.wanted:
            if (row := next(rows, None)) is None:
                return
            steps, start = self._steps(row), time.perf_counter()
            values = self._carry_out(steps).values
            cost = _SECONDS_PER_ROW + _SECONDS_PER_RECIPE * _recipes.count(steps)
            cost += _SECONDS_PER_BYTE * sum(getattr(value, "nbytes", 0) for value in values)
            saving += min(time.perf_counter() - start - cost, _PATIENCE / 2)  # one slow import is no reason
            pool.wanted = saving >= _PATIENCE
            yield Ready(values, row.origin)
        yield from pool.map(map(self._steps, rows))


def _holding(stages: list[Dataset], test: Callable[[Dataset], bool]) -> set[Dataset]:
    """The stages that pass `test`, or draw on one that does."""
    found: set[Dataset] = set()
    for stage in stages:
        if test(stage) or not found.isdisjoint(stage._inputs()):
            found.add(stage)
    return found
