"""Cells that join a network to its loss and its optimizer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, cast

from ms_compat._core import checks, dtypes, parallel
from ms_compat._core.errors import api, summarize
from ms_compat._graph import call, graph_form
from ms_compat._ops import effects, python_values
from ms_compat.autodiff import GradOperation, _cotangents
from ms_compat.autodiff._tape import Recording
from ms_compat.common.parameter import Parameter, ParameterTuple
from ms_compat.nn.cell import Cell
from ms_compat.nn.wrap.grad_reducer import DistributedGradReducer

__all__ = ["ForwardValueAndGrad", "ParameterUpdate", "TrainOneStepCell", "WithEvalCell", "WithGradCell", "WithLossCell"]


def _keep_forward_passes(network: Any) -> None:
    """For a `construct` that calls `network` and then takes its gradient."""
    if isinstance(network, Cell):
        network.set_grad()


class WithLossCell(Cell):
    """`loss_fn(backbone(data), label)`. The Parameters keep their names."""

    def __init__(self, backbone: Cell, loss_fn: Cell) -> None:
        super().__init__(auto_prefix=False)
        self._backbone = backbone
        self._loss_fn = loss_fn

    def construct(self, data: Any, label: Any) -> Any:
        return self._loss_fn(self._backbone(data), label)

    @property
    def backbone_network(self) -> Cell:
        return self._backbone


class WithEvalCell(Cell):
    """The loss, the network's output and the label, for metrics."""

    @api
    def __init__(self, network: Cell, loss_fn: Cell, add_cast_fp32: bool = False) -> None:
        super().__init__(auto_prefix=False)
        self._network = network
        self._loss_fn = loss_fn
        self.add_cast_fp32 = checks.flag("add_cast_fp32", add_cast_fp32)

    def construct(self, data: Any, label: Any) -> tuple[Any, Any, Any]:
        output = self._network(data)
        if self.add_cast_fp32:
            output, label = python_values.mixed_precision_cast(dtypes.float32, (output, label))
        return self._loss_fn(output, label), output, label


class WithGradCell(Cell):
    """The gradients of the trainable Parameters. It puts the network into training."""

    def __init__(self, network: Cell, loss_fn: Cell | None = None, sens: Any = None) -> None:
        super().__init__(auto_prefix=False)
        self.network = network
        self.loss_fn = loss_fn
        self.weights = ParameterTuple(network.trainable_params())
        self.sens = sens
        self.network_with_loss = (network if loss_fn is None else WithLossCell(network, loss_fn)).set_train()

    def construct(self, *inputs: Any) -> Any:
        seeds = () if self.sens is None else (self.sens,)
        gradients = GradOperation(get_by_list=True, sens_param=bool(seeds))
        return gradients(self.network_with_loss, self.weights)(*inputs, *seeds)


class ForwardValueAndGrad(Cell):
    """The network's output, and the gradients that `GradOperation` gives with these flags."""

    @api
    def __init__(
        self,
        network: Callable[..., Any],
        weights: Any = None,
        get_all: bool = False,
        get_by_list: bool = False,
        sens_param: bool = False,
    ) -> None:
        super().__init__(auto_prefix=False)
        if not callable(network):
            raise TypeError(f"'network' must be a Cell or a function, but got {summarize(network)}.")
        self.grad = GradOperation(checks.flag("get_all", get_all), checks.flag("get_by_list", get_by_list), sens_param)
        self.network = network
        _keep_forward_passes(network)
        self.weights = checks.instance("weights", weights, tuple, list) if get_by_list else None
        self.get_all, self.get_by_list, self.sens_param = get_all, get_by_list, sens_param

    def construct(self, *inputs: Any) -> tuple[Any, Any]:
        output = call(self.network, *(inputs[:-1] if self.sens_param else inputs))
        return output, self.grad(self.network, self.weights)(*inputs)


class ParameterUpdate(Cell):
    """Assign the input to a Parameter, and return it."""

    @api
    def __init__(self, param: Parameter) -> None:
        super().__init__(auto_prefix=False)
        self._param = checks.instance("param", param, Parameter)

    def construct(self, x: Any) -> Any:
        effects.assign(self._param, x)
        return x


class _VirtualDatasetCell(Cell):
    """Marks where MindSpore would split the inputs over devices. It calls `backbone`."""

    def __init__(self, backbone: Cell) -> None:
        super().__init__(auto_prefix=False)
        self._backbone = backbone

    def construct(self, *inputs: Any) -> Any:
        return self._backbone(*inputs)


class TrainOneStepCell(Cell):
    """One step of training: it returns the loss from before the update. It does not call `set_train`.

    The gradients are multiplied by `sens`. With `return_grad` they are returned too, by name.
    """

    _is_training_step = True
    use_graceful_exit = False
    """For subclasses. Only Ascend's cluster runtime asks a job to stop."""

    @api
    def __init__(self, network: Cell, optimizer: Cell, sens: float | None = None, return_grad: bool = False) -> None:
        super().__init__(auto_prefix=False)
        self.network = network
        _keep_forward_passes(network)
        self.optimizer = optimizer
        self.weights: Any = cast(Any, optimizer).parameters
        self.sens = 1.0 if sens is None else sens
        if self.sens == 0:
            raise ValueError("'sens' must not be 0.")
        self.return_grad = checks.flag("return_grad", return_grad)
        self.grad = GradOperation(get_by_list=True, sens_param=True)  # for subclasses
        self.parallel_mode = parallel.get_auto_parallel_context("parallel_mode")
        self.reducer_flag = parallel.reduces_gradients()
        self.mean = parallel.get_auto_parallel_context("gradients_mean")
        self.degree = parallel.get_auto_parallel_context("device_num")
        alone = not self.reducer_flag or self.degree == parallel.world_size() == 1
        self.grad_reducer: Any = effects.identity if alone else DistributedGradReducer(self.weights)

    def construct(self, *inputs: Any) -> Any:
        recording = Recording(lambda _: graph_form(self.network)(*inputs), self.weights)
        gradients = self.grad_reducer(recording.pull_back(_cotangents.filled(recording.output, float(self.sens))))
        loss = recording.release(recording.output)
        self.optimizer(gradients)
        if self.return_grad:
            return loss, {weight.name: gradient for weight, gradient in zip(self.weights, gradients, strict=True)}
        return loss
