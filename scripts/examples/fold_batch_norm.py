"""Fold each BatchNorm2d into the Conv2d before it, for inference, with `mindspore.rewrite`.

ms-compat run scripts/examples/fold_batch_norm.py
"""

import mindspore as ms
import numpy as np
from mindspore import nn
from mindspore.rewrite import Node, PatternEngine, Replacement, SymbolTree


class FoldBatchNorm(Replacement):
    """In inference a BatchNorm scales and shifts each channel, which a convolution's weight and bias can do."""

    def __init__(self):
        self.count = 0

    def build(self, pattern, is_chain_pattern, matched):
        conv_node, norm_node = matched.values()
        conv, norm = conv_node.get_instance(), norm_node.get_instance()
        if norm.use_batch_statistics:
            return []
        scale = norm.gamma / (norm.moving_variance + norm.eps).sqrt()
        bias = norm.beta + ((conv.bias if conv.has_bias else 0) - norm.moving_mean) * scale
        folded = nn.Conv2d(
            conv.in_channels, conv.out_channels, conv.kernel_size, conv.stride, conv.pad_mode, conv.padding,
            conv.dilation, conv.group, True, conv.weight * scale.reshape(-1, 1, 1, 1), bias,
        )  # fmt: skip
        self.count += 1
        name = f"{conv_node.get_name()}_folded"
        return [Node.create_call_cell(folded, norm_node.get_targets(), conv_node.get_args(), name=name)]


def fold(network):
    """The tree of `network` with its BatchNorms folded, and how many there were."""
    tree, replacement = SymbolTree.create(network), FoldBatchNorm()
    PatternEngine([nn.Conv2d, nn.BatchNorm2d], replacement).apply(tree)
    return tree, replacement.count


class Residual(nn.Cell):
    def __init__(self, channels):
        super().__init__()
        self.conv = nn.Conv2d(channels, channels, 3)
        self.norm = nn.BatchNorm2d(channels, moving_mean_init="normal", gamma_init=2)
        self.relu = nn.ReLU()

    def construct(self, x):
        return self.relu(x + self.norm(self.conv(x)))


class Classifier(nn.Cell):
    def __init__(self):
        super().__init__()
        stem = [nn.Conv2d(3, 8, 3, has_bias=True), nn.BatchNorm2d(8, moving_var_init=4), nn.ReLU()]
        self.features = nn.SequentialCell([*stem, Residual(8), Residual(8)])
        self.head = nn.Dense(8, 10)

    def construct(self, x):
        return self.head(self.features(x).mean((2, 3)))


def main():
    tree, count = fold(Classifier())
    images = ms.Tensor(np.random.RandomState(0).standard_normal((2, 3, 16, 16)), ms.float32)
    error = (tree.get_network()(images) - tree.get_origin_network()(images)).abs().max()
    print(tree.get_code())
    print(f"Folded {count} BatchNorms. The largest change in an output is {float(error):.1e}.")


if __name__ == "__main__":
    main()
