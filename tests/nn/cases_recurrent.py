import mindspore as ms
import numpy as np
from mindspore import nn

from tests.oracle import BOTH_MODES, Operator, floats, given, scenario


def seeded(kind, *args, **kwargs):
    ms.set_seed(3)
    return kind(*args, **kwargs)


def flat(result):
    output, state = result
    return (output, *state) if isinstance(state, tuple) else result


def stepper(kind, **kwargs):
    """A Cell for one step, with weights that do not depend on the release's generator."""
    cell = kind(3, 2, **kwargs)
    for seed, weight in enumerate(cell.get_parameters()):
        weight.set_data(floats(*weight.shape, seed=seed) / 4)
    return cell


def packed(features, rows, size, settings, width=2):
    state = f"h=floats({rows}, 2, {width}), c=floats({rows}, 2, 2, seed=1)"
    return f"x=floats(4, 2, {features}), {state}, w=floats({size}, 1, 1), args=({features}, 2, {settings})"


HELPERS = {"seeded": seeded, "flat": flat, "stepper": stepper}
LAYERS = ["nn.LSTM", "nn.GRU", "nn.RNN"]
DEEP = "num_layers=2, bidirectional=True"

TABLE = [
    Operator(
        "layers",
        [
            *(f"flat(seeded({kind}, 3, 2, **kw)(x, None, lengths))" for kind in LAYERS),
            "flat(seeded(nn.RNN, 3, 2, nonlinearity='relu', **kw)(x, None, lengths))",
        ],
        [
            "x=floats(4, 2, 3), lengths=None, kw={}",
            f"x=floats(2, 4, 3), lengths=None, kw=dict({DEEP}, batch_first=True, dropout=0.5)",
            "x=floats(4, 2, 3), lengths=None, kw=dict(num_layers=2, has_bias=False)",
            "x=floats(4, 2, 3, dtype='float16'), lengths=given([4, 4], 'int32'), kw={}",
            f"x=floats(4, 3, 3), lengths=given([2, 4, 1], 'int32'), kw=dict({DEEP})",
            "x=floats(3, 1, 3), lengths=given([[2]], 'int32'), kw={}",
            "x=floats(2, 3, 3), lengths=given([0, 5], 'int64'), kw=dict(batch_first=True)",
        ],
        [
            "x=floats(4, 2, 5), lengths=None, kw={}",
            "x=floats(4, 2, 3), lengths=given([1], 'int32'), kw={}",
            "x=floats(4, 2, 3), lengths=given([1, 2]), kw={}",
            "x=floats(4, 2, 3), lengths=None, kw=dict(dropout=1.0)",
            "x=floats(4, 2, 3), lengths=None, kw=dict(dropout=0)",
            "x=floats(4, 2, 3), lengths=None, kw=dict(num_layers=0)",
        ],
        helpers=HELPERS,
    ),
    Operator(
        "layers_with_a_state",
        [
            f"flat(seeded(nn.LSTM, 3, 2, {DEEP})(x, (h, h * 2), lengths))",
            *(f"seeded({kind}, 3, 2, {DEEP})(x, h, lengths)" for kind in LAYERS[1:]),
        ],
        [f"x=floats(3, 2, 3), h=floats(4, 2, 2), lengths={lengths}" for lengths in ("None", "given([0, 2], 'int32')")],
        [
            "x=floats(3, 2, 3), h=floats(4, 2, 2, dtype='float16'), lengths=None",
            "x=floats(3, 2, 3), h=floats(4, 3, 2), lengths=None",
        ],
        helpers=HELPERS,
    ),
    Operator(
        "cells",
        [
            "stepper(nn.LSTMCell, **kw)(x, (h, h * 2))",
            "stepper(nn.GRUCell, **kw)(x, h)",
            "stepper(nn.RNNCell, **kw)(x, h)",
            "stepper(nn.RNNCell, nonlinearity='relu', **kw)(x, h)",
        ],
        [f"x=floats(4, 3), h=floats(4, 2), kw=dict(has_bias={has_bias})" for has_bias in (True, False)],
        [
            "x=floats(4, 3), h=floats(3, 2), kw={}",
            "x=ints(4, 3), h=floats(4, 2), kw={}",
            "x=floats(4, 3), h=None, kw=dict(has_bias=1)",
        ],
        helpers=HELPERS,
    ),
    Operator(
        "lstm_primitive",
        ["ops.LSTM(*args)(x, h, c, w)[:3]"],
        [
            packed(3, 1, 48, "1, True, False, 0.0"),
            packed(3, 1, 40, "1, False, False, 0.0"),
            packed(3, 2, 96, "1, True, True, 0.0"),
            packed(2, 2, 80, "2, True, False, 0.5"),
            packed(3, 1, 42, "1, True, False, 0.0, 1", width=1),
        ],
        [packed(3, 2, 48, "1, True, False, 0.0")],
    ),
]


@scenario
def parameters_and_their_gradients():
    class Tagger(nn.Cell):
        def __init__(self, kind):
            super().__init__()
            self.encoder = seeded(kind, 3, 2, 2, bidirectional=True)

        def construct(self, x):
            return self.encoder(x)[0][-1].sum()

    found = []
    for net in map(Tagger, (nn.LSTM, nn.GRU, nn.RNN)):
        gradients = ms.grad(net, None, net.trainable_params())(floats(3, 2, 3))
        found.append([(p.name, p, g) for p, g in zip(net.trainable_params(), gradients)])
    return found


@scenario
def parameters_of_cells():
    cells = [seeded(kind, 3, 2) for kind in (nn.LSTMCell, nn.GRUCell, nn.RNNCell)]
    return [[(p.name, p) for p in cell.get_parameters()] for cell in cells], np.random.rand()


@scenario(modes=BOTH_MODES)
def ragged_batch():
    return seeded(nn.LSTM, 3, 2, batch_first=True)(floats(2, 3, 3), None, given([3, 1], "int32"))


@scenario(releases=["2.10"], tolerance=4e-3)
def half_precision():
    results = [
        *seeded(nn.GRU, 3, 2).to_float(ms.float16)(floats(3, 2, 3)),
        nn.LSTM(3, 2, dtype=ms.float16).weight_ih_l0,
    ]
    return [(str(y.dtype), y.asnumpy().tolist()) for y in results]
