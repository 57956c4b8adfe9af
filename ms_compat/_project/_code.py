"""What a Python file imports and which attributes it reads, found by patterns.

Parsing a project would take ten times as long as choosing may. With its comments and strings blanked, Python is regular
enough for these few questions.
"""

from __future__ import annotations

import bisect
import collections
import functools
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from ms_compat._project._notebook import Notebook, is_notebook

MAX_BYTES = 2 << 20
"""Only so much of a file is read."""

_COMMENT_OR_STRING = re.compile(
    r"#[^\n]*"
    + "".join(
        rf"|{q}(?:{q}{q}[^{q}\\]*(?:(?:\\.|{q}(?!{q}{q}))[^{q}\\]*)*{q}{q}{q}|[^{q}\\\n]*(?:\\.[^{q}\\\n]*)*{q})"
        for q in "\"'"
    )
    + r"|\\\n",
    re.DOTALL,
)
_DOTTED = re.compile(r"[\w.]*")
_JOINED_LINE = "\f"
"""Stands for a line end inside a string or after a backslash. It is white space, and still counts as a line."""

_HEADER = re.compile(r"""(?:\s*(?:#[^\n]*|[rR]?(\"\"\"|''').*?\1))*""", re.DOTALL)
_NOTICE = re.compile(r"(?:copyright|©|版权所有)[^\n]*", re.IGNORECASE)
_YEARS = re.compile(r"(?<![\d.])(20\d\d)(?:\s*[-\u2013~]\s*(\d\d)(?![-\d]))?(?!\d)")

_IMPORT = re.compile(r"import(?=[\s(*])[^\S\n]*(\([^)]*\)|[^\n;]*)")
_BEFORE_IMPORT = re.compile(r"(?:^|[;:])\s*(?:from\s*(\.*)\s*([\w.]*)\s+)?$")
_IMPORT_CALL = re.compile(r"""import(?:_module|__)\(\s*["'](\w[\w.]*)["']""")
_CALLED = re.compile(r"[\w.]+(?=\()")
_BRACKET_OR_KEYWORD = re.compile(r"[(\[{}\])]|(\w+)\s*=(?!=)")
_SET_API = re.compile(r"""set_api\(\s*(?:["']([\w.]+)["']\s*\))?""")

_ASKS = re.compile(
    r"hasattr|getattr|find_spec|TYPE_CHECKING|(?<!con)version|_ver\b|(?:has|is|use)_(?:ms|mint|mindspore)",
    re.IGNORECASE,
)
_BRANCH = re.compile(r"\n([ \t]*)(try(?=\s*:)|if\b|elif\b)")
_CATCHES_ABSENCE = re.compile(r"except\s*:|except\b.*(?:ImportError|NotFoundError|AttributeError|TypeError|Exception)")
_ASSIGNED = re.compile(r"^[ \t]*([\w.]+)[ \t]*=(?!=)([^\n]*)", re.MULTILINE)


class Import(NamedTuple):
    name: str
    """The module, or for `from a import b`, "a.b"."""
    level: int
    alias: str
    meaning: str
    """What `alias` stands for: `import a.b` binds "a"."""
    position: int


