"""Reading rows by their number. Only the headers are kept in memory: each row is looked up in the index."""

import bisect
import contextlib
import itertools
import os
import sqlite3
import threading
import weakref
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import Any

from ms_compat.formats.mindrecord import index, journal
from ms_compat.formats.mindrecord.header import PREFIX, Header
from ms_compat.formats.mindrecord.rows import RowCodec

_MAX_OPEN_SHARDS = 64


class Shard:
    """A data file and its index, checked against each other."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()
        if not self.path.is_file():
            raise ValueError(f"the MindRecord file '{path}' does not exist")
        self.stamp = _stamp(self.path.stat())
        self.header = Header.read(self.path)
        if not index.path_of(self.path).is_file():
            raise ValueError(f"the index file '{index.path_of(self.path)}' is missing; it must lie beside its data")
        with self.blaming_index(), contextlib.closing(index.connect(self.path)) as database:
            names = [name for (name,) in database.execute("SELECT NAME FROM SHARD_NAME")]
            (count,) = database.execute("SELECT coalesce(max(ROW_ID) + 1, 0) FROM INDEXES").fetchone()
        if names != [self.path.name]:
            raise ValueError(f"'{self.path}' has the index of {names}; MindRecord files cannot be renamed")
        if count != self.header.row_count:
            counts = f"its header lists {self.header.row_count} rows, and its index {count}"
            raise ValueError(f"'{self.path}' or '{index.path_of(self.path)}' is damaged: {counts}")

    def check_unchanged(self) -> None:
        """Call this once the files are open. An index is replaced only after its data, so this vouches for both."""
        if _stamp(self.path.stat()) != self.stamp:
            raise ValueError(f"'{self.path}' has changed since it was opened")

    @contextlib.contextmanager
    def blaming_index(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise ValueError(f"the index file '{index.path_of(self.path)}' cannot be read: {error}") from None


def find_shards(paths: Path | Sequence[Path]) -> list[Shard]:
    """One path stands for all the shards that were written with it, and a list for those files alone."""
    for path in [paths] if isinstance(paths, Path) else paths:
        journal.recover(path.resolve())
    if isinstance(paths, Path):
        named = Shard(paths)
        siblings = [named.path.with_name(name) for name in named.header.shard_names]
        if named.path not in siblings:
            raise ValueError(f"the header of '{named.path}' is damaged: its shards are {named.header.shard_names}")
        shards = [named if path == named.path else Shard(path) for path in siblings]
    else:
        shards = [Shard(path) for path in paths]
    if not shards:
        raise ValueError(f"there is no MindRecord file in {paths}")
    for shard in shards:
        if shard.header.fields != shards[0].header.fields:
            raise ValueError(f"'{shard.path}' and '{shards[0].path}' have different schemas")
    _check_one_write(shards)
    return shards


def _check_one_write(shards: Sequence[Shard]) -> None:
    """MindSpore's overwrite with fewer shards leaves the other old ones, which still name the new as their own."""
    by_path = {shard.path: shard for shard in shards}
    sets = {(shard.path.parent, *shard.header.shard_names): shard for shard in shards}
    for shard in sets.values():
        for name in shard.header.shard_names:
            other = by_path.get(shard.path.with_name(name), shard)
            if other.header.shard_names != shard.header.shard_names:
                raise ValueError(f"'{shard.path}' is left from an earlier write, and '{other.path}' is of a later one")


class _OpenShard:
    def __init__(self, shard: Shard) -> None:
        self.header, self.codec = shard.header, RowCodec(shard.header)
        self.file = shard.path.open("rb", buffering=0)
        weakref.finalize(self, self.file.close)
        with shard.blaming_index():
            self.database = index.connect(shard.path)
        weakref.finalize(self, self.database.close)
        shard.check_unchanged()
        self._lock = threading.Lock()

    def read(self, row_id: int, wanted: Collection[str]) -> dict[str, Any]:
        with self._lock:
            (places,) = self.database.execute(index.PLACES_OF_ROW, [row_id]).fetchall()
        row = {}
        if any(name in wanted for name in self.codec.scalars):
            row = {
                name: value
                for name, value in self.codec.decode_raw(self._record(*places[:3])).items()
                if name in wanted
            }
        if any(name in wanted for name in self.codec.blobs):
            row.update(self.codec.decode_blob(self._record(*places[3:]), wanted))
        return row

    def _record(self, page_id: int, start: int, end: int) -> bytes:
        page = self.header.pages[page_id]
        if not 0 <= start <= end - PREFIX <= page.page_size - PREFIX:
            raise ValueError("the index places it outside its page")
        with self._lock:
            self.file.seek(self.header.start_of(page) + start)
            data = self.file.read(end - start)
        if not int.from_bytes(data[:PREFIX], "little") + PREFIX == len(data) == end - start:
            raise ValueError("its length is not the one in the index")
        return data[PREFIX:]


class Reader:
    """The rows of several shards, end to end. Threads may share it, and it may be forked or sent to a process."""

    def __init__(self, paths: Path | Sequence[Path]) -> None:
        self.shards = find_shards(paths)
        self.fields = self.shards[0].header.fields
        self.index_fields = self.shards[0].header.index_fields
        self.starts = [0, *itertools.accumulate(shard.header.row_count for shard in self.shards)]
        """The number of each shard's first row, and then the total."""
        self.close()

    def __len__(self) -> int:
        return self.starts[-1]

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_open": {}}

    def close(self) -> None:
        """Let go of the files. A later read opens them again."""
        self._open: dict[tuple[int, int], _OpenShard] = {}

    def check_columns(self, names: Sequence[str]) -> None:
        if unknown := [name for name in names if name not in self.fields]:
            raise ValueError(f"'{self.shards[0].path}' has the columns {list(self.fields)}, and not {unknown}")

    def read(self, number: int, wanted: Collection[str]) -> dict[str, Any]:
        """The `wanted` fields of a row: first the scalars, as Python values, and then the bytes and arrays."""
        if not 0 <= number < len(self):
            raise ValueError(f"there is no row {number} among the {len(self)} of '{self.shards[0].path}'")
        position = bisect.bisect_right(self.starts, number) - 1
        shard, row_id = self._opened(position), number - self.starts[position]
        try:
            return shard.read(row_id, wanted)
        except (ValueError, LookupError, TypeError, sqlite3.Error) as error:
            raise ValueError(
                f"row {row_id} of '{self.shards[position].path}' or its index is damaged: {error!r}"
            ) from None

    def indexed(self, field: str) -> Iterator[str]:
        """An index field of every row, as the text by which MindSpore names a category."""
        query = f"SELECT coalesce(CAST({index.column(field)} AS TEXT), 'nan') FROM INDEXES ORDER BY ROW_ID"
        for shard in self.shards:
            with shard.blaming_index(), contextlib.closing(index.connect(shard.path)) as database:
                shard.check_unchanged()
                yield from (text for (text,) in database.execute(query))

    def _opened(self, position: int) -> _OpenShard:
        key = os.getpid(), position  # SQLite's connections must not be used across a fork
        if (shard := self._open.get(key)) is None:
            for oldest in list(self._open)[: -_MAX_OPEN_SHARDS + 1]:
                self._open.pop(oldest, None)
            shard = self._open[key] = _OpenShard(self.shards[position])
        return shard


def _stamp(status: os.stat_result) -> tuple[int, int]:
    return status.st_size, status.st_mtime_ns
