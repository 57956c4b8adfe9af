"""Compare what real MindSpore 2.10 can do with several processes on a CPU.

    python scripts/conformance/processes.py

One program trains in data parallel and calls collectives under both msruns. Then MindSpore merges the files that four
processes of a split model write here.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from _harness import reference_python

import ms_compat as ms

ROOT = Path(__file__).resolve().parents[2]
OURS = [sys.executable, "-m", "ms_compat"]
PROGRAM = """
import json, numpy as np, mindspore as ms
from mindspore import Tensor, communication, nn, ops

ms.set_context(mode=ms.GRAPH_MODE, device_target="CPU")
communication.init()
rank = communication.get_rank()
ms.set_auto_parallel_context(parallel_mode="data_parallel", gradients_mean=True)
ms.set_seed(0)
net, x = nn.Dense(3, 2), Tensor(np.random.RandomState(rank).randn(4, 3), ms.float32)
step = nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), nn.Momentum(net.trainable_params(), 0.1, 0.9))
found = [step(x, x[:, :2]) for _ in range(5)] + [net.weight]
ms.set_context(mode=ms.PYNATIVE_MODE)
ms.reset_auto_parallel_context()
for operator in (ops.AllReduce(), lambda x: ops.Broadcast(0)((x,))[0]):
    found += ms.value_and_grad(lambda x: (operator(x) * x).sum())(x)
found.append(ops.AllGather()(x))
with open(f"{rank}.json", "w") as file:
    json.dump([number for each in found for number in each.asnumpy().ravel().tolist()], file)
"""
MERGE = "import mindspore as ms; ms.transform_checkpoints('ranks', 'merged', 'net', 'strategy.ckpt', None)"


def run(folder: str, *command: object, **variables: str) -> None:
    environment = {**os.environ, "MS_COMPAT_API": "2.10", **variables}
    subprocess.run(list(map(str, command)), cwd=folder, env=environment, capture_output=True, check=True)


def numbers(*launcher: object, **variables: str) -> list[list[float]]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "program.py").write_text(PROGRAM)
        run(folder, *launcher, "--worker_num=2", "--local_worker_num=2", "--join=True", "program.py", **variables)
        return [json.loads(Path(folder, f"{rank}.json").read_text()) for rank in (0, 1)]


def merges_our_files() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        run(folder, *OURS, "run", "--nproc=4", ROOT / "tests/split/_worker.py", "resuming", PYTHONPATH=str(ROOT))
        run(folder, reference_python("2.10"), "-c", MERGE)
        paths = (Path(folder, name) for name in ("whole.ckpt", "merged/rank_0/net0.ckpt"))
        whole, merged = ({name: x.tolist() for name, x in ms.load_checkpoint(path).items()} for path in paths)
        return whole == merged


def main() -> None:
    real = reference_python("2.10").parent
    theirs = numbers(real / "msrun", PATH=os.pathsep.join([str(real), os.environ["PATH"]]))
    error, merges = np.abs(np.subtract(numbers(*OURS, "msrun"), theirs)).max(), merges_our_files()
    print(f"data parallelism and collectives: within {error:.0e}. MindSpore's merge is our whole checkpoint: {merges}")
    sys.exit(not (error < 1e-4 and merges))


if __name__ == "__main__":
    main()
