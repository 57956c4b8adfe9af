"""Two processes get the eager numbers, whichever of them compiles."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import ms_compat as ms
from ms_compat import Tensor, communication, ops

pytestmark = pytest.mark.not_simulated("NCCL")


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    folder, program = tmp_path_factory.mktemp("ranks"), Path(__file__).with_name("_ranks.py")
    command = [sys.executable, "-m", "ms_compat", "run", "--device", "cpu", "--nproc", "2", program]
    environment = {**os.environ, "PYTHONPATH": str(Path(ms.__file__).parents[1])}
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=600)
    assert result.returncode == 0, result.stderr
    return [json.loads((folder / f"{rank}.json").read_text()) for rank in (0, 1)]


@pytest.mark.parametrize("program", ["wrapper", "by_hand", "each_collective"])
@pytest.mark.parametrize("case", ["both", "first", "failure"])
@pytest.mark.parametrize("rank", [0, 1])
def test_the_numbers_are_the_eager_ones(reports, program, case, rank):
    found, eager = reports[rank][program][case], reports[rank][program]["eager"]
    np.testing.assert_allclose(found["numbers"], eager["numbers"], rtol=1e-4, atol=1e-6)
    if rank == 0 or case == "both":
        assert not found["warnings"] and found["runs"] >= 4
    else:
        assert found["runs"] == len(found["warnings"]) == (case == "failure")


def test_a_group_that_was_left(replays):
    communication.init()
    try:
        total = ops.AllReduce()
        step = ms.jit(lambda x: total(x) * 2)
        assert [step(Tensor([1.0])).item() for _ in range(5)] == [2] * 5 and replays
    finally:
        communication.release()
    with pytest.raises(RuntimeError, match="has not been set up"):
        step(Tensor([1.0]))
