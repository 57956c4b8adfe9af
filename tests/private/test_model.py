import mindspore as ms
import numpy as np
import pytest
from mindspore import nn
from mindspore._c_expression import _framework_profiler_step_end, _framework_profiler_step_start
from mindspore.train.model import _StepSync


@pytest.mark.parametrize("name", ["_train", "_train_process", "_eval_process"])
def test_a_loop_that_a_subclass_overrides_is_not_passed_over(name):
    model = type("Mine", (ms.Model,), {name: print})(nn.Dense(1, 1), nn.MSELoss(), metrics={"mse"})
    with pytest.raises(NotImplementedError, match=f"Mine.{name}"):
        model.eval([], dataset_sink_mode=False) if "eval" in name else model.train(1, [], dataset_sink_mode=False)


def test_step_sync_waits_for_the_device_after_each_step(monkeypatch):
    waits = []
    monkeypatch.setattr(ms.runtime, "synchronize", lambda: waits.append(True))
    rows = ms.dataset.NumpySlicesDataset({"x": np.ones((3, 1, 1), np.float32)})
    ms.Model(nn.ReLU()).train(1, rows, [_StepSync()], dataset_sink_mode=False)
    assert len(waits) == 3


def test_the_marks_of_the_runtimes_profiler_leave_a_step_alone():
    _framework_profiler_step_start()
    slope = ms.grad(lambda x: x * x)(ms.Tensor(3.0))
    assert (_framework_profiler_step_end(), slope.item()) == (None, 6)
