"""How a tensor lies in memory changes no result and no gradient. `test_recorded.py` holds those of dense tensors."""

import functools
import re

import pytest
import torch

import ms_compat as ms
from ms_compat._core import tree
from tests.oracle import cases, outcomes
from tests.oracle.verdicts import attempt, without_rounding
from tests.replays._rows import calls, each_row, require_none

LEFT_OUT = re.compile(r"contiguous|stride\(|storage|gumbel")
"""These ask about the layout, or draw lots among equal values."""
ON_MATRICES = ("ops.linalg.decomposition", "ops.linalg.linalg", "scipy.scipy")


def dense(t):
    return t.clone(memory_format=torch.contiguous_format)


def transposed(t):
    backwards = tuple(reversed(range(t.ndim)))
    return dense(t.permute(backwards)).permute(backwards)


def channels_last(t):
    return dense(t.movedim(1, -1)).movedim(-1, 1) if t.ndim > 1 else dense(t)


def sliced(t):
    """Every second element of a buffer, from an offset. What lies between them must not be read."""
    filler = torch.nan if t.is_floating_point() or t.is_complex() else 1
    return torch.stack([torch.full_like(t, filler), dense(t)], -1)[..., 1]


def broadcast(t):
    """The first item along the first axis, in the place of each."""
    return t[:1].expand(t.shape) if t.ndim else t


def broadcast_last(t):
    return t[..., :1].expand(t.shape) if t.ndim else t


def repeated(t):
    return dense(broadcast(t))


def repeated_last(t):
    return dense(broadcast_last(t))


PLANS = [
    (dense, transposed, dense, 2),
    (dense, dense, transposed, 2),
    (dense, channels_last, dense, 3),
    (dense, sliced, sliced, 0),
    (repeated, broadcast, broadcast, 0),
    (repeated_last, broadcast_last, broadcast_last, 2),
]
"""A dense layout, those of the inputs and of the cotangents that must give the same, and the least rank worth trying.

A kernel may go by the strides of either one, so the two also differ.
"""


def laid_out(value, layout):
    if type(value) in (tuple, list):
        return type(value)(laid_out(item, layout) for item in value)
    return ms.from_torch(layout(ms.to_torch(value))) if type(value) is ms.Tensor else value


def outcome(call, layout, cotangent_layout):
    """The result, the inputs that changed, and the gradients."""

    def arguments():
        return {name: laid_out(value, layout) for name, value in cases.arguments_of(call.sample).items()}

    def gradients(given):
        def function(*values):
            replaced = given | dict(zip(names, values, strict=True))
            return cases.floating_outputs(call.row.evaluate("eager", call.spelling, replaced))

        names = cases.differentiable(given)
        outputs, pull_back = ms.vjp(function, *(given[name] for name in names))
        return outcomes.describe(pull_back(laid_out(cases.cotangents(outputs), cotangent_layout)))

    found = call.row.observe("eager", call.spelling, given := arguments())
    if cases.differentiable(given):
        found["gradients"] = attempt(gradients, arguments())
    return found


def faults(call, tally):
    tensors = tree.leaves(cases.arguments_of(call.sample), ms.Tensor)
    rank = max((x.ndim for x in tensors if not x._is_placeholder), default=-1)
    usual_outcome = functools.cache(lambda usual: attempt(outcome, call, usual, usual))
    for usual, layout, cotangent_layout, least_rank in PLANS:
        if rank < least_rank or "error" in (expected := usual_outcome(usual)):
            continue
        if (layout is dense and "gradients" not in expected) or (usual is not dense and is_degenerate(call, expected)):
            continue
        actual = attempt(outcome, call, layout, cotangent_layout)
        tally["calls with other layouts", "with gradients" if "gradients" in expected else "without"] += 1
        yield from outcomes.differences(without_rounding(expected), actual, f"{call}, {layout.__name__}")


def is_degenerate(call, expected):
    """Elements that share memory cannot each be written, and a matrix of equal rows is singular."""
    return expected["changed"] or (call.topic in ON_MATRICES and re.search("inf|nan", str(expected)))


@each_row
@pytest.mark.device_assert  # broadcasting an index can take it out of range
def test_the_layout_makes_no_difference(topic, row, tally):
    found = []
    for call in calls(topic, row, "2.10"):
        if not LEFT_OUT.search(call.spelling):
            found += faults(call, tally)
    require_none(found)
