"""Time ms_compat beside hand-written PyTorch and real MindSpore, in one run, on an idle machine.

    compare.py                          eager, against PyTorch
    compare.py --jit --peers            also compiled, and both MindSpore releases
    compare.py --device cuda --large    on a GPU, with the workloads that are sized for one

"torch eager" uses PyTorch's defaults; "torch fused" and "torch jit" ask for its fused optimizers.
Each side is a process, and they take turns. A ratio is the median over the turns, with its range.
"""

from __future__ import annotations

import argparse
import importlib.util
import math
import os
import re
import statistics
import sys
from pathlib import Path
from typing import Any

from _turns import Ratio, Side, fastest, take_turns

TIMER = Path(__file__).with_name("_timer.py")
REFERENCES = Path(os.environ.get("MS_REFERENCE_DIR", Path.home() / ".cache/ms-reference"))
WORKLOADS = (
    "small_ops", "mlp_train", "lenet_train", "resnet18_infer", "resnet18_train", "transformer_train", "lstm_train",
    "per_sample_grads",
)  # fmt: skip
LARGE_WORKLOADS = ("resnet50_train", "resnet50_mixed_train", "bert_base_train")
STEPS_AGAINST_TORCH, STEPS_AGAINST_EAGER = 3, 20
WARM_UP_STEPS = 5
"""A call has been compiled by then."""

SECONDS_A_TURN = 0.25

Sides = dict[str, Side]


def contenders(workload: str, jit: bool, peers: bool) -> dict[str, list[Any]]:
    modes = ("eager", "jit") if jit else ("eager",)
    found = {f"{api} {mode}": [sys.executable, TIMER, api, mode] for mode in modes for api in ("compat", "torch")}
    found["torch fused"] = [sys.executable, TIMER, "torch", "fused"]
    # 2.10 falls back to a reference convolution on some CPUs, about 100 times slower than 2.0's.
    releases = ("2.0",) if re.match("lenet|resnet", workload) else ("2.0", "2.10")
    for release in releases if peers else ():
        for mode in ("eager", "jit"):
            found[f"ms{release} {mode}"] = [REFERENCES / release / "bin/python", TIMER, "mindspore", mode]
    return found


def measure(workload: str, commands: dict[str, list[Any]], steps: int, turns: int = 0, rounds: int = 1) -> Sides:
    commands = {label: [*command, workload, str(steps)] for label, command in commands.items()}
    sides = take_turns(commands, turns, SECONDS_A_TURN, rounds)
    for label, side in sides.items():
        if "cannot compile" in side.log:
            sys.exit(f"{label} failed on {workload}: {side.log.strip()[-600:]}")
    return sides


def among(sides: Sides, prefix: str) -> list[Side]:
    return [side for label, side in sides.items() if label.startswith(prefix)]


def check_results(workload: str, sides: Sides) -> None:
    """Stop if ms_compat computed something else than PyTorch in its first steps."""
    # AdamWeightDecay has no bias correction.
    steps = 1 if re.match("transformer|bert|resnet50", workload) else STEPS_AGAINST_TORCH
    expected = sides["torch eager"].facts["results"][:steps]
    for label in filter(re.compile("compat").match, sides):
        actual = sides[label].facts["results"][:steps]
        if not all(math.isclose(a, e, rel_tol=1e-2) for a, e in zip(actual, expected, strict=True)):
            sys.exit(f"{label} gives {actual} on {workload}, and PyTorch {expected}")


def ratios(sides: Sides) -> dict[str, Ratio]:
    eager = sides["compat eager"]
    found = {"eager/torch": Ratio.of(eager, sides["torch eager"])}
    found["eager/fused-torch"] = Ratio.of(eager, sides["torch fused"])
    if "compat jit" in sides:
        found["jit/best-torch"] = Ratio.of(sides["compat jit"], fastest(among(sides, "torch")))
    if peers := among(sides, "ms2"):
        found["best-mindspore/ours"] = Ratio.of(fastest(peers), fastest(among(sides, "compat")))
    return found


def figures(sides: Sides) -> dict[str, float]:
    memory = sides["compat eager"].peak_mb / sides["torch eager"].peak_mb
    return {name: ratio.median for name, ratio in ratios(sides).items()} | {"memory/torch": memory}


