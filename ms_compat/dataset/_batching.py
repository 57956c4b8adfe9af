"""Operations that make one row of many."""

from __future__ import annotations

import bisect
import dataclasses
import inspect
import itertools
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from ms_compat._core import changes, checks
from ms_compat._core.errors import api
from ms_compat.dataset import _arguments
from ms_compat.dataset._base import BatchSize, Columns, Dataset
from ms_compat.dataset._execution import Passes, Run
from ms_compat.dataset._mapping import distinct, positions, replaced
from ms_compat.dataset._recipes import Row
from ms_compat.dataset._values import Values, column, pad, stack

PadInfo = dict[str, Any]


@dataclasses.dataclass(frozen=True)
class BatchInfo:
    """Where a batch stands, for `per_batch_map` and a callable `batch_size`. Both counts start at 0."""

    epoch: int = 0
    batch: int = 0

    def get_epoch_num(self) -> int:
        return self.epoch

    def get_batch_num(self) -> int:
        return self.batch


class BatchDataset(Dataset):
    """Rows stacked along a new first axis. `per_batch_map` gets a list of rows for each column, then a BatchInfo."""

    _groups_rows = True

    @api
    def __init__(
        self,
        input_dataset: Dataset,
        batch_size: BatchSize,
        drop_remainder: bool = False,
        num_parallel_workers: int | None = None,
        per_batch_map: Callable[..., Any] | None = None,
        input_columns: Columns | None = None,
        output_columns: Columns | None = None,
        python_multiprocessing: bool = False,
        max_rowsize: int | list[int] | None = None,
    ) -> None:
        super().__init__(input_dataset, num_parallel_workers)
        if callable(batch_size) and len(inspect.signature(batch_size).parameters) != 1:
            raise ValueError("a callable 'batch_size' must take one argument, a BatchInfo.")
        self.batch_size = batch_size if callable(batch_size) else _arguments.bounded("batch_size", batch_size, 1)
        self.drop_remainder = checks.flag("drop_remainder", drop_remainder)
        self.per_batch_map = None if per_batch_map is None else _arguments.function("per_batch_map", per_batch_map)
        self.input_columns = _arguments.optional_columns("input_columns", input_columns)
        self.output_columns = _arguments.optional_columns("output_columns", output_columns)
        if self.input_columns:
            if per_batch_map is None:
                raise ValueError("'input_columns' can be given only with 'per_batch_map'.")
            try:
                inspect.signature(per_batch_map).bind(*self.input_columns, None)
            except TypeError:
                raise ValueError(f"'per_batch_map' must take {self.input_columns} and a BatchInfo.") from None
        _arguments.optional("max_rowsize", max_rowsize, int, list)
        self._is_costly = self._runs_user_code = per_batch_map is not None
        self._only_stacks = per_batch_map is None
        self.python_multiprocessing = bool(_arguments.optional("python_multiprocessing", python_multiprocessing, bool))

    def get_batch_size(self) -> int:
        return -1 if callable(self.batch_size) else self.batch_size

    def _columns(self) -> list[str]:
        self._names = names = self.children[0].get_col_names()
        self._places = positions(self.input_columns or names, names)
        self._outputs_named = self.output_columns or self.input_columns or names
        return distinct(replaced(names, self._places, self._outputs_named)) if self.per_batch_map else names

    def _size(self) -> int:
        rows = self.children[0].get_dataset_size()
        if callable(self.batch_size):
            return sum(1 for _ in self._groups(iter(range(rows)), 0))
        return rows // self.batch_size if self.drop_remainder else -(-rows // self.batch_size)

    def _groups(self, rows: Iterator[Any], epoch: int) -> Iterator[tuple[BatchInfo, tuple[Row, ...]]]:
        for number, first in enumerate(rows):
            info = BatchInfo(epoch, number)
            size = self.batch_size(info) if callable(self.batch_size) else self.batch_size
            if not isinstance(size, int | np.integer) or size <= 0:
                raise RuntimeError(f"The callable 'batch_size' must give a positive int, but gave {size!r}.")
            group = (first, *itertools.islice(rows, size - 1))
            if len(group) == size or not self.drop_remainder:
                yield info, group

    def _passes(self, run: Run) -> Passes:
        self._columns()
        counts_repeats = changes.batch_info_counts_repeats.holds
        for number, rows in enumerate(run.passes(self.children[0]), run.epoch):
            yield run.recipes(self, self._groups(rows, number if counts_repeats else run.epoch))

    def _compute(self, argument: BatchInfo, *inputs: Values) -> Values:
        columns: list[Any] = list(zip(*inputs, strict=True))
        if self.per_batch_map is None:
            return tuple(map(self._stack, self._names, columns))
        result = self.per_batch_map(*([column(item) for item in columns[i]] for i in self._places), argument)
        results = result if isinstance(result, tuple) else (result,)
        if len(results) != len(self._outputs_named):
            raise ValueError(f"'per_batch_map' gave {len(results)} columns for {self._outputs_named}.")
        outputs = [
            stack(name, [column(item, copy=False) for item in value]) if isinstance(value, list) else column(value)
            for name, value in zip(self._outputs_named, results, strict=True)
        ]
        rest = [None if i in self._places else stack(self._names[i], items) for i, items in enumerate(columns)]
        return tuple(replaced(rest, self._places, outputs))

    def _stack(self, name: str, items: Sequence[Any]) -> Any:
        return stack(name, items)


