"""What only an accelerator can show in MindSpore."""

import numpy as np
import pytest

import ms_compat as ms
from ms_compat import Tensor, amp, nn, ops


@pytest.mark.parametrize("mode", [ms.GRAPH_MODE, ms.PYNATIVE_MODE])
def test_a_scale_that_overflows_float16_is_halved_until_the_step_is_taken(mode):
    ms.set_context(mode=mode)
    net = nn.Dense(1, 1, "ones", has_bias=False)
    manager = amp.DynamicLossScaleManager(2**17)
    step = amp.build_train_network(net, nn.SGD([net.weight], 0.25), nn.MSELoss(), "O2", loss_scale_manager=manager)
    skipped = [bool(step(Tensor([[1.0]]), Tensor([[0.0]]))[1]) for _ in range(4)]
    # The gradient is 2, and float16 ends just below 2**16.
    assert (skipped, float(step.scale_sense), net.weight.tolist()) == ([True, True, True, False], 2**14, [[0.5]])


class HandWritten(nn.Cell):
    def __init__(self):
        super().__init__()
        self.alloc, self.clear, self.get = ops.NPUAllocFloatStatus(), ops.NPUClearFloatStatus(), ops.NPUGetFloatStatus()

    def construct(self, x):
        status = self.alloc()
        self.clear(status)
        gradient = ms.grad(ops.sqrt)(x)
        self.get(ops.depend(status, gradient))
        return status.sum() >= 1


@pytest.mark.parametrize("mode", [ms.GRAPH_MODE, ms.PYNATIVE_MODE])
def test_ascends_flag_follows_the_gradients(mode, release):
    ms.set_context(mode=mode)
    cell = HandWritten()
    assert [bool(cell(Tensor([1.0, x]))) for x in (4.0, 0.0, 4.0, np.nan)] == [False, True, False, True]


def test_endless_overflow_ends_the_run():
    manager = amp.DynamicLossScaleManager()
    with pytest.raises(RuntimeError, match="overflowed 1001 times"):
        for _ in range(1001):
            manager.update_loss_scale(True)


@pytest.mark.parametrize(("name", "value"), [("level", "auto"), ("boost_level", "O1")])
def test_refused_levels(name, value):
    net = nn.Dense(1, 1)
    with pytest.raises(NotImplementedError, match=name):
        amp.build_train_network(net, nn.SGD(net.trainable_params()), **{name: value})
