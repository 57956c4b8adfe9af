"""The bases of the sources: those that read a row by its index, and those that read files from start to end."""

from __future__ import annotations

import functools
import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ms_compat._core import checks, declare
from ms_compat._core.errors import api
from ms_compat.dataset import _arguments, config, samplers
from ms_compat.dataset._base import Dataset
from ms_compat.dataset._execution import Passes, Run
from ms_compat.dataset._ordering import shuffled
from ms_compat.dataset._twister import Twister, wide_words
from ms_compat.dataset._values import Values
from ms_compat.dataset.samplers import BuiltinSampler, Population, Shuffle


@declare.no_effect(
    "session_id size spilling hostname port num_connections prefetch_size",
    "There is no cache server, so each epoch reads its rows again",
)
class DatasetCache:
    """Names a cache server in MindSpore. Here there is none, and each epoch reads its rows again."""

    @api
    def __init__(
        self,
        session_id: int,
        size: int = 0,
        spilling: bool = False,
        hostname: str | None = None,
        port: int | None = None,
        num_connections: int | None = None,
        prefetch_size: int | None = None,
    ) -> None:
        self.session_id = _arguments.bounded("session_id", session_id, 0, 2**32 - 1)
        self.size, self.spilling = checks.integer("size", size, at_least=0), checks.flag("spilling", spilling)
        self.hostname, self.port = hostname, port
        self.num_connections, self.prefetch_size = num_connections, prefetch_size


class SourceDataset(Dataset):
    """A dataset with no input. A subclass defines `_columns`. Its rows are tuples of arrays that nothing else holds."""

    def __init__(
        self,
        num_parallel_workers: int | None = None,
        num_samples: int | None = None,
        shuffle: bool | Shuffle | None = True,
        num_shards: int | None = None,
        shard_id: int | None = None,
        cache: DatasetCache | None = None,
    ) -> None:
        super().__init__(None, num_parallel_workers, cache)
        self.num_samples = _arguments.num_samples(num_samples) or 0
        self.shuffle_mode = samplers.shuffle_mode(shuffle)
        self.num_shards, self.shard_id = _arguments.shards(num_shards, shard_id)

    def is_shuffled(self) -> bool:
        return self.shuffle_mode != Shuffle.FALSE

    def is_sharded(self) -> bool:
        return self.num_shards > 1

    def _shuffles(self) -> bool:
        return self.is_shuffled()


class MappableDataset(SourceDataset):
    """A source that a sampler reads.

    A subclass defines `_columns`, `_count` and `_read`, and may define `_describe` and `_labels`. `_read` may run in
    several threads or forks at once, so it must not rely on the position of a file that was open before.
    """

    _is_costly = True

    def __init__(
        self,
        num_parallel_workers: int | None = None,
        sampler: Any = None,
        num_samples: int | None = None,
        shuffle: bool | Shuffle | None = None,
        num_shards: int | None = None,
        shard_id: int | None = None,
        cache: DatasetCache | None = None,
    ) -> None:
        others = {"shuffle": shuffle, "num_shards": num_shards, "shard_id": shard_id, "num_samples": num_samples}
        if sampler is not None and (given := [name for name, value in others.items() if value is not None]):
            raise RuntimeError(f"For '{type(self).__name__}', 'sampler' and '{given[0]}' cannot both be specified.")
        super().__init__(num_parallel_workers, num_samples, shuffle, num_shards, shard_id, cache)
        self.sampler = samplers.select_sampler(num_samples, sampler, shuffle, num_shards, shard_id)

    def _count(self) -> int:
        """The rows there are, before sampling."""
        raise NotImplementedError

    def _read(self, index: int) -> Values:
        raise NotImplementedError

    def _labels(self, column: str) -> Sequence[Any]:
        """The class of each row, for a PKSampler."""
        raise RuntimeError(f"{type(self).__name__} does not support PKSampler.")

    def _population(self, seed: int = 0) -> Population:
        return Population(self._count(), seed, self._labels)

    def _sampler(self) -> BuiltinSampler:
        """The sampler as this source carries it out."""
        return self.sampler

    def _size(self) -> int:
        return self._sampler()._order_size(self._population())

    def _passes(self, run: Run) -> Passes:
        for order in self._sampler()._index_orders(self._population(run.order_seed())):
            yield run.recipes(self, zip(order, itertools.repeat(())))

    def _compute(self, argument: int, *inputs: Values) -> Values:
        return self._read(argument)

    @api
    def add_sampler(self, new_sampler: BuiltinSampler) -> None:
        """Sample from what the present sampler gives."""
        checks.instance("new_sampler", new_sampler, BuiltinSampler).add_child(self.sampler)
        self.sampler, self.dataset_size = new_sampler, None

    @api
    def use_sampler(self, new_sampler: BuiltinSampler) -> None:
        """Replace the last sampler."""
        checks.instance("new_sampler", new_sampler, BuiltinSampler).add_child(self.sampler.child_sampler)
        self.sampler, self.dataset_size = new_sampler, None

    def is_shuffled(self) -> bool:
        return self.sampler.is_shuffled()

    def is_sharded(self) -> bool:
        return self.sampler.is_sharded()

    def _part(self, start: int, count: int, seed: int | None) -> Dataset:
        part = self._clone()
        if seed is not None:
            mixer = samplers.RandomSampler()
            mixer.reshuffle_each_epoch, mixer._fixed_seed = False, seed
            part.add_sampler(mixer)
        part.add_sampler(samplers.SequentialSampler(start, count))
        part.add_sampler(samplers.SequentialSampler())  # for `use_sampler` to replace
        return part


