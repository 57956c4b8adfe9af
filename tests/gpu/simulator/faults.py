"""The faults that fail a test even if their exception is caught. Every process notes them in one file."""

import os
import traceback
from pathlib import Path

from tests.gpu.simulator import rules

FILE_VARIABLE = "SIMULATED_GPU_FAULTS"
ALLOWING_VARIABLE = "SIMULATED_GPU_ALLOWS_ASSERTS"


def report(kind, op, text):
    """A kernel calls this with a "missing kernel" and its type, or with the "error" that the CPU's kernel raised."""
    kind, op, text = kind.decode(), op.decode(), text.decode(errors="replace").partition("\n")[0]
    if kind == "error":
        if ALLOWING_VARIABLE in os.environ or not rules.is_device_assert(op, text):
            return
        kind = "device-side assert"
    if path := os.environ.get(FILE_VARIABLE):
        with open(path, "a", encoding="utf-8") as file:
            print(f"{kind} in {op}, from {_caller()}: {text}", file=file)


def take():
    """The faults that were noted since the last call."""
    path = Path(os.environ[FILE_VARIABLE])
    if not path.exists():
        return []
    found = path.read_text("utf-8").splitlines()
    path.unlink()
    return found


def _caller():
    ours = (frame for frame in reversed(traceback.extract_stack()) if "ms_compat" in Path(frame.filename).parts)
    return next((f"{Path(frame.filename).name}:{frame.lineno}" for frame in ours), "torch")