def draw(table: dict[str, Sides], path: str) -> None:
    """Each contender's speed, as a multiple of default PyTorch's."""
    from matplotlib import pyplot

    series = {
        "ms_compat": "compat eager", "ms_compat --compile": "compat jit", "PyTorch, fused optimizer": "torch fused",
        "PyTorch, compiled": "torch jit", "MindSpore, best release and mode": "ms2",
    }  # fmt: skip
    figure, axes = pyplot.subplots(figsize=(10, 4), layout="constrained")
    for offset, (name, prefix) in enumerate(series.items(), -2):
        if all(among(sides, prefix) for sides in table.values()):
            speeds = [Ratio.of(sides["torch eager"], fastest(among(sides, prefix))).median for sides in table.values()]
            places = [i + 0.17 * offset for i in range(len(table))]
            axes.bar(places, [speed - 1 for speed in speeds], 0.17, bottom=1, label=name)
    axes.axhline(1, color="black", linewidth=0.8)
    axes.set_yscale("log", base=2)
    axes.yaxis.set_major_formatter("{x:g}")
    axes.set_xticks(range(len(table)), table, fontsize=9)
    axes.set_ylabel("speed, with default PyTorch as 1")
    axes.legend(frameon=False, ncols=2, fontsize=9)
    figure.savefig(path, dpi=110)


def compare_losses(workloads: list[str]) -> bool:
    """Whether compiled and eager training give the same losses, within 1e-4."""
    errors = []
    for workload in (name for name in workloads if name.endswith("_train")):
        commands = {label: line for label, line in contenders(workload, True, False).items() if "compat" in label}
        eager, compiled = (side.facts["results"] for side in measure(workload, commands, STEPS_AGAINST_EAGER).values())
        errors.append(max(abs(a - b) for a, b in zip(eager, compiled, strict=True)))
        print(f"{workload:22}losses {eager[0]:.4f} to {eager[-1]:.4f}, largest difference {errors[-1]:.1e}", flush=True)
    return max(errors) <= 1e-4


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("-k", default="", metavar="REGEX", help="only the workloads that match")
    parser.add_argument("--jit", action="store_true", help="also time compiled steps")
    parser.add_argument("--peers", action="store_true", help="also time real MindSpore, which runs on the CPU")
    parser.add_argument("--device", choices=["cpu", "cuda"], default="cpu")
    parser.add_argument("--large", action="store_true", help="add ResNet-50, also in mixed precision, and BERT-base")
    parser.add_argument("--batch", type=int, default=64, help="the batch size of those")
    parser.add_argument("--rounds", type=int, default=2, help="how often each side is started")
    parser.add_argument("--turns", type=int, default=8, help="the turns of each side in a round")
    parser.add_argument("--chart", metavar="PNG", help="draw the result; needs matplotlib")
    parser.add_argument("--losses", action="store_true", help="instead of timing, compare 20 compiled and eager losses")
    args = parser.parse_args()
    if args.peers and args.device != "cpu":
        parser.error("--peers needs --device cpu.")
    if args.chart and not importlib.util.find_spec("matplotlib"):
        parser.error("--chart needs matplotlib, which is not installed.")
    os.environ.update(MS_COMPAT_DEVICE=args.device, BENCHMARK_BATCH=str(args.batch))
    workloads = list(filter(re.compile(args.k).search, WORKLOADS + LARGE_WORKLOADS * args.large))
    if not workloads:
        parser.error(f"no workload matches {args.k!r}.")
    if args.losses:
        sys.exit(not compare_losses(workloads))
    table = {}
    for workload in workloads:
        commands = contenders(workload, args.jit, args.peers)
        table[workload] = sides = measure(workload, commands, WARM_UP_STEPS, args.turns, args.rounds)
        check_results(workload, sides)
        print(workload)
        for label, side in sides.items():
            print(f"  {label:20}{side.median:10.3f} ms{side.peak_mb:7} MB  warm-up {side.facts['warm_up_s']:.1f} s")
        for name, ratio in ratios(sides).items():
            print(f"  {name:20}{ratio}", flush=True)
    rows = [figures(sides) for sides in table.values()]
    means = {name: statistics.geometric_mean(row[name] for row in rows) for name in rows[0]}
    print("geometric means: " + "  ".join(f"{name} {value:.2f}" for name, value in means.items()))
    if args.chart:
        draw(table, args.chart)


if __name__ == "__main__":
    main()
