"""The choice in this process, and in those that it starts.

They inherit it through one variable, which also holds the project's folder: a process that runs another project, as a
test runner's may, chooses for itself.
"""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import NamedTuple

from ms_compat._core import release
from ms_compat._core.release import Version
from ms_compat._project._choice import Choice, weigh
from ms_compat._project._extent import Project, Start
from ms_compat._project._notebook import is_notebook

VARIABLE = "MS_COMPAT_FOUND"


class _Record(NamedTuple):
    folder: str
    release: Version = release.NEWEST
    rivals: tuple[Version, ...] = ()
    was_announced: bool = False

    @classmethod
    def read(cls) -> _Record | None:
        if not os.environ.get(VARIABLE):
            return None
        folder, found, rivals, was_announced = json.loads(os.environ[VARIABLE])
        return cls(folder, Version(*found), tuple(Version(*rival) for rival in rivals), was_announced)

    def write(self) -> None:
        os.environ[VARIABLE] = json.dumps(self)


_inherited: _Record | None = None


def this_program() -> Start:
    """The script that is running, or the notebook if its kernel was told. Otherwise, the working folder."""
    for variable in ("__session__", "__vsc_ipynb_file__"):  # from Jupyter's server, and from VS Code
        book = Path(str(getattr(sys.modules["__main__"], variable, "")))
        if is_notebook(book) and (book.is_file() or (book := Path(book.name)).is_file()):
            return Start.of_files(book)
    main = sys.modules.get("__mp_main__") or sys.modules["__main__"]
    if (spec := getattr(main, "__spec__", None)) and spec.name != "__main__":
        return Start.of_module(spec.name)
    if file := getattr(main, "__file__", None):
        return Start.of_script(file)
    return Start(Path.cwd(), text=sys.orig_argv[-len(sys.argv)] if sys.argv[:1] == ["-c"] else None)


def is_settled() -> bool:
    return _inherited is not None or release.is_chosen()


def settle(start: Start) -> None:
    """Follow the project's release from now on, unless one is in force. The program is importing MindSpore."""
    if not is_settled():
        pass_on(start, imports_mindspore=True)
        inherit()


def pass_on(start: Start, imports_mindspore: bool = False) -> Version:
    """Choose for the processes that are started from here, unless a parent has."""
    if (record := _Record.read()) is not None and start.lies_in(Path(record.folder)):
        return record.release
    os.environ.pop(VARIABLE, None)
    project = Project(start)
    if not imports_mindspore and any(next(code.calls_of_set_api(), None) for code in project.program.values()):
        return release.NEWEST  # by its first import of MindSpore, the program may have chosen
    choice = weigh(project, imports_mindspore)
    if choice.is_left_to_the_code:
        _Record(str(start.folder)).write()
    elif choice.names_mindspore:
        announce(choice)
        _Record(str(start.folder), choice.release, choice.rivals, was_announced=True).write()
    return choice.release


def inherit() -> None:
    """Follow what was passed on. Of all the processes of a program, one alone goes on to speak of it."""
    global _inherited
    if not is_settled() and (record := _Record.read()) is not None:
        silent = _Record(record.folder, record.release)
        silent.write()
        _inherited = record if _speaks() else silent
        release.follow(_inherited.release, _inherited.rivals, is_chosen=False)


def announce(choice: Choice) -> None:
    if _speaks():
        release.say(f"following MindSpore {choice.release}, since {choice.reason}. Use --api to choose another.")


def set_api(release: str) -> None:
    """Follow MindSpore `release`, such as "2.4" or "1.10.1", wherever releases disagree."""
    _overrule(release)


def _overrule(text: str) -> None:
    global _inherited
    release.follow(release.parse(text, "For 'set_api', 'release'"))
    if _inherited is not None:
        if _inherited.was_announced and _inherited.release != release.current():
            release.say(f"following MindSpore {release.current()} from here on, as set_api asks.")
        _inherited = _Record(_inherited.folder, release.current())
        _inherited.write()


def _speaks() -> bool:
    return "TORCHELASTIC_RUN_ID" not in os.environ or os.environ.get("RANK") == "0"
