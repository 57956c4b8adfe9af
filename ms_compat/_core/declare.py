"""What a user should know about a name, said at its code. `docs/reference.md` is made from these.

Each decorator records a note and returns the very object that it was given, so a call costs what it did.
"""

from collections.abc import Callable
from typing import NamedTuple, TypeVar

T = TypeVar("T")


class Note(NamedTuple):
    kind: str
    text: str
    arguments: tuple[str, ...] = ()


NOTES: dict[object, list[Note]] = {}


def no_effect(arguments: str, why: str) -> Callable[[T], T]:
    """Arguments, parted by spaces, that change no result. On a class, it holds for subclasses that take them."""
    return _noting(Note("No effect", why, tuple(arguments.split())))


def refused(what: str) -> Callable[[T], T]:
    """A refusal that depends on a tensor or on state. One that tests only the arguments is read from the code."""
    return _noting(Note("Refused", what))


def departure(what: str) -> Callable[[T], T]:
    """A result that is not MindSpore's, on purpose."""
    return _noting(Note("Departs", what))


def _noting(note: Note) -> Callable[[T], T]:
    def record(api: T) -> T:
        NOTES.setdefault(api, []).insert(0, note)
        return api

    return record
