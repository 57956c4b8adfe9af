"""Writing rows. They go to files in a hidden folder, so that nothing changes at the destination before `commit`."""

import contextlib
import copy
import dataclasses
import itertools
import os
import shutil
import sqlite3
import tempfile
import weakref
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from ms_compat.formats.mindrecord import index
from ms_compat.formats.mindrecord.header import BLOB, RAW, Header, Page, framed
from ms_compat.formats.mindrecord.reader import find_shards
from ms_compat.formats.mindrecord.rows import RowCodec

_COPY_BYTES = 1 << 20


class _Draft:
    """A shard's new records, in a sparse file where each lies at its final offset."""

    def __init__(self, target: Path, header: Header, folder: Path, extends: bool) -> None:
        self.target, self.path = target, folder / target.name
        self.header, self.extends = copy.deepcopy(header), extends
        self._before = header
        self._last = {page.page_type: page for page in self.header.pages}
        self.path.touch(0o600)

    def add(self, records: Iterable[tuple[bytes, bytes]]) -> None:
        runs: dict[int, tuple[int, list[bytes]]] = {}
        for raw, blob in records:
            for page, record in zip(self._pages_for(len(raw), len(blob)), (raw, blob), strict=True):
                runs.setdefault(page.page_id, (self.header.start_of(page) + page.page_size, []))[1].append(record)
                page.page_size += len(record)
            self._last[BLOB].end_row_id += 1
        with self.path.open("r+b") as file:
            for offset, run in runs.values():
                file.seek(offset)
                file.writelines(run)

    def _pages_for(self, raw_size: int, blob_size: int) -> tuple[Page, Page]:
        """A group ends when either of its pages is full."""
        raw, blob = self._last.get(RAW), self._last.get(BLOB)
        if raw is None or raw.page_size + raw_size > self.header.page_size:
            raw, blob = self._new_page(RAW), None
        if blob is None or blob.page_size + blob_size > self.header.page_size:
            row_id, blob = self._last[BLOB].end_row_id if BLOB in self._last else 0, self._new_page(BLOB)
            blob.start_row_id = blob.end_row_id = row_id
            blob.row_group_ids.append({"id": 0, "offset": 0})
            raw.row_group_ids.append({"id": blob.page_type_id, "offset": raw.page_size})
            if len(self.header.encode()) > self.header.header_size:
                raise ValueError(f"the pages of '{self.target}' overflow its header; choose a larger header or page")
        return raw, blob

    def _new_page(self, kind: str) -> Page:
        number = self._last[kind].page_type_id + 1 if kind in self._last else 0
        page = self._last[kind] = Page(len(self.header.pages), self.header.shard_id, kind, number)
        self.header.pages.append(page)
        return page

    def prepare(self) -> None:
        """Do all that takes time or space. A reader of the destination sees none of it."""
        encoded = self.header.encode()
        if len(encoded) > self.header.header_size:
            raise ValueError(f"the header of '{self.target}' needs {len(encoded)} bytes; choose a larger header size")
        if self.extends and Header.read(self.target) != self._before:
            raise ValueError(f"'{self.target}' has changed since it was opened")
        data = self.target if self.extends else self.path
        with _durably(data) as file:
            if self.extends:
                self._copy_new_records(file)
                self._reserve(file, len(encoded))
            else:
                file.write(encoded)
        index.path_of(self.path).touch(0o600)
        with _durably(index.path_of(self.path)):
            index.build(index.path_of(self.path), data, self.header)

    def publish(self) -> None:
        """The index goes first: the rows that it has beyond an old header's are not read."""
        if self.extends:
            shutil.copymode(index.path_of(self.target), index.path_of(self.path))
        index.path_of(self.path).replace(index.path_of(self.target))
        if self.extends:
            with _durably(self.target) as file:
                file.write(self.header.encode())
        else:
            self.path.replace(self.target)

    def _copy_new_records(self, file: BinaryIO) -> None:
        with self.path.open("rb") as source:
            for page, old in itertools.zip_longest(self.header.pages, self._before.pages):
                base, used = self.header.start_of(page), old.page_size if old else 0
                source.seek(file.seek(base + used))
                for start in range(used, page.page_size, _COPY_BYTES):
                    file.write(source.read(min(_COPY_BYTES, page.page_size - start)))

    @staticmethod
    def _reserve(file: BinaryIO, size: int) -> None:
        """Fill the hole that a longer header will cover, so that a full disk cannot stop its write halfway."""
        file.seek(0)
        start = file.read(size)
        file.seek(0)
        file.write(start.ljust(size, b"\0"))


