from tests.oracle import Operator


def after(x, change):
    """`x`, once a function has changed it in place."""
    change(x)
    return x


TABLE = [
    Operator(
        "layout",
        [
            "(x.T.is_contiguous(), x.T.contiguous().is_contiguous(), x.T.contiguous())",
            "(x.T.stride(), x.stride(0), x[1].storage_offset())",
        ],
        ["x=floats(2, 3)"],
    ),
    Operator(
        "kinds",
        ["x.is_signed()", "x.is_floating_point()", "ops.is_complex(x)", "x.type()", "ops.is_tensor(x)", "x.value()"],
        ["x=floats(2)", "x=ints(2, dtype='uint8')", "x=bools(2)", "x=given([1j], 'complex64')"],
    ),
    Operator(
        "casts",
        ["x.byte()", "x.short()", "x.type(ms.float16)", "x.type_as(ints(1))", "x.to('CPU', ms.int32)", "x.to('CPU')"],
        ["x=given([0.5, 2.75, 100])"],
    ),
    Operator("move_to", ["x.move_to(to)"], ["x=ints(2), to='CPU'"], ["x=ints(2), to='cpu'"]),
    Operator(
        "writes",
        [
            "after(x, lambda x: x.copy_(y))",
            "after(x, lambda x: x.set_dtype(y.dtype))",
            "after(param(x), lambda p: p.copy_(y))",
        ],
        ["x=ints(2, 2), y=ints(2, dtype='int64')"],
        helpers={"after": after},
    ),
    Operator("set_", ["after(x, lambda x: x.set_(y))"], ["x=ints(2, 2), y=ints(3)"], helpers={"after": after}),
    Operator(
        "bytes",
        [
            "Tensor(Tensor.convert_bytes_to_tensor(x.get_bytes(), (3, 2), x.dtype))",
            "ms.frombuffer(x.get_bytes(), dtype=ms.int16, count=3, offset=4)",
        ],
        ["x=ints(2, 3)"],
        reads_values="They are the result.",
    ),
    Operator(
        "mixed_precision_cast",
        ["ops.mixed_precision_cast(ms.float16, x)", "ops.mixed_precision_cast(ms.float16, (x, 1.5))"],
        ["x=floats(2)", "x=ints(2)", "x=floats(dtype='float64')", "x=floats(0, 2)"],
    ),
    Operator(
        "sequences",
        [
            "ops.tuple_len(items)",
            "ops.shape_mul(items)",
            "ops.tuple_reversed(items)",
            "ops.tuple_div(items, items)",
            "ops.tuple_getitem(items, -1)",
            "ops.tuple_equal(items, (4,))",
            "ops.make_range(*items)",
            "ops.is_sequence_value_unknown(items)",
            "ops.isconstant(items)",
        ],
        ["items=(4,)", "items=(2, 9, 3)"],
    ),
    Operator(
        "scalars",
        [
            f"ops.scalar_{name}(a, b)"
            for name in ["add", "sub", "mul", "div", "floordiv", "mod", "eq", "gt", "ge", "lt", "le"]
        ],
        ["a=7, b=2", "a=2.5, b=2.5"],
    ),
]
