"""`MindPage`."""

import collections
import itertools
import json
from collections.abc import Iterator
from typing import Any

from ms_compat._core.errors import summarize
from ms_compat.mindrecord import _arguments
from ms_compat.mindrecord.exceptions import MRMDefineCategoryError, ParamTypeError, ParamValueError, file_errors
from ms_compat.mindrecord.status import SUCCESS, MSRStatus


class MindPage:
    """Reads the rows that share a value of an index field, a page at a time."""

    def __init__(self, file_name: str | list[str], num_consumer: int = 4) -> None:
        self._reader = _arguments.reader("MindPage", file_name, num_consumer)
        self._field: str | None = None

    @property
    def candidate_fields(self) -> list[str]:
        return list(self._reader.index_fields)

    @property
    def category_field(self) -> str | None:
        return self._field

    @category_field.setter
    def category_field(self, name: str) -> None:
        if not name or not isinstance(name, str):
            raise ParamTypeError(f"For 'MindPage', 'category_field' must be a name, but got {summarize(name)}.")
        if name not in self.candidate_fields:
            raise MRMDefineCategoryError(
                f"For 'MindPage', 'category_field' must be in {self.candidate_fields}, but got {name!r}."
            )
        self._field = name

    def get_category_fields(self) -> list[str]:
        return self.candidate_fields

    def set_category_field(self, category_field: str) -> MSRStatus:
        self.category_field = category_field
        return SUCCESS

    def read_category_info(self) -> str:
        """JSON with the id, the name and the count of each category."""
        categories = [{"count": count, "id": i, "name": name} for i, (name, count) in enumerate(self._counts())]
        return json.dumps(
            {"categories": categories, "key": f"{self._field}_0"}, separators=(",", ":"), ensure_ascii=False
        )

    def read_at_page_by_id(self, category_id: int, page: int, num_row: int) -> list[dict[str, Any]]:
        """Page number `page` of a category, where a page has `num_row` rows."""
        _arguments.count("read_at_page_by_id", "category_id", category_id, 0)
        rows = _rows_of_page("read_at_page_by_id", page, num_row)
        if category_id >= len(counts := self._counts()):
            raise RuntimeError(
                f"For 'read_at_page_by_id', 'category_id' must be below {len(counts)}, but got {category_id}."
            )
        return self._read("read_at_page_by_id", counts[category_id][0], rows)

    def read_at_page_by_name(self, category_name: str, page: int, num_row: int) -> list[dict[str, Any]]:
        """Like `read_at_page_by_id`. A number is named by its text."""
        if not isinstance(category_name, str):
            raise ParamValueError(
                f"For 'read_at_page_by_name', 'category_name' must be a str, but got {category_name!r}."
            )
        return self._read("read_at_page_by_name", category_name, _rows_of_page("read_at_page_by_name", page, num_row))

    def _names(self) -> Iterator[str]:
        with file_errors("MindPage"):
            if self._field is None:
                raise ValueError("'category_field' must be set first")
            yield from self._reader.indexed(self._field)

    def _counts(self) -> list[tuple[str, int]]:
        return sorted(collections.Counter(self._names()).items())

    def _read(self, api: str, category: str, rows: range) -> list[dict[str, Any]]:
        members = (number for number, name in enumerate(self._names()) if name == category)
        with file_errors(api):
            found = [
                self._reader.read(i, self._reader.fields) for i in itertools.islice(members, rows.start, rows.stop)
            ]
            if not found:
                raise ValueError(f"the category {category!r} has no page {rows.start // len(rows)} of {len(rows)} rows")
        return found


def _rows_of_page(api: str, page: int, num_row: int) -> range:
    start = _arguments.count(api, "page", page, 0) * _arguments.count(api, "num_row", num_row, 1)
    return range(start, start + num_row)
