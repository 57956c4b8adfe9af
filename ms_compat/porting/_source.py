"""A Python file as bytes and as a syntax tree, with the way from a place in one to that place in the other."""

import ast
import codecs
import contextlib
import itertools
import re
import tokenize
import warnings
from pathlib import Path

MAX_BYTES = 16 << 20
ROOTS = ("mindspore", "ms_compat")
IMPORTERS = ("import_module", "__import__", "find_spec")
"""The functions whose first argument names a module."""

FAULTS = (SyntaxError, ValueError, OSError)

_UNDECODED = re.compile("[\udc80-\udcff]")


class Source:
    """Bytes that its encoding cannot explain, such as comments in GBK with no declaration, are let through."""

    def __init__(self, data: bytes) -> None:
        if b"\0" in data:
            raise ValueError("it has null bytes, which Python refuses. If it is in UTF-16, save it as UTF-8")
        self.data = data
        body = data.removeprefix(codecs.BOM_UTF8)
        self._lines = body.splitlines(keepends=True)
        self._starts = list(itertools.accumulate(map(len, self._lines), initial=len(data) - len(body)))
        self.encoding, _ = tokenize.detect_encoding(
            (line.decode(errors="replace").encode() for line in self._lines).__next__
        )
        text = body.decode(self.encoding, "surrogateescape").replace("\r\n", "\n").replace("\r", "\n")
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # about escapes in the user's strings
                self.tree = ast.parse(_UNDECODED.sub("_", text))
        except (RecursionError, MemoryError):
            raise ValueError("it is nested too deeply for Python to read") from None

    @property
    def line_count(self) -> int:
        return len(self._lines)

    def offset(self, line: int, column: int) -> int:
        """The byte at a place in the tree, which counts columns in UTF-8."""
        text = self._lines[line - 1].decode(self.encoding, "surrogateescape")
        characters = len(_UNDECODED.sub("_", text).encode()[:column].decode())
        return self._starts[line - 1] + len(text[:characters].encode(self.encoding, "surrogateescape"))

    def span(self, node: ast.stmt | ast.expr | ast.alias) -> tuple[int, int]:
        assert node.end_lineno is not None and node.end_col_offset is not None
        return self.offset(node.lineno, node.col_offset), self.offset(node.end_lineno, node.end_col_offset)


def read_source(path: Path) -> bytes:
    if path.exists() and not path.is_file():
        raise ValueError("it is not a regular file")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_BYTES >> 20} MiB for a Python file")
    return path.read_bytes()


def is_python(path: Path) -> bool:
    """A notebook counts. It goes by the suffix or, if there is none, by the `#!` line."""
    if path.suffix:
        return path.suffix.lower() in (".py", ".pyi", ".pyw", ".ipynb") and not path.is_dir()
    with contextlib.suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                return re.match(rb"#!.*python", file.read(256)) is not None
    return False


def is_project_folder(path: Path) -> bool:
    """Whether a folder may hold the project's own code: it is not hidden, and no environment."""
    return not path.name.startswith(".") and path.name != "site-packages" and not (path / "pyvenv.cfg").exists()


def root_of(module: str | None) -> str:
    return (module or "").partition(".")[0]


def called_name(call: ast.Call) -> str | None:
    """`f` for `f(...)` and for `x.y.f(...)`."""
    return getattr(call.func, "attr", None) or getattr(call.func, "id", None)
