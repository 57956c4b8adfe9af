"""Exports a function of Tensors, and runs the file on other inputs."""

import mindspore as ms
import numpy as np
import onnxruntime
import pytest
import torch
from mindspore import Tensor, nn

from ms_compat import to_torch
from ms_compat._core import tree

each_format = pytest.mark.parametrize("file_format", ["PT2", "ONNX"])


class Applying(nn.Cell):
    def __init__(self, function):
        super().__init__()
        self.function = function

    def construct(self, *inputs):
        return self.function(*inputs)


def exported(net, file_format, *examples):
    """The file, as a function from Tensors to a list of arrays."""
    ms.export(net if isinstance(net, nn.Cell) else Applying(net), *examples, file_name="net", file_format=file_format)
    if file_format == "PT2":
        module = torch.export.load("net.pt2").module()
        return lambda *inputs: [
            t.numpy(force=True) for t in tree.leaves(module(*(to_torch(x).cpu() for x in inputs)), torch.Tensor)
        ]
    session = onnxruntime.InferenceSession("net.onnx")
    return lambda *inputs: session.run(
        None, {slot.name: x.asnumpy() for slot, x in zip(session.get_inputs(), inputs, strict=True)}
    )


def check_table(table, file_format, examples, *others):
    """Export each expression of `table` in one network. On each of `others`, the file must do what eager code does."""
    names, scope = (
        list(examples),
        {"__name__": "table", "ms": ms, "mint": ms.mint, "nn": nn, "ops": ms.ops, "Tensor": Tensor},
    )

    def results(*inputs):
        return [eval(text, {**scope, **dict(zip(names, inputs, strict=True))}) for text in table]

    run = exported(results, file_format, *examples.values())
    for other in others:
        inputs = [other[name] for name in names]
        wanted = [
            (text, x) for text, result in zip(table, results(*inputs), strict=True) for x in tree.leaves(result, Tensor)
        ]
        for got, (text, x) in zip(run(*inputs), wanted, strict=True):
            np.testing.assert_allclose(got, x.asnumpy(), rtol=1e-4, atol=1e-5, err_msg=text, strict=True)
