import copy
import pickle

import mindspore as ms
import numpy as np
from mindspore import Tensor
from mindspore.common.initializer import One

from tests.oracle import Operator, given, raised, scenario

DATA = [
    "3", "1.0", "True", "1j", "[1]", "[1, 2.5]", "[True, 2]", "((1, 2), (3, 4))", "[]", "2**63",
    "np.ones(2)", "np.ones(2, np.int32)", "np.float64(1)", "np.uint16(7)",
    "np.arange(6).reshape(2, 3).T", "np.arange(3)[::-1]",
    "[np.ones(2, np.int32)]", "[np.ones(2, np.float16)]", "[np.float64(1)]", "[given(1), given(2)]", "ints(2)",
]  # fmt: skip
TO_PYTHON = "The result is a Python value."
PRINTED = [
    "given(1.5)", "given(123456.7)", "given(1e-7, 'float64')", "given(1.2345, 'float16')", "given(-2, 'int64')",
    "given(False, 'bool')", "Tensor(1 + 2j)", "given([1, -2.5, nan, inf, -inf])", "given([1e-300, 1], 'float64')",
    "given([1, -25, 100], 'int32')", "given([1 + 2j, -3.5], 'complex64')", "count(20)", "count(30, dtype='float16')",
    "count(30, dtype='int32')", "bools(14)", "count(1001, dtype='uint8')", "count(2, 3)", "count(1, 1)",
    "count(7, 7, dtype='int32')", "count(8, 2, 2, dtype='int8')", "count(2, 2, 1, 2, dtype='int64')", "count(3)[:0]",
]  # fmt: skip

TABLE = [
    Operator(
        "construct",
        ["Tensor(data)"],
        [f"data={data}" for data in DATA],
        ["data=None", "data=[[1], [1, 2]]", "data={1: 2}", "data=range(3)", "data=[None]"],
    ),
    Operator(
        "construct_as",
        ["Tensor(data, t)", "ms.tensor(data, t)"],
        [
            "data=[1.7, -1.7], t=ms.int32",
            "data=300, t=ms.uint8",
            "data=[2, 0], t=ms.bool_",
            "data=[0.1], t=ms.float64",
            "data=np.ones(2), t=ms.float16",
            "data=[1.5, 257], t=ms.bfloat16",
        ],
        ["data=[1], t=np.float32", "data=[1], t='float32'"],
    ),
    Operator("print", ["repr(x)", "str(x)"], [f"x={x}" for x in PRINTED], reads_values=TO_PYTHON),
    Operator("print_bfloat16", ["repr(given([1.5, 2, 1000.25], 'bfloat16'))"], [""], reads_values=TO_PYTHON),
    Operator(
        "to_python",
        ["bool(x)", "int(x)", "float(x)"],
        ["x=given(2.7)", "x=given([0], 'int32')"],
        ["x=floats(2)"],
        reads_values=TO_PYTHON,
    ),
    Operator(
        "as_index",
        ["[4, 5, 6][x]", "list(range(x))"],
        ["x=given(2, 'int32')"],
        ["x=given(1.0)"],
        reads_values=TO_PYTHON,
    ),
    Operator(
        "item", ["x.item()"], ["x=given([2.5])", "x=given([3], 'int32')"], ["x=floats(2)"], reads_values=TO_PYTHON
    ),
    Operator("tolist", ["x.tolist()"], ["x=count(2, 2)", "x=ints(2)"], reads_values=TO_PYTHON),
    Operator(
        "types",
        [
            "str(t)",
            "np.dtype(ms.dtype_to_nptype(t)).name",
            "ms.dtype_to_pytype(t).__name__",
            "ms.dtype.type_size_in_bytes(t)",
        ],
        [f"t=ms.{name}" for name in ("bool_", "byte", "ushort", "intp", "half", "double", "complex64")],
    ),
    Operator(
        "pytype_to_dtype",
        ["ms.pytype_to_dtype(t)"],
        ["t=int", "t=float", "t=bool", "t=np.int8", "t=np.dtype('float16')"],
        ["t=3"],
    ),
]


@scenario
def from_an_initializer():
    x = Tensor(shape=(2, 1), dtype=ms.int32, init=One())
    before = (x.shape, x.has_init)
    bad = [raised(Tensor, [1], shape=(1,)), raised(Tensor, shape=(1,), init=One())]
    return before, x.init_data(), x.has_init, bad


@scenario(releases=["2.0"])
def item_at_an_index():
    return given([[1, 2], [3, 4]]).item(2), given([[1, 2], [3, 4]]).item((0, 1))


@scenario(releases=["2.0"])
def repeat_repeats_each_element():
    return given([1, 2]).repeat(2), given([[1, 2]]).repeat(2, 0)


@scenario(releases=["2.10"])
def with_numpy():
    x = given([1, 2])
    return np.array(x), np.asarray(x, np.int8), np.ones(2) + x, np.ones(2) == x


@scenario(releases=["2.10"])
def copies():
    """2.0 cannot read its own pickles."""
    x = given([1, 2], "float16")
    return pickle.loads(pickle.dumps(x)), copy.deepcopy({"x": [x]}), x.copy()
