"""`check`: the MindSpore names that a project uses and we lack, found without running it."""

import ast
import contextlib
import dataclasses
import enum
import functools
import importlib
import warnings
from collections.abc import Sequence
from pathlib import Path
from types import ModuleType

import ms_compat
from ms_compat._core import left_out, release
from ms_compat._core.release import Version
from ms_compat._project import Contradiction
from ms_compat.porting._advice import Adviser
from ms_compat.porting._calls import lacks_in_calls
from ms_compat.porting._export_calls import export_notes
from ms_compat.porting._jobs import Note, Progress, StrPath, existing, silent, tracked, walk
from ms_compat.porting._reach import Reach, Stops
from ms_compat.porting._real_names import is_in_no_release
from ms_compat.porting._release import choice_for
from ms_compat.porting._source import FAULTS, ROOTS, is_project_folder, is_python, root_of
from ms_compat.porting._uses import Module, Project, Use


@dataclasses.dataclass(frozen=True, order=True)
class Finding:
    file: str
    line: int
    name: str
    stops: Stops
    """The import of the file, only the code that reaches the line, or nothing, since the file allows for the lack."""
    mindspore_lacks_it: bool = False
    """No recorded release has the name either."""
    left_out: str = ""
    """For a name that imports here and refuses when it is run, the reason."""
    refused: str = ""
    """For a call with an argument or a setting that is refused, the error."""
    cell: int | None = None
    """In a notebook, the cell that `line` counts in."""


@dataclasses.dataclass
class CheckReport:
    files: int = 0
    lines: int = 0
    findings: list[Finding] = dataclasses.field(default_factory=list)
    """Each use of a name that we lack, and each argument that we refuse."""
    advice: list[Note] = dataclasses.field(default_factory=list)
    """Each call whose meaning differs between `api` and one of `rivals`."""
    exports: list[Note] = dataclasses.field(default_factory=list)
    """Each call of `export` that some or all networks fail at."""
    api: str | None = None
    """The release that `run` follows. None if the evidence contradicts itself, which `errors` then says."""
    reason: str = ""
    rivals: list[str] = dataclasses.field(default_factory=list)
    """The other releases that the code may have been written for."""
    errors: list[Note] = dataclasses.field(default_factory=list)
    """The files that could not be read."""


def check(*paths: StrPath, api: str | None = None, progress: Progress = silent) -> CheckReport:
    """Check Python files and notebooks, and those in folders. Hidden folders and virtual environments are left out."""
    report, project = CheckReport(), Project(lambda name: root_of(name) in ROOTS and _exists(name))
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        if path.is_dir():
            found = list(filter(is_python, walk(path, report.errors, is_project_folder)))
            report.errors += [] if found else [Note(str(path), None, "it holds no Python file")]
        else:
            found = [existing(path) if len(paths) == 1 else path]
        files.update({file.absolute(): file for file in found})
    adviser = Adviser(_choose(report, [Path(path) for path in paths], list(files), api))
    for file in tracked(list(files.values()), "checking", progress):
        try:
            module = project.take(file)
            uses = set(module.uses())
            for finding in sorted([*_findings(file, module, uses), *(_of_calls(file, module) if uses else ())]):
                cell, line = module.place(finding.line)
                report.findings.append(dataclasses.replace(finding, line=line, cell=cell))
            report.advice += _notes(file, module, adviser.advice(module)) if uses else []
            report.exports += _notes(file, module, export_notes(module)) if uses else []
            faults = module.notebook.faults if module.notebook else {}
            report.errors += [Note.of(file, fault, cell) for cell, fault in faults.items()]
        except (*FAULTS, RecursionError) as error:
            report.errors.append(Note.of(file, error))
            continue
        report.files += 1
        report.lines += module.line_count
    return report


def _choose(report: CheckReport, paths: list[Path], files: list[Path], api: str | None) -> Sequence[Version]:
    """Enter the release in the report. Returns those that are in question."""
    try:
        choice = choice_for(paths, files, api)
    except Contradiction as error:
        report.errors.append(Note(str(paths[0]), None, str(error)))
        return release.RELEASES
    report.api, report.reason, report.rivals = str(choice.release), choice.reason, list(map(str, choice.rivals))
    return [choice.release, *choice.rivals]


def _notes(file: Path, module: Module, notes: list[tuple[int, str]]) -> list[Note]:
    placed = ((*module.place(line), message) for line, message in notes)
    return [Note(str(file), line, message, cell) for cell, line, message in placed]


def _of_calls(file: Path, module: Module) -> set[Finding]:
    if not (lacks := list(lacks_in_calls(module))):
        return set()
    reach, findings = Reach(module.tree), set()
    for call, name, error, refused, why in lacks:
        stops = reach.stops(call, {kind.__name__ for kind in error.__mro__})
        is_in_none = error is AttributeError and is_in_no_release(name)
        findings.add(Finding(str(file), call.lineno, name, stops, is_in_none, why, refused))
    return findings


def _findings(file: Path, module: Module, uses: set[Use]) -> list[Finding]:
    """A name that the file itself assigns, as in `ops.x = f`, is not lacking."""
    supplied = {
        name
        for node, scope in module.nodes
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store)
        for name in scope.meanings(node)
    }
    lacking = [(use, *lack) for use in uses if (lack := _lacking(use.name, use.modules)) and lack[0] not in supplied]
    if not lacking:
        return []
    reach, findings = Reach(module.tree), set()
    for use, name, why in lacking:
        if why:
            findings.add(Finding(str(file), use.line, name, "call", left_out=why))
        else:
            findings.add(
                Finding(str(file), use.line, name, reach.stops(use.node, _errors(use, name)), is_in_no_release(name))
            )
    gravest_last = sorted(findings, key=lambda finding: ("nothing", "call", "import").index(finding.stops))
    return sorted({(finding.line, finding.name): finding for finding in gravest_last}.values())


def _errors(use: Use, lacking: str) -> set[str]:
    """The names of the exceptions that stand for the lack."""
    if not use.modules:
        return {"NameError" if isinstance(use.node, ast.Name) else "AttributeError"}
    return {"ImportError", "ModuleNotFoundError"} if lacking.count(".") < use.modules else {"ImportError"}


def _exists(name: str) -> bool:
    return (lack := _lacking(name, 0)) is None or bool(lack[1])


@functools.cache
def _lacking(name: str, modules: int) -> tuple[str, str] | None:
    """`name` as far as its first part that we lack, if there is one, and the reason if that part is left out.

    The first `modules` parts must be modules.
    """
    parts = name.split(".")
    owner: object = ms_compat
    for count, part in enumerate(parts[1:], 2):
        if count > modules and isinstance(owner, enum.Enum | int | float | str):
            return None  # a variable that once holds a constant may also hold other things
        with warnings.catch_warnings(), contextlib.suppress(ImportError):
            warnings.simplefilter("ignore")
            if count > modules and hasattr(owner, part):
                owner = getattr(owner, part)
                if why := left_out.reason(owner):
                    return ".".join(parts[:count]), why
                continue
            if isinstance(owner, ModuleType) and part not in ("__main__", "_site"):  # importing those would run them
                owner = importlib.import_module(".".join(["ms_compat", *parts[1:count]]))
                continue
        return ".".join(parts[:count]), ""
    return None
