from tests.oracle import Operator

TABLE = [
    Operator(
        "concat",
        ["ops.concat((x, y), axis)", "ops.cat([x, y], axis)", "ops.Concat(axis)((x, y))", "mint.cat((x, y), axis)"],
        ["x=floats(2, 3), y=floats(1, 3), axis=0", "x=ints(2, 3), y=ints(2, 1), axis=-1"],
        ["x=floats(2, 3), y=floats(1, 2), axis=0", "x=floats(2), y=floats(2), axis=1"],
    ),
    Operator(
        "stack",
        ["ops.stack((x, y), axis)", "ops.Stack(axis)([x, y])", "mint.stack((x, y), axis)"],
        ["x=floats(2, 3), y=floats(2, 3, seed=1), axis=-1", "x=given(1), y=given(2), axis=0"],
        ["x=floats(2), y=floats(3), axis=0"],
    ),
    Operator(
        "stack_of_two_types",
        ["ops.stack((x, y))"],
        [],
        ["x=floats(2), y=ints(2)"],
    ),
    Operator(
        "split",
        ["ops.split(x, size, axis)", "x.split(size, axis)", "mint.split(x, size, axis)"],
        ["x=floats(6), size=2, axis=0", "x=floats(2, 5), size=2, axis=-1", "x=floats(2, 5), size=[1, 4], axis=1"],
        ["x=floats(5), size=[1, 2], axis=0", "x=floats(5), size=0, axis=0", "x=floats(5), size=1, axis=1"],
    ),
    Operator(
        "Split",
        ["ops.Split(axis, n)(x)"],
        ["x=floats(6), axis=0, n=2", "x=floats(2, 6), axis=-1, n=3"],
        ["x=floats(5), axis=0, n=2"],
    ),
    Operator(
        "chunk",
        ["ops.chunk(x, n, axis)", "x.chunk(n, axis)", "mint.chunk(x, n, axis)"],
        ["x=floats(2, 5), n=3, axis=1", "x=floats(2), n=3, axis=0"],
        ["x=floats(2), n=0, axis=0"],
    ),
    Operator(
        "unstack",
        ["ops.unstack(x, axis)", "ops.Unstack(axis)(x)", "ops.unbind(x, axis)", "x.unbind(axis)"],
        ["x=floats(2, 3), axis=0", "x=floats(2, 3), axis=-1"],
        ["x=floats(2, 3), axis=2"],
    ),
    Operator(
        "tile",
        ["ops.tile(x, dims)", "ops.Tile()(x, dims)", "x.tile(dims)", "mint.tile(x, dims)"],
        ["x=floats(2, 3), dims=(2, 1)", "x=ints(2), dims=(2, 1, 2)", "x=floats(2, 2), dims=(2,)"],
        ["x=floats(2), dims=(-1,)"],
    ),
    Operator(
        "repeat_interleave",
        [
            "ops.repeat_interleave(x, n, axis)",
            "x.repeat_interleave(n, axis)",
            "x.repeat(n, axis=axis)",
            "mint.repeat_interleave(x, n, axis)",
        ],
        ["x=floats(2, 3), n=2, axis=1", "x=floats(2, 3), n=[2, 1], axis=0", "x=ints(2, 2), n=2, axis=None"],
    ),
]
