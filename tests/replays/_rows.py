"""The rows of the operator tables, for tests that run them under other conditions. `TOPICS` narrows them."""

import os

import pytest

from tests.gpu.plugin import marks_of
from tests.oracle import cases
from tests.oracle.verdicts import Call

TOPICS = {
    topic: members
    for topic, members in cases.collect(os.environ.get("TOPICS", "")).items()
    if not topic.startswith("dataset.")  # those take NumPy arrays
}
each_row = pytest.mark.parametrize(
    ("topic", "row"),
    [
        pytest.param(topic, row, id=f"{topic}-{row.name}", marks=marks_of(row))
        for topic, members in TOPICS.items()
        for row in members
        if isinstance(row, cases.Operator) and not row.has_own_test and "eager" in row.modes
    ],
)


def calls(topic, row, release):
    """The eager calls that may give a result."""
    return [Call(topic, row, release, "eager", *pair) for pair in row.calls([*row.samples, *row.edges])]


def require_none(faults):
    assert not faults, "\n".join(faults)
