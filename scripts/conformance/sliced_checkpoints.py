"""Cut and merge made-up weights by a real strategy file, beside MindSpore 2.10.

    python scripts/conformance/sliced_checkpoints.py STRATEGY

Two Parameters stand for each layout. MindSpore cuts some ranks' files from the whole, and merges all of ours.
"""

import argparse
import collections
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from _harness import reference_python

import ms_compat as ms
from ms_compat.formats import strategy

THEIRS = """
import sys, mindspore as ms
folder, plan, *ranks = sys.argv[1:]
ms.transform_checkpoints(f"{folder}/cut", f"{folder}/theirs", "net", plan, None)
for rank in ranks:
    files = {0: f"{folder}/whole/rank_0/net.ckpt"}
    ms.transform_checkpoint_by_rank(int(rank), files, f"{folder}/{rank}.ckpt", None, plan)
"""


def values(path: Path) -> dict[str, list]:
    return {name: x.tolist() for name, x in ms.load_checkpoint(path).items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("strategy", type=Path)
    file = parser.parse_args().strategy.resolve()
    plan, by_cut, chance = strategy.read(file), collections.defaultdict(list), np.random.default_rng(0)
    for name, stages in plan.cuts.items():
        by_cut[stages[0]].append(name)
    arrays = {name: chance.random([2 * n for n in cut.counts], "f") for cut, x in by_cut.items() for name in x[:2]}
    ranks = [0, plan.ranks - 1, *chance.integers(plan.ranks, size=6)]
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "whole/rank_0").mkdir(parents=True)
        ms.save_checkpoint(arrays, whole := folder / "whole/rank_0/net.ckpt")
        ms.transform_checkpoints(folder / "whole", folder / "cut", "net", None, file)
        ms.porting.convert_checkpoint(folder / "cut", folder / "ours.ckpt", strategy=file)
        subprocess.run([reference_python("2.10"), "-c", THEIRS, folder, file, *map(str, ranks)], check=True)
        merges = [values(folder / path) == values(whole) for path in ("ours.ckpt", "theirs/rank_0/net0.ckpt")]
        cuts = [values(folder / f"{rank}.ckpt") == values(folder / f"cut/rank_{rank}/net{rank}.ckpt") for rank in ranks]
    print(f"{plan.ranks} ranks, {len(plan.cuts)} Parameters, {len(by_cut)} layouts")
    print(f"our merge is the whole: {merges[0]}. MindSpore's is: {merges[1]}. Equal cuts: {sum(cuts)} of {len(cuts)}")
    sys.exit(not all(merges + cuts))


if __name__ == "__main__":
    main()
