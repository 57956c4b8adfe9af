"""Unique names for nodes, variables and classes."""

import keyword
import re
import unicodedata
from collections.abc import Iterable

_NUMBERED = re.compile(r"(?<=.)(_\d+)+$")


class Namer:
    """Gives out each name once. A repeat ends in `_1`, then `_2`."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self.taken = set(taken)
        self._counts: dict[str, int] = {}

    def fresh(self, wanted: str) -> str:
        name = wanted
        while name in self.taken:
            self._counts[wanted] = self._counts.get(wanted, 0) + 1
            name = f"{wanted}_{self._counts[wanted]}"
        self.taken.add(name)
        return name


def stem(name: str) -> str:
    """`name` without the numbers at its end."""
    return _NUMBERED.sub("", name)


def is_identifier(text: object) -> bool:
    """Whether Python would read `text` as a variable of that very name."""
    if not isinstance(text, str) or keyword.iskeyword(text) or text == "__debug__":
        return False
    return text.isidentifier() and unicodedata.is_normalized("NFKC", text)


def identifier(text: str) -> str:
    """A name like `text` that Python reads back unchanged, even inside a class."""
    name = "".join(c if f"_{c}".isidentifier() else "_" for c in unicodedata.normalize("NFKC", text))
    name = re.sub("^__+", "_", name)
    return name if is_identifier(name) else f"v_{name.lstrip('_')}"
