"""The release that a project's requirements ask for."""

from __future__ import annotations

import codecs
import configparser
import re
import sys
import urllib.parse
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ms_compat._core.release import NEWEST, OLDEST, RELEASES, Version, say
from ms_compat._project._clue import Clue, Releases
from ms_compat._project._extent import Project, listed

MAX_BYTES = 1 << 20
"""A larger file is no list of requirements."""

MINDSPORE = r"mindspore(?:[-_.](?:gpu|cpu|ascend|d|cuda\d+))?(?:[-_.]dev)?"
"""Its packages for each back end. mindspore-lite, mindspore_hub and the like have versions of their own."""

_VERSION = r"\d+(?:\.\d+)*"


class Line(NamedTuple):
    text: str
    file: Path
    is_optional: bool = False


class Pin(NamedTuple):
    line: Line
    specifier: str
    applies: bool
    """False for an extra, and under a marker that does not hold here."""


def clues(project: Project) -> list[Clue]:
    """From what a notebook installs, or else from the nearest folder that has any.

    Pins that do not apply here count only alone, and as alternatives.
    """
    books = [(code.notebook, code.path) for code in project.program.values() if code.notebook]
    installed = [Line(text, path, len(books) > 1) for book, path in books for text in book.requirements()]
    for lines in (installed, *map(lines_in, project.homes)):
        found = [
            (pin.applies, clue(pin.specifier, f"{project.shown(pin.line.file)} asks for {_shortened(pin.line.text)}"))
            for pin in pins(lines, MINDSPORE)
        ]
        if firm := [clue for applies, clue in found if applies]:
            return firm
        if found:
            allowed = {release[:2]: release for release in sorted(r for _, clue in found for r in clue.releases)}
            return [Clue(tuple(allowed.values()), " and ".join(sorted({clue.text for _, clue in found})))]
    return []


def clue(specifier: str, text: str) -> Clue:
    """A specifier that only releases outside our range meet stands for the nearest within it."""
    if releases := allowed_by(specifier):
        return Clue(releases, text)
    if _versions_in(specifier)[0] > NEWEST:
        return Clue((NEWEST,), f"{text}, and no newer release is followed")
    if max(_versions_in(specifier)) <= OLDEST:
        return Clue((OLDEST,), f"{text}, and no older release is followed")
    return Clue((), text)


def allowed_by(specifier: str) -> Releases:
    """The first patch of each release that meets it."""
    from packaging.specifiers import SpecifierSet

    named = [Version(v.major, v.minor, v.patch + step) for v in _versions_in(specifier) for step in (0, 1)]
    wanted, first = SpecifierSet(specifier), dict[tuple[int, ...], Version]()
    for version in sorted({*RELEASES, *named}):
        if Version(*version[:2]) in RELEASES and ".".join(map(str, version)) in wanted:
            first.setdefault(version[:2], version)
    return tuple(first.values())


def pins(lines: Iterable[Line], package: str) -> Iterator[Pin]:
    """Those of the lines that give a version of `package`, which is a pattern."""
    for line in lines:
        requirement, _, marker = urllib.parse.unquote(line.text).partition(";")
        requirement = re.split(r"\s--\w", requirement)[0].strip()  # as `--hash`
        wheel = re.search(rf"(?:^|[/\\\s]){package}-({_VERSION})[^/\\]*\.(?:whl|tar\.gz)", requirement, re.I)
        named = re.fullmatch(rf"(?:[\w-]+::)?{package}(?:\s*\[.*\])?([\s(<>=!~].*)", requirement, re.I)
        specifier = f"=={wheel[1]}" if wheel else _standard(named[1]) if named and "@" not in named[1] else ""
        if specifier:
            yield Pin(line, specifier, not line.is_optional and (not marker.strip() or _holds(marker)))


def _standard(text: str) -> str:
    """In PEP 440's form, from that of pip, conda or poetry. A candidate or a nightly build counts as its release."""
    clauses = []
    for sign, version, wild in re.findall(rf"(?:^|(?<=[,(\s]))\s*([<>=!~^]*)\s*v?({_VERSION})(\.?[*x])?", text):
        parts = version.split(".")
        if sign == "^":
            clauses += [f">={version}", f"=={parts[0]}.*"]
        elif sign == "~" or (sign == "~=" and len(parts) < 2):
            clauses += [f">={version}", f"=={'.'.join(parts[:2])}.*"]
        elif sign in ("<", "<=", ">", ">=", "~=", "=>", "=<"):
            clauses.append({"=>": ">=", "=<": "<="}.get(sign, sign) + version)
        else:
            clauses.append(f"{'!=' if sign == '!=' else '=='}{version}{'.*' if wild or len(parts) < 2 else ''}")
    return ",".join(clauses)


def _versions_in(specifier: str) -> list[Version]:
    return sorted(Version(*map(int, f"{text}.0".split(".")[:3])) for text in re.findall(_VERSION, specifier))


