"""A model over several processes must give the numbers that the recorded cases hold one process to."""

import json
import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import ms_compat as ms
from tests.split import _moves, _tables, _worker

pytestmark = pytest.mark.not_simulated("NCCL")

COMMAND = [sys.executable, "-m", "ms_compat"]
ENVIRONMENT = {**os.environ, "PYTHONPATH": str(Path(ms.__file__).parents[1]), "MS_COMPAT_DEVICE": "cpu"}
ENVIRONMENT |= {"MS_COMPAT_API": "2.10", "OMP_NUM_THREADS": "1", "PYTHONFAULTHANDLER": "1"}


def launch(folder, *arguments):
    return subprocess.run(
        [*COMMAND, *arguments], cwd=folder, env=ENVIRONMENT, capture_output=True, text=True, timeout=900
    )


def report(folder, count, *cases):
    done = launch(folder, "run", "--nproc", str(count), _worker.__file__, *(case.__name__ for case in cases))
    assert done.returncode == 0, done.stderr
    return json.loads((folder / "report.json").read_text()) | {"stderr": done.stderr}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("split")


@pytest.fixture(scope="module")
def four(folder):
    others = _worker.resuming, _worker.what_a_script_sees, _worker.seeds_that_differ
    return report(folder, 4, *_worker.AS_ALONE, *others)


@pytest.fixture(scope="module")
def two(folder, four):
    return report(folder, 2, _worker.gpt, _worker.resuming)


@pytest.mark.parametrize("case", _worker.AS_ALONE, ids=lambda case: case.__name__)
def test_four_processes_give_the_numbers_of_one(four, case):
    np.testing.assert_allclose(four[case.__name__], case(), rtol=1e-5, atol=1e-5)


def test_accumulated_gradients_are_those_of_a_plain_step(four, monkeypatch):
    monkeypatch.setattr(_worker, "AccumulatingStep", ms.nn.TrainOneStepCell)
    expected = _worker.accumulating_by_a_dataset_strategy()
    np.testing.assert_allclose(four["accumulating_by_a_dataset_strategy"], expected, rtol=1e-5)


def test_so_do_two(two):
    np.testing.assert_allclose(two["gpt"], _worker.gpt(), rtol=1e-5)


def test_a_run_resumes_on_any_number_of_processes(folder, four, two, monkeypatch):
    monkeypatch.chdir(folder)
    whole, merged, other = (
        {name: x.tolist() for name, x in ms.load_checkpoint(path, format=path.rpartition(".")[2]).items()}
        for path in ("whole.ckpt", "merged2/rank_0/net0.ckpt", "whole.safetensors")
    )
    assert whole == merged == other
    resumed = [*four["resuming"], *two["resuming"], *_worker.resuming()]
    _worker.start()
    step = _worker.ClippedStep(_worker.GPT(depth=1, dropout=0.0)).set_train()
    np.testing.assert_allclose(resumed, [[step(*_worker.batch(i)).item() for i in range(6)][3:]] * 5, rtol=1e-5)


def test_a_script_sees_whole_shapes_in_construct_and_pieces_outside(four):
    seen = four["what_a_script_sees"]
    assert not seen["drawn before use"]
    assert seen["whole shapes"] == [8, 4, 8, 4]
    assert seen["pieces"] == [[2, 4]] * 5
    assert seen["layout"] == [[2, 2], [0, -1], [4, 4]]
    assert seen["divisors"] == [2, 2, 4, 4, 2, 4]
    assert seen["finite"] == [True, False]


def test_what_cannot_be_done_is_an_error_in_every_process(four):
    seen = four["what_a_script_sees"]
    assert "does not support Lamb for '0.weight'" in seen["norms"]
    assert "must have the same network, strategies and shapes" in seen["mismatch"]
    assert "must together divide the 4 processes" in seen["too many"]


def test_auto_parallel_says_what_it_does(four):
    assert four["stderr"].count("'auto_parallel' searches for no strategy") == 1


def test_processes_with_seeds_of_their_own_share_the_network_and_keep_their_streams(four):
    found = np.array(four["seeds_that_differ"])
    assert (found[:, :-1] == found[0, :-1]).all()
    assert 0 < (found[0] == 0).sum() < 32
    assert len(set(found[:, -1])) == 4


def test_every_move_gives_each_process_its_piece_without_gloos_coalesced_gather(tmp_path):
    done = launch(tmp_path, "run", "--nproc", "4", _moves.__file__)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("count", [2, 3] if os.environ.get("EVERY_CASE") else [2])
def test_a_cut_changes_no_row_of_the_operator_tables(tmp_path, tally, count):
    done = launch(tmp_path, "run", "--nproc", str(count), _tables.__file__)
    assert done.returncode == 0, done.stderr
    for rank in range(count):
        found = json.loads((tmp_path / f"tables-{rank}.json").read_text())
        assert not found["faults"], "\n".join(found["faults"])
    tally.update({(f"tables on {count} processes", kind): number for kind, number in found["counts"].items()})


LEAVING = """
import weakref, mindspore as ms, torch
from ms_compat._split import _spread
ms.communication.init()
group = weakref.ref(torch.distributed.group.WORLD)
_spread.whole(_spread.recut(torch.ones(2), ((0,),)))
ms.jit(lambda x: ms.ops.AllReduce()(x * 2))(ms.Tensor([1.0]))
ms.communication.release()
assert group() is None
"""


def test_no_group_outlives_its_release_since_its_threads_could_abort_the_exit(tmp_path):
    (tmp_path / "leave.py").write_text(LEAVING)
    done = launch(tmp_path, "run", "--nproc", "2", "--compile", "leave.py")
    assert done.returncode == 0, done.stderr


SUMMING = """
import os, sys, mindspore as ms
ms.communication.init()
if sys.argv[1:] and ms.communication.get_rank() == 1:
    os._exit(3)
print("sum", ms.ops.AllReduce()(ms.Tensor(1.0 + ms.communication.get_rank())), "of", os.environ["MS_WORKER_NUM"])
"""


def test_msrun_starts_the_workers_and_fails_if_one_dies(tmp_path):
    (tmp_path / "sum.py").write_text(SUMMING)
    options = "msrun", "--worker_num=2", "--local_worker_num=2", "--join=True", "--log_dir=日志"
    assert launch(tmp_path, *options, "sum.py").returncode == 0
    assert all("sum 3.0 of 2" in (tmp_path / f"日志/worker_{rank}.log").read_text() for rank in (0, 1))
    assert launch(tmp_path, *options, "sum.py die").returncode != 0


def test_processes_that_are_started_with_msruns_variables_meet_at_the_scheduler(tmp_path):
    (tmp_path / "sum.py").write_text(SUMMING)
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    shared = {**ENVIRONMENT, "MS_WORKER_NUM": "2", "MS_SCHED_HOST": "127.0.0.1", "MS_SCHED_PORT": str(port)}
    processes = [
        subprocess.Popen(
            [*COMMAND, "run", "sum.py"], env={**shared, "MS_ROLE": role}, stdout=subprocess.PIPE, text=True
        )
        for role in ("MS_SCHED", "MS_WORKER", "MS_WORKER")
    ]
    outputs = [process.communicate(timeout=300)[0] for process in processes]
    assert [process.returncode for process in processes] == [0, 0, 0]
    assert ["sum 3.0 of 2" in output for output in outputs] == [False, True, True]
