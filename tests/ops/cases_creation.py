from tests.oracle import Operator

TABLE = [
    *(
        Operator(
            name,
            [
                f"ops.{name}(shape)",
                f"ops.{name}(shape, t)",
                f"ops.{name.title()}()(shape, t)",
                f"mint.{name}(shape, dtype=t)",
            ],
            ["shape=(2, 3)", "shape=2", "shape=(), t=ms.int32", "shape=(2,), t=ms.bool_"],
            ["shape=(-1,), t=ms.float32"],
        )
        for name in ("zeros", "ones")
    ),
    *(
        Operator(
            f"{name}_like",
            [f"ops.{name}_like(x)", f"ops.{name.title()}Like()(x)", f"ops.{name}_like(x, dtype=ms.int8)"],
            ["x=floats(2, 3)", "x=ints(2)"],
        )
        for name in ("zeros", "ones")
    ),
    Operator(
        "full",
        [
            "ops.full(shape, v)",
            "ops.full(shape, v, dtype=t)",
            "ops.fill(t, shape, v)",
            "ops.Fill()(t, shape, v)",
            "mint.full(shape, v, dtype=t)",
        ],
        ["shape=(2,), v=2.5", "shape=(2, 1), v=2.5, t=ms.float16", "shape=(), v=3, t=ms.int32"],
        ["shape=(2,), v='a', t=ms.float32"],
    ),
    Operator(
        "arange",
        ["ops.arange(*args)", "ops.arange(*args, dtype=ms.float16)", "mint.arange(*args)"],
        ["args=(4,)", "args=(1, 6, 2)", "args=(0, 1, 0.25)", "args=(5, 1, -2)"],
    ),
    Operator(
        "arange_of_tensors",
        ["ops.arange(a, b, c)"],
        ["a=given(1, 'int32'), b=given(4, 'int32'), c=given(1, 'int32')", "a=0, b=given(2, 'float64'), c=1"],
        ["a=0, b=4, c=0", "a=0, b='4', c=1"],
    ),
    Operator(
        "eye",
        ["ops.eye(n)", "ops.eye(n, m, t)", "ops.Eye()(n, m, t)"],
        ["n=2", "n=2, m=3, t=ms.int32"],
        ["n=-1", "n=2.0"],
    ),
    Operator(
        "one_hot",
        [
            "ops.one_hot(i, 3)",
            "ops.one_hot(i, 3, Tensor(on), Tensor(off), axis)",
            "ops.OneHot(axis)(i, 3, Tensor(on), Tensor(off))",
        ],
        [
            "i=given([0, 2], 'int64')",
            "i=given([0, -1, 2, 3], 'int32'), on=1.0, off=0.0, axis=-1",
            "i=ints(2, 2, low=0, high=3), on=0.9, off=0.05, axis=1",
            "i=ints(2, low=0, high=3), on=5, off=2, axis=0",
        ],
        ["i=floats(2), on=1.0, off=0.0, axis=-1", "i=ints(2), on=1.0, off=0.0, axis=2"],
    ),
]
