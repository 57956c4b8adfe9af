"""Time real models in MindONE on ms_compat, beside Hugging Face's on torch. The first run downloads 270 MB.

Run scripts/conformance/setup_mindone.sh first. The workloads are:

  decode  SmolLM2-135M continues a prompt of 32 tokens with 32 greedy ones
  lora    a step of AdamW on its LoRA adapters, with 2 texts of 128 tokens
  unet    a denoising step of a U-Net of 142 million random weights, on 2 latents of 32 by 32
  load    `from_pretrained` of SmolLM2-135M, and a first forward pass

Hugging Face uses torch's fused attention. MindONE spells attention out, so `--spelled-out` adds a side where Hugging
Face does too. `--compile` adds one where ms_compat has that option.
"""

from __future__ import annotations

import argparse
import itertools
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from _models_shared import SMOLLM2
from _turns import Ratio, Side, take_turns

HERE = Path(__file__).resolve().parent
LIBRARIES = Path(os.environ.get("MS_REFERENCE_DIR", Path.home() / ".cache/ms-reference")) / "mindone"
WORKLOADS = ("decode", "lora", "unet", "load")
RUN, OURS = (sys.executable, "-m", "ms_compat", "run", "--api", "2.7"), HERE / "_models_in_mindone.py"
THEIRS = sys.executable, HERE / "_models_in_torch.py"
TOLERANCES = {"float32": 1e-4, "bfloat16": 5e-2}
"""As a share of the largest value. Tokens must be equal."""


def weights(workload: str, scratch: str) -> str:
    """The folder that both sides load."""
    if workload == "unet":
        subprocess.run([*THEIRS, "save_unet", scratch], check=True)
        return scratch
    from huggingface_hub import snapshot_download

    return snapshot_download(SMOLLM2, allow_patterns=["*config.json", "model.safetensors"])


def difference(ours: Side, theirs: Side) -> float:
    found, expected = (np.array(side.facts["result"]) for side in (ours, theirs))
    if found.shape != expected.shape or (expected.dtype.kind == "i" and (found != expected).any()):
        return np.inf
    return abs(found - expected).max() / abs(expected).max()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("workloads", nargs="*", metavar="workload", help="by default, all")
    parser.add_argument("--turns", type=int, default=9)
    parser.add_argument("--dtype", choices=TOLERANCES, default="float32")
    parser.add_argument("--spelled-out", action="store_true")
    parser.add_argument("--compile", action="store_true")
    args = parser.parse_args()
    if unknown := set(args.workloads) - set(WORKLOADS):
        parser.error(f"the workloads are {', '.join(WORKLOADS)}, and not {', '.join(unknown)}")
    if not (LIBRARIES / "mindone").is_dir():
        sys.exit(f"There is no MindONE in {LIBRARIES}. Run scripts/conformance/setup_mindone.sh first.")
    sys.path.insert(0, str(LIBRARIES))
    os.environ["PYTHONPATH"] = os.pathsep.join(filter(None, [os.environ.get("PYTHONPATH"), str(LIBRARIES)]))

    twins = {"Hugging Face": [], **({"with attention spelled out": ["--spelled-out"]} if args.spelled_out else {})}
    modes = {"": [], **({" with `--compile`": ["--compile"]} if args.compile else {})}
    print("| workload | against | our ms | its ms | ratio of time | our MiB | its MiB | ratio of memory | difference |")
    print("|---" * 9 + "|")
    wrong = []
    for workload in args.workloads or WORKLOADS:
        with tempfile.TemporaryDirectory() as scratch:
            task = workload, weights(workload, scratch), args.dtype
            commands = {f"ours{mode}": [*RUN, *options, OURS, *task] for mode, options in modes.items()}
            commands |= {label: [*THEIRS, *task, *options] for label, options in twins.items()}
            sides = take_turns(commands, args.turns, seconds=0)
        for mode, label in itertools.product(modes, twins):
            ours, theirs = sides[f"ours{mode}"], sides[label]
            error = difference(ours, theirs)
            time = f"{ours.median:.0f} | {theirs.median:.0f} | {Ratio.of(ours, theirs)}"
            memory = f"{ours.peak_mb} | {theirs.peak_mb} | {ours.peak_mb / theirs.peak_mb:.2f}"
            print(f"| `{workload}`{mode} | {label} | {time} | {memory} | {error:.0e} |", flush=True)
            if not error <= TOLERANCES[args.dtype]:
                wrong.append(workload)
    if wrong:
        sys.exit(f"The sides computed different results in: {', '.join(wrong)}.")


if __name__ == "__main__":
    main()
