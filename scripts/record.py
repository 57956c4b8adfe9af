"""Record what real MindSpore does in each of our cases, under tests/recordings.

Run it with the Python of each real release, on a CPU:

    path/to/mindspore-2.0/bin/python scripts/record.py [--again] [TOPIC_REGEX]

Operator calls that are recorded already are kept, unless --again is given. Scenarios always run.
"""

import argparse
import json
import os
import re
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

from tests.oracle import cases, outcomes  # noqa: E402

SECONDS_PER_CASE = 120


def run_isolated(function):
    """MindSpore may crash, or report one call's error in the next, so each case gets a process and a folder."""
    with tempfile.TemporaryDirectory() as folder:
        reply = Path(folder, "reply.json")
        child = os.fork()
        if child == 0:
            try:
                signal.alarm(SECONDS_PER_CASE)
                os.chdir(folder)
                for descriptor in (1, 2):
                    os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
                try:
                    outcome = function()
                except Exception as error:
                    outcome = {"error": type(error).__name__, "details": traceback.format_exc()}
                reply.write_text(json.dumps(outcome))
            finally:
                os._exit(0)
        os.waitpid(child, 0)
        return json.loads(reply.read_text()) if reply.exists() else {"error": "crash", "details": "crashed"}


def record(release, topic, members, again):
    old, new = outcomes.load(release, topic), {}
    for case in members:
        is_scenario = isinstance(case, cases.Scenario)
        for key, function in case.runs() if release in getattr(case, "releases", [release]) else ():
            new[key] = old[key] if key in old and not (again or is_scenario) else run_isolated(function)
            details = new[key].pop("details", None)
            if details and is_scenario:
                print(f"{release} fails {topic} {key}:\n{details[-1200:]}")
    outcomes.store(release, topic, new)
    print(f"{release} {topic}: {len(new)} cases", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("topics", nargs="?", default="", metavar="TOPIC_REGEX")
    parser.add_argument("--again", action="store_true")
    args = parser.parse_args()
    release = mindspore.__version__.rpartition(".")[0]
    if mindspore.__name__ != "mindspore" or release not in outcomes.RELEASES:
        sys.exit(f"This needs real MindSpore {' or '.join(outcomes.RELEASES)}.")
    for topic, members in cases.collect().items():
        if re.search(args.topics, topic):
            record(release, topic, members, args.again)


if __name__ == "__main__":
    main()
