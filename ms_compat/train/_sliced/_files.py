"""What these functions share: their arguments, and choosing and writing files."""

from __future__ import annotations

import logging
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ms_compat._core import checks
from ms_compat.formats import atomic, ckpt, safetensors, sliced, strategy
from ms_compat.formats.stored import Contents
from ms_compat.formats.strategy import WHOLE, Strategy

_log = logging.getLogger(__name__)

WRITERS = {"ckpt": ckpt.stream, "safetensors": safetensors.stream}
INDEX, OTHERS = "param_name_map.json", "hyper_param.safetensors"

StrPath = str | os.PathLike[str]


def path_of(name: str, value: Any) -> Path:
    return Path(checks.instance(name, value, str, os.PathLike))


def folder_of(name: str, value: Any) -> Path:
    if not (path := path_of(name, value)).is_dir():
        raise NotADirectoryError(f"{name!r} must be a folder, but got {str(path)!r}.")
    return path


def strategy_of(name: str, file: Any) -> Strategy:
    return WHOLE if file is None else strategy.read(path_of(name, file))


def strategies_of(source: StrPath | None, target: StrPath | None) -> tuple[Strategy, Strategy]:
    return strategy_of("src_strategy_file", source), strategy_of("dst_strategy_file", target)


def rank_of(rank_id: int, target: Strategy) -> int:
    if checks.integer("rank_id", rank_id, at_least=0) >= target.ranks and target is not WHOLE:
        raise ValueError(f"'rank_id' must be below {target.ranks}, but got {rank_id}.")
    return rank_id % target.ranks


def latest(name: str, folder: StrPath, ending: str | None = None) -> dict[int, Path]:
    """One file for each rank. Of several, MindSpore's choice, which this names."""
    if (path := path_of(name, folder)).is_file() and path.suffix == ".safetensors":
        return {0: path}

    def order(file: Path) -> Any:
        steps = re.findall("[0-9]+", file.stem)[-2:] if file.suffix == ".safetensors" else ()
        return -len(file.name) if ending else 0, [*map(int, steps)], file.name

    found = sliced.files_by_rank(folder_of(name, path), ending or "")
    chosen = {rank: max(files, key=order) for rank, files in found.items()}
    if several := [rank for rank, files in found.items() if len(files) > 1]:
        _log.warning("Of the checkpoints of rank %d, %s is taken.", several[0], chosen[several[0]])
    return chosen


def write_all(folder: Path, outputs: Iterable[tuple[StrPath, Contents | str]]) -> None:
    """No file in `folder` changes until all are written."""
    folder.parent.mkdir(parents=True, exist_ok=True)
    with atomic.filling(folder) as scratch:
        for name, contents in outputs:
            (path := scratch / name).parent.mkdir(exist_ok=True)
            with path.open("wb") as file:
                if isinstance(contents, str):
                    file.write(contents.encode())
                else:
                    WRITERS[path.suffix[1:]](file, contents)
