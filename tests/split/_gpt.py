"""A small GPT in the style of PanGu, with column and row cuts, and two ways of training it."""

import mindspore as ms
import numpy as np
from mindspore import Parameter, Tensor, nn, ops
from mindspore.common.initializer import initializer


class Linear(nn.Dense):
    def shard(self, product, bias):
        self.matmul.shard(product)
        self.bias_add.shard(bias)
        return self


def by_columns(inputs, outputs, dp, mp):
    return Linear(inputs, outputs, "normal", "zeros").shard(((dp, 1), (mp, 1)), ((dp, mp), (mp,)))


def by_rows(inputs, outputs, dp, mp):
    return Linear(inputs, outputs, "normal", "zeros").shard(((dp, mp), (1, mp)), ((dp, 1), (1,)))


class Block(nn.Cell):
    def __init__(self, width, heads, dp, mp, dropout):
        super().__init__()
        self.heads = heads
        self.first_norm, self.second_norm = nn.LayerNorm((width,)), nn.LayerNorm((width,))
        self.query, self.key, self.value = (by_columns(width, width, dp, mp) for _ in range(3))
        self.out, self.down = by_rows(width, width, dp, mp), by_rows(4 * width, width, dp, mp)
        self.up = by_columns(width, 4 * width, dp, mp)
        self.scores = ops.BatchMatMul(transpose_b=True).shard(((dp, mp, 1, 1), (dp, mp, 1, 1)))
        self.dropout = nn.Dropout(p=dropout)

    def construct(self, x):
        batch, length, width = x.shape
        h = self.first_norm(x)
        q, k, v = [
            layer(h).reshape(batch, length, self.heads, -1).transpose(0, 2, 1, 3)
            for layer in (self.query, self.key, self.value)
        ]
        scores = self.scores(q, k) / (width // self.heads) ** 0.5 - 1e4 * (1 - ops.tril(ops.ones((length, length))))
        mixed = ops.matmul(ops.softmax(scores), v).transpose(0, 2, 1, 3).reshape(x.shape)
        x = x + self.dropout(self.out(mixed))
        return x + self.down(ops.gelu(self.up(self.second_norm(x))))


class GPT(nn.Cell):
    """The loss ignores the label 0, of which the processes have different numbers."""

    def __init__(self, dp=1, mp=1, width=16, heads=4, depth=2, words=32, length=6, dropout=0.1):
        super().__init__()
        self.table = Parameter(initializer("normal", (words, width)))
        self.places = Parameter(initializer("normal", (length, width)))
        self.gather = ops.Gather().shard(((mp, 1), (dp, 1)))
        self.blocks = nn.SequentialCell([Block(width, heads, dp, mp, dropout) for _ in range(depth)])
        self.head = ops.MatMul(transpose_b=True).shard(((dp, 1), (mp, 1)))

    def construct(self, ids, labels):
        x = self.blocks(self.gather(self.table, ids, 0) + self.places)
        logits = self.head(x.reshape(-1, x.shape[-1]), ops.cast(self.table, ms.float32))
        return ops.cross_entropy(logits, labels.reshape(-1), ignore_index=0)


class ClippedStep(nn.TrainOneStepWithLossScaleCell):
    """As the model zoo writes it."""

    def __init__(self, network):
        optimizer = nn.AdamWeightDecay(network.trainable_params(), 1e-3, weight_decay=0.1)
        super().__init__(network, optimizer, nn.DynamicLossScaleUpdateCell(1024.0, 2, 5))

    def construct(self, ids, labels):
        loss = self.network(ids, labels)
        status, scale = self.start_overflow_check(loss, self.scale_sense)
        gradients = self.grad(self.network, self.weights)(ids, labels, ops.cast(scale, loss.dtype))
        gradients = self.grad_reducer([gradient / scale for gradient in gradients])
        gradients = ops.clip_by_global_norm(gradients, 0.5)
        if not self.process_loss_scale(self.get_overflow_status(status, gradients)):
            self.optimizer(gradients)
        return loss


def batch(step, rank=0, ranks=1, words=32, length=6):
    ids = np.random.default_rng(step % 3).integers(words, size=(8, length + 1)).astype(np.int32)
    ids[:3, 3:] = 0
    ids = np.split(ids, ranks)[rank]
    return Tensor(ids[:, :-1]), Tensor(ids[:, 1:])
