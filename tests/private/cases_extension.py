import mindspore as ms
import numpy as np

from tests.oracle import scenario


@scenario(releases=("2.10",))
def classes_of_the_types():
    from mindspore._c_expression import typing

    kinds = ["Type", "Number", "Bool", "Int", "UInt", "Float", "BFloat", "Complex", "TensorType"]
    types = [ms.bool_, ms.int8, ms.uint8, ms.float16, ms.bfloat16, ms.complex64, ms.dtype.tensor_type]
    found = [[kind for kind in kinds if isinstance(dtype, getattr(typing, kind))] for dtype in types]
    of_bytes = ms.TensorType(ms.int8)
    equal = [of_bytes == other for other in (ms.int8, ms.dtype.TensorType(ms.int8), ms.TensorType(ms.int16))]
    return found, str(of_bytes), repr(of_bytes), str(of_bytes.element_type()), equal


@scenario(releases=("2.10",))
def what_libraries_ask_of_the_extension():
    from mindspore._c_expression import MSContext, ParamInfo, TensorPy, is_reboot_node

    info = ParamInfo()
    info.name = "first"
    twin = info.clone()
    twin.name = "second"
    return (
        MSContext.get_instance().get_ascend_soc_version(),
        is_reboot_node(),
        [info.name, twin.name, info.requires_grad, ParamInfo().name],
        [isinstance(x, TensorPy) for x in (ms.Tensor(1), ms.Parameter(ms.Tensor(1.0)), np.ones(1))],
        ms.Tensor(TensorPy([[], []], ms.int64)),
        ms.Tensor(TensorPy(shape=(2, 3), dtype=ms.float16)).shape,
    )
