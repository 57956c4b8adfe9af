"""Weighing the evidence. Each kind narrows what the kinds before it have left, and is overruled if it cannot."""

import dataclasses
from collections.abc import Iterable

from ms_compat._core import release
from ms_compat._core.release import NEWEST, OLDEST, RELEASES, Version
from ms_compat._project import _libraries, _names, _pins
from ms_compat._project._clue import Clue, Releases, Weight, between, narrowed
from ms_compat._project._dates import YEARS
from ms_compat._project._extent import Project, Start


class Contradiction(ValueError):
    """No release fits the project."""

    def __init__(self, clues: Iterable[Clue]) -> None:
        super().__init__(
            f"No MindSpore release fits this project: {', but '.join(clue.text for clue in clues)}. "
            "Choose one with --api, with MS_COMPAT_API, or with ms_compat.set_api() before 'import mindspore'."
        )


@dataclasses.dataclass(frozen=True)
class Choice:
    release: Version = NEWEST
    rivals: Releases = ()
    """The other releases that the project may have been written for."""
    reason: str = "nothing in the project tells its release"
    has_evidence: bool = False
    names_mindspore: bool = True
    """Whether any of its code imports MindSpore, or a library that was made for it."""
    is_left_to_the_code: bool = False
    """Whether the program calls `set_api` as it starts."""


def choose(start: Start) -> Choice:
    return weigh(Project(start))


def weigh(project: Project, imports_mindspore: bool = False) -> Choice:
    """`imports_mindspore` says that the program does, even if its files do not show that."""
    if (own := _chosen_by_the_code(project)) is not None:
        return own
    libraries = list(_libraries.clues(project))
    imported = {item.name.partition(".")[0] for code in project for item in code.imports if not item.level}
    names_mindspore = bool(libraries) or not imported.isdisjoint(("mindspore", *_libraries.MADE_FOR))
    if not names_mindspore and not imports_mindspore:
        return Choice(reason="the code does not import mindspore", names_mindspore=False)

    scale = _Scale()
    scale.weigh(_pins.clues(project))
    others = scale.weigh_libraries(libraries)
    scale.weigh(list(_names.clues(project)))
    if year := max((code.year or 0 for code in project), default=0):
        last = YEARS.get(year, NEWEST if year > max(YEARS) else Version(2, 0))
        scale.weigh([Clue(between(OLDEST, last), f"its newest file header is of {year}", Weight.REMOTE)])
    *rivals, newest = scale.possible
    if not scale.reasons:
        return Choice(newest, tuple(rivals))
    reason = ", and ".join(scale.reasons) + "".join(f", although {text}" for text in scale.overruled[:1])
    return Choice(newest, tuple(sorted({*rivals, *others})), reason, has_evidence=True)


class _Scale:
    def __init__(self) -> None:
        self.possible: Releases = RELEASES
        self.reasons: list[str] = []
        self.overruled: list[str] = []

    def weigh(self, clues: list[Clue]) -> None:
        """Clues of one kind. The surer overrule the others, and only equals can contradict each other."""
        possible, accepted = self.possible, []
        for weight in sorted(Weight, reverse=True):
            equals = [clue for clue in clues if clue.weight == weight]
            fitting = [clue for clue in equals if narrowed(possible, [clue]) or not clue.releases]
            if left := narrowed(possible, fitting):
                possible = left
                accepted += fitting
            elif weight > Weight.REMOTE:
                raise Contradiction(_telling(possible, fitting))
            if weight > Weight.REMOTE:
                self.overruled += [clue.text for clue in equals if clue not in fitting]
        self.reasons += [clue.text for clue in _telling(self.possible, accepted)]
        self.possible = possible

    def weigh_libraries(self, clues: list[Clue]) -> list[Version]:
        """A library may run on a later release than its own, but not on an earlier one. So the latest has its way.

        Returns the releases of those that gave way to it, which the program's numbers may still depend on.
        """
        before, others = self.possible, list[Version]()
        for clue in sorted(clues, key=lambda clue: (clue.weight, clue.releases), reverse=True):
            if not narrowed(self.possible, [clue]) and clue.weight > Weight.REMOTE:
                others += narrowed(before, [clue])
            self.weigh([clue])
        return others


def _telling(releases: Releases, clues: list[Clue]) -> list[Clue]:
    """Few of the clues that say as much as all."""
    telling = []
    for clue in sorted(clues, key=lambda clue: (len(narrowed(releases, [clue])), clue.text)):
        if (left := narrowed(releases, [clue])) != releases:
            releases = left
            telling.append(clue)
    return telling


def _chosen_by_the_code(project: Project) -> Choice | None:
    for _, code in sorted(project.program.items()):
        for text, position in code.calls_of_set_api():
            if code.runs_on_import(position):
                reason = f"{project.shown(code.path)}:{code.place(position)} calls set_api"
                return Choice(max(release.version_in(text) or NEWEST, OLDEST), reason=reason, is_left_to_the_code=True)
    return None
