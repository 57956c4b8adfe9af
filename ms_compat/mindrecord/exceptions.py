"""MindSpore's types for a wrong argument. A file that cannot be read or written is a RuntimeError."""

import contextlib
from collections.abc import Iterator


class MindRecordException(Exception):
    def __str__(self) -> str:
        return f"[{type(self).__name__}]: {super().__str__()}"


class ParamValueError(MindRecordException):
    """An argument has a wrong value."""


class ParamTypeError(MindRecordException):
    """An argument has a wrong type."""


class PathNotExistsError(MindRecordException):
    """A converter finds no input."""


class MRMInvalidSchemaError(MindRecordException):
    """A schema has a wrong name, type or form."""


class MRMBuildSchemaError(MindRecordException):
    """A schema has an impossible shape."""


class MRMAddSchemaError(MindRecordException):
    """A writer is given a second schema."""


class MRMGetMetaError(MindRecordException):
    """A writer has no schema yet."""


class MRMDefineIndexError(MindRecordException):
    """An index is asked for on bytes or an array."""


class MRMDefineCategoryError(MindRecordException):
    """A category is asked for on a field without an index."""


@contextlib.contextmanager
def file_errors(api: str) -> Iterator[None]:
    """Raise what a file format reports as MindSpore does."""
    try:
        yield
    except (ValueError, OSError) as error:
        raise RuntimeError(f"For '{api}', {str(error).rstrip('.')}.") from error
