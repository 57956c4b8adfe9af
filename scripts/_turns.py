"""Timing ms_compat and real MindSpore in turns, so that a change in the machine's speed reaches both alike.

Each side runs the measuring script again, as a process that calls its functions on request. Between its turns it is
frozen with its workers, so it can neither read ahead nor slow another side.
"""

import contextlib
import json
import os
import signal
import statistics
import struct
import subprocess
import sys
from pathlib import Path

import numpy as np

os.environ.update(MS_COMPAT_DEVICE="cpu", GLOG_v="3")
REFERENCES = Path(os.environ.get("MS_REFERENCE_DIR", Path.home() / ".cache/ms-reference"))
OURS = "ms_compat"
_ANSWERS = "MEASURE_ANSWERS"


class Side:
    def __init__(self, name, script, folder):
        ours = [sys.executable, "-m", "ms_compat", "run", "--api", "2.10"]
        python = ours if name == OURS else [REFERENCES / name / "bin/python"]
        answers, end = os.pipe()
        self._answers = os.fdopen(answers)
        self._process = subprocess.Popen(
            [*python, Path(script).resolve()],
            cwd=folder,
            env={**os.environ, _ANSWERS: str(end)},
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            text=True,
            pass_fds=[end],
            start_new_session=True,
        )
        os.close(end)
        self.call(None)

    def call(self, function, *arguments):
        os.killpg(self._process.pid, signal.SIGCONT)
        print(json.dumps([function and function.__name__, arguments]), file=self._process.stdin, flush=True)
        answer = json.loads(self._answers.readline())
        os.killpg(self._process.pid, signal.SIGSTOP)
        return answer

    def close(self):
        os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()


@contextlib.contextmanager
def sides(script, releases, folder):
    with contextlib.ExitStack() as stack:
        names = [OURS, *releases]
        yield {name: stack.enter_context(contextlib.closing(Side(name, script, folder))) for name in names}


def run(main, *functions):
    """`main`, or in a side's process, whichever of `functions` is asked for."""
    if _ANSWERS not in os.environ:
        return main()
    known = {None: lambda: None, **{function.__name__: function for function in functions}}
    with os.fdopen(int(os.environ[_ANSWERS]), "w") as answers:
        for name, arguments in map(json.loads, sys.stdin):
            print(json.dumps(known[name](*arguments)), file=answers, flush=True)


def in_turns(sides, function, turns):
    """What `function` gives on each side, in each turn. The sides go first by turns."""
    found, names = {name: [] for name in sides}, list(sides)
    for turn in range(turns):
        for name in names[:: -1 if turn % 2 else 1]:
            found[name].append(sides[name].call(function))
    return found


def paired(ours, theirs):
    """The median and the range of the ratios."""
    ratios = [a / b for a, b in zip(ours, theirs)]
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def write_digits(folder, count):
    """Noise, in the files of MNIST."""
    random = np.random.RandomState(0)
    images, labels = random.bytes(count * 784), random.randint(10, size=count, dtype=np.uint8).tobytes()
    (folder / "train-images-idx3-ubyte").write_bytes(struct.pack(">4I", 2051, count, 28, 28) + images)
    (folder / "train-labels-idx1-ubyte").write_bytes(struct.pack(">2I", 2049, count) + labels)
