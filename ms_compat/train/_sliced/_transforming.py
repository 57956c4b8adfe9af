"""From files to files."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ms_compat._core import checks, declare
from ms_compat._core.errors import api, summarize
from ms_compat.formats import sliced, strategy
from ms_compat.formats.stored import Contents, Stored
from ms_compat.formats.strategy import Strategy
from ms_compat.train._sliced._files import (
    INDEX,
    OTHERS,
    WRITERS,
    StrPath,
    latest,
    path_of,
    rank_of,
    strategies_of,
    strategy_of,
    write_all,
)

_PART_BYTES = 3 << 30


@api
@declare.no_effect("process_num", "One process does the work")
def transform_checkpoints(
    src_checkpoints_dir: StrPath,
    dst_checkpoints_dir: StrPath,
    ckpt_prefix: str,
    src_strategy_file: StrPath | None = None,
    dst_strategy_file: StrPath | None = None,
    process_num: int = 1,
    output_format: str = "ckpt",
) -> None:
    """Cut the checkpoints in the folders `rank_N` by another strategy. A strategy of None means whole."""
    checks.one_of("output_format", output_format, list(WRITERS))
    if re.search(r"[/\\]", checks.instance("ckpt_prefix", ckpt_prefix, str)):
        raise ValueError(f"'ckpt_prefix' must be part of a file's name, but got {ckpt_prefix!r}.")
    source, target = strategies_of(src_strategy_file, dst_strategy_file)
    files, ending = latest("src_checkpoints_dir", src_checkpoints_dir), ""
    if src_strategy_file is not None and _is_one_stage(source, target):
        stage, size = strategy.stage_of(strategy.load(Path(src_strategy_file))), source.ranks
        files, ending = {r % size: path for r, path in files.items() if r // size == stage}, f"_part{stage}"
    run = sliced.Run.of_files(files, source)
    outputs = (
        (f"rank_{rank}/{ckpt_prefix}{rank}{ending}.{output_format}", run.contents(target, rank))
        for rank in range(target.ranks)
    )
    write_all(path_of("dst_checkpoints_dir", dst_checkpoints_dir), outputs)


def _is_one_stage(source: Strategy, target: Strategy) -> bool:
    """Whether `source` has only some of the weights of `target`, as one stage of a pipeline has."""
    few, all_ = ({x for x in plan.cuts if not x.startswith(("accu_grads", "adam_"))} for plan in (source, target))
    return few < all_ and all(plan.ranks == plan.ranks_of_a_stage for plan in (source, target))


@api
def transform_checkpoint_by_rank(
    rank_id: int,
    checkpoint_files_map: dict[int, StrPath],
    save_checkpoint_file_name: StrPath,
    src_strategy_file: StrPath | None = None,
    dst_strategy_file: StrPath | None = None,
) -> None:
    """Write the checkpoint of one rank, from those of the ranks that `rank_list_for_transform` names."""
    if (path := path_of("save_checkpoint_file_name", save_checkpoint_file_name)).suffix != ".ckpt":
        raise ValueError(f"'save_checkpoint_file_name' must end in .ckpt, but got {str(path)!r}.")
    source, target = strategies_of(src_strategy_file, dst_strategy_file)
    files = {int(r): Path(x) for r, x in checks.instance("checkpoint_files_map", checkpoint_files_map, dict).items()}
    write_all(path.parent, [(path.name, sliced.Run.of_files(files, source).contents(target, rank_of(rank_id, target)))])


@api
@declare.no_effect("max_process_num", "One process does the work")
@declare.no_effect("merge_with_redundancy", "A piece is taken from any rank that has it")
def unified_safetensors(
    src_dir: StrPath,
    src_strategy_file: StrPath,
    dst_dir: StrPath,
    merge_with_redundancy: bool = True,
    file_suffix: str | None = None,
    max_process_num: int = 64,
    choice_func: Callable[[str], bool | str] | None = None,
    split_dst_file: Sequence[int] = (),
) -> None:
    """Merge the ranks' files into parts of about 3 GiB. `choice_func` drops a name, or gives another.

    `split_dst_file` is `(i, n)` on the i-th of n machines that share the work, counting from 1.
    """
    machine, machines = checks.integers("split_dst_file", split_dst_file or (1, 1), at_least=1)
    if machine > machines:
        raise ValueError(f"'split_dst_file' must be (i, n) with i at most n, but got {split_dst_file}.")
    source = strategy_of("src_strategy_file", src_strategy_file)
    weights, others = {}, []
    for name, value in sliced.Run.of_files(latest("src_dir", src_dir, file_suffix), source).contents():
        if name not in source.cuts or name.startswith("accu_grads") or isinstance(value, str):
            others.append((name, value))
        elif choice := checks.instance("the result of 'choice_func'", (choice_func or bool)(name), bool, str):
            weights[name if choice is True else choice] = value
    total = sum(value.nbytes for value in weights.values())
    parts: list[dict[str, Stored]] = [{} for _ in range(min(-(-total // _PART_BYTES), len(weights)) or 1)]
    sizes = [0] * len(parts)
    for name, value in sorted(weights.items(), key=lambda item: -item[1].nbytes):
        parts[lightest := sizes.index(min(sizes))][name] = value
        sizes[lightest] += value.nbytes
    files = {f"part{number}.safetensors": part for number, part in enumerate(parts)}
    outputs: list[tuple[str, Contents | str]] = [(file, [*part.items()]) for file, part in files.items()]
    outputs = outputs[machine - 1 :: machines]
    if machine == 1:
        places = {name: file for file, part in files.items() for name in part}
        outputs.append((INDEX, json.dumps({"metadata": {"total_size": total}, "weight_map": places}, indent=4)))
        outputs += [(OTHERS, others)] if others else []
    write_all(path_of("dst_dir", dst_dir), outputs)


@api
@declare.no_effect("processes_num", "One process does the work")
def ckpt_to_safetensors(
    file_path: StrPath,
    save_path: StrPath | None = None,
    name_map: dict[str, str] | None = None,
    file_name_regex: str | None = None,
    processes_num: int = 1,
) -> None:
    """Convert a file, or those in the folders `rank*` of a folder. `name_map` gives new names by the old."""
    _convert(file_path, save_path, name_map, file_name_regex, ".ckpt", ".safetensors")


@api
@declare.no_effect("processes_num", "One process does the work")
def safetensors_to_ckpt(
    file_path: StrPath,
    save_path: StrPath | None = None,
    name_map: dict[str, str] | None = None,
    file_name_regex: str | None = None,
    processes_num: int = 1,
) -> None:
    """The reverse of `ckpt_to_safetensors`."""
    _convert(file_path, save_path, name_map, file_name_regex, ".safetensors", ".ckpt")


def _convert(source: StrPath, target: StrPath | None, names: Any, pattern: str | None, old: str, new: str) -> None:
    path = path_of("file_path", source)
    if not isinstance(names, dict | None):
        raise ValueError(f"'name_map' must be a dict or None, but got {summarize(names)}.")
    root, files = (path, sorted(path.glob("rank*/*"))) if path.is_dir() else (path.parent, [path])
    files = [x for x in files if x.suffix == old and re.search(pattern or "", x.name if path.is_dir() else str(x))]
    if not files:
        matching = f" that matches {pattern!r}" if pattern else ""
        raise ValueError(f"'file_path' must be a {old} file{matching}, or have one in a folder rank*, but got {path}.")
    outputs = ((x.relative_to(root).with_suffix(new), _renamed(sliced.index(x), names or {})) for x in files)
    write_all(root if not target else path_of("save_path", target), outputs)


def _renamed(values: Mapping[str, Stored | str], names: Mapping[str, str]) -> Contents:
    renamed: dict[str, Stored | str] = {}
    for name, value in values.items():
        if renamed.setdefault(new := names.get(name, name), value) is not value:
            raise ValueError(f"'name_map' would leave two values named {new!r}.")
    return list(renamed.items())
