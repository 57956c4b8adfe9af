"""`compare`: one training script on real MindSpore and on ours, compared update by update."""

from __future__ import annotations

import contextlib
import dataclasses
import json
import math
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from ms_compat._core import checks, release
from ms_compat.porting import _probe, _script
from ms_compat.porting._jobs import Progress, StrPath, existing, silent
from ms_compat.porting._reference import command_for, environment, release_for
from ms_compat.porting._script.journal import Journal

_PACKAGE = "_ms_compat_probe"
_RECORD = f"""\
import json, pathlib, sys
folder = pathlib.Path(sys.argv[1])
try:
    from {_PACKAGE}._script.record import Recorder
except ImportError as error:
    (folder / "reply.json").write_text(json.dumps(dict(steps=0, error=str(error))))
else:
    Recorder(folder).run()
"""
_SECONDS_TO_END = 3
_REACH = 3
"""An error may be this many times what rounding did in one trial."""
_MOST_FROM_ROUNDING = 0.3


@dataclasses.dataclass
class StepComparison:
    step: int
    """From 1."""
    kind: str
    """One of "starting weight", "batch", "loss", "output", "moving statistic", "Parameter" or "optimizer state".
    It is "run" if the script ends or fails here, and not on the reference."""
    name: str
    error: float
    departs: bool
    note: str | None = None


@dataclasses.dataclass
class CompareReport:
    reference_version: str
    api: str
    steps: int
    """Those that both sides made."""
    comparisons: list[StepComparison]
    """In the order of computation."""
    first_departure: StepComparison | None
    warnings: list[str]


def compare(
    script: StrPath,
    args: Sequence[str] = (),
    *,
    reference: StrPath | Sequence[str],
    steps: int = 5,
    api: str | None = None,
    keep_randomness: bool = False,
    tolerance: float = 1e-4,
    update_tolerance: float = 1e-2,
    progress: Progress = silent,
) -> CompareReport:
    """Run `script` under the Python `reference` and then here, each for `steps` updates, and undo what they wrote.

    Each of our steps starts from the reference's Parameters and batch. We follow the release of the reference, unless
    `api` names another.
    """
    api = api if api is None else str(release.parse(api, "'api'"))
    if not existing(script).is_file():
        raise ValueError(f"{script} is not a Python file")
    if isinstance(args, str):
        raise TypeError(f"'args' must list the script's arguments, but got {args!r}")
    command = command_for(reference)
    job = {
        "script": [os.fspath(word) for word in (script, *args)],
        "steps": checks.integer("steps", steps, at_least=1),
        "keep_randomness": keep_randomness,
        "tolerance": tolerance,
        "update_tolerance": update_tolerance,
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name).resolve()
        (folder / "job.json").write_text(json.dumps(job), encoding="ascii")
        progress("running the reference", 0, 2)
        theirs = _run([*command, str(_copy_probe(folder))], folder / "reference")
        if theirs["steps"] < steps:
            raise ValueError(f"on the reference {command[0]}, {script} {_ending(theirs, steps)}")
        api, warnings = release_for(theirs, api)
        progress("running ms_compat", 1, 2)
        launcher = [sys.executable, "-m", "ms_compat", "run", "--api", api]
        ours = _run([*launcher, "-m", "ms_compat.porting._follow"], folder / "ours")
        comparisons = [StepComparison(**fields) for fields in ours.get("comparisons", [])]
        warnings += ours.get("warnings", [])
        if ours["steps"] == steps and any(map(_may_be_rounding, comparisons)):
            progress("measuring what rounding does", 2, None)
            shaken = _run([*launcher, "-m", "ms_compat.porting._shake"], folder / "shaken")
            warnings += _excuse_rounding(comparisons, shaken.get("comparisons", []))
    if ours["steps"] < steps:
        note = f"here it {_ending(ours, steps)}"
        comparisons.append(StepComparison(ours["steps"] + 1, "run", os.fspath(script), math.inf, True, note))
    first = next((item for item in comparisons if item.departs), None)
    return CompareReport(theirs["version"], api, ours["steps"], comparisons, first, warnings)


def _may_be_rounding(item: StepComparison) -> bool:
    return item.departs and item.kind in ("Parameter", "optimizer state") and item.error <= _MOST_FROM_ROUNDING


def _excuse_rounding(comparisons: list[StepComparison], shaken: list[dict[str, Any]]) -> list[str]:
    """Let an update pass if rounding alone moves it about as far. Returns the warning that says so, if any does.

    Which values cross a kink is chance, so the largest movement of any step counts for all.
    """
    reach: dict[str, float] = {}
    for fields in shaken:
        if fields["kind"] in ("Parameter", "optimizer state") and math.isfinite(fields["error"]):
            reach[fields["name"]] = max(fields["error"], reach.get(fields["name"], 0))
    excused = [
        item for item in comparisons if _may_be_rounding(item) and item.error <= _REACH * reach.get(item.name, 0)
    ]
    for item in excused:
        item.departs, item.note = False, f"rounding moves it by {reach[item.name]:.1e} too"
    if not excused:
        return []
    worst = max(item.error for item in excused)
    return [f"rounding alone moves some updates past the tolerance, so {len(excused)} errors of up to {worst:.1e} pass"]


def _copy_probe(folder: Path) -> Path:
    """Away from our other modules, which the reference cannot import. Returns the script that starts it."""
    package = folder / _PACKAGE
    shutil.copytree(Path(_script.__file__).parent, package / "_script", ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(_probe.__file__, package)
    (folder / "record.py").write_text(_RECORD)
    return folder / "record.py"


def _ending(reply: dict[str, Any], steps: int) -> str:
    made = f"after {reply['steps']} of {steps} updates"
    return f"fails {made}: {reply['error']}" if reply["error"] else f"ends {made}"


def _run(command: list[str], folder: Path) -> dict[str, Any]:
    """One side's reply. What it prints goes to stderr, and no process or file of it is left."""
    (folder / "tmp").mkdir(parents=True)
    variables = {"PYTHONHASHSEED": "0", "PYTHONUNBUFFERED": "1", **environment(), "TMPDIR": str(folder / "tmp")}
    since = folder.stat().st_mtime_ns
    pipe = subprocess.PIPE
    with subprocess.Popen([*command, str(folder)], env=variables, stdin=pipe, stdout=2, start_new_session=True) as side:
        try:
            side.wait()
        finally:
            with ThreadPoolExecutor(1) as thread:  # where no signal can leave the user's files half restored
                thread.submit(_clean_up, side, Journal(folder), since).result()
    if not (folder / "reply.json").exists():
        return {"steps": 0, "error": f"Python ended with status {side.returncode} and no result"}
    return json.loads((folder / "reply.json").read_text(encoding="ascii"))


def _clean_up(side: subprocess.Popen[bytes], journal: Journal, since: int) -> None:
    _end_group(side)
    journal.undo(since)


def _end_group(leader: subprocess.Popen[bytes]) -> None:
    """Workers get a moment to give back their shared memory."""
    if sys.platform == "win32":  # which has no groups, and where data workers are threads
        leader.kill()
    else:
        deadline = time.monotonic() + _SECONDS_TO_END
        with contextlib.suppress(ProcessLookupError):
            os.killpg(leader.pid, signal.SIGTERM)
            while time.monotonic() < deadline:
                leader.poll()
                os.killpg(leader.pid, 0)
                time.sleep(0.02)
            os.killpg(leader.pid, signal.SIGKILL)
    leader.wait()
