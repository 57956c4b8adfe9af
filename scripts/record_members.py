"""Record the attributes of each Cell, optimizer and callback of a real MindSpore, and the effect of setting them.

Run it with the Python of 2.0 and of 2.10:

    path/to/mindspore-2.0/bin/python scripts/record_members.py [CLASS_REGEX]
"""

import contextlib
import functools
import re
import sys

from record import mindspore, run_in_child

from tests.oracle import members, outcomes


def attempt(function):
    """A new process for each error would take too long, so this one goes on if it can still compute."""
    try:
        return {"result": function()}
    except Exception:
        with contextlib.suppress(Exception):
            (mindspore.Tensor([1.0]) + 1).asnumpy()
        (mindspore.Tensor([1.0]) + 1).asnumpy()
        return {}


def results(functions):
    """By key, for those that do not raise."""
    found, left = {}, list(functions)
    while left:
        replies = run_in_child([functools.partial(attempt, functions[key]) for key in left])
        found.update({key: reply["result"] for key, reply in zip(left, replies) if "result" in reply})
        left = left[len(replies) :]
        print(f"{len(left)} of {len(functions)} are left.", flush=True)
    return found


def main():
    release = ".".join(mindspore.__version__.split(".")[:2])
    if mindspore.__name__ != "mindspore" or release not in outcomes.RELEASES:
        sys.exit(f"This needs real MindSpore {' or '.join(outcomes.RELEASES)}.")
    names = [name for name in members.classes() if re.search(sys.argv[1] if sys.argv[1:] else "", name)]
    sketches = results({name: functools.partial(members.members, name) for name in names})
    plain = results({name: functools.partial(members.outcome, name) for name in sketches if "train." not in name})
    trials = results({(name, key): f for name in plain for key, f in members.trials(name, sketches[name]).items()})
    entries = {name: {"members": sketches[name], "outcome": plain.get(name), "trials": {}} for name in sketches}
    for (name, key), result in trials.items():
        entries[name]["trials"][key] = result
    outcomes.store(release, "members", {**outcomes.load(release, "members"), **entries})
    print(f"{len(sketches)} of {len(names)} classes were made, and {len(plain)} called, in {len(trials)} trials.")
    print("Not made:", *(name for name in names if name not in sketches))


if __name__ == "__main__":
    main()
