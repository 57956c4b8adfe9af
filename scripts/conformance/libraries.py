"""Run a job with each of MindSpore's libraries, on a real release and here, and compare what they give.

    scripts/conformance/setup.sh 2.5 2.7 && scripts/conformance/setup_libraries.sh
    python scripts/conformance/libraries.py [--again] [REGEX]

Each job is a MindSpore program in library_jobs/. Here it runs under `ms-compat run` with no `--api`, so the release
follows from the library. What the real release gave is kept for the next run, unless the job changes.
"""

from __future__ import annotations

import argparse
import hashlib
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from _harness import REFERENCES, reference_python

JOBS = Path(__file__).resolve().with_name("library_jobs")
SUITE = REFERENCES / "suite"
RELEASE_FOR = {
    "armour": "2.0",
    "audio": "2.0",
    "flow": "2.0",
    "golden_stick": "2.7",
    "graphs": "2.0",
    "ocr": "2.5",
    "rl": "2.0",
    "science": "2.0",
    "sponge": "2.0",
    "xai": "2.0",
}
TOLERANCE = 1e-3
"""Of the largest difference in a result, relative to its largest value."""

Results = dict[str, np.ndarray]


def run(job: str, command: list[str], python: str, *arguments: str) -> Results:
    """In a folder of its own, where nothing else hints at a release."""
    packages = [SUITE / "libraries", REFERENCES / "zoo" / python, SUITE / python, SUITE / "any"]
    paths = os.pathsep.join(map(str, [JOBS.parents[2], *packages] if not arguments else packages))
    with tempfile.TemporaryDirectory() as folder:
        for name in (f"{job}.py", "_job.py"):
            shutil.copy(JOBS / name, folder)
        environment = {**os.environ, "PYTHONPATH": paths, "GLOG_v": "3", "MPLBACKEND": "Agg"}
        environment.pop("MS_COMPAT_API", None)
        done = subprocess.run(
            [*command, f"{job}.py", *arguments], cwd=folder, env=environment, capture_output=True, text=True
        )
        if done.returncode:
            raise ChildProcessError(f"{' '.join(command)} failed:\n{done.stderr[-2000:]}")
        return dict(np.load(Path(folder, "results.npz")))


def reference(job: str, again: bool) -> Results:
    release = RELEASE_FOR[job]
    digest = hashlib.sha256(b"".join((JOBS / f"{name}.py").read_bytes() for name in (job, "_job"))).hexdigest()
    kept = SUITE / f"{job}-{release}-{digest[:12]}.npz"
    if again or not kept.exists():
        python = reference_python(release)
        (version,) = (path.name.removeprefix("python") for path in (python.parents[1] / "lib").glob("python3.*"))
        np.savez(kept, **run(job, [str(python)], version, "--real"))
    return dict(np.load(kept))


def error(found: np.ndarray | None, expected: np.ndarray) -> float:
    if found is None or found.shape != expected.shape or not np.isfinite([found, expected]).all():
        return np.inf
    return float(np.abs(found - expected).max() / (np.abs(expected).max() or 1))


def compare(job: str, again: bool) -> bool:
    real = reference(job, again)
    ours = run(job, [sys.executable, "-m", "ms_compat", "run"], "{}.{}".format(*sys.version_info))
    formulas = {name.removeprefix("formula "): value for name, value in ours.items() if name.startswith("formula ")}
    expected = {name: value for name, value in real.items() if not name.startswith("formula ")} | formulas
    print(f"{job}: as {ours['release']}, against {expected.pop('release')}")
    errors = {name: error(ours.get(name), value) for name, value in expected.items()}
    for name, size in errors.items():
        remarks = ["against the formula"] * (name in formulas) + ["DIFFERS"] * (size > TOLERANCE)
        print(f"  {name:40} {size:.0e}", *remarks)
    return max(errors.values()) <= TOLERANCE


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="?", default="", metavar="REGEX")
    parser.add_argument("--again", action="store_true", help="run the real release even if its results are kept")
    args = parser.parse_args()
    chosen, matching = [job for job in RELEASE_FOR if re.search(args.jobs, job)], 0
    for job in chosen:
        try:
            matching += compare(job, args.again)
        except ChildProcessError as failure:
            print(f"{job}: {failure}")
        sys.stdout.flush()
    print(f"libraries that match: {matching} of {len(chosen)}")
    sys.exit(matching < len(chosen))


if __name__ == "__main__":
    main()
