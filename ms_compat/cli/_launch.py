"""`ms-compat run --nproc`: torchrun, and what each of its ranks does first."""

import contextlib
import os
import signal
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NoReturn

from ms_compat._core import torch_internals

_LAUNCHER = "MS_COMPAT_LAUNCHER"
LOG_FOLDER = "MS_COMPAT_WORKER_LOGS"


def launch(count: int, program: Sequence[str], machines: Sequence[str] = ()) -> NoReturn:
    """Run `program` in `count` processes. `machines` has torchrun's options for meeting those of other machines."""
    from torch.distributed import run as torchrun

    os.environ[_LAUNCHER] = str(os.getpid())
    if sys.platform == "linux":
        for number in (signal.SIGUSR1, signal.SIGUSR2):
            signal.signal(number, _pass_on)
    options = [*(machines or ["--standalone", "--local-addr=127.0.0.1"]), f"--nproc-per-node={count}"]
    torchrun.main([*options, "-m", "ms_compat", "run", *program])
    sys.exit()


def _pass_on(number: int, frame: object) -> None:
    """Each rank has a session of its own, and torchrun passes on only the signals that end a job."""
    for rank in _children():
        with contextlib.suppress(ProcessLookupError):
            os.kill(rank, number)


def _children() -> Iterator[int]:
    for process in filter(str.isdigit, os.listdir("/proc")):
        with contextlib.suppress(OSError):
            if b"\nPPid:\t%d\n" % os.getpid() in Path("/proc", process, "status").read_bytes():
                yield int(process)


def enter_rank() -> None:
    """Under torchrun, end with it, and put its variables where MindSpore scripts look."""
    if "TORCHELASTIC_RUN_ID" not in os.environ:
        return
    if sys.platform == "linux":
        torch_internals.signal_at_parents_death(signal.SIGKILL)
        if int(os.environ.pop(_LAUNCHER, os.getppid())) != os.getppid():
            sys.exit("The launcher ended before this rank began.")
    for ours, torchs in {"RANK_ID": "RANK", "RANK_SIZE": "WORLD_SIZE", "DEVICE_ID": "LOCAL_RANK"}.items():
        os.environ[ours] = os.environ[torchs]
    os.environ.setdefault("DEVICE_NUM", os.environ["RANK_SIZE"])
    if os.environ["RANK_ID"] != "0":  # only the first writes to `--logdir`
        os.environ.pop("MS_COMPAT_LOGDIR", None)
    if folder := os.environ.pop(LOG_FOLDER, None):  # as under msrun
        os.environ["MS_NODE_ID"] = os.environ["RANK"]
        with open(os.path.join(folder, f"worker_{os.environ['RANK']}.log"), "wb") as log:
            for stream in (sys.stdout, sys.stderr):
                os.dup2(log.fileno(), stream.fileno())
