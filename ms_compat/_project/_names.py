"""What the names and call forms in a project say of its release."""

import functools
import re
from collections.abc import Iterator

from ms_compat._core.release import NEWEST
from ms_compat._project._clue import Clue, Weight, between
from ms_compat._project._code import Code
from ms_compat._project._dates import DATES
from ms_compat._project._extent import Project

_OTHER_PATH = re.compile(
    r"(?<=^ops\.)(?:operations|functional|composite|function)\.|^common\.(?:api\.|dtype\.)?|^dtype\."
    r"|^train\.(?:serialization\.)?(?=\w+_checkpoint)"
)
_CALLS = {name.partition("(")[0] for name in DATES if "(" in name}
_METHOD = re.compile("|".join(rf"{re.escape(call)}(?=\()" for call in sorted(_CALLS) if call[0] == "."))
_LEADS = {".".join(parts[:count]) for name in {*DATES, *_CALLS} for parts in [name.split(".")] for count in range(5)}
"""The dated names, and the modules on the way to them."""


def clues(project: Project) -> Iterator[Clue]:
    """For each span of releases and each weight, the first place that shows it."""
    known = set()
    for code in sorted(project, key=lambda code: code.path):
        for name, position in _dated_names(code):
            weight = _weight(name, position, code) if code.path in project.program else Weight.REMOTE
            if (DATES[name], weight) in known or code.asks_for(name.rpartition(".")[2]) or code.is_guarded(position):
                continue
            known.add((DATES[name], weight))
            first, last = DATES[name]
            when = f"new in {first}" if last == NEWEST else f"last in {last}"
            place = f"{project.shown(code.path)}:{code.place(position)}"
            yield Clue(between(first, last), f"{place} uses {name} ({when})", weight)


def _weight(name: str, position: int, code: Code) -> Weight:
    if code.runs_on_import(position):
        return Weight.CERTAIN
    return Weight.LEFT_OVER if "(" in name and DATES[name][1] < NEWEST else Weight.LIKELY


def _dated_names(code: Code) -> Iterator[tuple[str, int]]:
    aliases, optional = {}, set()
    for item in code.imports:
        if not item.level and item.name.partition(".")[0] == "mindspore":
            yield from ((name, item.position) for name in _dated_parts(item.name))
            if item.name == "mindspore.*":
                aliases.update({name: f"mindspore.{name}" for name in ("nn", "ops")})
            elif _dated_parts(item.meaning) and code.is_guarded(item.position):
                optional.add(item.alias)
            elif item.alias.isidentifier() and _short(item.meaning) in _LEADS:
                aliases[item.alias] = item.meaning
    for alias, meaning in aliases.items():
        for rest, positions in code.dotted_names(alias).items() if alias not in optional else ():
            for name in _dated_parts(meaning + rest)[len(_dated_parts(meaning)) :]:
                yield from ((name, position) for position in positions)
            if (call := _short(meaning + rest)) in _CALLS:
                forms = ((f"{call}({keyword}=)", place) for place in positions for keyword in code.keywords(place))
                yield from (form for form in forms if form[0] in DATES)
    for method in _METHOD.finditer(code.text):
        forms = ((f"{method[0]}({keyword}=)", method.start()) for keyword in code.keywords(method.start()))
        yield from (form for form in forms if form[0] in DATES)


@functools.cache
def _short(name: str) -> str:
    """As `DATES` has it: "mindspore.ops.operations.ReLUV2" is "ops.ReLUV2"."""
    return _OTHER_PATH.sub("", f"{name}.".removeprefix("mindspore.")).removesuffix(".")


@functools.cache
def _dated_parts(name: str) -> tuple[str, ...]:
    parts = _short(name).split(".")
    return tuple(start for count in range(len(parts)) if (start := ".".join(parts[: count + 1])) in DATES)
