"""Where a release has no gradient, or a wrong one, ours is the slope of our result, which the recordings hold."""

import numpy as np

import ms_compat as ms
from tests.oracle import cases
from tests.replays._rows import calls, each_row, require_none

STEPS = (1e-6, 1e-3)
"""The larger one is for a result that is rounded to float32 whatever the input."""
TOLERANCES = {"Float16": 2e-2, "BFloat16": 1e-1}
CHECKED, KINK, WRONG = "by finite differences", "at a kink, a jump or a pole", "wrong"
HIDDEN_KINKS = ("[2, 2, 2], [-1, -2, -3], [0.9, 0.1, 0.3]",)
"""A grey pixel has no hue. The slope there is the same to both sides, but is not linear in the direction."""


def slopes(call, name, direction):
    """For each step, the slopes to the left and to the right of the weighted sum of the outputs, in float64."""

    def outputs(step):
        arguments = cases.arguments_of(call.sample)
        arguments |= {key: arguments[key].astype(ms.float64) for key in cases.differentiable(arguments)}
        arguments[name] = arguments[name] + ms.Tensor(step * direction)
        return cases.floating_outputs(call.row.evaluate("eager", call.spelling, arguments))

    def slope(step):
        parts = list(zip(outputs(step), middle, cases.cotangents(middle), strict=True))
        if any(moved.shape != y.shape for moved, y, _ in parts):
            return np.nan
        return sum(float(((moved - y).astype(ms.float64) * weights).sum()) for moved, y, weights in parts) / step

    middle = outputs(0)
    if any(y.itemsize < 4 for y in middle):
        raise TypeError("the result has half precision")
    return [(slope(-step), slope(step)) for step in STEPS]


def direction_from(x):
    """Uneven, and of both signs. The gradient of a function of symmetric matrices holds only among those."""
    values = x.astype(ms.float64).asnumpy()
    direction = np.random.RandomState(0).uniform(0.5, 1.5, x.shape) * np.resize([1, 1, -1], x.shape)
    is_symmetric = x.ndim > 1 and np.array_equal(values, values.swapaxes(-1, -2))
    return np.asarray((direction + direction.swapaxes(-1, -2)) / 2 if is_symmetric else direction)


def verdict(call, name, x, gradient):
    direction = direction_from(x)
    try:
        found = slopes(call, name, direction)
    except (TypeError, ValueError):
        return "with no form in float64"
    smooth = [(left + right) / 2 for left, right in found if abs(left - right) <= 0.02 * abs(left + right) + 1e-5]
    terms = direction.ravel() * gradient["values"]
    allowance = TOLERANCES.get(gradient["dtype"], 1e-3) * np.abs(terms).sum() + 1e-6
    if any(abs(slope - terms.sum()) <= allowance for slope in smooth):
        return CHECKED
    jumps = abs(found[0][1]) > 100 * abs(found[1][1]) > 0
    return KINK if jumps or not smooth or any(kink in call.sample for kink in HIDDEN_KINKS) else WRONG


@each_row
def test_the_gradient_is_the_slope(topic, row, release, tally):
    faults = []
    for call in calls(topic, row, release):
        outcome = {} if call.has_recorded_gradients() else call.run()
        if "gradient error" in outcome and cases.floating_outputs(row.call(call.sample, call.spelling)):
            tally["gradients", "refused here too"] += 1
        elif gradients := outcome.get("gradients"):
            arguments = cases.arguments_of(call.sample)
            pairs = zip(cases.differentiable(arguments), gradients.get("tuple", [gradients]), strict=True)
            with np.errstate(all="ignore"):
                verdicts = {name: verdict(call, name, arguments[name], gradient) for name, gradient in pairs}
            faults += [
                f"{call}: the gradient of {name} is not the slope" for name in verdicts if verdicts[name] == WRONG
            ]
            tally["gradients", next((x for x in verdicts.values() if x != CHECKED), CHECKED)] += 1
    require_none(faults)
