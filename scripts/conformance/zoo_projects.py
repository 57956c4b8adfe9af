"""Train projects of MindSpore's model zoo, unmodified, on real MindSpore and here, with `ms-compat compare`.

ZOO is your own clone of https://github.com/mindspore-ai/models, at commit eab643f. Each project is copied to a scratch
folder, given a little synthetic data, sized down through its own flags or configuration file, and run through its own
train.py for five updates. zoo_recipes/ says how. This runs the zoo's code, and fetches nothing.
"""

from __future__ import annotations

import argparse
import os
import re
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import _harness as harness
from zoo_recipes import all_recipes
from zoo_recipes._recipe import Kind, Recipe

STEPS = 5
PACKAGES = harness.REFERENCES / "zoo"
"""What the projects import, in a folder for each Python: the same versions on both sides."""
VERDICTS = {0: "agrees", 1: "departs"}


def compare(recipe: Recipe, folder: Path) -> subprocess.CompletedProcess[str]:
    reference = ["env", f"PYTHONPATH={PACKAGES / '3.9'}", str(harness.reference_python(recipe.release))]
    command = [sys.executable, "-m", "ms_compat", "compare", "--reference", shlex.join(reference)]
    command += ["--steps", str(STEPS), "train.py", *shlex.split(recipe.flags)]
    paths = os.pathsep.join(filter(None, [str(PACKAGES / "3.11"), os.getenv("PYTHONPATH")]))
    environment = {**os.environ, "PYTHONPATH": paths, "MS_COMPAT_DEVICE": "cpu", "GLOG_v": "3", **recipe.environment}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)


def agrees(recipe: Recipe, zoo: Path, scratch: Path) -> bool:
    if not (zoo / recipe.path).is_dir():
        print(f"{recipe.name}: the clone has no {recipe.path}", flush=True)
        return False
    start = time.monotonic()
    recipe.prepare(zoo, scratch / recipe.name)
    result = compare(recipe, scratch / recipe.name)
    verdict = VERDICTS.get(result.returncode, "fails")
    print(f"{recipe.name}: {verdict} ({recipe.release}, {time.monotonic() - start:.0f} s)", flush=True)
    if result.returncode:
        print(*(f"  {line}" for line in (result.stdout + result.stderr).splitlines()[-12:]), sep="\n", flush=True)
    return not result.returncode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("zoo", type=Path, metavar="ZOO")
    parser.add_argument("-k", default="", metavar="REGEX", help="only the projects whose names match")
    parser.add_argument("--keep", type=Path, metavar="FOLDER", help="put the copies in this folder, and leave them")
    args = parser.parse_args()
    recipes = [recipe for recipe in all_recipes() if re.search(args.k, recipe.name)]
    if not recipes:
        parser.error(f"no project matches {args.k!r}")
    if not PACKAGES.is_dir():
        sys.exit(f"There is no {PACKAGES}. Run scripts/conformance/setup.sh first.")
    with tempfile.TemporaryDirectory() as scratch:
        agreeing = [recipe for recipe in recipes if agrees(recipe, args.zoo, args.keep or Path(scratch))]
    print(f"{len(agreeing)} of {len(recipes)} projects agree over {STEPS} steps")
    for kind in Kind:
        print(f"  {kind.value}: {sum(kind in r.kinds for r in agreeing)} of {sum(kind in r.kinds for r in recipes)}")
    sys.exit(len(agreeing) < len(recipes))


if __name__ == "__main__":
    main()
