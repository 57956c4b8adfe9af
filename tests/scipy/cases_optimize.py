"""Minimizing, and the assignment problem."""

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops
from mindspore.scipy import optimize

from tests.oracle import Operator
from tests.oracle.cases import raised, scenario

SIGNATURES = {"scipy.optimize.linear_sum_assignment": "the default limit is an int, which needs no device"}


def rosenbrock(x):
    return (100 * (x[1:] - x[:-1] ** 2) ** 2 + (1 - x[:-1]) ** 2).sum()


def bowl(x, centre=1.0):
    return ((x - centre) ** 2 * Tensor([1, 4, 9], x.dtype)).sum()


def summary(found):
    matrix = None if found.hess_inv is None else found.hess_inv.astype(ms.float32)
    counts = [int(count) for count in (found.status, found.nfev, found.njev, found.nit)]
    return found.x.astype(ms.float32), bool(found.success), round(found.fun, 3), counts, matrix


@scenario
def first_steps_down_a_valley():
    start = Tensor([-1.2, 1.0, 0.5], ms.float64)
    methods = [("BFGS", {}), ("LBFGS", {}), ("LBFGS", {"history_size": 1})]
    return [summary(optimize.minimize(rosenbrock, start, method=m, options={"maxiter": 4, **o})) for m, o in methods]


@scenario
def convergence():
    start = Tensor([0.0, 3.0, -2.0], ms.float32)
    loose = {"gtol": 0.5, "norm": 2}
    return [
        summary(optimize.minimize(bowl, start, (2.0,), "bfgs", options=loose)),
        summary(optimize.minimize(bowl, start, method="lbfgs", jac=ms.grad(bowl), options=loose)),
        summary(optimize.minimize(lambda x: -x.sum(), start, method="bfgs", options={"line_search_maxiter": 2})),
    ]


@scenario(tolerance=1e-4)
def line_searches():
    start, results = Tensor([0.0, 3.0, -2.0], ms.float32), []
    downhill = -ms.grad(bowl)(start)
    known = {"gfk": -downhill, "old_fval": bowl(start), "old_old_fval": bowl(start) + 5}
    for scale, options in ((1, {}), (0.001, {}), (0.001, {"maxiter": 2}), (0.02, {"c2": 0.1}), (1, known)):
        found = optimize.line_search(bowl, start, downhill * scale, **options)
        counts = [int(count) for count in (found.failed, found.nit, found.nfev, found.ngev, found.k, found.status)]
        results.append((counts, found.a_k, found.f_k, found.g_k))
    return results


@scenario(releases=("2.10",))
def within_bounds():
    start, results = Tensor([0.0, 0.5, -0.5], ms.float32), []
    constraints = [lambda x: x[0] + x[1] - 30, lambda x: x[2] - 20]
    for bounds in ({"lower": -1.0, "upper": 0.8}, {"lower": -1.0}, {"upper": 0.8, "obj_weight": 0.5}):
        options = {"rounds": 3, "steps": 6, **bounds}
        found = optimize.minimize(bowl, start, method="Lagrange", constraints=constraints, options=options)
        results.append([found.succeeded, *map(np.float32, found[1:3])])
    return results


@scenario
def refusals():
    start = ops.zeros(3, ms.float32)
    calls = ({}, {"method": "Powell"}, {"method": "BFGS", "args": [1]}, {"method": "BFGS", "options": {"other": 1}})
    return [raised(optimize.minimize, bowl, start, **options) for options in calls]


TABLE = [
    Operator(
        "linear_sum_assignment",
        ["optimize.linear_sum_assignment(x, most)", "optimize.linear_sum_assignment(x, most, limit)"],
        [
            "x=floats(3, 3), most=False",
            "x=floats(2, 4), most=True",
            "x=floats(4, 3, dtype='float64'), most=False",
            "x=floats(3, 4), most=False, limit=given(2, 'int64')",
        ],
        ["x=floats(3), most=False"],
        helpers={"optimize": optimize},
        reads_values="SciPy solves it",
    )
]
