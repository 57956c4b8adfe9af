"""`mindspore.train.model`."""

from typing import Any

from ms_compat import runtime
from ms_compat.common.tensor import Tensor
from ms_compat.train.callback import Callback, RunContext

__all__ = ["_StepSync", "_transfer_tensor_to_tuple"]


class _StepSync(Callback):
    """Waits for the device after each step."""

    def step_end(self, run_context: RunContext) -> None:
        runtime.synchronize()


def _transfer_tensor_to_tuple(inputs: Any) -> Any:
    return (inputs,) if isinstance(inputs, Tensor) else inputs
