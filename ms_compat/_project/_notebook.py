"""A Jupyter notebook: its cells, and their Python with each line where it was written."""

from __future__ import annotations

import ast
import bisect
import itertools
import os
import re
import warnings
from pathlib import Path
from typing import NamedTuple

MAX_BYTES = 512 << 20
"""With its outputs."""

_RUNS_ITS_BODY = re.compile(r"%%(time|timeit|capture|prun|debug)\b")
_TIMED_LINE = re.compile(r"^(\s*)%time(?:it)?[ \t]+(?=\w)")
_INSTALL = re.compile(r"(?m)^[ \t]*[!%]?(?:\S*python\S* -m |uv )?(?:pip3?|conda|mamba) +install\b(.*)")


class Cell(NamedTuple):
    number: int
    """From 1, among cells of all kinds."""
    source: str
    is_code: bool
    tags: list[str]


def is_notebook(path: str | os.PathLike[str]) -> bool:
    return Path(path).suffix.lower() == ".ipynb"


def lines_of(text: str) -> list[str]:
    """With their ends, which are only those that Python knows."""
    return re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", text)


def read_cells(path: Path) -> list[Cell]:
    """In a notebook of another language, none of them is code."""
    import nbformat

    if path.exists() and not path.is_file():
        raise ValueError("it is not a regular file")
    if path.stat().st_size > MAX_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_BYTES >> 20} MiB for a notebook. Clear its outputs")
    try:
        book = nbformat.convert(nbformat.reader.reads(path.read_text("utf-8-sig")), 4)
        is_python = book.metadata.get("kernelspec", {}).get("language", "python").lower().startswith("python")
        return [
            Cell(number, "".join(cell.source), is_python and cell.cell_type == "code", cell.metadata.get("tags", []))
            for number, cell in enumerate(book.cells, 1)
        ]
    except (ValueError, TypeError, LookupError, AttributeError, RecursionError, nbformat.ValidationError) as error:
        cause = str(error.__cause__ or error).partition("\n")[0]
        raise ValueError(f"it is no notebook, or is damaged, or is not in UTF-8: {cause}") from None


class Notebook:
    """`text` is one module. Each cell of code has a line of `pass` there, and then as many lines as its source."""

    def __init__(self, path: Path) -> None:
        self.cells = read_cells(path)
        self.code = [cell for cell in self.cells if cell.is_code]
        self.faults: dict[int, SyntaxError] = {}
        """The cells that Python cannot read, by number. They are blank in `text`."""
        blocks = [["pass\n", *self._python(cell)] for cell in self.code]
        self._starts = list(itertools.accumulate(map(len, blocks), initial=1))
        self.text = "".join(itertools.chain(*blocks))

    def place(self, line: int) -> tuple[int, int]:
        """The cell that a line of `text` comes from, and its line there."""
        index = bisect.bisect(self._starts, line) - 1
        return self.code[index].number, line - self._starts[index]

    def requirements(self) -> list[str]:
        """The words of its `pip install` lines."""
        commands = (found for cell in self.code for found in _INSTALL.findall(cell.source.replace("\\\n", " ")))
        return [word.strip("\"'") for command in commands for word in command.partition(" #")[0].split()]

    def _python(self, cell: Cell) -> list[str]:
        lines = [line.rstrip("\r\n") + "\n" for line in lines_of(cell.source)]
        try:
            python = _without_magics(lines)
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")  # about escapes in the user's strings
                ast.parse("".join(python))
            return python
        except SyntaxError as error:
            self.faults[cell.number] = error
        except (ValueError, RecursionError, MemoryError, RuntimeError) as error:
            self.faults[cell.number] = SyntaxError(str(error))
        return ["\n"] * len(lines)


def _without_magics(lines: list[str]) -> list[str]:
    """Magics and shell lines become calls, as IPython makes them. Python that a magic only times or captures stays."""
    from IPython.core import inputtransformer2 as ipython

    first = next((index for index, line in enumerate(lines) if line.strip()), len(lines))
    body = ipython.leading_indent(lines[first:])
    if body and body[0].startswith("%%"):
        inner = _without_magics(body[1:]) if _RUNS_ITS_BODY.match(body[0]) else ["\n"] * len(body[1:])
        return ["\n"] * (first + 1) + inner
    body = [_TIMED_LINE.sub(r"\1", line) for line in body]
    if body and re.match(r"(pip|conda) +[a-z]|(cd|ls) +[\w.~/]", body[0]):  # IPython takes these with no `%`
        body[0] = f"%{body[0]}"
    transformer = ipython.TransformerManager()
    for _ in range(len(body)):
        has_changed, new = transformer.do_one_token_transform(body)
        if not has_changed:
            break
        after = next((index for index, line in enumerate(new, 1) if line != body[index - 1]), len(new))
        body = [*new[:after], *["\n"] * (len(body) - len(new)), *new[after:]]  # for lines that were joined
    return ["\n"] * first + body
