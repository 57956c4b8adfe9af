"""Train MindFormers' own Llama on 2 and 4 processes with its parallel settings, and compare the losses with one's.

    scripts/conformance/setup_language_libraries.sh
    python scripts/conformance/split_models.py [LIBRARY [PROCESSES]]

Both arguments are regular expressions.
"""

from __future__ import annotations

import gc
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from language_libraries import LIBRARIES, environment_of

STEPS = 20
DEGREES = {"2": (1, 2, 1), "4": (2, 2, 1), "2, accumulating": (1, 2, 2)}
"""For data, for the model, and the micro-batches."""


def train(data: int, model: int, parts: int) -> None:
    """In each process."""
    from _mindformers import IDS, llama_yaml, losses_of

    from ms_compat import Parameter, _split

    os.makedirs(folder := f"{data}{model}{parts}-{os.environ.get('RANK', 0)}")
    os.chdir(folder)
    path = llama_yaml(
        use_parallel=data * model > 1,
        parallel_config={"data_parallel": data, "model_parallel": model, "pipeline_stage": 1, "micro_batch_num": 1},
        parallel={
            "full_batch": True,
            "dataset_strategy": "full_batch",
            "enable_parallel_optimizer": parts == 1,
            "parallel_optimizer_config": {"parallel_optimizer_threshold": 0},
        },
        runner_config={
            "epochs": 1,
            "batch_size": len(IDS) // data // parts,
            "gradient_accumulation_steps": parts,
            "sink_size": 1,
        },
        auto_trans_ckpt=False,
        lr_schedule__learning_rate=0.005,
    )
    Path("losses.json").write_text(json.dumps([total / parts for total in losses_of(path)[:STEPS]]))
    weights = [x for x in gc.get_objects() if type(x) is Parameter and x.name.startswith("model.layers")]
    assert data * model == 1 or any(map(_split.cut_of, weights)), "no weight was cut"


def losses(library: str, folder: str, data: int, model: int, parts: int) -> np.ndarray:
    count = data * model
    launcher = ["msrun", f"--worker_num={count}", "--log_dir=logs"] if count > 1 else ["run"]
    command = [
        sys.executable,
        "-m",
        "ms_compat",
        *launcher,
        os.path.abspath(__file__),
        "--inside",
        str(data),
        str(model),
        str(parts),
    ]
    done = subprocess.run(command, env=environment_of(library), cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit("".join(log.read_text()[-6000:] for log in Path(folder).glob("logs/worker_0.log")) or done.stderr)
    return np.array(
        [json.loads(Path(folder, f"{data}{model}{parts}-{rank}/losses.json").read_text()) for rank in range(count)]
    )


def main(libraries: str = "", processes: str = "") -> bool:
    errors = []
    for library in (name for name in LIBRARIES if "formers" in name and re.search(libraries, name)):
        with tempfile.TemporaryDirectory() as folder:
            (alone,) = losses(library, folder, 1, 1, 1)
            for count in filter(re.compile(processes).search, DEGREES):
                errors.append(np.abs(losses(library, folder, *DEGREES[count]) - alone).max())
                trend = f"{len(alone)} losses from {alone[0]:.2f} to {alone[-1]:.2f}"
                print(f"{library}, on {count}: {trend}, within {errors[-1]:.0e}", flush=True)
    return not max(errors) < 1e-4


if __name__ == "__main__":
    sys.exit(train(*map(int, sys.argv[2:])) if sys.argv[1:2] == ["--inside"] else main(*sys.argv[1:]))
