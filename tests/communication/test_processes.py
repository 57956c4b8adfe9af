"""Two processes on this machine, and one alone."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import ms_compat as ms
from ms_compat import communication, nn, ops
from ms_compat.communication import comm_func
from ms_compat.mint import distributed as dist
from tests.communication import _functions, _worker

pytestmark = pytest.mark.not_simulated("NCCL")

X = np.array([[[1.0, 2], [3, 4]], [[5, 1], [2, 8]]])


def run_two(folder, *arguments):
    command = [
        sys.executable,
        "-m",
        "ms_compat",
        "run",
        "--device",
        "cpu",
        "--nproc",
        "2",
        _worker.__file__,
        *arguments,
    ]
    environment = {**os.environ, "PYTHONPATH": str(Path(ms.__file__).parents[1])}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder = tmp_path_factory.mktemp("two")
    result = run_two(folder)
    assert result.returncode == 0, result.stderr
    return [json.loads((folder / f"{rank}.json").read_text()) for rank in (0, 1)]


@pytest.fixture
def alone():
    communication.init()
    yield
    communication.release()


def test_each_process_knows_its_place(reports):
    assert [report["variables"] for report in reports] == [["0", "2", "0"], ["1", "2", "1"]]
    assert [report["sizes"] for report in reports] == [[2, 2, 0], [2, 2, 1]]
    assert (reports[1]["group"], reports[1]["sent"]) == (1, X[0].tolist())


def test_two_processes_reach_the_weights_of_one_with_twice_the_batch(reports):
    assert reports[0]["weights"] == reports[1]["weights"]
    for found, expected in zip(reports[0]["weights"], _worker.train(slice(None), seed=0), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("rank", [0, 1])
def test_collectives_and_their_gradients(reports, rank):
    """Each process weighs its output by its rank plus 1, so the weights add up to 3."""
    threes, by_row = np.full((2, 2), 3), [[1, 1], [2, 2]]
    expected = {
        "sum": (X.sum(0), threes),
        "max": (X.max(0), 3 * (X[rank] == X.max(0))),
        "prod": (X.prod(0), 3 * X[1 - rank]),
        "gather": (X.reshape(4, 2), threes),
        "scatter": (X.sum(0)[[rank]], by_row),
        "broadcast": (X[1], np.full((2, 2), rank + 1)),
        "exchange": (X[:, rank].reshape(1, 4), by_row),
    }
    for name, pair in expected.items():
        assert reports[rank][name] == [np.asarray(value).tolist() for value in pair], name
    assert reports[rank]["reduced"] == [y.tolist() for y in (X[rank], X.sum(0), X.sum(0)[0])]
    assert reports[rank]["in place"] == [y.tolist() for y in (X.sum(0), *X, X[:, rank])]


@pytest.mark.parametrize("name", [case.__name__ for case in _functions.CASES])
@pytest.mark.parametrize("rank", [0, 1])
def test_functions(reports, rank, name):
    found, expected = zip(*reports[rank]["functions"][name], strict=True)
    assert found == expected


def test_a_group_waits_as_long_as_its_timeout(reports):
    assert [report["gave up"] for report in reports] == [True, False]


def test_arguments_of_groups_are_checked(alone):
    with pytest.raises(NotImplementedError, match="'group_name'"):
        ms.mint.distributed.init_process_group(group_name="mine")
    with pytest.raises(TypeError, match=r"For 'init_process_group', 'timeout'.*30"):
        ms.mint.distributed.init_process_group(timeout=30)
    with pytest.raises(TypeError, match=r"For 'new_group', 'backend'.*'mpi'"):
        ms.mint.distributed.new_group([0], backend="mpi")


def test_killing_one_ends_the_other(tmp_path):
    result = run_two(tmp_path, "die")
    assert result.returncode != 0
    assert "SIGKILL" in result.stderr
    assert not list(tmp_path.glob("*.json"))


def test_without_a_launcher_the_group_is_this_process(alone):
    assert (communication.get_rank(), communication.get_group_size()) == (0, 1)
    assert ops.AllReduce()(ms.Tensor([2.0])).tolist() == [2]
    ms.set_auto_parallel_context(parallel_mode="auto_parallel")
    assert ms.get_auto_parallel_context("device_num") == 1


def test_more_devices_than_processes_would_shrink_the_gradients(alone):
    ms.set_auto_parallel_context(parallel_mode="data_parallel", device_num=8, gradients_mean=True)
    net = nn.Dense(1, 1)
    with pytest.raises(ValueError, match="'device_num' is 8, but there are 1 processes"):
        nn.TrainOneStepCell(net, nn.SGD(net.trainable_params()))


@pytest.mark.parametrize(
    ("call", "error", "words"),
    [
        (lambda x: dist.all_reduce(x, "mean"), ValueError, "'all_reduce', 'op'.*'mean'"),
        (lambda x: dist.all_reduce(x, group=0), TypeError, "'group'.*0"),
        (lambda x: dist.all_reduce(x, async_op=1), TypeError, "'async_op'.*1"),
        (lambda x: dist.all_gather([x, x], x), TypeError, "'tensor_list'.* 1 processes, but got 2"),
        (lambda x: dist.all_gather([x.int()], x), TypeError, "one type"),
        (lambda x: dist.all_gather_into_tensor(x[:1], x), ValueError, "'output_tensor' must have 2 elements"),
        (lambda x: dist.reduce_scatter_tensor(x.half(), x), TypeError, "'output' must have the type"),
        (lambda x: dist.all_to_all_single(x, x, [2], [3]), ValueError, r"'input_split_sizes'.*\[3\]"),
        (lambda x: dist.broadcast(x, 1), ValueError, "'src'.*1"),
        (lambda x: dist.send(x, 0), ValueError, "'dst' must be the rank of another"),
        (lambda x: dist.P2POp("send", x, 0), TypeError, "'P2POp', 'op'.*'send'"),
        (lambda x: dist.batch_isend_irecv([]), TypeError, "'p2p_op_list'"),
        (lambda x: dist.all_gather_object([], x), TypeError, "'object_list'"),
        (lambda x: dist.init_process_group(init_method="env://", rank=0, world_size=1), RuntimeError, "'env://'"),
        (lambda x: dist.init_process_group(init_method="tcp://127.0.0.1:0", world_size=1), ValueError, "'rank'.*-1"),
        (lambda x: ms.grad(lambda x: comm_func.send(x, 1))(x), NotImplementedError, "gradient of 'tensor'"),
    ],
)
def test_refusals(alone, call, error, words):
    with pytest.raises(error, match=words):
        call(ms.Tensor([1.0, 2]))


def test_meeting_at_an_address():
    dist.init_process_group(init_method="tcp://127.0.0.1:0", rank=0, world_size=1)
    try:
        assert dist.is_initialized()
        assert dist.get_process_group_ranks() == [0]
    finally:
        dist.destroy_process_group()


def test_asking_before_init_on_older_releases():
    ms.set_api("2.5")
    assert (dist.get_rank(), dist.get_world_size()) == (-1, -1)
    with pytest.raises(RuntimeError, match=r"init\(\) first"):
        communication.get_rank()


def test_asking_before_init_gives_what_the_launcher_set(monkeypatch):
    questions = dist.get_rank, dist.get_world_size, communication.get_rank, communication.get_local_rank_size
    ms.set_api("2.6")
    assert [ask() for ask in questions] == [0, 1, 0, 1]
    assert dist.barrier() is None
    monkeypatch.setenv("RANK_ID", "3")
    monkeypatch.setenv("RANK_SIZE", "8")
    assert [ask() for ask in questions] == [3, 8, 3, 1]
    with pytest.raises(RuntimeError, match=r"init\(\) first"):
        dist.barrier()
