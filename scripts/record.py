"""Record what real MindSpore does in each of our cases, under tests/recordings.

Run it with the Python of each real release, on a CPU:

    path/to/mindspore-2.0/bin/python scripts/record.py [--again] [TOPIC_REGEX]

Operator calls that are recorded already are kept, unless --again is given. Scenarios always run.
MindSpore 1.10 runs only the scenarios that name it, which are in the topics under tests/old.
For 2.5 to 2.9, see tests/oracle/between.py.
"""

import argparse
import json
import os
import signal
import sys
import tempfile
import traceback
import warnings
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
os.environ.setdefault("GLOG_v", "3")
warnings.simplefilter("ignore")

import mindspore  # noqa: E402

from tests.oracle import between, cases, outcomes  # noqa: E402

SECONDS_PER_CASE = 120
HARMLESS = (None, "AttributeError", "NameError")


def run_in_child(functions):
    """The outcomes of the first one or more of `functions`, from a process and a folder of their own.

    MindSpore may crash, or report one call's error in the next, so the process ends at the first error.
    """
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile("w+") as replies:
        child = os.fork()
        if child == 0:
            try:
                os.chdir(folder)
                for descriptor in (1, 2):
                    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
                for function in functions:
                    signal.alarm(SECONDS_PER_CASE)
                    outcome = attempt(function)
                    print(json.dumps(outcome), file=replies, flush=True)
                    if outcome.get("error", outcome.get("gradient error")) not in HARMLESS:
                        break
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        replies.seek(0)
        return [json.loads(line) for line in replies] or [{"error": "crash", "details": "crashed"}]


def attempt(function):
    try:
        return function()
    except Exception as error:
        return {"error": type(error).__name__, "details": traceback.format_exc()}


def record(release, topic, members, again):
    members = [case for case in members if release in getattr(case, "releases", outcomes.RELEASES)]
    scenarios = {key for case in members if isinstance(case, cases.Scenario) for key, _ in case.runs()}
    update(release, topic, dict(run for case in members for run in case.runs()), scenarios, again)
    eager = [outcomes.load(name, topic) for name in outcomes.RELEASES]
    in_graph = dict(run for case in members if isinstance(case, cases.Operator) for run in case.graph_runs(eager))
    if in_graph and release in outcomes.RELEASES:
        update(release, outcomes.in_graph(topic), in_graph, set(), again)


def record_between(release, topic, members, again):
    runs = between.runs(topic, members)
    scenarios = {key for key, (case, _) in runs.items() if isinstance(case, cases.Scenario)}
    old = {} if again else between.load(release, topic)
    between.store(release, {topic: run(release, topic, {key: pair[1] for key, pair in runs.items()}, scenarios, old)})


def update(release, name, runs, scenarios, again):
    """Bring one file up to date."""
    outcomes.store(release, name, run(release, name, runs, scenarios, {} if again else outcomes.load(release, name)))


def run(release, name, runs, scenarios, old):
    """The outcome of each of `runs`, from `old` if it is there. Each of `scenarios` runs anew, and alone."""
    new = {key: old[key] for key in runs if key in old and key not in scenarios}
    while left := [key for key in runs if key not in new]:
        batch = left[:1] if left[0] in scenarios else [key for key in left if key not in scenarios]
        for key, outcome in zip(batch, run_in_child([runs[key] for key in batch])):
            details = outcome.pop("details", None)
            if details and key in scenarios:
                print(f"{release} fails {name} {key}:\n{details[-1200:]}")
            new[key] = outcome
    print(f"{release} {name}: {len(new)} cases", flush=True)
    return {key: new[key] for key in runs}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("topics", nargs="?", default="", metavar="TOPIC_REGEX")
    parser.add_argument("--again", action="store_true")
    args = parser.parse_args()
    release = ".".join(mindspore.__version__.split(".")[:2])
    known = (outcomes.OLD_RELEASE, *outcomes.RELEASES, *between.RELEASES)
    if mindspore.__package__ != "mindspore" or release not in known:
        sys.exit(f"This needs real MindSpore {' or '.join(known)}.")
    if release == outcomes.OLD_RELEASE:
        mindspore.set_context(device_target="CPU")  # its package is the one for GPUs
        args.topics = rf"^(?=old\.).*(?:{args.topics})"
    elif release != "2.0":
        args.topics = rf"^(?!old\.).*(?:{args.topics})"  # those import names that are gone
    for topic, members in cases.collect(args.topics).items():
        (record_between if release in between.RELEASES else record)(release, topic, members, args.again)


if __name__ == "__main__":
    main()