class Writer:
    """Spreads rows over shards. If it fails or is dropped before `commit`, the destination stays as it was."""

    def __init__(self, shards: Mapping[Path, Header], extends: bool) -> None:
        path, self.header = next(iter(shards.items()))
        self._codec = RowCodec(self.header)
        self._turn = sum(header.row_count for header in shards.values())
        folder = Path(tempfile.mkdtemp(".partial", ".", path.parent))
        self.discard = weakref.finalize(self, _remove, folder, os.getpid())
        self._drafts = [_Draft(path, header, folder, extends) for path, header in shards.items()]

    @classmethod
    def create(cls, path: Path, shard_count: int, header: Header, overwrite: bool) -> "Writer":
        """Several shards get their numbers after the name. With no index fields, all the scalars are indexed."""
        path, digits = path.parent.resolve() / path.name, len(str(shard_count - 1))
        names = [f"{path.name}{number:0{digits}}" for number in range(shard_count)] if shard_count > 1 else [path.name]
        if not path.parent.is_dir():
            raise ValueError(f"the folder '{path.parent}' does not exist")
        for data in map(path.with_name, names):
            for target in (data, index.path_of(data)):
                if target.is_dir() or (target.exists() and not overwrite):
                    raise ValueError(f"'{target}' already exists; remove it, or have it overwritten")
        index_fields = header.index_fields or RowCodec(header).scalars
        header = dataclasses.replace(header, index_fields=index_fields, shard_names=names)
        index.check_fields(header)
        return cls(
            {path.with_name(name): dataclasses.replace(header, shard_id=i) for i, name in enumerate(names)}, False
        )

    @classmethod
    def extend(cls, path: Path) -> "Writer":
        """Add to all the shards that were written with `path`."""
        return cls({shard.path: shard.header for shard in find_shards(path)}, True)

    def write(self, rows: Sequence[Mapping[str, Any]]) -> None:
        """Give each shard an equal run of `rows`. They take the ones left over in turn."""
        records = [(framed(raw), framed(blob)) for raw, blob in map(self._codec.encode, rows)]
        if (size := max(map(len, itertools.chain(*records)), default=0)) > self.header.page_size:
            raise ValueError(
                f"a row of {size} bytes does not fit a page of {self.header.page_size}; set a larger page size"
            )
        (share, left), remaining = divmod(len(rows), len(self._drafts)), iter(records)
        with self._all_or_nothing():
            for number, draft in enumerate(self._drafts):
                if count := share + ((number - self._turn) % len(self._drafts) < left):
                    draft.add(itertools.islice(remaining, count))
        self._turn += left

    def commit(self) -> None:
        with self._all_or_nothing():
            for draft in self._drafts:
                draft.prepare()
            for draft in self._drafts:
                draft.publish()
        self.discard()

    @contextlib.contextmanager
    def _all_or_nothing(self) -> Iterator[None]:
        """A draft that was stopped halfway lists records that it lacks, so it must never be committed."""
        target = self._drafts[0].target
        if not self.discard.alive:
            raise ValueError(f"the writing of '{target}' has already ended or failed")
        try:
            yield
        except BaseException as error:
            self.discard()
            if isinstance(error, OSError | sqlite3.Error):
                raise OSError(f"'{target}' cannot be written: {error}") from error
            raise


@contextlib.contextmanager
def _durably(path: Path) -> Iterator[BinaryIO]:
    with path.open("r+b") as file:
        yield file
        file.flush()
        os.fsync(file.fileno())


def _remove(folder: Path, owner: int) -> None:
    if os.getpid() == owner:  # a forked child that ends must leave its parent's work alone
        shutil.rmtree(folder, ignore_errors=True)
