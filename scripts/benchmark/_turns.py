"""Time several programs in turns, so that the machine's changes of speed fall on all of them alike.

Each side is a process that calls `serve`. `take_turns` starts them, and lets one run at a time.
"""

from __future__ import annotations

import contextlib
import json
import os
import resource
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


@dataclass
class Side:
    ms: list[float] = field(default_factory=list)
    """The median step of each turn."""
    peak_mb: int = 0
    facts: dict[str, Any] = field(default_factory=dict)
    """What the side gave to `serve`."""
    log: str = ""

    @property
    def median(self) -> float:
        return statistics.median(self.ms)


class Ratio(NamedTuple):
    median: float
    low: float
    high: float

    @classmethod
    def of(cls, a: Side, b: Side) -> Ratio:
        """The time of `a` over that of `b`, turn by turn."""
        ratios = [x / y for x, y in zip(a.ms, b.ms)]
        return cls(statistics.median(ratios), min(ratios), max(ratios))

    def __str__(self) -> str:
        return f"{self.median:.2f} ({self.low:.2f} to {self.high:.2f})"


def fastest(sides: Iterable[Side]) -> Side:
    return min(sides, key=lambda side: side.median)


def take_turns(commands: Mapping[str, Sequence[Any]], turns: int, seconds: float, rounds: int = 1) -> dict[str, Side]:
    """Give each side `turns` turns, of `seconds` or one step. Each round does that with fresh processes."""
    sides = {label: Side() for label in commands}
    for _ in range(rounds):
        with contextlib.ExitStack() as stack:
            order = [stack.enter_context(_started(label, commands[label], side)) for label, side in sides.items()]
            for _ in range(turns):
                for take_turn in order:
                    take_turn(seconds)
                order.reverse()
    return sides


def serve(step: Callable[[], Any], **facts: Any) -> None:
    """Be a side, whose `step` is warm. The step must wait for the device, as a copy of its result to the host does."""
    with open(int(os.environ["BENCHMARK_REPLIES"]), "w", buffering=1) as replies:
        print(json.dumps(facts), file=replies)
        for seconds in sys.stdin:
            samples: list[float] = []
            end = time.perf_counter() + float(seconds)
            while (start := time.perf_counter()) < end or not samples:
                step()
                samples.append(time.perf_counter() - start)
            print(json.dumps([1000 * statistics.median(samples), _peak_bytes() >> 20]), file=replies)


def _peak_bytes() -> int:
    torch = sys.modules.get("torch")
    if torch is not None and torch.cuda.is_initialized():
        return torch.cuda.max_memory_allocated()
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss << 10


@contextlib.contextmanager
def _started(label: str, command: Sequence[Any], side: Side) -> Iterator[Callable[[float], None]]:
    """Start a side, and yield what gives it a turn. It is stopped between turns, since idle thread pools spin."""

    def output() -> str:
        log.seek(0)
        return log.read()

    def reply() -> Any:
        if not (line := replies.readline()):
            sys.exit(f"{label} failed: {output().strip()[-1500:]}")
        process.send_signal(signal.SIGSTOP)
        return json.loads(line)

    def take_turn(seconds: float) -> None:
        process.send_signal(signal.SIGCONT)
        print(seconds, file=process.stdin, flush=True)
        ms, peak_mb = reply()
        side.ms.append(ms)
        side.peak_mb = max(side.peak_mb, peak_mb)

    ours, theirs = os.pipe()
    options: dict[str, Any] = {"env": {**os.environ, "BENCHMARK_REPLIES": str(theirs)}, "pass_fds": [theirs]}
    with (
        open(ours) as replies,
        tempfile.TemporaryFile("w+", errors="replace") as log,
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=log, stderr=log, text=True, **options) as process,
    ):
        os.close(theirs)
        try:
            side.facts = reply()
            yield take_turn
        finally:
            process.kill()
        side.log += output()