class FileDataset(MappableDataset):
    """A sampled source that reads the folder or file at `_location`. As in MindSpore, it must have rows to be read."""

    _location: str

    def _passes(self, run: Run) -> Passes:
        if not self._count():
            raise RuntimeError(f"For '{type(self).__name__}', there are no rows in {self._location}.")
        yield from super()._passes(run)


class StreamingDataset(SourceDataset):
    """A source that reads `dataset_files` from start to end. A subclass sets them, and defines `_read_file`.

    As in MindSpore, the files are dealt to `num_parallel_workers` readers, whose rows take turns.
    """

    dataset_files: list[str]
    shard_equal_rows = True
    """Whether each shard is an equal run of rows. Otherwise the shards are dealt whole files."""

    _is_ready = True

    def _read_file(self, path: str) -> Iterator[Values]:
        raise NotImplementedError

    def _count_file(self, path: str) -> int:
        return sum(1 for _ in self._read_file(path))

    @functools.cached_property
    def _counts(self) -> dict[str, int]:
        return {path: self._count_file(path) for path in self.dataset_files}

    def _spans(self, files: list[str]) -> Iterator[tuple[str, int, int | None]]:
        """The file, first row and end row of each piece of this shard. The last shard wraps round."""
        if self.num_shards == 1 or not self.shard_equal_rows:
            yield from ((path, 0, None) for path in files[self.shard_id :: self.num_shards])
            return
        share = -(-sum(map(self._counts.__getitem__, files)) // self.num_shards)
        start, stop = self.shard_id * share, (self.shard_id + 1) * share
        for path in itertools.cycle(files):
            if stop <= 0:
                return
            count = self._counts[path]
            if start < count:
                yield path, max(start, 0), min(stop, count)
            start, stop = start - count, stop - count

    def _size(self) -> int:
        spans = self._spans(self.dataset_files)
        size = sum((self._counts[path] if stop is None else stop) - start for path, start, stop in spans)
        return min(size, self.num_samples or size)

    def _passes(self, run: Run) -> Passes:
        seed, files = run.order_seed(), list(self.dataset_files)
        words = wide_words(seed)
        readers = self.num_parallel_workers or config.get_num_parallel_workers()
        for number in itertools.count(1):
            if self.shuffle_mode not in (Shuffle.FALSE, Shuffle.INFILE):
                Twister(run.order_seed() if self.num_shards == 1 else number).shuffle(files)  # shards must agree
            spans = list(self._spans(files))
            turns = _take_turns([self._read_spans(spans[i::readers]) for i in range(readers)])
            rows = run.ready(self, itertools.islice(turns, self.num_samples or None))
            mixes_rows = self.shuffle_mode not in (Shuffle.FALSE, Shuffle.FILES)
            yield shuffled(rows, self._shuffle_size(), words) if mixes_rows else rows

    def _shuffle_size(self) -> int:
        """The rows that a global shuffle holds at once."""
        return 10000

    def _read_spans(self, spans: Iterable[tuple[str, int, int | None]]) -> Iterator[Values]:
        for path, start, stop in spans:
            yield from itertools.islice(self._read_file(path), start, stop)


def _take_turns(streams: list[Iterator[Values]]) -> Iterator[Values]:
    return (row for turn in itertools.zip_longest(*streams) for row in turn if row is not None)
