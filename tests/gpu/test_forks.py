"""CUDA does not survive a fork. Data workers and a user's own processes work all the same."""

import multiprocessing
import threading

import numpy as np
import pytest

import ms_compat as ms
import ms_compat.dataset as ds
from ms_compat import Tensor, nn, ops

pytestmark = [pytest.mark.gpu, pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")]


def in_a_fork(function, meanwhile=lambda: None):
    context = multiprocessing.get_context("fork")
    results, go = context.SimpleQueue(), context.Event()

    def run():
        go.wait()
        try:
            results.put(function())
        except Exception as error:
            results.put(error)

    (child := context.Process(target=run)).start()
    meanwhile()
    go.set()
    child.join()
    assert child.exitcode == 0
    return results.get()


def test_a_data_worker_reads_the_tensors_of_the_program():
    rows, mean = [Tensor(np.full(2, i, np.float32)) for i in range(12)], ops.ones(2)

    class Source:
        def __len__(self):
            return len(rows)

        def __getitem__(self, i):
            return (rows[i] - mean).asnumpy(), {"twice": rows[i] * 2}

    data = ds.GeneratorDataset(Source(), ["x", "more"], num_parallel_workers=2, shuffle=False)
    found = [(x + more["twice"] + mean)[0].item() for x, more in data.create_tuple_iterator(num_epochs=1)]
    assert found == [3 * i for i in range(12)]


@pytest.mark.parametrize("demanded", ["", "cuda"])
def test_a_fork_makes_tensors_and_its_results_come_back_to_the_gpu(demanded, monkeypatch):
    monkeypatch.setenv("MS_COMPAT_DEVICE", demanded)
    ops.ones(1)
    result = in_a_fork(lambda: ops.arange(3) * 2)
    assert result.tolist() == [0, 2, 4] and ms.to_torch(result).is_cuda


def test_a_fork_inherits_each_kind_of_tensor():
    class Own(Tensor):
        pass

    large = ops.arange(1 << 19).reshape(2, -1).T
    held = [Tensor(True), ops.ones(2, ms.bfloat16), ops.zeros((0, 2)), Tensor([1j]).conj(), Own([3]), large[-1], large]
    drawn, undrawn = nn.Dense(2, 2), nn.Dense(2, 2)
    drawn(ops.ones((1, 2)))
    drawn.bias.requires_grad = False

    def read():
        outputs = [net(ops.ones((1, 2))) for net in (drawn, undrawn)]
        return [(str(x.dtype), x.shape, x.flatten()[-3:].tolist()) for x in (*held, drawn.weight, undrawn.weight)], [
            (y.shape, len(net.trainable_params())) for y, net in zip(outputs, (drawn, undrawn), strict=True)
        ]

    assert in_a_fork(read) == read()
    assert in_a_fork(lambda: in_a_fork(read)) == read()


def test_the_parent_keeps_no_large_tensor_and_no_thread_for_a_child():
    held, before = [ops.ones(2), ops.ones(1 << 19)], set(threading.enumerate())
    assert in_a_fork(lambda: held[0].tolist(), lambda: held.pop(0)) == [1, 1]
    assert "its parent had on the GPU, and no longer has" in str(in_a_fork(lambda: held[0].asnumpy(), held.clear))
    for thread in set(threading.enumerate()) - before:
        thread.join(10)
        assert not thread.is_alive()
