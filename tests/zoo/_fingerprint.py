"""What the network cases compare: names, outputs and every gradient, from repeatable weights."""

import zlib

import mindspore as ms
import numpy as np
from mindspore import ParameterTuple, Tensor, nn
from mindspore.ops import composite as C


class WithGradients(nn.Cell):
    def __init__(self, network):
        super().__init__(auto_prefix=False)
        self.network = network
        self.weights = ParameterTuple(network.trainable_params())
        self.grad = C.GradOperation(get_by_list=True)

    def construct(self, *inputs):
        return self.grad(self.network, self.weights)(*inputs)


def fingerprint(network, *inputs, dtype=ms.float32):
    """The results are cast to `dtype`, which sets how closely they must agree."""
    for parameter in network.trainable_params():
        noise = np.random.RandomState(zlib.crc32(parameter.name.encode())).standard_normal(parameter.shape)
        values = noise / np.sqrt(noise[0].size) if noise.ndim > 1 else noise / 10 + ("gamma" in parameter.name)
        parameter.set_data(Tensor(values, ms.float32))
    output = network(*inputs)
    gradients = WithGradients(network)(*inputs)
    names = [parameter.name for parameter in network.trainable_params()]
    return output.astype(dtype), {name: gradient.astype(dtype) for name, gradient in zip(names, gradients)}
