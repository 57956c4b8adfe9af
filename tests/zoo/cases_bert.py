"""A BERT encoder with its masked-word loss, written as the model zoo wrote networks."""

import math

import mindspore.common.dtype as mstype
import numpy as np
from mindspore import Parameter, Tensor, nn
from mindspore.common.initializer import TruncatedNormal, initializer
from mindspore.ops import functional as F
from mindspore.ops import operations as P

from tests.oracle import BOTH_MODES, given, ints, scenario
from tests.zoo._fingerprint import fingerprint

WORDS, LENGTH, WIDTH, HEADS = 40, 10, 16, 4


def dense(inputs, outputs, compute_type, activation=None):
    return nn.Dense(inputs, outputs, TruncatedNormal(0.02), activation=activation).to_float(compute_type)


class Embeddings(nn.Cell):
    def __init__(self):
        super().__init__()
        self.words = Parameter(initializer("normal", [WORDS, WIDTH]), name="words")
        self.places = Parameter(initializer("normal", [2 * LENGTH, WIDTH]), name="places")
        self.segments = Parameter(initializer("normal", [2, WIDTH]), name="segments")
        self.norm = nn.LayerNorm((WIDTH,))
        self.gather, self.one_hot, self.matmul = P.Gather(), P.OneHot(), P.MatMul()
        self.slice, self.reshape = P.StridedSlice(), P.Reshape()
        self.on, self.off = Tensor(1.0, mstype.float32), Tensor(0.0, mstype.float32)

    def construct(self, words, segments):
        x = self.gather(self.words, words, 0)
        flags = self.one_hot(self.reshape(segments, (-1,)), 2, self.on, self.off)
        x += self.reshape(self.matmul(flags, self.segments), F.shape(x))
        x += F.expand_dims(self.slice(self.places, (0, 0), (LENGTH, WIDTH), (1, 1)), 0)
        return self.norm(x)


class Attention(nn.Cell):
    def __init__(self, compute_type):
        super().__init__()
        self.projection = dense(WIDTH, 3 * WIDTH, compute_type)
        self.output = dense(WIDTH, WIDTH, compute_type)
        self.split, self.transpose, self.reshape, self.cast = P.Split(1, 3), P.Transpose(), P.Reshape(), P.Cast()
        self.scores, self.mix = P.BatchMatMul(transpose_b=True).shard(((1, 1, 1, 1),) * 2), P.BatchMatMul()
        self.mul, self.sub, self.dtype = P.Mul(), P.Sub(), P.DType()
        self.softmax, self.dropout = nn.Softmax(), nn.Dropout(p=0.1)
        self.scale = 1 / math.sqrt(WIDTH / HEADS)

    def heads(self, x):
        return self.transpose(self.reshape(x, (-1, LENGTH, HEADS, WIDTH // HEADS)), (0, 2, 1, 3))

    def construct(self, x, mask):
        queries, keys, values = self.split(self.projection(x))
        scores = self.mul(self.scores(self.heads(queries), self.heads(keys)), self.scale)
        hidden = self.sub(self.cast(F.tuple_to_array((1.0,)), self.dtype(scores)), self.cast(mask, self.dtype(scores)))
        weights = self.dropout(self.softmax(scores + hidden * -10000.0))
        mixed = self.transpose(self.mix(weights, self.heads(values)), (0, 2, 1, 3))
        return self.output(self.reshape(mixed, (-1, WIDTH)))


class Layer(nn.Cell):
    def __init__(self, compute_type):
        super().__init__()
        self.attention = Attention(compute_type)
        self.widen = dense(WIDTH, 2 * WIDTH, compute_type, "gelu")
        self.narrow = dense(2 * WIDTH, WIDTH, compute_type)
        self.norms = nn.CellList([nn.LayerNorm((WIDTH,)), nn.LayerNorm((WIDTH,))])
        self.add, self.cast = P.Add(), P.Cast()

    def construct(self, x, mask):
        x = self.norms[0](self.add(x, self.cast(self.attention(x, mask), mstype.float32)))
        return self.norms[1](self.add(x, self.cast(self.narrow(self.widen(x)), mstype.float32)))


class Bert(nn.Cell):
    def __init__(self, compute_type):
        super().__init__()
        self.embeddings = Embeddings()
        self.layers = nn.CellList([Layer(compute_type) for _ in range(3)])
        self.bias = Parameter(initializer("zeros", WORDS), name="bias")
        self.offsets = Tensor(np.arange(2).reshape(2, 1) * LENGTH, mstype.int32)
        self.gather, self.logits, self.bias_add = P.Gather(), P.MatMul(transpose_b=True), P.BiasAdd()
        self.log_softmax, self.one_hot, self.sum, self.neg = P.LogSoftmax(), P.OneHot(), P.ReduceSum(), P.Neg()

    def construct(self, words, segments, present, places, labels):
        x = F.reshape(self.embeddings(words, segments), (-1, WIDTH))
        for layer in self.layers:
            x = layer(x, F.reshape(present, (-1, 1, 1, LENGTH)))
        masked = self.gather(x, F.reshape(places + self.offsets, (-1,)), 0)
        scores = self.log_softmax(self.bias_add(self.logits(masked, self.embeddings.words), self.bias))
        on, off = F.scalar_to_tensor(1.0, mstype.float32), F.scalar_to_tensor(0.0, mstype.float32)
        return self.neg(self.sum(scores * self.one_hot(F.reshape(labels, (-1,)), WORDS, on, off))) / F.size(labels)


def batch():
    present = given([[1] * LENGTH, [1] * 7 + [0] * 3], "int32")
    words, labels = ints(2, LENGTH, high=WORDS), ints(2, 3, high=WORDS)
    return words, ints(2, LENGTH, low=0, high=2), present, given([[0, 4, 9], [1, 2, 6]], "int32"), labels


@scenario(modes=BOTH_MODES)
def in_float32():
    return fingerprint(Bert(mstype.float32), *batch())


@scenario(modes=BOTH_MODES)
def in_float16():
    return fingerprint(Bert(mstype.float16), *batch(), dtype=mstype.float16)
