import mindspore as ms
import pytest
from mindspore import nn


@pytest.mark.parametrize("name", ["_train", "_train_process", "_eval_process"])
def test_a_loop_that_a_subclass_overrides_is_not_passed_over(name):
    model = type("Mine", (ms.Model,), {name: print})(nn.Dense(1, 1), nn.MSELoss(), metrics={"mse"})
    with pytest.raises(NotImplementedError, match=f"Mine.{name}"):
        model.eval([], dataset_sink_mode=False) if "eval" in name else model.train(1, [], dataset_sink_mode=False)
