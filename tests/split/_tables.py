"""The operator tables, with their inputs cut on each axis in turn. Each process of a launch runs this.

For each row and axis it takes the first call that divides, and with `EVERY_CASE=1` all of them.
"""

import collections
import json
import os
import re
import warnings
from pathlib import Path

import mindspore as ms

from ms_compat._core import tree
from ms_compat._split import _mesh, _spread
from tests.oracle import cases, outcomes
from tests.oracle.verdicts import attempt, without_rounding
from tests.replays._rows import TOPICS, calls

LEFT_OUT = re.compile(r"contiguous|stride\(|storage|data_ptr|is_pinned|is_shared")
"""These ask about memory."""


def cut(value, axis):
    def each(x):
        if type(x) is not ms.Tensor or axis is None or not divides(x, axis):
            return x
        axes = tuple(_mesh.spare(()) if i == axis else () for i in range(x.ndim))
        return ms.from_torch(_spread.recut(ms.to_torch(x), axes))

    return tree.map_leaves(each, value, (ms.Tensor, tree.Holder))


def divides(x, axis):
    return axis < x.ndim and x.size and x.shape[axis] % ms.communication.get_group_size() == 0


def outcome(call, axis):
    """The result, the inputs that changed, and the gradients, with cotangents that are cut too."""

    def gradients(given):
        def function(*values):
            replaced = cut(given | dict(zip(names, values, strict=True)), axis)
            return cases.floating_outputs(call.row.evaluate("eager", call.spelling, replaced))

        names = cases.differentiable(given)
        outputs, pull_back = ms.vjp(function, *(given[name] for name in names))
        return outcomes.describe(pull_back(cut(cases.cotangents(outputs), axis)))

    ms.set_seed(0)
    found = call.row.observe("eager", call.spelling, cut(cases.arguments_of(call.sample), axis))
    if cases.differentiable(given := cases.arguments_of(call.sample)):
        found["gradients"] = attempt(gradients, given)
    return found


def axes_to_cut(call):
    given = [x for x in tree.leaves(cases.arguments_of(call.sample), ms.Tensor) if type(x) is ms.Tensor]
    return sorted({axis for x in given for axis in range(x.ndim) if divides(x, axis)})


def check():
    faults, cut_rows, counts = [], [], collections.Counter()
    for topic, members in TOPICS.items():
        for row in members:
            if not isinstance(row, cases.Operator) or row.has_own_test or "eager" not in row.modes:
                continue
            tried = []
            for call in calls(topic, row, "2.10"):
                axes = attempt(lambda call=call: {"axes": axes_to_cut(call)}).get("axes", ())
                axes = [axis for axis in axes if axis not in tried or os.environ.get("EVERY_CASE")]
                if (
                    axes
                    and not LEFT_OUT.search(call.spelling)
                    and "error" not in (expected := attempt(outcome, call, None))
                ):
                    for axis in axes:
                        actual = attempt(outcome, call, axis)
                        faults += outcomes.differences(without_rounding(expected), actual, f"{call}, axis {axis}")
                    tried += axes
            counts.update(rows=1, calls=len(tried))
            cut_rows += [f"{topic} {row.name}"] * bool(tried)
    return {
        "faults": faults,
        "counts": {**counts, "rows with an axis that divides": len(cut_rows)},
        "cut rows": cut_rows,
    }


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    ms.communication.init()
    Path(f"tables-{ms.communication.get_rank()}.json").write_text(json.dumps(check()))
