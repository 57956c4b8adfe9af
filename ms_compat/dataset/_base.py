"""What every dataset can do."""

from __future__ import annotations

import copy
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import numpy as np
from typing_extensions import Self

import ms_compat.dataset as ds
from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat._core.old_calls import also_by_position
from ms_compat.dataset import _arguments, _random, _splitting, _stacks, config
from ms_compat.dataset._execution import Passes, Run, Venue
from ms_compat.dataset._values import Values
from ms_compat.dataset.iterators import DictIterator, TupleIterator

Columns = str | list[str]
BatchSize = int | Callable[..., int]


class Dataset:
    """A step of a pipeline. Its methods leave it as it is, and give a new step on top of it."""

    dataset_size: int | None = None
    _init_step: int | None = None
    _first_row: Values | None = None
    _known_columns: list[str] | None = None

    _groups_rows = False
    """Whether one row of this is many of its input."""
    _only_stacks = False
    """Whether it does nothing to those but stack them."""
    _runs_user_code = False
    _is_costly = False
    """Whether `_compute` is worth a worker."""
    _is_ready = False
    """Whether this works in the program, whatever workers are asked for."""
    _keeps_step = False
    """Whether training steers this, so that no row may be made before it is asked for."""
    python_multiprocessing = False

    def __init__(self, children: Any = None, num_parallel_workers: int | None = None, cache: Any = None) -> None:
        self.children: list[Dataset] = list(children) if isinstance(children, list | tuple) else []
        if isinstance(children, Dataset):
            self.children = [children]
        self.num_parallel_workers = _arguments.workers(num_parallel_workers)
        self.cache = _arguments.optional("cache", cache, ds.DatasetCache)

    # What a subclass defines.

    def _passes(self, run: Run) -> Passes:
        raise NotImplementedError

    def _compute(self, argument: Any, *inputs: Values) -> Values:
        """Carry out one of this step's recipes, perhaps in a worker."""
        raise NotImplementedError

    def _compute_batch(self, rows: _random.Rows, arguments: Sequence[Any], *inputs: Values) -> Values:
        """`_compute` for all the rows of a batch, on stacked columns. It raises whenever that would."""
        return _stacks.join(rows.each(self._compute, arguments, *map(_stacks.split, inputs)))

    def _columns(self) -> list[str]:
        return self.children[0].get_col_names()

    def _size(self) -> int:
        return self.children[0].get_dataset_size()

    def _describe(self, index: int) -> str:
        """A row, for a message."""
        return f"{'batch' if self._groups_rows else 'row'} {index}"

    def _inputs(self) -> list[Dataset]:
        """The steps whose rows `_passes` takes, each by `run.passes`."""
        return self.children

    def _size_inputs(self) -> list[Dataset]:
        """The steps whose sizes `_size` takes."""
        return self.children

    def _shuffles(self) -> bool:
        """Whether this step itself does."""
        return False

    # What runs a pipeline. That may be thousands of steps long, so nothing here recurses.

    def _walk(self, below: Callable[[Dataset], Iterable[Dataset]] = lambda step: step.children) -> Iterator[Dataset]:
        """Each step once, after those `below` it."""
        seen, path = {self}, [(self, iter(below(self)))]
        while path:
            if (step := next(path[-1][1], None)) is None:
                yield path.pop()[0]
            elif step not in seen:
                seen.add(step)
                path.append((step, iter(below(step))))

    def _venue(self) -> Venue | None:
        """A user's function may count its calls or hold a file open, so it gets only the workers that are asked for."""
        if not self._runs_user_code:
            return Venue.PROGRAM if self._is_ready else None
        count = self.num_parallel_workers or config._values["num_parallel_workers"]
        if self._is_ready or count == 1:
            return Venue.PROGRAM
        if self.python_multiprocessing:
            return Venue.PROCESSES
        return Venue.PROGRAM if count is None else Venue.THREADS

    def _peek(self) -> Iterator[Values]:
        """One pass in this process, for the getters."""
        return (row.values for row in next(Run(self, peeking=True).computed(self)))

    def _counted(self) -> int:
        return sum(1 for _ in next(Run(self, peeking=True).passes(self)))

    def _clone(self) -> Self:
        clone = copy.copy(self)
        clone.dataset_size = clone._first_row = None
        return clone

    # Operations.

    @also_by_position("python_multiprocessing cache callbacks max_rowsize offload")
    def map(
        self,
        operations: Any,
        input_columns: Columns | None = None,
        output_columns: Columns | None = None,
        column_order: Any = None,
        num_parallel_workers: int | None = None,
        **kwargs: Any,
    ) -> Dataset:
        """Apply `operations` in turn to `input_columns`, or the first column, of each row."""
        if isinstance(column_order, int):  # 2.10 has no `column_order`, so its fourth argument is the next one
            column_order, num_parallel_workers = None, column_order
        mapped = ds.MapDataset(self, operations, input_columns, output_columns, num_parallel_workers, **kwargs)
        return mapped if column_order is None else mapped.project(column_order)

    @also_by_position("""
        per_batch_map input_columns output_columns column_order pad_info python_multiprocessing max_rowsize
    """)
    def batch(
        self,
        batch_size: BatchSize,
        drop_remainder: bool = False,
        num_parallel_workers: int | None = None,
        **kwargs: Any,
    ) -> Dataset:
        """Stack each `batch_size` rows into one."""
        order, pad_info = kwargs.pop("column_order", None), kwargs.pop("pad_info", None)
        if pad_info is None:
            batched: Dataset = ds.BatchDataset(self, batch_size, drop_remainder, num_parallel_workers, **kwargs)
        elif kwargs.get("per_batch_map") is not None:
            raise ValueError("For 'batch', 'pad_info' and 'per_batch_map' cannot both be given.")
        else:
            batched = self.padded_batch(batch_size, drop_remainder, num_parallel_workers, pad_info)
        return batched if order is None else batched.project(order)

    def padded_batch(
        self,
        batch_size: BatchSize,
        drop_remainder: bool = False,
        num_parallel_workers: int | None = None,
        pad_info: dict[str, Any] | None = None,
    ) -> Dataset:
        """Like `batch`, after padding each column in `pad_info` by its `(shape, value)`. `{}` pads all columns."""
        return ds.PaddedBatchDataset(self, batch_size, drop_remainder, num_parallel_workers, pad_info)

    def bucket_batch_by_length(
        self,
        column_names: list[str],
        bucket_boundaries: list[int],
        bucket_batch_sizes: list[int],
        element_length_function: Callable[..., int] | None = None,
        pad_info: dict[str, Any] | None = None,
        pad_to_bucket_boundary: bool = False,
        drop_remainder: bool = False,
    ) -> Dataset:
        """Padded batches of rows that have similar lengths."""
        buckets = column_names, bucket_boundaries, bucket_batch_sizes, element_length_function
        return ds.BucketBatchByLengthDataset(self, *buckets, pad_info, pad_to_bucket_boundary, drop_remainder)

    def filter(
        self,
        predicate: Callable[..., Any],
        input_columns: Columns | None = None,
        num_parallel_workers: int | None = None,
    ) -> Dataset:
        return ds.FilterDataset(self, predicate, input_columns, num_parallel_workers)

    def shuffle(self, buffer_size: int) -> Dataset:
        return ds.ShuffleDataset(self, buffer_size)

    def repeat(self, count: int | None = None) -> Dataset:
        return ds.RepeatDataset(self, count)

    def skip(self, count: int) -> Dataset:
        return ds.SkipDataset(self, count)

    def take(self, count: int = -1) -> Dataset:
        return ds.TakeDataset(self, count)

    def project(self, columns: Columns) -> Dataset:
        return ds.ProjectDataset(self, columns)

    def rename(self, input_columns: Columns, output_columns: Columns) -> Dataset:
        return ds.RenameDataset(self, input_columns, output_columns)

    @api
    def zip(self, datasets: Dataset | tuple[Dataset, ...]) -> Dataset:
        others = [datasets] if isinstance(datasets, Dataset) else checks.instance("datasets", datasets, Dataset, tuple)
        return ds.ZipDataset([self, *others])

    @api
    def concat(self, datasets: Dataset | list[Dataset]) -> Dataset:
        others = [datasets] if isinstance(datasets, Dataset) else checks.instance("datasets", datasets, Dataset, list)
        return ds.ConcatDataset([self, *others])

    __add__ = concat

    def apply(self, apply_func: Callable[[Dataset], Dataset]) -> Dataset:
        return checks.instance("apply_func()", _arguments.function("apply_func", apply_func)(self), Dataset)

    def flat_map(self, func: Callable[..., Dataset]) -> Dataset:
        """Join the datasets that `func` makes of the rows."""
        _arguments.function("func", func)
        return ds.ConcatDataset([func(*values) for values in self._peek()])

    @api
    def split(self, sizes: list[int] | list[float], randomize: bool = True) -> tuple[Dataset, ...]:
        """Disjoint parts with `sizes` rows, or such shares of the rows."""
        checks.flag("randomize", randomize)
        counts, seed = _splitting.counts(sizes, self.get_dataset_size()), config._seed_or_entropy()
        if self.is_sharded():
            raise RuntimeError("A dataset must not be sharded before 'split'.")
        _splitting.warn_if_shuffled(self)
        starts = itertools.accumulate(counts, initial=0)
        return tuple(self._part(next(starts), count, seed if randomize else None) for count in counts)

    def _part(self, start: int, count: int, seed: int | None) -> Dataset:
        whole = self if seed is None else ds.ShuffleDataset(self, 10000, fixed_seed=seed)
        return whole.skip(start).take(count)

    def sync_wait(self, condition_name: str, num_batch: int = 1, callback: Callable[..., Any] | None = None) -> Dataset:
        """Make no row before it is asked for, so that each follows the `sync_update` before it."""
        return ds.SyncWaitDataset(self, condition_name, num_batch, callback)

    @api
    def sync_update(self, condition_name: str, num_batch: int | None = None, data: Any = None) -> None:
        """Pass `data` to the callback of the `sync_wait` of that name."""
        checks.instance("condition_name", condition_name, str)
        if num_batch is not None and (not isinstance(num_batch, int) or num_batch <= 0):
            raise RuntimeError(f"For 'sync_update', 'num_batch' must be a positive int, but got {num_batch!r}.")
        if condition_name not in (callbacks := self._conditions()):
            raise RuntimeError(f"For 'sync_update', no 'sync_wait' has the 'condition_name' {condition_name!r}.")
        if (callback := callbacks[condition_name]) is not None:
            callback(data)

    def _conditions(self) -> dict[str, Callable[..., Any] | None]:
        return {step.condition_name: step.callback for step in self._walk() if isinstance(step, ds.SyncWaitDataset)}

    @api
    def save(self, file_name: str, num_files: int = 1, file_type: str = "mindrecord") -> None:
        """Write one pass as MindRecord files."""
        ds._mindrecord.save(self, file_name, num_files, file_type)

    # Iteration.

    @api
    def create_tuple_iterator(
        self, columns: Columns | None = None, num_epochs: int = -1, output_numpy: bool = False, do_copy: bool = False
    ) -> TupleIterator:
        return TupleIterator(self, columns, num_epochs, output_numpy, do_copy)

    @api
    def create_dict_iterator(
        self, num_epochs: int = -1, output_numpy: bool = False, do_copy: bool = False
    ) -> DictIterator:
        return DictIterator(self, num_epochs, output_numpy, do_copy)

    def __iter__(self) -> TupleIterator:
        return self.create_tuple_iterator(num_epochs=1)

    def reset(self) -> None:
        """Nothing to do: each iterator starts at the first row."""

    def set_init_step(self, init_step: int) -> None:
        """Make iterators start as if they had given `init_step` rows."""
        self._init_step = init_step

    def get_init_step(self) -> int:
        step = self
        while step._init_step is None and len(step.children) == 1:
            step = step.children[0]
        return step._init_step or 0

    # Getters.

    def get_dataset_size(self) -> int:
        """The rows, or batches, of an epoch."""
        if self.dataset_size is None:
            *inputs, _ = self._walk(lambda step: [item for item in step._size_inputs() if item.dataset_size is None])
            for step in inputs:
                step.get_dataset_size()
            self.dataset_size = self._size()
        return self.dataset_size

    def __len__(self) -> int:
        return self.get_dataset_size()

    def get_col_names(self) -> list[str]:
        if not self.children:
            return list(self._columns())
        if self._known_columns is None:
            for step in self._walk(lambda step: [item for item in step.children if item._known_columns is None]):
                step._known_columns = step._columns()
        return list(self._known_columns or ())

    def _first(self) -> list[np.ndarray]:
        if self._first_row is None:
            self._first_row = next(self._peek(), ())
        return [np.asarray(value) for value in self._first_row]

    @api
    def output_shapes(self, estimate: bool = False) -> list[list[Any]]:
        """The shapes in the first row. With `estimate`, a length that differs among the first ten rows is None."""
        if not checks.flag("estimate", estimate):
            return [list(value.shape) for value in self._first()]
        columns = zip(*([np.shape(value) for value in row] for row in itertools.islice(self._peek(), 10)), strict=True)
        return [[n[0] if len(set(n)) == 1 else None for n in zip(*shapes, strict=True)] for shapes in columns]

    def output_types(self) -> list[np.dtype]:
        return [np.dtype(v.dtype.kind) if v.dtype.kind in "SU" else v.dtype for v in self._first()]

    def _nearest(self, kind: type[Dataset]) -> Dataset | None:
        """The first such step on the way down through first inputs."""
        step = self
        while step.children:
            if isinstance(step := step.children[0], kind):
                return step
        return None

    def _build_vocab(self, *arguments: Any) -> Any:
        """`Vocab.from_dataset`, as libraries call it."""
        return ds.text.Vocab.from_dataset(self, *arguments)

    def num_classes(self) -> int | None:
        return None if (source := self._nearest(ds.SourceDataset)) is None else source.num_classes()

    def get_class_indexing(self) -> dict[str, Any]:
        return {} if (source := self._nearest(ds.SourceDataset)) is None else source.get_class_indexing()

    def get_batch_size(self) -> int:
        return 1 if (batch := self._nearest(ds.BatchDataset)) is None else batch.get_batch_size()

    def get_repeat_count(self) -> int:
        return 1 if (repeat := self._nearest(ds.RepeatDataset)) is None else repeat.get_repeat_count()

    def is_shuffled(self) -> bool:
        return any(step._shuffles() for step in self._walk())

    def is_sharded(self) -> bool:
        return any(step.is_sharded() for step in self._walk() if isinstance(step, ds.SourceDataset))
