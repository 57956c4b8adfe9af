from tests.oracle import Operator

SIGNED = [
    "x=floats(2, 3)",
    "x=given([-2.5, -0.5, 0, 0.5, 1.5])",
    "x=floats(3, dtype='float16')",
    "x=floats(dtype='float64')",
]
POSITIVE = ["x=positive(2, 3)", "x=positive(3, dtype='float16')", "x=positive(dtype='float64')"]
INTEGER = ["x=given([-3, 0, 4], 'int32')"]


def unary(name, samples, *spellings):
    every = [f"ops.{name}(x)", f"ops.{name.title()}()(x)", f"x.{name}()", f"mint.{name}(x)", *spellings]
    return Operator(name, every, samples)


TABLE = [
    unary("neg", SIGNED + INTEGER, "-x", "ops.negative(x)"),
    unary("abs", [*SIGNED, *INTEGER, "x=ints(3, dtype='uint8')"], "ops.absolute(x)"),
    unary("sign", SIGNED + INTEGER),
    unary("square", [*SIGNED, *INTEGER, "x=given([300], 'uint16')"]),
    unary("sqrt", [*POSITIVE, "x=ints(3)"]),
    unary("rsqrt", POSITIVE),
    unary("reciprocal", POSITIVE),
    unary("exp", SIGNED),
    unary("log", POSITIVE),
    unary("sin", SIGNED),
    unary("cos", SIGNED),
    unary("tan", SIGNED),
    unary("erf", SIGNED),
    unary("floor", SIGNED),
    unary("ceil", SIGNED),
    unary("round", SIGNED, "round(x)"),
    Operator("not_a_tensor", ["ops.exp(x)", "ops.Sqrt()(x)", "ops.neg(x)"], [], ["x=np.ones(2)", "x=[1.0]", "x=None"]),
]