def _holds(marker: str) -> bool:
    from packaging.markers import Marker

    try:
        return Marker(re.split(r"\s--\w", marker)[0].strip()).evaluate({"extra": ""})
    except (ValueError, KeyError):
        return False


def _shortened(text: str) -> str:
    return re.split(r";|\s--\w", text)[0].strip().rpartition("/")[2]


def lines_in(folder: Path) -> Iterator[Line]:
    """Every requirement in the files of one folder."""
    names = {
        "requirements.txt",
        "pyproject.toml",
        "setup.cfg",
        "environment.yml",
        *(entry.name for entry in listed(folder)),
    }
    seen: set[Path] = set()
    for name in sorted(names):
        if re.fullmatch(r"requirements?", name, re.I) and (folder / name).is_dir():
            for inner in sorted(entry.name for entry in listed(folder / name)):
                yield from _read(folder / name / inner, _pip, seen) if inner.endswith((".txt", ".in")) else ()
        for pattern, reader in _READERS.items():
            if re.fullmatch(pattern, name, re.I):
                yield from _read(folder / name, reader, seen)


def _read(file: Path, reader: Callable[[str], Iterable[tuple[str, bool]]], seen: set[Path]) -> Iterator[Line]:
    """With the files that it includes."""
    try:
        if file.resolve() in seen or not file.is_file() or file.stat().st_size > MAX_BYTES:
            return
        seen.add(file.resolve())
        is_wide = file.read_bytes().startswith((codecs.BOM_LE, codecs.BOM_BE))  # as `pip freeze >` gives in PowerShell
        text = file.read_text("utf-16" if is_wide else "utf-8-sig", "replace")
        found = list(reader(text)) if re.search(r"mind|\.txt|\.in\b", text, re.I) else []
    except (OSError, ValueError, TypeError, AttributeError, configparser.Error) as error:
        say(f"{file} cannot be read, so a pin in it does not count: {' '.join(str(error).split())}")
        return
    for line, is_optional in found:
        if included := re.fullmatch(r"(?:-[rc]|--requirement|--constraint|file:)[\s=]*(.+)", line.strip()):
            for inner in _read(file.parent / included[1].strip("\"'"), _pip, seen):
                yield inner._replace(is_optional=is_optional)
        else:
            yield Line(line.strip(), file, is_optional)


def _pip(text: str) -> Iterator[tuple[str, bool]]:
    for line in re.sub(r"(?m)(^|\s)#.*", r"\1", text).replace("\\\n", " ").splitlines():
        yield line, False


def _pyproject(text: str) -> Iterator[tuple[str, bool]]:
    if sys.version_info >= (3, 11):
        import tomllib
    else:
        import tomli as tomllib

    tables = tomllib.loads(text)
    project, poetry = tables.get("project", {}), tables.get("tool", {}).get("poetry", {})
    yield from ((line, False) for line in project.get("dependencies", ()))
    for group in (*project.get("optional-dependencies", {}).values(), *tables.get("dependency-groups", {}).values()):
        yield from ((line, True) for line in group if isinstance(line, str))
    for group in (poetry, *poetry.get("group", {}).values()):
        for name, value in group.get("dependencies", {}).items():
            yield from _poetry(name, value, group is not poetry)


def _poetry(name: str, value: Any, is_optional: bool) -> Iterator[tuple[str, bool]]:
    if isinstance(value, list):
        for item in value:
            yield from _poetry(name, item, True)
    elif isinstance(value, dict):
        if wheel := value.get("url") or value.get("path"):
            yield wheel, is_optional
        yield from _poetry(name, value.get("version", ""), is_optional or value.get("optional", False))
    else:
        yield from ((f"{name} {choice.strip()}", is_optional or "||" in value) for choice in value.split("||"))


def _setup_cfg(text: str) -> Iterator[tuple[str, bool]]:
    parser = configparser.ConfigParser(interpolation=None, strict=False)
    parser.read_string(text)
    yield from _pip(parser.get("options", "install_requires", fallback=""))
    for _, extra in parser.items("options.extras_require") if parser.has_section("options.extras_require") else ():
        yield from ((line, True) for line, _ in _pip(extra))


def _conda(text: str) -> Iterator[tuple[str, bool]]:
    if "dependencies" not in text:
        return
    import yaml

    try:
        items = yaml.load(text, yaml.BaseLoader).get("dependencies") or ()
    except yaml.YAMLError as error:
        raise ValueError(error) from None
    for item in items:
        yield from ((line, False) for line in (item.get("pip") or () if isinstance(item, dict) else [item]))


_READERS = {
    r"(.*[-_.])?requirements?([-_.].*)?\.(txt|in)": _pip,
    r"pyproject\.toml": _pyproject,
    r"setup\.cfg": _setup_cfg,
    r"(.*[-_.])?(environment|env|conda)([-_.].*)?\.ya?ml": _conda,
}
