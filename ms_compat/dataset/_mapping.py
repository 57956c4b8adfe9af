"""Operations on the columns of each row."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ms_compat import log
from ms_compat._core import checks, naming
from ms_compat._core.errors import api, summarize
from ms_compat.dataset import _arguments, _random, _stacks, callback, config
from ms_compat.dataset._base import Columns, Dataset
from ms_compat.dataset._execution import Passes, Run
from ms_compat.dataset._recipes import Ready, Row
from ms_compat.dataset._values import Values, column
from ms_compat.dataset.transforms._base import BatchKernel, PyTensorOperation, batch_kernel
from ms_compat.dataset.transforms._compose import Compose, CompoundOperation, for_map, is_on_arrays

T = TypeVar("T")


def positions(names: Sequence[str], columns: list[str]) -> list[int]:
    if missing := [name for name in names if name not in columns]:
        raise RuntimeError(f"The column {missing[0]!r} does not exist. The dataset has {columns}.")
    return [columns.index(name) for name in names]


def replaced(row: Sequence[T], places: list[int], outputs: Sequence[T]) -> list[T]:
    """Outputs take the places of as many inputs. Any other number of them goes before the remaining columns."""
    if len(outputs) != len(places):
        return [*outputs, *(item for i, item in enumerate(row) if i not in places)]
    result = list(row)
    for place, output in zip(places, outputs, strict=True):
        result[place] = output
    return result


def distinct(names: list[str]) -> list[str]:
    if len(set(names)) < len(names):
        raise RuntimeError(f"Column names must be distinct, but would be {names}.")
    return names


def _is_ours(operation: Any) -> bool:
    """Whether this is a transform of ours, with nothing of the user's inside. Such a one has no state."""
    if getattr(operation, "_has_effects", False) or not naming.own_name(type(operation).__module__).startswith(
        "ms_compat.dataset."
    ):
        return False
    return all(map(_is_ours, getattr(operation, "transforms", ())))


def _remembers(operation: Any) -> bool:
    if isinstance(operation, CompoundOperation):
        return any(map(_remembers, operation.transforms))
    return isinstance(operation, PyTensorOperation) and operation._remembers


class _Step(NamedTuple):
    call: Callable[..., Any]
    is_ours: bool
    repeats: bool
    """Whether MindSpore runs it in C++, where each iterator draws the same."""
    on_batch: BatchKernel | None


def _planned(operations: list[Any]) -> Iterator[_Step]:
    for operation, call in zip(operations, for_map(operations), strict=True):
        ours = _is_ours(operation)
        in_cpp = ours and is_on_arrays(call)
        yield _Step(call, ours, in_cpp, batch_kernel(operation) if in_cpp else None)


def _apply(steps: Sequence[_Step], values: Sequence[Any]) -> Sequence[Any]:
    from_user = False
    for call, ours, repeats, _ in steps:
        _random.set_repeats(repeats)
        if ours and from_user:
            values = [np.asarray(v) if isinstance(v, int | float | list | np.generic) else v for v in values]
        elif not ours and not from_user:
            values = [v.copy() if isinstance(v, np.ndarray) else v for v in values]
        result, from_user = call(*values), not ours
        values = result if isinstance(result, tuple) else (result,)
    return values


def _apply_to_batch(steps: Sequence[_Step], rows: _random.Rows, stacks: Values) -> Values:
    """A row goes through a whole run of steps that have no kernel for batches, which may pass PIL images along."""

    def looped(steps: Sequence[_Step], stacks: Values) -> Values:
        return _stacks.join(rows.each(functools.partial(_apply, steps), _stacks.split(stacks)))

    for has_kernels, group in itertools.groupby(steps, lambda step: step.on_batch is not None):
        if not has_kernels:
            stacks = looped(list(group), stacks)
            continue
        for step in group:
            whole = step.on_batch(stacks[0], rows) if step.on_batch and len(stacks) == 1 else None
            stacks = looped([step], stacks) if whole is None else (_stacks.checked(whole),)
    return stacks


