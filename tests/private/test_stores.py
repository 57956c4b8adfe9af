"""MindSpore RL's operators, where a release cannot show the result: on a CPU, or with another stream of numbers."""

import mindspore as ms
import numpy as np
import pytest
from mindspore import Tensor, ops
from mindspore.nn.wrap.loss_scale import _grad_overflow
from mindspore.ops.operations import _rl_inner_ops as rl
from mindspore.ops.operations import _tensor_array as ta

LAYOUT = ((),), (ms.int64,)


def test_priorities_set_the_shares_and_the_weights():
    handle = rl.PriorityReplayBufferCreate(8, 0.5, *LAYOUT, 3, 0)().item()
    for value in range(3):
        rl.PriorityReplayBufferPush(handle)([Tensor(10 + value)])
    rl.PriorityReplayBufferUpdate(handle)(Tensor([0, 1]), Tensor([4.0, 9.0]))
    rl.PriorityReplayBufferPush(handle)([Tensor(13)])
    rows, weights, values = (x.asnumpy() for x in rl.PriorityReplayBufferSample(handle, 900, *LAYOUT)(0.5))
    odds = np.array([2, 3, 1, 3])
    np.testing.assert_allclose(np.bincount(rows), 100 * odds, atol=1)
    np.testing.assert_allclose(weights, odds[rows] ** -0.5, rtol=1e-6)
    np.testing.assert_array_equal(values, 10 + rows)
    rl.PriorityReplayBufferDestroy(handle)()
    with pytest.raises(ValueError, match="'PriorityReplayBufferPush', 'handle' must name a store"):
        rl.PriorityReplayBufferPush(handle)([Tensor(1)])


def test_a_reservoir_holds_early_and_late_transitions_alike():
    handle = rl.ReservoirReplayBufferCreate(200, *LAYOUT, 1, 0)().item()
    push, sample = rl.ReservoirReplayBufferPush(handle), rl.ReservoirReplayBufferSample(handle, 4000, *LAYOUT)
    with pytest.raises(ValueError, match="empty"):
        sample()
    for value in range(1000):
        push([Tensor(value)])
    held = np.unique(sample()[0].asnumpy())
    assert len(held) == 200
    np.testing.assert_allclose(np.bincount(held // 250), 50, atol=20)
    with pytest.raises(TypeError, match="Int64, but got Float32"):
        push([Tensor(1.0)])


def test_a_queue_keeps_copies_in_order():
    layout = ms.float32, ((2,), ())
    handle = rl.TensorsQueueCreate(*layout, size=2)()
    put, get, pop = rl.TensorsQueuePut(*layout), rl.TensorsQueueGet(*layout), rl.TensorsQueueGet(*layout, True)
    x = Tensor([1.0, 2.0])
    for value in (5.0, 6.0):
        put(handle, [x, Tensor(value)])
        x[0] = 0
    with pytest.raises(ValueError, match="full"):
        put(handle, [x, Tensor(7.0)])
    found = [[part.tolist() for part in call(handle)] for call in (get, pop, get)]
    assert found == [[[1, 2], 5], [[1, 2], 5], [[0, 2], 6]]
    assert rl.TensorsQueueSize()(handle) == 1
    rl.TensorsQueueClear()(handle)
    with pytest.raises(ValueError, match="empty"):
        pop(handle)
    rl.TensorsQueueClose()(handle)


def test_a_tensor_array_gathers_until_it_is_closed():
    handle, gather = ta.TensorArray(ms.int64, ())(), ta.TensorArrayGather(ms.int64, ())
    ta.TensorArrayWrite()(handle, 2, Tensor(7))
    assert gather(handle, Tensor([2, 0], ms.int32)).tolist() == [7, 0]
    ta.TensorArrayClose()(handle)
    with pytest.raises(ValueError, match="still open"):
        ta.TensorArraySize()(handle)


def test_a_discounted_return_starts_anew_with_each_episode():
    reward, done = Tensor([[1.0, 1], [2, 2], [4, 4]]), Tensor([[False, False], [True, False], [False, False]])
    assert rl.DiscountedReturn(0.5)(reward, done, Tensor([8.0, 0])).tolist() == [[2, 3], [2, 4], [8, 4]]


def test_overflow_is_flagged_for_each_gradient():
    flags = ops.HyperMap()(_grad_overflow, (Tensor([1.0]), Tensor([np.inf])))
    assert [flag.item() for flag in flags] == [0, 1]
