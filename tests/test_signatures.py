"""Every public name that we provide takes the parameters that each release gives it."""

import importlib
import inspect
import os
import re

import pytest

from tests.oracle import cases, outcomes, signatures

RECORDED = {release: outcomes.load(release, "signatures") for release in outcomes.RELEASES}


def known_differences():
    """The `SIGNATURES` of each `cases_*.py`: names whose signature departs from a release's, with the reason."""
    modules = [importlib.import_module("tests.{}.cases_{}".format(*topic.split("."))) for topic in cases.collect()]
    return {name: reason for module in modules for name, reason in getattr(module, "SIGNATURES", {}).items()}


def departures(name):
    member = signatures.find(name)
    ours = signatures.parameters(member)
    if member is None or ours is None:
        return
    aliases = getattr(member.__init__ if inspect.isclass(member) else member, "keyword_aliases", {})
    if name.split(".")[0] in ("Tensor", "Parameter") and "." in name and not is_written_as_method(name):
        ours = ours[1:]
    for release, recorded in RECORDED.items():
        for fault in compare(recorded.get(name) or [], ours, aliases):
            yield f"{name} in {release}: {fault}"


def is_written_as_method(name):
    """Otherwise the method is an operator's body, whose first parameter is the tensor."""
    owner, _, method = name.partition(".")
    if isinstance(inspect.getattr_static(signatures.find(owner), method), staticmethod | classmethod):
        return True
    return next(iter(signatures.signature_of(signatures.find(name)).parameters)) in ("self", "cls")


def compare(theirs, ours, aliases):
    """Each way in which a call that is right for `theirs` would bind differently, or not at all."""
    names = [row[0] for row in ours]
    for position, (name, keyword_only, *default) in enumerate(theirs):
        if name.startswith("*"):
            if not any(mine.count("*") == name.count("*") for mine in names):
                yield f"lacks {name}"
            continue
        mine = aliases.get(name, name)
        if re.fullmatch(r"arg\d+", name):  # a positional parameter of a C++ method
            continue
        if mine not in names:
            if not (keyword_only and any(other.startswith("**") for other in names)):
                yield f"lacks {name!r}"
            continue
        _, mine_is_keyword_only, *my_default = ours[names.index(mine)]
        if not keyword_only and (mine_is_keyword_only or names.index(mine) != position):
            yield f"{name!r} must be at position {position}"
        if default and my_default != default:
            yield f"the default of {name!r} must be {default[0]!r}"


@pytest.mark.parametrize("namespace", [*signatures.MODULES, *signatures.CLASSES])
def test_signatures(namespace):
    """A known difference that has gone fails too. The variable `NAMES`, a regex, narrows the test."""
    known, faults = known_differences(), []
    for name in sorted({name for recorded in RECORDED.values() for name in recorded}):
        if name.removesuffix(".construct").rpartition(".")[0] == namespace and re.search(os.getenv("NAMES", ""), name):
            found = list(departures(name))
            faults += found if name not in known else [] if found else [f"{name} no longer differs"]
    assert not faults, "\n".join(faults)


def test_each_known_difference_is_a_name_with_a_reason():
    for name, reason in known_differences().items():
        assert reason and any(name in recorded for recorded in RECORDED.values()), name
