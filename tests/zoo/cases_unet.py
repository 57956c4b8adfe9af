"""A U-Net in training mode with a cross-entropy and Dice loss, written as the model zoo wrote networks."""

import mindspore.common.dtype as mstype
from mindspore import Tensor, nn
from mindspore.ops import functional as F
from mindspore.ops import operations as P

from tests.oracle import BOTH_MODES, floats, ints, scenario
from tests.zoo._fingerprint import fingerprint

CLASSES = 3


def block(inputs, outputs):
    return nn.SequentialCell(
        [
            nn.Conv2d(inputs, outputs, 3, weight_init="HeUniform"),
            nn.BatchNorm2d(outputs, momentum=0.99),
            nn.LeakyReLU(),
            nn.Conv2d(outputs, outputs, 3, has_bias=True, dilation=2),
            nn.GroupNorm(2, outputs),
            nn.Tanh(),
        ]
    )


class Up(nn.Cell):
    """Enlarge, pad to the size of the skipped features, and join them."""

    def __init__(self, enlarge, paddings, inputs, outputs):
        super().__init__()
        self.enlarge, self.pad, self.concat = enlarge, P.Pad(((0, 0), (0, 0)) + paddings), P.Concat(axis=1)
        self.block = block(inputs, outputs)

    def construct(self, x, skipped):
        return self.block(self.concat((self.pad(self.enlarge(x)), skipped)))


class UNet(nn.Cell):
    def __init__(self):
        super().__init__()
        self.down = nn.CellList([block(1, 4), block(4, 6), block(6, 8)])
        self.pools = nn.CellList([nn.AvgPool2d(2, 2), nn.AvgPool2d(3, 2, "same")])
        self.up1 = Up(nn.Conv2dTranspose(8, 6, 3, 2, has_bias=True), ((0, 0), (0, 0)), 12, 6)
        self.up2 = Up(nn.Conv2dTranspose(6, 4, 2, 2, "valid"), ((0, 1), (1, 0)), 8, 4)
        self.head = nn.Conv2d(4, CLASSES, 1, has_bias=True)

    def construct(self, x):
        first = self.down[0](x)
        second = self.down[1](self.pools[0](first))
        return self.head(self.up2(self.up1(self.down[2](self.pools[1](second)), second), first))


class Loss(nn.LossBase):
    def __init__(self):
        super().__init__()
        self.resize, self.crop = P.ResizeBilinearV2(align_corners=True), P.Slice()
        self.transpose, self.reshape, self.one_hot = P.Transpose(), P.Reshape(), P.OneHot(axis=-1)
        self.cross_entropy, self.softmax, self.sum = nn.SoftmaxCrossEntropyWithLogits(), P.Softmax(), P.ReduceSum()
        self.on, self.off = Tensor(1.0, mstype.float32), Tensor(0.0, mstype.float32)

    def construct(self, logits, labels):
        logits = self.crop(self.resize(F.cast(logits, mstype.float32), (24, 20)), (0, 0, 2, 2), (2, CLASSES, 20, 16))
        logits = self.reshape(self.transpose(logits, (0, 2, 3, 1)), (-1, CLASSES))
        wanted, found = self.one_hot(self.reshape(labels, (-1,)), CLASSES, self.on, self.off), self.softmax(logits)
        dice = 2 * self.sum(found * wanted, 0) / (self.sum(F.square(found), 0) + self.sum(wanted, 0))
        return self.get_loss(self.cross_entropy(logits, wanted)) + self.get_loss(1 - dice)


def run(compute_type):
    network = nn.WithLossCell(UNet().to_float(compute_type), Loss()).set_train()
    return fingerprint(network, floats(2, 1, 17, 13), ints(2, 20, 16, low=0, high=CLASSES), dtype=compute_type)


@scenario(modes=BOTH_MODES)
def in_float32():
    return run(mstype.float32)


@scenario
def in_float16():
    return run(mstype.float16)


# In a graph, the float16 gradients of 2.0 are 4e-3 from its float32 ones, ten times as far as in any other run.
@scenario(modes=("graph",), releases=("2.10",))
def in_float16_as_a_graph():
    return run(mstype.float16)
