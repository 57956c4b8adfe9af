"""Cells that join a network to its loss and its optimizer."""

from __future__ import annotations

from typing import Any

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat._ops import effects
from ms_compat.autodiff import GradOperation, _cotangents
from ms_compat.autodiff._tape import Recording
from ms_compat.nn.cell import Cell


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


class TrainOneStepCell(Cell):
    """One step of training: it returns the loss from before the update. It does not call `set_train`.

    The gradients are multiplied by `sens`. With `return_grad` they are returned too, by name.
    """

    @api
    def __init__(self, network: Cell, optimizer: Cell, sens: float | None = None, return_grad: bool = False) -> None:
        super().__init__(auto_prefix=False)
        self.network = network
        self.optimizer = optimizer
        self.weights: Any = optimizer.parameters
        self.sens = 1.0 if sens is None else sens
        if self.sens == 0:
            raise ValueError("'sens' must not be 0.")
        self.return_grad = checks.flag("return_grad", return_grad)
        self.grad = GradOperation(get_by_list=True, sens_param=True)  # for subclasses
        self.reducer_flag = False
        self.grad_reducer = effects.identity

    def construct(self, *inputs: Any) -> Any:
        recording = Recording(lambda _: self.network(*inputs), self.weights)
        gradients = self.grad_reducer(recording.pull_back(_cotangents.filled(recording.output, float(self.sens))))
        loss = recording.release(recording.output)
        self.optimizer(gradients)
        if self.return_grad:
            return loss, {weight.name: gradient for weight, gradient in zip(self.weights, gradients, strict=True)}
        return loss
