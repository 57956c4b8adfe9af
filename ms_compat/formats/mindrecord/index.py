"""The SQLite file beside a data file. It says where each row's records lie, and repeats the index fields."""

import contextlib
import re
import sqlite3
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, BinaryIO

from ms_compat.formats.mindrecord.header import BLOB, PREFIX, RAW, Header
from ms_compat.formats.mindrecord.rows import RowCodec

_RAW_PLACE = ("PAGE_ID_RAW", "PAGE_OFFSET_RAW", "PAGE_OFFSET_RAW_END")
_BLOB_PLACE = ("PAGE_ID_BLOB", "PAGE_OFFSET_BLOB", "PAGE_OFFSET_BLOB_END")
_SQL_TYPES = {"int32": "INTEGER", "int64": "INTEGER", "float32": "NUMERIC", "float64": "NUMERIC", "string": "TEXT"}

PLACES_OF_ROW = f"SELECT {', '.join(_RAW_PLACE + _BLOB_PLACE)} FROM INDEXES WHERE ROW_ID = ?"


def path_of(data: Path) -> Path:
    return data.with_name(f"{data.name}.db")


def column(field: str) -> str:
    """The column of an index field, quoted for SQL. A file's header may give a field any name."""
    return "`" + field.replace("`", "``") + "_0`"


def connect(data: Path) -> sqlite3.Connection:
    """Open the index of `data` to read. It takes no locks, so it works on a read-only or shared disk."""
    database = sqlite3.connect(f"{path_of(data).as_uri()}?mode=ro&immutable=1", uri=True, check_same_thread=False)
    try:
        database.execute("PRAGMA cache_size = -256")  # KiB
    except sqlite3.Error:
        database.close()
        raise
    return database


def check_fields(header: Header) -> None:
    """Raise now if the index could not be made, or MindSpore could not query it, once the rows are written."""
    for name in header.index_fields:
        if not re.fullmatch(r"[A-Za-z_]\w*", name, re.ASCII):
            raise ValueError(f"the name of the index field {name!r} must begin with a letter or '_'")
    with contextlib.closing(sqlite3.connect(":memory:")) as database:
        try:
            _create_tables(database, header)
        except sqlite3.Error as error:
            raise ValueError(f"the fields {header.index_fields} cannot be indexed together: {error}") from None


def build(path: Path, data: Path, header: Header) -> None:
    """Write to `path` the index of the pages in `data` that `header` lists."""
    slots = ", ".join(["?"] * (2 + len(_RAW_PLACE + _BLOB_PLACE)) + ["0, ?"] * len(header.index_fields))
    with data.open("rb") as raws, data.open("rb") as blobs, contextlib.closing(sqlite3.connect(path)) as database:
        database.executescript("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF")
        _create_tables(database, header)
        database.execute("INSERT INTO SHARD_NAME VALUES (?)", [data.name])
        database.executemany(f"INSERT INTO INDEXES VALUES ({slots})", _entries(raws, blobs, header))
        database.commit()


def _create_tables(database: sqlite3.Connection, header: Header) -> None:
    columns = [f"{name} INT NOT NULL" for name in ("ROW_ID", *_RAW_PLACE, "ROW_GROUP_ID", *_BLOB_PLACE)]
    key = ["ROW_ID"]
    for number, name in enumerate(header.index_fields):
        columns += [f"INC_{number} INT", f"{column(name)} {_SQL_TYPES[header.fields[name].type]}"]
        key.append(f"INC_{number}")
    database.execute("CREATE TABLE SHARD_NAME (NAME TEXT NOT NULL)")
    database.execute(f"CREATE TABLE INDEXES ({', '.join(columns)}, PRIMARY KEY ({', '.join(key)}))")


def _entries(raws: BinaryIO, blobs: BinaryIO, header: Header) -> Iterator[Sequence[Any]]:
    codec = RowCodec(header)
    blob_pages = {page.page_type_id: page for page in header.pages if page.page_type == BLOB}
    groups = [(page, group) for page in header.pages if page.page_type == RAW for group in page.row_group_ids]
    for raw_page, group in groups:
        blob_page, raw_start, blob_start = blob_pages[group["id"]], group["offset"], 0
        raws.seek(header.start_of(raw_page) + raw_start)
        for row_id in range(blob_page.start_row_id, blob_page.end_row_id):
            blobs.seek(header.start_of(blob_page) + blob_start)
            raw_end = raw_start + PREFIX + int.from_bytes(raws.read(PREFIX), "little")
            blob_end = blob_start + PREFIX + int.from_bytes(blobs.read(PREFIX), "little")
            if raw_end > raw_page.page_size or blob_end > blob_page.page_size:
                raise ValueError(f"row {row_id} of '{raws.name}' is damaged: it runs past its page")
            scalars = codec.decode_raw(raws.read(raw_end - raw_start - PREFIX))
            places = raw_page.page_id, raw_start, raw_end, group["id"], blob_page.page_id, blob_start, blob_end
            yield row_id, *places, *(scalars[name] for name in header.index_fields)
            raw_start, blob_start = raw_end, blob_end
