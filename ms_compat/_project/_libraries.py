"""The releases that the MindSpore libraries which a project imports were made for."""

import importlib.metadata
import importlib.util
import re
import sys
from collections.abc import Iterator
from pathlib import Path

from ms_compat._project import _pins
from ms_compat._project._clue import Clue, Weight, narrowed
from ms_compat._project._extent import Project

MADE_FOR = {
    "mindarmour": {"2.0": "<=2.0"},
    "mindaudio": {"0.3": "==2.2.10", "0.4": "==2.3.*"},
    "mindcv": {"0.1": "==1.8", "0.2": "==2.0", "0.3": "==2.2.10", "0.4": "==2.3.*"},
    "mindflow": {"0.1": "==2.0", "0.2": ">=2.0,<=2.2"},
    "mindformers": {
        "0.6": "<=2.0",
        "0.8": "==2.2.1",
        "1.0": "==2.2.11",
        "1.2": "==2.3.0",
        "1.3": "==2.4.0",
        "1.3.2": "==2.4.10",
        "1.5": "==2.6.0",
        "1.6": "==2.7.0",
        "1.7": "==2.7.1",
        "1.8": "==2.7.2",
        "1.9": "==2.9.0",
        "2.0": "==2.10.0",
    },
    "mindnlp": {"0.1": "<=2.0", "0.3": ">=2.1,<=2.3.1", "0.4": ">=2.2,<=2.5", "0.5": ">=2.5,<=2.7", "0.6": ">=2.7.1"},
    "mindocr": {"0.1": "==1.8", "0.3": "==2.2.10", "0.4": "==2.3.0", "0.5": ">=2.3,<=2.5"},
    "mindone": {"0.5": ">=2.6,<=2.7.1"},
    "mindsponge": {"1.0": "==2.0"},
    "mindspore_gl": {"0.1": "==1.6.1", "0.2": "==2.0"},
    "mindspore_rl": {"0.5": "==1.8", "0.6": "==2.0", "0.7": "==2.1.*"},
    "mindspore_xai": {"1.8": "==1.8.*"},
    "mindyolo": {"0.1": "==1.8", "0.2": "==2.0", "0.3": "==2.2.10", "0.4": "==2.3.*", "0.5": "==2.5.0"},
}
"""What each version's README or own check says, since few name MindSpore in their metadata. Where those give no upper
bound, it is the newest release at the time."""

_BACK_ENDS = ("", "_gpu", "_ascend")


def clues(project: Project) -> Iterator[Clue]:
    """A copy of a library inside the project counts too, since most are used from a clone."""
    importers: dict[str, tuple[Weight, list[Path]]] = {}
    for code in project:
        for item in code.imports:
            name = item.name.partition(".")[0]
            if not item.level and name not in sys.stdlib_module_names and name not in ("mindspore", "ms_compat"):
                weight = Weight.CERTAIN if code.path in project.program else Weight.REMOTE
                if name not in importers or importers[name][0] < weight:
                    is_optional = name in MADE_FOR and code.is_guarded(item.position)
                    importers[name] = Weight.REMOTE if is_optional else weight, project.files_of(item, code)
    for name, (weight, files) in sorted(importers.items()):
        if files:
            version, specifiers = _version_in(files[0].parent) if name in MADE_FOR else "", list[str]()
        else:
            version, specifiers = _installed(name) or (_unlisted_version(name, project), [])
        specifiers += _from_table(name, version)
        if specifiers:
            text, asked = f"{name} {version} was made for", specifiers[0]
            first, *others = (_pins.clue(specifier, text) for specifier in specifiers)
            if releases := narrowed(first.releases, others) or first.releases:
                span = f"{releases[0]} to {releases[-1]}" if len(releases) > 1 else str(releases[0])
                yield Clue(releases, f"{text} {span if _pins.allowed_by(asked) else asked.strip('=~.*')}", weight)


def _from_table(name: str, version: str) -> list[str]:
    """A version with no row lies between its neighbours."""
    if name not in MADE_FOR or not (number := _numbers(version)):
        return []
    earlier = [(row, specifier) for row, specifier in MADE_FOR[name].items() if _numbers(row) <= number]
    later = [specifier for row, specifier in MADE_FOR[name].items() if _numbers(row) > number]
    if earlier and _numbers(earlier[-1][0])[:2] == number[:2]:
        return [earlier[-1][1]]
    bounds = [f">={_pins.clue(specifier, '').releases[0]}" for _, specifier in earlier[-1:]]
    return [",".join(bounds + [f"<={_pins.clue(specifier, '').releases[-1]}" for specifier in later[:1]])]


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"\d+", re.split(r"[^\d.]", version)[0])))


def _installed(name: str) -> tuple[str, list[str]] | None:
    """Its version, and what its metadata asks of MindSpore."""
    for back_end in _BACK_ENDS if name.startswith("mind") else ("",):
        for package in importlib.metadata.distributions(name=name + back_end) if name.isidentifier() else ():
            if name not in MADE_FOR and "mindspore" not in (package.read_text("METADATA") or "mindspore").lower():
                return "", []
            pins = _pins.pins((_pins.Line(text, Path()) for text in package.requires or ()), _pins.MINDSPORE)
            return package.version, [pin.specifier for pin in pins if pin.applies]
    return None


def _unlisted_version(name: str, project: Project) -> str:
    """That of a clone on the path or, as `check` may run where nothing is installed, that in the requirements."""
    if name not in MADE_FOR:
        return ""
    if name not in sys.modules and (spec := importlib.util.find_spec(name)) and spec.origin:
        return _version_in(Path(spec.origin).parent)
    package = name.replace("_", "[-_]") + "(?:[-_](?:gpu|ascend))?"
    specifiers = (pin.specifier for home in project.homes for pin in _pins.pins(_pins.lines_in(home), package))
    return next((specifier[2:].removesuffix(".*") for specifier in specifiers if specifier.startswith("==")), "")


def _version_in(package: Path) -> str:
    for file in (package / "version.py", package / "__init__.py"):
        if file.is_file() and (found := re.search(rb"""__version__\s*=\s*["']v?([\w.]+)""", file.read_bytes())):
            return found[1].decode()
    return ""