def _checked(pad_info: PadInfo | None) -> PadInfo | None:
    for name, entry in (_arguments.optional("pad_info", pad_info, dict) or {}).items():
        checks.instance("a key of pad_info", name, str)
        if entry is not None:
            if len(entry) != 2:
                raise ValueError(f"a value of 'pad_info' must be a (shape, value) pair, but got {entry}.")
            shape, value = checks.instance("a value of pad_info", entry, tuple)
            for length in _arguments.optional("a shape in pad_info", shape, list) or ():
                if length is not None:
                    _arguments.bounded("a length in pad_info", length, 1)
            _arguments.optional("a padding value", value, int, float, bool, str, bytes)
    return pad_info


def _padded(name: str, items: Sequence[Any], pad_info: PadInfo, unknown: int | None = None) -> Any:
    """An empty `pad_info` pads every column. `unknown` stands for a length of None that it gives."""
    if (pad_info and name not in pad_info) or isinstance(items[0], dict):
        return stack(name, items)
    shape, value = pad_info.get(name) or (None, None)
    return pad(name, items, [length or unknown for length in shape] if shape else None, value)


class PaddedBatchDataset(BatchDataset):
    """Batches whose rows are padded to one shape."""

    @api
    def __init__(
        self,
        input_dataset: Dataset,
        batch_size: BatchSize,
        drop_remainder: bool = False,
        num_parallel_workers: int | None = None,
        pad_info: PadInfo | None = None,
    ) -> None:
        super().__init__(input_dataset, batch_size, drop_remainder, num_parallel_workers)
        self.pad_info = _checked(pad_info)
        self._only_stacks = pad_info is None

    def _columns(self) -> list[str]:
        names = super()._columns()
        positions(list(self.pad_info or ()), names)
        return names

    def _stack(self, name: str, items: Sequence[Any]) -> Any:
        return stack(name, items) if self.pad_info is None else _padded(name, items, self.pad_info)


class BucketBatchByLengthDataset(Dataset):
    """Padded batches, each from the rows whose lengths lie between two of `bucket_boundaries`."""

    _groups_rows = _is_ready = True

    @api
    def __init__(
        self,
        input_dataset: Dataset,
        column_names: list[str],
        bucket_boundaries: list[int],
        bucket_batch_sizes: list[int],
        element_length_function: Callable[..., int] | None,
        pad_info: PadInfo | None,
        pad_to_bucket_boundary: bool,
        drop_remainder: bool,
    ) -> None:
        super().__init__(input_dataset)
        self.column_names = _arguments.columns("column_names", checks.instance("column_names", column_names, list))
        for name, values in (("bucket_boundaries", bucket_boundaries), ("bucket_batch_sizes", bucket_batch_sizes)):
            checks.integers(name, checks.instance(name, values, list), at_least=1)
        if not bucket_boundaries or bucket_boundaries != sorted(set(bucket_boundaries)):
            raise ValueError(f"'bucket_boundaries' must be strictly increasing, but got {bucket_boundaries}.")
        if len(bucket_batch_sizes) != len(bucket_boundaries) + 1:
            raise ValueError(
                f"'bucket_batch_sizes' must be one more than the boundaries, but got {bucket_batch_sizes}."
            )
        if element_length_function is None and len(column_names) != 1:
            raise ValueError(f"without 'element_length_function', 'column_names' must be one, but got {column_names}.")
        self.bucket_boundaries, self.bucket_batch_sizes = bucket_boundaries, bucket_batch_sizes
        self.element_length_function = _arguments.function("element_length_function", element_length_function or len)
        self.pad_info = _checked(pad_info) or {}
        self.pad_to_bucket_boundary = checks.flag("pad_to_bucket_boundary", pad_to_bucket_boundary)
        self.drop_remainder = checks.flag("drop_remainder", drop_remainder)

    def _size(self) -> int:
        return self._counted()

    def _size_inputs(self) -> list[Dataset]:
        return []

    def _passes(self, run: Run) -> Passes:
        return (run.ready(self, self._batches(map(run.value, rows))) for rows in run.passes(self.children[0]))

    def _batches(self, rows: Iterator[Values]) -> Iterator[Values]:
        names = self.get_col_names()
        places = positions(self.column_names, names)
        positions(list(self.pad_info), names)
        buckets: list[list[Values]] = [[] for _ in self.bucket_batch_sizes]
        for values in rows:
            length = self.element_length_function(*(values[place] for place in places))
            i = bisect.bisect_right(self.bucket_boundaries, length)
            buckets[i].append(values)
            if len(buckets[i]) == self.bucket_batch_sizes[i]:
                yield self._batch(names, buckets[i], i)
                buckets[i] = []
        if not self.drop_remainder:
            yield from (self._batch(names, bucket, i) for i, bucket in enumerate(buckets) if bucket)

    def _batch(self, names: list[str], rows: list[Values], bucket: int) -> Values:
        unknown = None
        if self.pad_to_bucket_boundary and any(entry and None in (entry[0] or ()) for entry in self.pad_info.values()):
            if bucket == len(self.bucket_boundaries):
                raise ValueError("'pad_to_bucket_boundary' needs each row to be shorter than the last boundary.")
            unknown = self.bucket_boundaries[bucket] - 1
        columns = zip(names, zip(*rows, strict=True), strict=True)
        return tuple(_padded(name, items, self.pad_info, unknown) for name, items in columns)
