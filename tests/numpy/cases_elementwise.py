from tests.numpy._rows import Row, each
from tests.oracle import Bug

TRIGONOMETRIC = "sin cos tan sinh cosh tanh arctan arcsinh"

TABLE = [
    Row(
        "of_any_number",
        each("abs absolute fabs negative positive square sign ceil fix trunc exp2 deg2rad radians rad2deg cbrt", "x"),
        ["x=floats(2, 2)", "x=ints(3)", "x=floats(2, dtype='float16')", "x=floats(dtype='float64')"],
    ),
    Row("rounding_truth_values", each("ceil fix trunc", "x"), ["x=bools(3)"]),
    Row(
        "of_floats",
        each("exp expm1 floor rint around round log log2 log10 log1p reciprocal", "x"),
        ["x=positive(2, 2)", "x=given([0.5, 1.5, 2.5], 'float16')", "x=positive()"],
        ["x='1'"],
    ),
    Row(
        "sqrt",
        [*each("sqrt log", "x"), "mnp.sqrt(y)", *each("sqrt log", "x, t")],
        [
            "x=[1.0, 4.0]",
            "x=2.0",
            Bug("x=given([-1, 0, inf])", "2.0", "the logarithm of infinity is finite"),
            "x=floats(0)",
            "y=ints(2)",
            "x=positive(2), t=ms.float16",
            "x=given([5, 50]), t=ms.int32",
        ],
    ),
    Row(
        "trigonometric",
        [*each(TRIGONOMETRIC, "x"), *each("arcsin arccos arctanh", "y"), "mnp.arccosh(z)", "mnp.arctan2(a, b)"],
        [
            "x=floats(3)",
            "x=ints(2, high=4, dtype='int8')",
            "x=ints(2, dtype='int64')",
            "y=given([-0.5, 0.2])",
            "z=ints(2)",
            "a=floats(3), b=floats(2, 1)",
            "a=ints(2), b=floats(2, dtype='float16')",
        ],
        ["x=1.0"],
    ),
    Row(
        "special_values",
        ["mnp.around(x, n)", "mnp.reciprocal(i)", *each("invert bitwise_not around", "i"), "mnp.sign(z)"],
        [
            "x=given([0.125, 2.675, -1.005]), n=2",
            "x=[15, 25], n=1",
            "i=given([1, -1, 2], 'int32')",
            "z=[0, nan, -2]",
        ],
        ["x=floats(1), n=-1", "x=floats(1), n=1.0", "z=bools(2)"],
    ),
    Row(
        "arithmetic",
        [
            *each(
                "add subtract multiply divide true_divide power float_power floor_divide remainder mod fmod divmod",
                "x, y",
            ),
            *each("maximum minimum heaviside copysign", "x, y"),
            *each("add divide float_power divmod maximum copysign", "x, y, t"),
        ],
        [
            "x=positive(2, 3), y=positive(3)",
            "x=ints(3, low=-9), y=ints(2, 1, high=4)",
            "x=ints(2), y=positive(2, dtype='float16')",
            "x=positive(2, dtype='float64'), y=positive(2, dtype='float64', seed=1)",
            "x=positive(2), y=positive(2, seed=1), t=ms.float16",
        ],
        ["x=floats(2), y=floats(3)"],
    ),
    Row(
        "with_a_number",
        each("add subtract divide power floor_divide remainder divmod maximum minimum copysign heaviside", "x, y"),
        [
            "x=positive(2, dtype='float16'), y=2.5",
            "x=positive(2, dtype='float16'), y=2",
            "x=ints(3, dtype='int8'), y=2",
            "x=ints(3), y=2.5",
        ],
    ),
    Row(
        "remainders",
        each("remainder fmod", "x, y"),
        ["x=given([1, -1, 7.5]), y=given([0.1, 0.1, -2])", "x=[7, -7, 7], y=[-2, 2, 0]"],
    ),
    Row(
        "smooth",
        [*each("hypot logaddexp logaddexp2", "x, y"), *each("maximum minimum", "a, b"), "mnp.heaviside(z, 0.5)"],
        [
            "x=floats(3), y=floats(2, 1)",
            "a=[nan, 1, 2], b=[0, nan, 3]",
            "a=1, b=2.5",
            "z=given([-1, 0, 1])",
        ],
    ),
    Row(
        "clip",
        ["mnp.clip(x, low, high)"],
        [
            "x=floats(4), low=-0.5, high=0.5",
            "x=ints(4), low=2.5, high=None",
            "x=floats(3, dtype='float16'), low=None, high=0.1",
            "x=ints(3), low=floats(3), high=5",
            "x=given([0, 1, 2]), low=0, high=2",
            "x=ints(2), low=5, high=1",
        ],
        ["x=floats(2), low=None, high=None"],
    ),
    Row(
        "integers",
        each("bitwise_and bitwise_or bitwise_xor gcd lcm", "x, y"),
        ["x=ints(4, low=-20, high=20), y=given([[0], [6]], 'int32')", "x=ints(2, dtype='int8'), y=6"],
    ),
    Row(
        "whole_floats",
        each("gcd lcm", "Tensor(x), Tensor(y)"),
        ["x=[12.0, -9.0], y=6.0"],
        reads_values="it checks them",
    ),
    Row(
        "comparisons",
        [
            *each("equal not_equal less less_equal greater greater_equal isclose array_equal array_equiv", "x, y"),
            *each("equal less", "x, y, t"),
            *each("logical_and logical_or logical_xor", "p, q"),
            "mnp.logical_not(p)",
        ],
        [
            "x=ints(4, high=3), y=ints(2, 1, high=3)",
            "x=given([1, nan]), y=given([1, nan])",
            "x=given([1, 1]), y=given(1)",
            "x=ints(3), y=4.5, t=ms.float32",
            "p=bools(4), q=bools(2, 1)",
            "p=[0, 2]",
        ],
        ["x=ints(2), y=ints(3)"],
    ),
    Row(
        "tolerances",
        ["mnp.isclose(x, y, *a)", "mnp.array_equal(x, y, on)"],
        ["x=[1.0, 2.0, nan], y=[2.0, 1.0, nan], a=(0.5, 0.0, True)", "x=[1.0, nan], y=[1.0, nan], on=True"],
        ["x=1, y=1, on=1"],
    ),
    Row(
        "kinds_of_value",
        [
            *each("isfinite isinf isnan isposinf isneginf signbit", "x"),
            *each("isnan signbit", "x, t"),
            "[mnp.isscalar(v) for v in items]",
        ],
        ["x=given([nan, inf, -inf, -0.0, -1])", "x=ints(2, low=-5)", "items=[1, 2.5, True, 'a', [1], None, ints()]"],
        ["x=floats(2), t=ms.int32"],
    ),
]
