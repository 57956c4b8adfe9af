"""Model and the sink helpers, fed by pipelines with workers."""

import multiprocessing

import mindspore as ms
import mindspore.dataset as ds
import numpy as np
import pytest
from mindspore import nn

X = np.linspace(-1, 1, 24, dtype=np.float32).reshape(12, 2)
Y = X @ np.float32([[2], [-1]])
RATE = 0.1


def pipeline():
    return ds.NumpySlicesDataset((X / 2, Y), shuffle=False).map(lambda x: x * 2, num_parallel_workers=2).batch(4)


def descend(steps):
    """The weights after so many batches, by the maths."""
    weights = np.zeros((2, 1))
    for step in range(steps):
        x, y = (array[step % 3 * 4 :][:4] for array in (X, Y))
        weights -= RATE * 2 * x.T @ (x @ weights - y) / 4
    return weights.T


@pytest.fixture
def network():
    return nn.Dense(2, 1, "zeros", has_bias=False)


@pytest.mark.parametrize(
    ("target", "mode", "sink_mode", "sink_size", "steps"),
    [
        ("CPU", ms.PYNATIVE_MODE, False, -1, 6),
        ("CPU", ms.GRAPH_MODE, True, 2, 6),
        ("GPU", ms.GRAPH_MODE, True, -1, 6),
        ("GPU", ms.GRAPH_MODE, True, 2, 4),
        ("GPU", ms.PYNATIVE_MODE, True, 5, 10),
    ],
)
def test_fit(network, target, mode, sink_mode, sink_size, steps):
    ms.set_context(device_target=target, mode=mode)
    model = ms.Model(network, nn.MSELoss(), nn.SGD(network.trainable_params(), RATE), {"mse"})
    model.fit(2, pipeline(), pipeline(), dataset_sink_mode=sink_mode, sink_size=sink_size)
    np.testing.assert_allclose(network.weight.asnumpy(), descend(steps), rtol=1e-5)
    assert model.eval(pipeline())["mse"] == pytest.approx(np.mean((X @ descend(steps).T - Y) ** 2), rel=1e-4)
    assert not multiprocessing.active_children()


def test_stopping_early_ends_the_workers(network):
    stop = ms.train.LambdaCallback(on_train_step_end=lambda run: run.request_stop())
    ms.Model(network, nn.MSELoss(), nn.SGD(network.trainable_params(), RATE)).train(9, pipeline(), stop)
    np.testing.assert_allclose(network.weight.asnumpy(), descend(1), rtol=1e-5)
    assert not multiprocessing.active_children()


def test_data_sink_goes_on_across_epochs(network):
    step = nn.TrainOneStepCell(nn.WithLossCell(network, nn.MSELoss()), nn.SGD(network.trainable_params(), RATE))
    sink = ms.data_sink(step, pipeline(), sink_size=2)
    sink(), sink()
    np.testing.assert_allclose(network.weight.asnumpy(), descend(4), rtol=1e-5)


def test_dataset_helper():
    helper = ms.DatasetHelper(pipeline(), dataset_sink_mode=False, epoch_num=2)
    assert helper.types_shapes() == ([ms.float32, ms.float32], [[4, 2], [4, 1]])
    for _ in range(2):
        np.testing.assert_array_equal(np.concatenate([x.asnumpy() for x, _ in helper]), X)
