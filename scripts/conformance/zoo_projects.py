"""Train projects of MindSpore's model zoo, unmodified, on real MindSpore and here, with `ms-compat compare`.

ZOO is your own clone of https://github.com/mindspore-ai/models, at commit eab643f. Each project is copied to a scratch
folder, given a little synthetic data, sized down through its own flags or configuration file, and run through its own
training script for five updates. zoo_recipes/ says how. Our side follows the release that `run` would choose with no
--api. This runs the zoo's code, and fetches nothing.
"""

from __future__ import annotations

import argparse
import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any, Literal

import _harness as harness
from zoo_recipes import all_recipes
from zoo_recipes._recipe import Kind, Recipe

STEPS = 5
MEASURED = ("loss", "Parameter", "moving statistic")
PACKAGES = harness.REFERENCES / "zoo"
"""What the projects import, in a folder for each Python: the same versions on both sides."""


def compare(recipe: Recipe, folder: Path, same_release: bool) -> dict[str, Any]:
    """The report, or an "error". What the project prints goes to `folder`.log."""
    packages = str(PACKAGES / "3.9")
    if recipe.release == "2.10":  # which does not start with the projects' NumPy, so its own packages come first
        packages = f"{harness.REFERENCES / '2.10/lib/python3.11/site-packages'}{os.pathsep}{PACKAGES / '3.11'}"
    reference = ["env", f"PYTHONPATH={packages}", str(harness.reference_python(recipe.release))]
    command = [sys.executable, "-m", "ms_compat", "compare", "--json", "--reference", shlex.join(reference)]
    paths = os.pathsep.join(filter(None, [str(PACKAGES / "3.11"), os.getenv("PYTHONPATH")]))
    environment = {**os.environ, "PYTHONPATH": paths, "MS_COMPAT_DEVICE": "cpu", "GLOG_v": "3", **recipe.environment}
    if not same_release:
        check = [sys.executable, "-m", "ms_compat", "check", "--json", recipe.script]
        found = subprocess.run(check, cwd=folder, env=environment, capture_output=True)
        command += ["--api", json.loads(found.stdout)["api"]]
    command += ["--steps", str(STEPS), recipe.script, *shlex.split(recipe.flags)]
    with folder.with_suffix(".log").open("w") as log, folder.with_suffix(".json").open("w") as report:
        status = subprocess.call(command, cwd=folder, env=environment, stdout=report, stderr=log)
    return json.loads(folder.with_suffix(".json").read_text() or json.dumps({"error": f"ended with status {status}"}))


def verdict(report: dict[str, Any]) -> str:
    if "error" in report:
        return f"cannot be compared: {report['error'][:400]}"
    if first := report["first_departure"]:
        where = f"step {first['step']}, {first['kind']} {first['name']}"
        return f"departs in {where}: {first['note'] or format(float(first['error']), '.1e')}"
    errors = {kind: [item["error"] for item in report["comparisons"] if item["kind"] == kind] for kind in MEASURED}
    return "agrees: " + ", ".join(f"{kind} within {max(found):.0e}" for kind, found in errors.items() if found)


def run(recipe: Recipe, zoo: Path, scratch: Path, same_release: bool) -> Literal["agrees", "known", "fails"]:
    start = time.monotonic()
    if (zoo / recipe.path).is_dir():
        recipe.prepare(zoo, scratch / recipe.name)
        report = compare(recipe, scratch / recipe.name, same_release)
    else:
        report = {"error": f"the clone has no {recipe.path}"}
    releases = f"{recipe.release} as {report.get('api', '?')}"
    print(f"{recipe.name:22} {releases:12} {time.monotonic() - start:4.0f} s  {verdict(report)}", flush=True)
    for warning in report.get("warnings", []):
        print(f"  warning: {warning}", flush=True)
    if report.get("first_departure") and report["api"] != recipe.release and not recipe.known_departure:
        print("  the project points to another release than the reference's: try --same-release", flush=True)
        return "known"
    if report.get("first_departure") and recipe.known_departure:
        print(f"  known to depart: {recipe.known_departure}", flush=True)
        return "known"
    return "fails" if "error" in report or report["first_departure"] else "agrees"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("zoo", type=Path, metavar="ZOO")
    parser.add_argument("-k", default="", metavar="REGEX", help="only the projects whose names match")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="leave the copies, logs and reports in this folder")
    parser.add_argument("--same-release", action="store_true", help="follow the reference's release instead")
    args = parser.parse_args()
    recipes = [recipe for recipe in all_recipes() if re.search(args.k, recipe.name)]
    if not recipes:
        parser.error(f"no project matches {args.k!r}")
    if not PACKAGES.is_dir():
        sys.exit(f"There is no {PACKAGES}. Run scripts/conformance/setup.sh first.")
    with tempfile.TemporaryDirectory() as scratch:
        outcomes = [run(recipe, args.zoo, args.keep or Path(scratch), args.same_release) for recipe in recipes]
    agreeing = [recipe for recipe, outcome in zip(recipes, outcomes) if outcome == "agrees"]
    print(f"{len(agreeing)} of {len(recipes)} projects agree over {STEPS} steps")
    for kind in Kind:
        print(f"  {kind.value}: {sum(kind in r.kinds for r in agreeing)} of {sum(kind in r.kinds for r in recipes)}")
    sys.exit("fails" in outcomes)


if __name__ == "__main__":
    main()
