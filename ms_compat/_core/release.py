"""Which MindSpore release the program follows. `changes.py` declares what that decides."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import re
import sys
import traceback
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from ms_compat._core.state import settings, state


class Version(NamedTuple):
    major: int
    minor: int
    patch: int = 0

    def __str__(self) -> str:
        """As people say it: "2.4" and "2.4.10"."""
        return ".".join(map(str, self if self.patch else self[:2]))


RELEASES = (Version(1, 10), *(Version(2, minor) for minor in range(11)))
"""Each has patch releases too."""

OLDEST, NEWEST = RELEASES[0], RELEASES[-1]


def version_in(text: object) -> Version | None:
    """The release that "2.4", "2.4.10" or "2.3.0rc1" stands for."""
    found = re.fullmatch(r"v?(\d+)\.(\d+)(?:\.(\d+))?([-.]?[a-z][\w.]*)?", text.strip()) if type(text) is str else None
    return Version(*(int(part or 0) for part in found.groups()[:3])) if found else None


def parse(text: str, origin: str = "The release") -> Version:
    """The release to follow for `text`. `origin` says where the text is from."""
    version = version_in(text)
    if not version or version[:2] > NEWEST[:2]:
        raise ValueError(f"{origin} must be a string from '{OLDEST}' to '{NEWEST}', such as '2.4.1', but got {text!r}.")
    if version < OLDEST:
        say(f"MindSpore {text.strip()} is taken as {OLDEST}, the oldest release that is followed.")
    return max(version, OLDEST)


def from_environment() -> Version | None:
    """What MS_COMPAT_API names. It is put back in its plain form, so that any line about it is said once."""
    if not os.environ.get("MS_COMPAT_API"):
        return None
    version = parse(os.environ["MS_COMPAT_API"], "MS_COMPAT_API")
    os.environ["MS_COMPAT_API"] = str(version)
    return version


def say(line: str) -> None:
    """Not a warning, since programs turn those off or into errors."""
    print(f"ms_compat: {line}", file=sys.stderr)


@dataclasses.dataclass(frozen=True, eq=False)
class Change:
    """What one release changed. It is true where the behaviour that its variable is named for is in force.

    Test it last, when the result of the call depends on it: the test tells the user of that, if the release is in
    doubt. `holds` is the same test, in silence.
    """

    release: Version
    subject: str
    before: str
    after: str
    names_the_new: bool
    calls: tuple[str, ...]
    """Names such as "ops.clamp", and methods with their positional arguments, such as "x.transpose(_,_)"."""
    only: Literal["eager", "graph", None]
    """Where the behaviour can be in force, if not everywhere."""

    @property
    def holds(self) -> bool:
        if self.only is not None and (self.only == "graph") is not bool(state.graph):
            return False
        return ((state.release or _current) >= self.release) is self.names_the_new

    def __bool__(self) -> bool:
        if self.only is not None and (self.only == "graph") is not bool(state.graph):
            return False
        if _rivals and not state.release and self.divides((_current, *_rivals)):
            _name_the_doubt(self)
        return ((state.release or _current) >= self.release) is self.names_the_new

    def holds_here(self, matters: object) -> bool:
        """For code that needs the answer either way, and knows whether the result depends on it."""
        return bool(self) if matters else self.holds

    def divides(self, versions: Iterable[Version]) -> bool:
        return len({version >= self.release for version in versions}) > 1

    def __str__(self) -> str:
        return f"{self.subject}: before {self.release}, {self.before}; since then, {self.after}".replace("`", "")


starts_in_graph_mode = Change(RELEASES[1], "The mode at the start", "`GRAPH_MODE`", "`PYNATIVE_MODE`", False, (), None)
"""Declared here, since the choice of a release carries it out."""

_current = NEWEST
_rivals: tuple[Version, ...] = ()
"""The other releases that the program may have been written for, until a call has shown that this matters."""
_is_chosen = False


def current() -> Version:
    return _current


def version() -> str:
    """`mindspore.__version__`."""
    return ".".join(map(str, _current))


def is_chosen() -> bool:
    """Whether the user has named a release."""
    return _is_chosen


def follow(release: Version, rivals: Iterable[Version] = (), *, is_chosen: bool = True) -> None:
    global _current, _rivals, _is_chosen
    _current, _rivals, _is_chosen = release, tuple(rivals), is_chosen
    if not settings.mode_was_set:
        settings.graph_mode = starts_in_graph_mode.holds


@contextlib.contextmanager
def restored() -> Iterator[None]:
    """Undo any choice of a release or a mode that is made within."""
    global _current, _rivals, _is_chosen
    before = _current, _rivals, _is_chosen, settings.graph_mode, settings.mode_was_set
    try:
        yield
    finally:
        _current, _rivals, _is_chosen, settings.graph_mode, settings.mode_was_set = before


def _name_the_doubt(change: Change) -> None:
    global _rivals
    other = max(rival for rival in _rivals if change.divides((_current, rival)))
    _rivals = ()
    libraries = tuple(os.path.dirname(sys.modules[name].__file__ or "") + os.sep for name in ("ms_compat", "torch"))
    frames = [frame for frame in traceback.extract_stack() if not frame.filename.startswith(libraries)]
    place = f"{frames[-1].filename}:{frames[-1].lineno}: " if frames else ""
    say(f"{place}the release matters here. {change}. This run follows {_current}; --api {other} gives the other.")


def _is_the_command() -> bool:
    """Whether this process is `ms-compat`, which reads the variable along with `--api` and reports a bad one itself."""
    program = "".join(sys.argv[:1])
    if program == "-m":
        return sys.orig_argv[-len(sys.argv)].removeprefix("-m") == "ms_compat"
    return os.path.basename(program).removesuffix(".exe") == "ms-compat"


if not _is_the_command() and (_asked := from_environment()):
    follow(_asked)
