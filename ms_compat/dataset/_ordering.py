"""Operations that choose, order or join rows, and never look inside one."""

from __future__ import annotations

import collections
import copy
import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import ms_compat.dataset as ds
from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.dataset import _arguments, _random, config
from ms_compat.dataset._base import Dataset
from ms_compat.dataset._execution import Passes, Run
from ms_compat.dataset._recipes import Row
from ms_compat.dataset._twister import Twister, wide_words
from ms_compat.dataset._values import Values
from ms_compat.dataset.samplers import DistributedSampler, RandomSampler


def shuffled(rows: Iterator[Row], buffer_size: int, words: Iterator[int]) -> Iterator[Row]:
    buffer = list(itertools.islice(rows, buffer_size))
    while buffer:
        slot = next(words) % len(buffer)
        buffer[slot], buffer[-1] = buffer[-1], buffer[slot]
        yield buffer.pop()
        if (row := next(rows, None)) is not None:
            buffer.append(row)


class ShuffleDataset(Dataset):
    """Gives a random row of the next `buffer_size`. With a `fixed_seed`, every pass has one order."""

    @api
    def __init__(self, input_dataset: Dataset, buffer_size: int, *, fixed_seed: int | None = None) -> None:
        super().__init__(input_dataset)
        self.buffer_size = _arguments.bounded("buffer_size", buffer_size, 2)
        self._fixed_seed = fixed_seed

    def _passes(self, run: Run) -> Passes:
        words = wide_words(run.order_seed())
        for rows in run.passes(self.children[0]):
            yield shuffled(rows, self.buffer_size, words if self._fixed_seed is None else wide_words(self._fixed_seed))

    def _shuffles(self) -> bool:
        return True


class RepeatDataset(Dataset):
    """`count` passes as one, or passes without end. The size of those is that of one, as in MindSpore."""

    @api
    def __init__(self, input_dataset: Dataset, count: int | None) -> None:
        super().__init__(input_dataset)
        self.count = -1 if count is None else _arguments.count_or_all("count", count)

    def _passes(self, run: Run) -> Passes:
        passes = run.passes(self.children[0])
        while True:
            yield self._joined(passes)

    def _joined(self, passes: Passes) -> Iterator[Row]:
        for rows in itertools.islice(passes, None if self.count == -1 else self.count):
            if (first := next(rows, None)) is None:
                return
            yield first
            yield from rows

    def _size(self) -> int:
        return super()._size() * abs(self.count)

    def get_repeat_count(self) -> int:
        return self.count


class SkipDataset(Dataset):
    """All but the first `count` rows."""

    @api
    def __init__(self, input_dataset: Dataset, count: int) -> None:
        super().__init__(input_dataset)
        self.count = _arguments.bounded("count", count, 0)

    def _passes(self, run: Run) -> Passes:
        return (itertools.islice(rows, self.count, None) for rows in run.passes(self.children[0]))

    def _size(self) -> int:
        return max(super()._size() - self.count, 0)


def _is_endless(step: Dataset) -> bool:
    return isinstance(step, RepeatDataset) and step.count == -1


def _shuffles(step: Dataset) -> bool:
    return step._shuffles()


def _finished(dataset: Dataset, run: Run) -> Passes:
    """The passes of `dataset`. MindSpore reads each to its end, and the seeded order of the next depends on that."""
    matters = dataset in run.holding(_shuffles) and dataset not in run.holding(_is_endless)
    for rows in run.passes(dataset):
        yield rows
        if matters and config._is_seeded():
            collections.deque(rows, maxlen=0)


class TakeDataset(Dataset):
    """The first `count` rows, or all for -1."""

    @api
    def __init__(self, input_dataset: Dataset, count: int) -> None:
        super().__init__(input_dataset)
        self.count = _arguments.count_or_all("count", count)

    def _passes(self, run: Run) -> Passes:
        count = None if self.count == -1 else self.count
        return (itertools.islice(rows, count) for rows in _finished(self.children[0], run))

    def _size(self) -> int:
        return super()._size() if self.count == -1 else min(super()._size(), self.count)


class SyncWaitDataset(Dataset):
    """The same rows. MindSpore holds them back until `sync_update`. Here none is made ahead, so nothing has to wait."""

    _keeps_step = True

    @api
    def __init__(
        self, input_dataset: Dataset, condition_name: str, num_batch: int, callback: Callable[..., Any] | None = None
    ) -> None:
        super().__init__(input_dataset)
        self.condition_name = checks.instance("condition_name", condition_name, str)
        self.num_batch = _arguments.bounded("num_batch", num_batch, 1)
        self.callback = None if callback is None else _arguments.function("callback", callback)
        if condition_name in input_dataset._conditions():
            raise RuntimeError(f"For 'sync_wait', the 'condition_name' {condition_name!r} is already in use.")

    def _passes(self, run: Run) -> Passes:
        return run.passes(self.children[0])


