"""Every public name that we provide takes the parameters that each release gives it."""

import functools
import inspect
import os
import re
from unittest.mock import ANY

import pytest

from tests.oracle import cases, signatures

RECORDED = {release: signatures.load(release) for release in signatures.RELEASES}
NAMES = sorted({name for recorded in RECORDED.values() for name in recorded})
NAMESPACES = [*signatures.MODULES, *signatures.DEEP_MODULES, *signatures.CLASSES]


def known_differences():
    """The `SIGNATURES` of each `cases_*.py`: names whose signature departs from a release's, with the reason.

    A key such as "ops.max in 1.10 2.5" holds for those releases alone.
    """
    modules = map(cases.module_of, cases.collect())
    return {name: reason for module in modules for name, reason in getattr(module, "SIGNATURES", {}).items()}


def excuses(key, name, release):
    """Whether a known difference is about `name`, or about the same object in another namespace."""
    subject, _, releases = key.partition(" in ")
    if subject.rpartition(".")[2] != name.rpartition(".")[2] or (releases and release not in releases.split()):
        return False
    return subject == name or signatures.find(subject) is signatures.find(name)


@functools.cache
def namespace_of(name):
    return max((prefix for prefix in NAMESPACES if name.startswith(f"{prefix}.")), key=len, default="")


def forms(name):
    """The parameters of each form in which we take a call, and the other names of keywords."""
    member = signatures.find(name)
    function = member.__init__ if inspect.isclass(member) else member
    is_a_body = name.split(".")[0] in ("Tensor", "Parameter") and "." in name
    if member is None or signatures.parameters(member) is None:
        return [], {}
    start = int(is_a_body and not is_written_as_method(name))
    if declared := getattr(function, "forms", None):
        function, start = declared[0], 1
    found = [signatures.parameters(f)[start:] for f in declared or (member, getattr(function, "older", None)) if f]
    if later := getattr(function, "later_positions", None):
        defaults = {row[0]: row[2:] for row in found[0]}
        positional = [row for row in found[0] if not row[1] and row[0][0] != "*"]
        found.append(positional + [[key, False, *defaults.get(key, [ANY])] for key in later])
    return found, getattr(function, "keyword_aliases", {})


def departures(name):
    """Each release that none of our forms serves, with a fault of the nearest one."""
    ours, aliases = forms(name)
    for release, recorded in RECORDED.items():
        faults = (list(compare(recorded.get(name) or [], form, aliases)) for form in ours)
        yield from ((release, fault) for fault in min(faults, key=len, default=()))


def is_written_as_method(name):
    """Otherwise the method is an operator's body, whose first parameter is the tensor."""
    owner, _, method = name.partition(".")
    if isinstance(inspect.getattr_static(signatures.find(owner), method), staticmethod | classmethod):
        return True
    return next(iter(signatures.signature_of(signatures.find(name)).parameters)) in ("self", "cls")


def compare(theirs, ours, aliases):
    """Each way in which a call that is right for `theirs` would bind differently, or not at all."""
    if theirs == [["*args", False]]:  # a ready-made Primitive
        return
    names = [row[0] for row in ours]
    for position, (name, keyword_only, *default) in enumerate(theirs):
        if name.startswith("*"):
            if not any(mine.count("*") == name.count("*") for mine in names):
                yield f"lacks {name}"
            continue
        mine = name if name in names else aliases.get(name, name)
        if re.fullmatch(r"arg\d+", name):  # a positional parameter of a C++ method
            continue
        if mine not in names:
            if not (keyword_only and any(other.startswith("**") for other in names)):
                yield f"lacks {name!r}"
            continue
        _, mine_is_keyword_only, *my_default = ours[names.index(mine)]
        if not keyword_only and (mine_is_keyword_only or names.index(mine) != position):
            yield f"{name!r} must be at position {position}"
        if default and my_default != default and (default, my_default) != (["()"], [None]):  # both mean all axes
            yield f"the default of {name!r} must be {default[0]!r}"


@pytest.mark.parametrize("namespace", NAMESPACES)
def test_signatures(namespace):
    """The variable `NAMES`, a regex, narrows the test."""
    known = known_differences()
    faults = [
        f"{name} in {release}: {fault}"
        for name in NAMES
        if namespace_of(name) == namespace and re.search(os.getenv("NAMES", ""), name)
        for release, fault in departures(name)
        if not any(excuses(key, name, release) for key in known)
    ]
    assert not faults, "\n".join(faults)


def test_each_known_difference_has_a_reason_and_still_holds():
    stale = []
    for key, reason in known_differences().items():
        name = key.partition(" in ")[0]
        stale += [] if reason and any(excuses(key, name, release) for release, _ in departures(name)) else [key]
    assert not stale
