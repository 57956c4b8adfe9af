from tests.oracle import Operator

VALUES = [
    "p=Parameter(floats(3), 'p'), v=floats(3, seed=1)",
    "p=Parameter(floats(3), 'p'), v=ints(3)",
    "p=Parameter(ints(1), 'p'), v=2",
]
BAD_VALUES = ["p=Parameter(floats(3), 'p'), v=floats(2)", "p=Parameter(ints(3), 'p'), v=floats(3)"]

TABLE = [
    Operator(
        "assign",
        ["ops.assign(p, v)", "ops.Assign()(p, v)"],
        [*VALUES[:2], "p=floats(3), v=floats(3, seed=1)"],
        BAD_VALUES,
    ),
    Operator("assign_add", ["ops.assign_add(p, v)", "ops.AssignAdd()(p, v)"], VALUES, BAD_VALUES),
    Operator("assign_sub", ["ops.assign_sub(p, v)", "ops.AssignSub()(p, v)"], VALUES, BAD_VALUES),
    Operator(
        "pass_through",
        [
            "ops.depend(x * 2, y)",
            "ops.Depend()(x * 2, y)",
            "ops.stop_gradient(x) * y",
            "ops.identity(x) * y",
            "nn.Identity()(x) * y",
        ],
        ["x=floats(3), y=floats(3, seed=1)"],
    ),
]
