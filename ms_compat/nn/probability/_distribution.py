"""The base of all distributions."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import torch

from ms_compat._core import checks
from ms_compat._core.base import unwrap, wrap, wrap_all
from ms_compat._core.dtypes import Type, torch_dtype
from ms_compat.common.tensor import Tensor
from ms_compat.nn.cell import Cell
from ms_compat.nn.probability import _parameters

_Step = Callable[[torch.Tensor], torch.Tensor]


def _complement(p: torch.Tensor) -> torch.Tensor:
    return 1 - p


_STAND_INS: dict[str, dict[str, tuple[_Step, ...]]] = {
    "prob": {"log_prob": (torch.exp,)},
    "log_prob": {"prob": (torch.log,)},
    "sd": {"var": (torch.sqrt,)},
    "var": {"sd": (torch.square,)},
    "cdf": {"log_cdf": (torch.exp,), "survival_function": (_complement,), "log_survival": (torch.exp, _complement)},
    "survival_function": {"log_survival": (torch.exp,), "cdf": (_complement,), "log_cdf": (torch.exp, _complement)},
    "log_cdf": {
        "cdf": (torch.log,),
        "survival_function": (_complement, torch.log),
        "log_survival": (torch.exp, _complement, torch.log),
    },
    "log_survival": {
        "survival_function": (torch.log,),
        "cdf": (_complement, torch.log),
        "log_cdf": (torch.exp, _complement, torch.log),
    },
}
"""For each quantity, the others that it follows from, best first, with the steps that lead from them to it."""

_OTHER_QUANTITIES = ("mean", "mode", "entropy", "kl_loss", "cross_entropy", "sample", "get_dist_args", "get_dist_type")


class Distribution(Cell):
    """A batch of distributions. A subclass gives a quantity such as `log_prob` by defining `_log_prob`.

    Each method takes the distribution's parameters after its own arguments, to use in place of the stored ones.
    `param` holds the constructor's arguments, and under "param_dict" those that are such parameters.
    """

    def __init__(self, seed: int | None, dtype: Type, name: str, param: Mapping[str, Any]) -> None:
        super().__init__()
        self._name, self._dtype = checks.instance("name", name, str), dtype
        self._seed = 0 if seed is None else checks.integer("seed", seed, at_least=0)
        self._arguments = _parameters.public(param)
        self._reset_parameters()
        given = param.get("param_dict", {})
        self.parameter_type = _parameters.common_dtype(given, dtype)
        self._batch_shape = self._broadcast_shape = _parameters.batch_shape(given)
        self._is_scalar_batch = _parameters.all_numbers(given)

    @property
    def name(self) -> str:
        return self._name

    @property
    def dtype(self) -> Type:
        """The type of the samples."""
        return self._dtype

    @property
    def seed(self) -> int:
        return self._seed

    @property
    def parameters(self) -> dict[str, Any]:  # type: ignore[override]
        """The constructor's arguments."""
        return self._arguments

    @property
    def is_scalar_batch(self) -> bool:
        return self._is_scalar_batch

    @property
    def batch_shape(self) -> tuple[int, ...] | None:
        return self._batch_shape

    @property
    def broadcast_shape(self) -> tuple[int, ...] | None:
        """The shape of one sample."""
        return self._broadcast_shape

    # For subclasses.

    def _reset_parameters(self) -> None:
        self.default_parameters: list[Tensor | None] = []
        self.parameter_names: list[str] = []

    def _add_parameter(self, value: Any, name: str) -> Tensor | None:
        """Store the next parameter. If it is None, each call must give it."""
        stored = None if value is None else _parameters.as_tensor(name, value, self.parameter_type)
        self.default_parameters.append(stored)
        self.parameter_names.append(name)
        return stored

    def _check_value(self, value: Tensor, name: str) -> Tensor:
        return checks.instance(name, value, Tensor)

    checktensor = _check_value

    def checktuple(self, value: tuple[int, ...], name: str) -> tuple[int, ...]:
        return checks.instance(name, value, tuple)

    def _check_param_type(self, *args: Tensor | None) -> Any:
        """The parameters of a call, or the stored ones in place of None. They get one type and one shape."""
        found = self._resolve(*args)
        return wrap(found[0]) if len(found) == 1 else wrap_all(found)

    def _resolve(self, *args: Tensor | None) -> tuple[torch.Tensor, ...]:
        found: list[torch.Tensor] = []
        for name, given, stored in zip(self.parameter_names, args, self.default_parameters, strict=False):
            value = stored if given is None else given
            if value is None:
                raise TypeError(f"'{name}' must be given to the call, since the constructor did not get it.")
            found.append(unwrap(self._check_value(value, name)))
            checks.same_dtype(self.parameter_names[0], found[0], name, found[-1])
        return torch.broadcast_tensors(*(t.to(torch_dtype(self.parameter_type)) for t in found))

    # The quantities.

    def _evaluate(self, quantity: str, /, *args: Any, **kwargs: Any) -> Any:
        if method := getattr(self, f"_{quantity}", None):
            return method(*args, **kwargs)
        for other, steps in _STAND_INS.get(quantity, {}).items():
            if method := getattr(self, f"_{other}", None):
                t = unwrap(method(*args, **kwargs))
                for step in steps:
                    t = step(t)
                return wrap(t)
        raise NotImplementedError(f"For {self.name!r}, {quantity!r} is not implemented.")

    def construct(self, name: str, *args: Any, **kwargs: Any) -> Any:
        """The quantity called `name`."""
        if name not in _STAND_INS and name not in _OTHER_QUANTITIES:
            raise NotImplementedError(f"For {self.name!r}, there is no quantity named {name!r}.")
        return self._evaluate(name, *args, **kwargs)

    def prob(self, value: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        """The density or the mass at `value`."""
        return self._evaluate("prob", value, *args, **kwargs)

    def log_prob(self, value: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return self._evaluate("log_prob", value, *args, **kwargs)

    def cdf(self, value: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        """The probability of `value` or less."""
        return self._evaluate("cdf", value, *args, **kwargs)

    def log_cdf(self, value: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return self._evaluate("log_cdf", value, *args, **kwargs)

    def survival_function(self, value: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        """The probability of more than `value`."""
        return self._evaluate("survival_function", value, *args, **kwargs)

    def log_survival(self, value: Tensor, *args: Any, **kwargs: Any) -> Tensor:
        return self._evaluate("log_survival", value, *args, **kwargs)

    def mean(self, *args: Any, **kwargs: Any) -> Tensor:
        return self._evaluate("mean", *args, **kwargs)

    def mode(self, *args: Any, **kwargs: Any) -> Tensor:
        return self._evaluate("mode", *args, **kwargs)

    def sd(self, *args: Any, **kwargs: Any) -> Tensor:
        return self._evaluate("sd", *args, **kwargs)

    def var(self, *args: Any, **kwargs: Any) -> Tensor:
        return self._evaluate("var", *args, **kwargs)

    def entropy(self, *args: Any, **kwargs: Any) -> Tensor:
        return self._evaluate("entropy", *args, **kwargs)

    def kl_loss(self, dist: str, *args: Any, **kwargs: Any) -> Tensor:
        """KL(this || other). `dist` names the other's family, and its parameters come before this one's."""
        return self._evaluate("kl_loss", dist, *args, **kwargs)

    def cross_entropy(self, dist: str, *args: Any, **kwargs: Any) -> Tensor:
        """`entropy` plus `kl_loss`, with the arguments of the latter."""
        return self._evaluate("cross_entropy", dist, *args, **kwargs)

    def sample(self, *args: Any, **kwargs: Any) -> Tensor:
        """Draws, of the `shape` that is given followed by that of the batch."""
        return self._evaluate("sample", *args, **kwargs)

    def get_dist_args(self, *args: Any, **kwargs: Any) -> tuple[Tensor | None, ...]:
        """The parameters that a call with these arguments would use."""
        return self._evaluate("get_dist_args", *args, **kwargs)

    def get_dist_type(self) -> str:
        """The name of the family."""
        return self._evaluate("get_dist_type")
