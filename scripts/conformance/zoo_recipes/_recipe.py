"""What a recipe declares, and how it turns a project of the zoo into a folder that is ready to train."""

from __future__ import annotations

import enum
import re
import shutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from zoo_recipes._data import Data


class Kind(enum.Enum):
    OWN_STEP = "hand-written training cell"
    DETECTOR = "detector"
    GAN = "GAN"
    SEGMENTER = "segmenter"
    RECURRENT = "recurrent"


class Code(str):
    """A setting that is written without quotes."""

    __repr__ = str.__str__


@dataclass(frozen=True)
class Recipe:
    path: str
    """The project's folder in the zoo."""
    kinds: tuple[Kind, ...] = ()
    script: str = "train.py"
    flags: str = ""
    """The arguments of the script, which runs in the project's folder."""
    config: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    """For settings that have no flag: the new values in each of the project's configuration files."""
    environment: Mapping[str, str] = field(default_factory=dict)
    release: str = "2.0"
    """The reference. It is "1.10" or "2.10" only where 2.0 itself cannot run the project."""
    known_departure: str = ""
    """Why it may depart. It then counts as departing, but does not fail the script."""
    write: Callable[[Data], object] = lambda data: None

    @property
    def name(self) -> str:
        return Path(self.path).name

    def prepare(self, zoo: Path, folder: Path) -> None:
        shutil.copytree(zoo / self.path, folder)
        for file, settings in self.config.items():
            _configure(folder / file, settings)
        self.write(Data(folder / "synthetic"))


def recipe(path: str, *kinds: Kind, **fields: Any) -> Callable[[Callable[[Data], object]], Recipe]:
    """Decorate the function that writes a project's data, which its flags find in the folder `synthetic`."""
    return lambda write: Recipe(path, kinds, write=write, **fields)


def _configure(file: Path, settings: Mapping[str, object]) -> None:
    """Replace values that stand on one line, as `key: value`, `'key': value,` or `config.key = value`."""
    text = file.read_text(encoding="utf-8")
    for key, value in settings.items():
        line = rf"""(?m)^([ \t]*(?:\w+\.)?["']?{re.escape(key)}["']?[ \t]*[:=][ \t]*)\S.*?(,?)[ \t]*(?:#.*)?$"""
        text, count = re.subn(line, lambda match, value=value: f"{match[1]}{value!r}{match[2]}", text)
        if not count:
            raise ValueError(f"{file.name} has no setting {key!r}")
    file.write_text(text, encoding="utf-8")
