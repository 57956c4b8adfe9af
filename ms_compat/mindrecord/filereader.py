"""`FileReader`."""

from collections.abc import Iterator
from typing import Any

from ms_compat._core import checks
from ms_compat._core.errors import api, summarize
from ms_compat.mindrecord import _arguments
from ms_compat.mindrecord.exceptions import ParamTypeError, file_errors


class FileReader:
    """Reads rows once, in order. One path stands for all the shards that were written with it."""

    @api
    def __init__(
        self, file_name: str | list[str], num_consumer: int = 4, columns: list[str] | None = None, operator: Any = None
    ) -> None:
        if columns and not isinstance(columns, list):
            raise ParamTypeError(f"For 'FileReader', 'columns' must be a list, but got {summarize(columns)}.")
        checks.unsupported("operator", operator or None)
        self._reader = _arguments.reader("FileReader", file_name, num_consumer)
        self._columns = list(columns or self._reader.fields)
        with file_errors("FileReader"):
            self._reader.check_columns(self._columns)
        self._position = 0

    def get_next(self) -> Iterator[dict[str, Any]]:
        """The rows that have not been read yet."""
        with file_errors("FileReader"):
            while self._position < len(self._reader):
                self._position += 1
                yield self._reader.read(self._position - 1, self._columns)

    def schema(self) -> dict[str, dict[str, Any]]:
        return {name: field.to_json() for name, field in self._reader.fields.items()}

    def len(self) -> int:
        return len(self._reader)

    def close(self) -> None:
        self._position = len(self._reader)
        self._reader.close()
