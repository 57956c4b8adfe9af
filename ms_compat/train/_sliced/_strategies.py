"""Questions about strategy files."""

from __future__ import annotations

import os
import re
import stat
from typing import Any

from ms_compat._core.errors import api
from ms_compat.communication import get_rank
from ms_compat.formats import atomic, sliced, strategy
from ms_compat.train._sliced._files import (
    StrPath,
    folder_of,
    path_of,
    rank_of,
    strategies_of,
    strategy_of,
)


@api
def build_searched_strategy(strategy_filename: StrPath) -> dict[str, Any]:
    """The layout of each Parameter in a strategy file."""
    return strategy.layouts_in(strategy.load(path_of("strategy_filename", strategy_filename)))


@api
def merge_pipeline_strategys(src_strategy_dirs: StrPath, dst_strategy_file: StrPath) -> None:
    """Write one strategy file for a pipeline, from a folder with those of its stages."""
    folder, target = folder_of("src_strategy_dirs", src_strategy_dirs), path_of("dst_strategy_file", dst_strategy_file)
    content = strategy.dump(strategy.merged(x for x in strategy.files_in(folder) if x != target), target)
    target.parent.mkdir(parents=True, exist_ok=True)
    with atomic.replacing(target, stat.S_IRUSR | stat.S_IWUSR) as scratch:
        scratch.write_bytes(content)


@api
def rank_list_for_transform(
    rank_id: int, src_strategy_file: StrPath | None = None, dst_strategy_file: StrPath | None = None
) -> list[int]:
    """The ranks whose checkpoints `transform_checkpoint_by_rank` needs to make that of `rank_id`."""
    source, target = strategies_of(src_strategy_file, dst_strategy_file)
    return sorted(sliced.ranks_needed(source, target, rank_of(rank_id, target)), reverse=True)


@api
def get_ckpt_path_with_strategy(cur_ckpt_path: str, cur_strategy_path: StrPath) -> str | None:
    """This rank's checkpoint, or else that of a rank which has the same pieces. None if there is neither."""
    rank = get_rank()
    plan = strategy_of("cur_strategy_path", cur_strategy_path)
    cuts = {cut for name, x in plan.cuts.items() if not name.startswith(("accu_grads", "inputs")) for cut in x.values()}
    stage = range(first := rank - rank % plan.ranks_of_a_stage, first + plan.ranks_of_a_stage)
    twins = [rank, *(other for other in stage if all(cut.part(other) == cut.part(rank) for cut in cuts))]
    return next(filter(os.path.isfile, (re.sub(r"rank_\d+", f"rank_{twin}", cur_ckpt_path) for twin in twins)), None)
