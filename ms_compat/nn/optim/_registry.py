"""`Optimizer._parameters`, a name that MindSpore and torch both use."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from ms_compat.common.parameter import Parameter, ParameterTuple
from ms_compat.nn.optim._batch import Stepping


class TupleAndRegistry(ParameterTuple):
    """A ParameterTuple, as MindSpore code expects. What only a dict can do goes to torch's registry."""

    registry: dict[str, Any]

    @classmethod
    def of(cls, parameters: Iterable[Parameter], registry: dict[str, Any]) -> TupleAndRegistry:
        self = tuple.__new__(cls, parameters)
        self.registry = registry
        return self

    def __getattr__(self, name: str) -> Any:
        return getattr(self.registry, name) if name in vars(dict) else object.__getattribute__(self, name)

    def __contains__(self, item: object) -> bool:
        return item in self.registry if isinstance(item, str) else any(item is parameter for parameter in self)

    def __getitem__(self, key: Any) -> Any:
        return self.registry[key] if isinstance(key, str) else super().__getitem__(key)

    def __setitem__(self, name: str, value: Any) -> None:
        self.registry[name] = value

    def __delitem__(self, name: str) -> None:
        del self.registry[name]


class HoldsParameters(Stepping):
    """An optimizer whose `_parameters` can be given a ParameterTuple."""

    __held: Sequence[Any] = ((),)
    """`_parameters`, in a list: libraries take each ParameterTuple among the attributes for the optimizer's state."""

    @property
    def _parameters(self) -> Any:
        return self.__held[0]

    @_parameters.setter
    def _parameters(self, registry: Any) -> None:
        vars(self)["_parameters"] = registry
        self.__held = [TupleAndRegistry.of(self.__held[0], registry)]

    def __setattr__(self, name: str, value: Any) -> None:
        if isinstance(value, TupleAndRegistry):
            value = ParameterTuple(value)
        if name == "_parameters" and isinstance(value, ParameterTuple):
            self._adopt_sequence(value)
            self.__held = [TupleAndRegistry.of(value, self._parameters.registry)]
            value = self._parameters.registry
        super().__setattr__(name, value)