class MapDataset(Dataset):
    """Each row, with `operations` applied to some of its columns."""

    _is_costly = True

    @api
    def __init__(
        self,
        input_dataset: Dataset,
        operations: Any = None,
        input_columns: Columns | None = None,
        output_columns: Columns | None = None,
        num_parallel_workers: int | None = None,
        python_multiprocessing: bool = False,
        cache: Any = None,
        callbacks: Any = None,
        max_rowsize: int | list[int] | None = None,
        offload: bool | None = None,
    ) -> None:
        super().__init__(input_dataset, num_parallel_workers, cache)
        self.operations = list(operations) if isinstance(operations, list | tuple) else [operations]
        for operation in self.operations:
            if isinstance(operation, type) or not callable(operation):
                raise ValueError(f"'operations' must be functions or transforms, but got {summarize(operation)}.")
        self.input_columns = _arguments.optional_columns("input_columns", input_columns)
        self.output_columns = _arguments.optional_columns("output_columns", output_columns) or self.input_columns
        self.callbacks = callback.checked(callbacks)
        self._keeps_step = any(isinstance(item, callback.WaitedDSCallback) for item in self.callbacks)
        _arguments.optional("max_rowsize", max_rowsize, int, list)
        _arguments.optional("offload", offload, bool)
        steps = Compose.decompose(self.operations)
        self._steps = list(_planned(steps))
        self._on_error = config.get_error_samples_mode()
        self.python_multiprocessing = checks.flag("python_multiprocessing", python_multiprocessing)
        self._runs_user_code = not all(map(_is_ours, steps))
        self._is_watched = bool(self.callbacks) or self._on_error != config.ErrorSamplesMode.RETURN
        self._is_ready = self._is_watched or any(map(_remembers, steps))

    @functools.cached_property
    def _places(self) -> list[int]:
        return positions(self.input_columns, self.children[0].get_col_names()) or [0]

    def _columns(self) -> list[str]:
        names = self.children[0].get_col_names()
        return distinct(replaced(names, self._places, self.output_columns or names[:1]))

    def _passes(self, run: Run) -> Passes:
        announcer = callback.Announcer(() if run.peeking else self.callbacks)
        run.on_epoch_end.append(announcer.end_epoch)
        for rows in run.passes(self.children[0]):
            announcer.begin_pass(run.epoch + 1)
            mapped = run.mapped(self, rows)
            yield self._watched(run, mapped, announcer) if self._is_watched else mapped

    def _watched(self, run: Run, rows: Iterator[Row], announcer: callback.Announcer) -> Iterator[Ready]:
        """Announce each row. By the `ErrorSamplesMode`, leave out one that fails, or give a good one in its place."""
        good, owed = None, 0
        for row in rows:
            with announcer.step():
                try:
                    good, owed = Ready(run.value(row), row.origin), owed + 1
                except RuntimeError as error:
                    if self._on_error == config.ErrorSamplesMode.RETURN:
                        raise
                    log.warning("%s", error)
                    owed += self._on_error == config.ErrorSamplesMode.REPLACE
            while good and owed:
                yield good._replace(values=tuple(map(column, good.values)))
                owed -= 1
        if owed:
            raise RuntimeError("MapDataset failed on every row, so there is none to replace them with.")

    def _compute(self, argument: None, *inputs: Values) -> Values:
        (row,) = inputs
        return self._with_outputs(row, _apply(self._steps, [row[i] for i in self._places]))

    def _compute_batch(self, rows: _random.Rows, arguments: Sequence[None], *inputs: Values) -> Values:
        (batch,) = inputs
        return self._with_outputs(batch, _apply_to_batch(self._steps, rows, tuple([batch[i] for i in self._places])))

    def _with_outputs(self, row: Values, values: Sequence[Any]) -> Values:
        if len(values) != (len(self.output_columns) or 1):
            raise ValueError(f"the operations gave {len(values)} columns for 'output_columns' {self.output_columns}.")
        return tuple(replaced(row, self._places, [column(value, copy=self._runs_user_code) for value in values]))


class _Verdicts(Dataset):
    """Each row that `predicate` accepts, and an empty one for any other."""

    _is_costly = _runs_user_code = True

    def __init__(self, dataset: Dataset, predicate: Callable[..., Any], names: list[str], workers: int | None) -> None:
        super().__init__(dataset, workers)
        self._predicate, self._names = predicate, names

    def _passes(self, run: Run) -> Passes:
        names = self.get_col_names()
        places = positions(self._names or names, names)
        for rows in run.passes(self.children[0]):
            yield run.recipes(self, ((places, (row,)) for row in rows))

    def _compute(self, argument: list[int], *inputs: Values) -> Values:
        return inputs[0] if self._predicate(*(column(inputs[0][i]) for i in argument)) else ()


class FilterDataset(Dataset):
    """The rows for which `predicate` of `input_columns`, or of all columns, is true."""

    _is_ready = True

    @api
    def __init__(
        self,
        input_dataset: Dataset,
        predicate: Callable[..., Any],
        input_columns: Columns | None = None,
        num_parallel_workers: int | None = None,
    ) -> None:
        self.predicate = _arguments.function("predicate", predicate)
        self.input_columns = _arguments.optional_columns("input_columns", input_columns)
        super().__init__(_Verdicts(input_dataset, predicate, self.input_columns, num_parallel_workers))

    def _size(self) -> int:
        return self._counted()

    def _size_inputs(self) -> list[Dataset]:
        return []

    def _passes(self, run: Run) -> Passes:
        return ((row for row in rows if run.value(row)) for rows in run.passes(self.children[0]))


class ProjectDataset(Dataset):
    """Only `columns`, in that order."""

    @api
    def __init__(self, input_dataset: Dataset, columns: Columns) -> None:
        super().__init__(input_dataset)
        self.columns = _arguments.columns("columns", columns)

    def _columns(self) -> list[str]:
        positions(self.columns, super()._columns())
        return self.columns

    @functools.cached_property
    def _places(self) -> list[int]:
        return positions(self.columns, super()._columns())

    def _passes(self, run: Run) -> Passes:
        return (run.mapped(self, rows) for rows in run.passes(self.children[0]))

    def _compute(self, argument: None, *inputs: Values) -> Values:
        return tuple([inputs[0][i] for i in self._places])

    def _compute_batch(self, rows: _random.Rows, arguments: Sequence[None], *inputs: Values) -> Values:
        return self._compute(None, *inputs)


class RenameDataset(Dataset):
    """The same rows, under other column names."""

    @api
    def __init__(self, input_dataset: Dataset, input_columns: Columns, output_columns: Columns) -> None:
        super().__init__(input_dataset)
        self.input_column_names = _arguments.columns("input_columns", input_columns)
        self.output_column_names = _arguments.columns("output_columns", output_columns)
        if len(self.input_column_names) != len(self.output_column_names):
            raise ValueError(f"'input_columns' {input_columns} and 'output_columns' {output_columns} differ in number.")

    def _columns(self) -> list[str]:
        names = super()._columns()
        return distinct(replaced(names, positions(self.input_column_names, names), self.output_column_names))

    def _passes(self, run: Run) -> Passes:
        return run.passes(self.children[0])