class Code:
    def __init__(self, path: Path, text: str | None = None) -> None:
        self.notebook = Notebook(path) if is_notebook(path) else None
        if self.notebook is not None:
            text = self.notebook.text
        if text is None:
            with path.open(encoding="utf-8-sig", errors="replace") as file:
                text = file.read(MAX_BYTES)
        self.path = path
        self.year = _newest_year(text)
        self.text = "\n" + _COMMENT_OR_STRING.sub(_blanked, text.replace(_JOINED_LINE, " ")) + "\n"
        self.imports = list(self._imports())

    def line(self, position: int) -> int:
        return self.text.count("\n", 0, position) + self.text.count(_JOINED_LINE, 0, position)

    def place(self, position: int) -> str:
        """Such as "3" or, in a notebook, "cell 2:3"."""
        line = self.line(position)
        return "cell {}:{}".format(*self.notebook.place(line)) if self.notebook else str(line)

    def dotted_names(self, first: str) -> dict[str, list[int]]:
        """Where each name that starts with the variable `first` is written, by what follows that."""
        found = collections.defaultdict(list)
        for name in re.finditer(rf"""{first}(?<![\w."']{first})((?:\.\w+)*)\b""", self.text):
            found[name[1]].append(name.start())
        return found

    def keywords(self, position: int) -> list[str]:
        """Those of the call whose name starts at `position`."""
        depth, keywords = 0, []
        if opening := _CALLED.match(self.text, position):
            for token in _BRACKET_OR_KEYWORD.finditer(self.text, opening.end()):
                depth += (token[0] in "([{") - (token[0] in ")]}")
                if depth == 0:
                    break
                keywords += [token[1]] if depth == 1 and token[1] else []
        return keywords

    def calls_of_set_api(self) -> Iterator[tuple[str | None, int]]:
        """The release, if it is written out, and the position."""
        return ((call[1], call.start()) for call in _SET_API.finditer(self.text))

    def runs_on_import(self, position: int) -> bool:
        before = self._before(position)
        if before[:1].isspace():
            return before.lstrip().startswith("@")
        return not before.startswith(("def ", "async def ")) and "lambda" not in before

    def is_guarded(self, position: int) -> bool:
        """Whether the code asks about the release first, or is ready for this line to fail."""
        line = self._before(position) + self.text[position : self.text.find("\n", position)]
        if re.search(r"\b(if|and|or)\b", line) and self._asks(line):
            return True
        starts, ends = self._guards
        index = bisect.bisect(starts, position)
        return index > 0 and position < ends[index - 1]

    def asks_for(self, word: str) -> bool:
        """As in `hasattr(ms, "mint")`."""
        return word in self._asked_for

    def _before(self, position: int) -> str:
        return self.text[self.text.rfind("\n", 0, position) + 1 : position]

    def _imports(self) -> Iterator[Import]:
        for found in _IMPORT.finditer(self.text):
            if before := _BEFORE_IMPORT.search(self._before(found.start())):
                dots, module = before.groups()
                for item in found[1].strip("()").split(","):
                    if (words := item.split()) and _DOTTED.fullmatch(words[-1].strip("*")):
                        name = f"{module}.{words[0]}" if module else words[0]
                        is_whole = dots is not None or len(words) > 1
                        alias = words[-1] if is_whole else name.partition(".")[0]
                        yield Import(name, len(dots or ""), alias, name if is_whole else alias, found.start())
        for found in _IMPORT_CALL.finditer(self.text):
            yield Import(found[1], 0, "", "", found.start())

    @functools.cached_property
    def _asked_for(self) -> set[str]:
        return set(re.findall(r"""attr\([\w.]+,\s*["'](\w+)["']""", self.text))

    @functools.cached_property
    def _flags(self) -> set[str]:
        """Variables that hold an answer, as `new = ms.__version__ >= "2"`, or one that an `except` sets."""
        flags = set()
        for found in re.finditer(r"version|hasattr|find_spec", self.text):
            if assigned := _ASSIGNED.match(self._before(found.start())):
                flags.add(assigned[1])
        return flags.union(re.findall(r"except\b[^\n]*:\s*(\w+)\s*=\s*(?:False|None)", self.text))

    def _asks(self, test: str) -> bool:
        return bool(_ASKS.search(test) or (self._flags and not self._flags.isdisjoint(_DOTTED.findall(test))))

    @functools.cached_property
    def _guards(self) -> tuple[list[int], list[int]]:
        """Where the outermost guarded statements start, and where they end."""
        starts: list[int] = []
        ends: list[int] = []
        for branch in _BRANCH.finditer(self.text):
            indent, keyword = branch.groups()
            if ends and branch.start() < ends[-1]:
                continue
            if keyword != "try" and not self._asks(self.text[branch.end() : self._next("\n", branch.end())]):
                continue
            end = self._end_of_block(branch.end(), len(indent))
            statement = self.text[branch.start() : end]
            if keyword == "try" and not _CATCHES_ABSENCE.search(statement):
                continue
            if keyword != "try" and indent and re.search(r"\breturn\b", statement):  # what follows is its `else`
                end = self._end_of_block(end, len(indent) - 1)
            starts.append(branch.start())
            ends.append(end)
        return starts, ends

    def _end_of_block(self, position: int, indent: int) -> int:
        return self._next(rf"\n[ \t]{{0,{indent}}}(?!(?:else|elif|except|finally)\b)\S", position)

    def _next(self, pattern: str, position: int) -> int:
        """Where it is next found outside brackets."""
        depth = 0
        for found in re.compile(pattern).finditer(self.text, position):
            passed, position = self.text[position : found.start()], found.start()
            depth += sum(map(passed.count, "([{")) - sum(map(passed.count, ")]}"))
            if depth <= 0:
                return position
        return len(self.text)


def _blanked(found: re.Match[str]) -> str:
    """A string that may be the name of a module or a release stays."""
    text = found[0]
    if text[0] == "#":
        return ""
    if text[0] == "\\":
        return _JOINED_LINE
    return text if _DOTTED.fullmatch(text, 1, len(text) - 1) else '""' + _JOINED_LINE * text.count("\n")


def _newest_year(text: str) -> int | None:
    """In the copyright notices of the comments and the docstring that a file starts with."""
    header = _HEADER.match(text)
    notices = " ".join(_NOTICE.findall(header[0])) if header else ""
    return max((int(f"20{last}" if last else first) for first, last in _YEARS.findall(notices)), default=None)
