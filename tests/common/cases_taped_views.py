"""Writes to views and to their sources under a gradient."""

import mindspore as ms
from mindspore import ops

from tests.oracle import BOTH_MODES, given, scenario
from tests.oracle.samples import count

WHOLE_ROWS = ["a[0]", "a.view(6)", "a.reshape(3, 2)", "ops.stop_gradient(a)"]
VIEWS = [*WHOLE_ROWS, "a[:, 1:]", "a.narrow(1, 1, 2)", "a.chunk(2)[0]", "a.T", "ops.unstack(a)[1]", "ops.diagonal(a)"]
VIEWS += ["a.view(6)[1:5].view(2, 2)"]


def outcome(function):
    """The outputs, and the gradients of the first."""
    return ms.value_and_grad(function, (0, 1), has_aux=True)(count(2, 3) + 1, given(9.0))


def after(view, write):
    def function(x, w):
        names = {"a": x * 1, "w": w, "ops": ops}
        exec(f"b = {view}; {write}", names)
        return (names["a"] * x).sum() + 100 * names["b"].sum(), names["a"] * 1, names["b"] * 1

    return outcome(function)


@scenario
def setting_items_reaches_only_what_was_indexed():
    writes = ["b[0] = w", "a[0] = w", "b[b > 2] = w", "b += w", "b[0] = w; a[:, 1] = w * w"]
    return {f"b = {view}; {write}": after(view, write) for view in VIEWS for write in writes}


@scenario(releases=["2.10"])
def copying_reaches_every_view():
    """The values alone: the gradients are among the bugs."""
    writes = ["b.copy_(w)", "a.copy_(w)"]
    return {f"b = {view}; {write}": after(view, write)[0] for view in WHOLE_ROWS for write in writes}


def swap(x, w):
    a = x * w
    first = a[0]
    a[0] = a[1]
    a[1] = first
    return (a * x).sum(), a


def recurrence(x, w):
    a = x * 1
    for i in range(1, 3):
        a[:, i] = a[:, i - 1] * w
    return (a * a).sum(), a


def overwriting_what_was_used(x, w):
    a = x * 1
    square, flat = a * a, a.reshape(6)
    a[0] += w
    return (square * a).sum() + flat.sum(), a, flat


@scenario(modes=BOTH_MODES)
def loops_of_reads_and_writes():
    return [outcome(function) for function in (swap, recurrence)]


@scenario(modes=BOTH_MODES, releases=["2.0"])
def the_backward_pass_reads_the_old_values():
    """That of eager 2.10 reads the new ones, which is among the bugs."""
    return outcome(overwriting_what_was_used)