def _datasets(datasets: Iterable[Dataset]) -> list[Dataset]:
    return [checks.instance("datasets", dataset, Dataset) for dataset in datasets]


class ZipDataset(Dataset):
    """The columns of several datasets side by side, to the end of the shortest."""

    @api
    def __init__(self, datasets: Sequence[Dataset]) -> None:
        super().__init__(_datasets(datasets))

    def _columns(self) -> list[str]:
        names = [name for child in self.children for name in child.get_col_names()]
        if len(set(names)) < len(names):
            raise RuntimeError(f"Zipped datasets must not share a column name, but have {names}.")
        return names

    def _size(self) -> int:
        return min(child.get_dataset_size() for child in self.children)

    def _passes(self, run: Run) -> Passes:
        for streams in zip(*(_finished(child, run) for child in self.children), strict=False):
            yield run.recipes(self, ((None, rows) for rows in zip(*streams, strict=False)))

    def _compute(self, argument: None, *inputs: Values) -> Values:
        return sum(inputs, ())

    def _compute_batch(self, rows: _random.Rows, arguments: Sequence[None], *inputs: Values) -> Values:
        return self._compute(None, *inputs)


class ConcatDataset(Dataset):
    """The rows of several datasets, one after another."""

    _sampler: DistributedSampler | RandomSampler | None = None

    @api
    def __init__(self, datasets: Sequence[Dataset]) -> None:
        parts = _datasets(datasets)
        if not parts:
            raise TypeError("'datasets' must hold at least one Dataset.")
        if empty := [i for i, part in enumerate(parts) if part.get_dataset_size() == 0]:
            raise ValueError(f"there are no samples in dataset number {empty[0]}.")
        super().__init__(parts)
        self.datasets = parts

    def _inputs(self) -> list[Dataset]:
        """A row does not pass through each `+` of a long chain."""
        parts, todo = [], self.children[::-1]
        while todo:
            if isinstance(part := todo.pop(), ConcatDataset) and part._sampler is None:
                todo += part.children[::-1]
            else:
                parts.append(part)
        return parts

    @api
    def use_sampler(self, sampler: DistributedSampler | RandomSampler) -> None:
        """Shard the rows without padding them, or mix the datasets at random."""
        checks.instance("sampler", sampler, DistributedSampler, RandomSampler)
        if sampler.get_num_samples() is not None:
            raise ValueError("the sampler must have no 'num_samples'.")
        if isinstance(sampler, RandomSampler):
            if sampler.replacement:
                raise ValueError("the RandomSampler must have replacement=False.")
        else:
            if sampler.is_shuffled() or sampler.num_shards <= 0:
                raise ValueError("the DistributedSampler must have shuffle=False and a positive 'num_shards'.")
            self.children = [self._in_order(child) for child in self._inputs()]
        self._sampler, self.dataset_size = copy.copy(sampler), None

    @staticmethod
    def _in_order(child: Dataset) -> Dataset:
        """The shards of a source are cut from its own order, so that they do not overlap."""
        if isinstance(child, ds.BatchDataset):
            raise TypeError("a sharded concat must not hold a batched dataset.")
        if isinstance(child, ds.MappableDataset):
            if child.sampler.get_num_samples() is not None:
                raise ValueError("a sharded concat must not hold a dataset with 'num_samples'.")
            child = child._clone()
            child.use_sampler(ds.SequentialSampler())
        return child

    def _columns(self) -> list[str]:
        names = [child.get_col_names() for child in self.children]
        if other := next((found for found in names if found != names[0]), None):
            raise RuntimeError(f"Concatenated datasets must have the same columns, but have {names[0]} and {other}.")
        return names[0]

    def _size(self) -> int:
        size = sum(child.get_dataset_size() for child in self.children)
        if isinstance(self._sampler, DistributedSampler):
            return len(range(self._sampler.shard_id, size, self._sampler.num_shards))
        return size

    def _passes(self, run: Run) -> Passes:
        twister, parts = Twister(run.order_seed()), self._inputs()
        for streams in zip(*map(run.passes, parts), strict=False):
            rows: Iterator[Any] = itertools.chain(*streams)
            if isinstance(self._sampler, DistributedSampler):
                rows = itertools.islice(rows, self._sampler.shard_id, None, self._sampler.num_shards)
            elif self._sampler is not None:
                turns = [stream for part, stream in zip(parts, streams, strict=True) for _ in range(len(part))]
                rows = map(next, twister.shuffle(turns))
            yield rows
