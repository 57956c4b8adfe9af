"""Train with MindCV 0.3.0 and MindYOLO 0.5.0, unmodified, on real MindSpore and under `ms-compat run`.

Both start from the same weights and see the same small images, with no random augmentation. The first ten losses
must agree within 1%. As 2.10, MindYOLO runs only in graph mode, so there both sides must fail in eager mode.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

import _harness as harness
import _values as values
import numpy as np

STEPS, BATCH, SIDE, CLASSES, RATE, TOLERANCE = 10, 8, 64, 4, 1e-4, 0.01
RUNS = {
    "mindcv": ("2.0", True),
    "mindcv_graph": ("2.0", True),
    "mindyolo": ("2.0", True),
    "mindyolo_graph": ("2.10", True),
    "mindyolo_eager": ("2.10", False),
}
"""The release of each run, and whether it works there."""


def write_image_folder(root: Path) -> None:
    from PIL import Image

    random = np.random.RandomState(0)
    for index in range(STEPS * BATCH):
        folder = root / "train" / f"class{index % CLASSES}"
        folder.mkdir(parents=True, exist_ok=True)
        blotches = Image.fromarray(random.randint(0, 256, (6, 6, 3), dtype=np.uint8))
        blotches.resize((96, 96), Image.BICUBIC).save(folder / f"{index:03}.jpg")


def fill(network: Any) -> Any:
    import mindspore as ms

    for weight in network.trainable_params():
        weight.set_data(ms.Tensor(values.weight_for(weight.name, weight.shape)))
    return network


def train_mindcv(folder: Path, graph: bool) -> list[float]:
    import mindspore as ms
    from mindcv.data import create_dataset, create_loader, create_transforms
    from mindcv.loss import create_loss
    from mindcv.models import create_model
    from mindcv.optim import create_optimizer
    from mindcv.scheduler import create_scheduler
    from mindcv.utils import create_trainer

    ms.set_context(mode=ms.GRAPH_MODE if graph else ms.PYNATIVE_MODE)
    images = create_dataset(root=str(folder), shuffle=False, num_parallel_workers=2)
    transforms = create_transforms("imagenet", SIDE, is_training=True, scale=(1.0, 1.0), ratio=(1.0, 1.0), hflip=0.0)
    batches = create_loader(
        images, BATCH, is_training=True, num_classes=CLASSES, transform=transforms, num_parallel_workers=2
    )
    network = fill(create_model("resnet18", num_classes=CLASSES))
    rates = create_scheduler(STEPS, "cosine_decay", RATE, warmup_epochs=0, decay_epochs=1, num_epochs=1)
    optimizer = create_optimizer(network.trainable_params(), "adamw" if graph else "momentum", rates, weight_decay=1e-4)
    loss = create_loss("CE", label_smoothing=0.1)
    trainer = create_trainer(network, loss, optimizer, {"acc"}, "O0", None, "fixed")
    losses = []

    class Recorder(ms.train.Callback):
        def on_train_step_end(self, run_context: Any) -> None:
            outputs = run_context.original_args().net_outputs
            losses.append(float((outputs[0] if isinstance(outputs, tuple) else outputs).asnumpy()))

    trainer.train(1, batches, callbacks=Recorder())
    return losses


def train_mindyolo(graph: bool) -> list[float]:
    import mindspore as ms
    import yaml
    from mindyolo.models import create_loss, create_model
    from mindyolo.optim import create_optimizer
    from mindyolo.utils.config import Config
    from mindyolo.utils.train_step_factory import create_train_step_fn, get_gradreducer, get_loss_scaler

    ms.set_context(mode=ms.GRAPH_MODE if graph else ms.PYNATIVE_MODE)
    config = Config(yaml.safe_load(Path(__file__).with_name("yolov5n.yaml").read_text()))
    network = fill(create_model("yolov5", config.network, num_classes=CLASSES)).set_train()
    loss = create_loss(**config.loss, anchors=config.network.anchors, stride=config.network.stride, nc=CLASSES)
    optimizer = create_optimizer(network.trainable_params(), "momentum", RATE)
    scaler, reducer = get_loss_scaler("static", 1024), get_gradreducer(False, optimizer.parameters)
    step = create_train_step_fn("detect", network, loss, optimizer, 1, scaler, reducer, ms_jit=graph)
    random, losses = np.random.RandomState(0), []
    for _ in range(STEPS):
        images = random.uniform(size=(2, 3, 2 * SIDE, 2 * SIDE))
        owners, classes = np.indices((2, 3, 1))[0], random.randint(CLASSES, size=(2, 3, 1))
        labels = np.concatenate([owners, classes, random.uniform(0.15, 0.7, (2, 3, 4))], -1)
        losses.append(float(step(ms.Tensor(images, ms.float32), ms.Tensor(labels, ms.float32), True)[0].asnumpy()))
    return losses


def losses_of(run: str, folder: Path, real: bool) -> list[float] | str:
    """The losses from a process of their own, or its last words."""
    release = RUNS[run][0]
    python = (
        [harness.reference_python(release)] if real else [sys.executable, "-m", "ms_compat", "run", "--api", release]
    )
    paths = [
        harness.REFERENCES / "projects",
        *([harness.REFERENCES / "opencv"] if real else []),
        os.getenv("PYTHONPATH", ""),
    ]
    environment = {**os.environ, "PYTHONPATH": os.pathsep.join(map(str, paths)), "GLOG_v": "3"}
    command = [*python, Path(__file__).resolve(), "--worker", run]
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    if result.returncode:
        return (re.findall(r"(?m)^\w+Error\b.*", result.stderr) or [result.stderr[-200:]])[-1][:200]
    return json.loads((folder / "losses.json").read_text())


def compare(run: str, folder: Path) -> bool:
    theirs, ours = losses_of(run, folder, real=True), losses_of(run, folder, real=False)
    if isinstance(theirs, str) or isinstance(ours, str):
        print(f"{run}\n  MindSpore: {theirs}\n  ms_compat: {ours}", flush=True)
        return not RUNS[run][1] and isinstance(theirs, str) and isinstance(ours, str)
    error = np.abs(np.divide(ours, theirs) - 1).max()
    print(
        f"{run}: {len(ours)} losses from {theirs[0]:.4f} to {theirs[-1]:.4f}, largest difference {error:.4%}",
        flush=True,
    )
    return len(ours) == STEPS and error <= TOLERANCE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("-k", default="", metavar="REGEX", help=f"only the runs that match, of {', '.join(RUNS)}")
    parser.add_argument("--worker", help=argparse.SUPPRESS)
    args = parser.parse_args()
    if run := args.worker:
        losses = train_mindcv(Path.cwd(), "graph" in run) if "mindcv" in run else train_mindyolo("graph" in run)
        Path("losses.json").write_text(json.dumps(losses))
        return
    with tempfile.TemporaryDirectory() as folder:
        write_image_folder(Path(folder))
        verdicts = [compare(run, Path(folder)) for run in RUNS if re.search(args.k, run)]
    sys.exit(not all(verdicts))


if __name__ == "__main__":
    main()
