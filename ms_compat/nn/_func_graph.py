"""What `mindspore.load` returns, and the interpreter that runs it."""

from __future__ import annotations

import dataclasses
import logging
from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from ms_compat._core import dtypes, placement, tree
from ms_compat._core.base import ParameterBase, wrap
from ms_compat._core.errors import summarize
from ms_compat._core.release import Version
from ms_compat._core.state import override, state
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor

if TYPE_CHECKING:
    from ms_compat.formats.mindir.model import TensorType

_log = logging.getLogger(__name__)

_MAX_DEPTH = 100_000
_FAILURES = ArithmeticError, AssertionError, AttributeError, LookupError, RuntimeError, TypeError, ValueError


class Step(NamedTuple):
    output: Hashable
    kernel: Callable[..., Any] | None
    """None for a call, whose first input is the function."""
    inputs: tuple[Hashable, ...]
    label: str = ""
    last_uses: tuple[Hashable, ...] = ()


@dataclasses.dataclass(eq=False)
class Function:
    inputs: tuple[str, ...]
    steps: Sequence[Step] = ()
    output: Hashable = None


class Closure(NamedTuple):
    function: Function
    arguments: tuple[Any, ...] = ()


@dataclasses.dataclass(eq=False, repr=False)
class FuncGraph:
    """A network from a MindIR file. `nn.GraphCell` runs it."""

    main: Function
    input_types: Sequence[TensorType | None]
    shared: Mapping[Hashable, Any]
    """The Python values and the closures that any function may read."""
    parameters: Mapping[str, Parameter]
    """By the names that steps know them by."""
    names: Mapping[str, str]
    """Their names in the file. A Parameter's own name changes when its Cell becomes a part of another."""
    release: Version
    _has_warned: bool = False

    def __deepcopy__(self, memo: dict[int, Any]) -> FuncGraph:
        return self

    def run(self, inputs: Sequence[Any], parameters: Mapping[str, Parameter]) -> Any:
        self._check(inputs, {x.dtype for x in parameters.values()})
        with override(release=self.release), placement.at(placement.meeting_place((inputs, list(parameters.values())))):
            result = _interpret(self.main, inputs, {**self.shared, **parameters})  # type: ignore[dict-item]
        return tree.map_leaves(lambda x: wrap(x._t.clone()), result, ParameterBase)  # a later call may write to it

    def _check(self, inputs: Sequence[Any], weight_types: set[dtypes.Type]) -> None:
        if len(inputs) != len(self.input_types):
            raise TypeError(f"For 'GraphCell', the graph takes {len(self.input_types)} inputs, but got {len(inputs)}.")
        for place, (x, declared) in enumerate(zip(inputs, self.input_types, strict=True)):
            if declared is None:
                continue
            dtype = dtypes.from_numpy_dtype(declared.dtype)
            exported = f"For 'GraphCell', input {place} was exported as {dtype}{list(declared.shape)}"
            if not isinstance(x, Tensor):
                raise TypeError(f"{exported}, but got {summarize(x)}.")
            was_converted = state.precision is not None or (x.dtype in weight_types and dtype not in weight_types)
            may_differ = type(x.dtype) is type(dtype) and (was_converted or not dtype.is_floating_point)
            if not (x.dtype is dtype or may_differ) or (declared.shape != (-2,) and x.ndim != len(declared.shape)):
                raise ValueError(f"{exported}, but got {summarize(x)}.")
            if not self._has_warned and not declared.admits(tuple(x._t.shape)):
                self._has_warned = True
                _log.warning("%s, but got %s. Its constants may assume the former.", exported, summarize(x))


@dataclasses.dataclass
class _Frame:
    function: Function
    values: dict[Hashable, Any]
    position: int = 0


def _interpret(main: Function, inputs: Sequence[Any], shared: Mapping[Hashable, Any]) -> Any:
    """A loop is a function that calls itself, so this keeps a stack of its own, and a last call takes no room on it."""
    stack = [_enter(Closure(main), inputs)]
    while True:
        frame = stack[-1]
        function, values = frame.function, frame.values
        if frame.position == len(function.steps):
            stack.pop()
            result = values[function.output] if function.output in values else shared[function.output]
            if not stack:
                return result
            stack[-1].values[stack[-1].function.steps[stack[-1].position - 1].output] = result
            del result
            continue
        step = function.steps[frame.position]
        frame.position += 1
        operands = [values[name] if name in values else shared[name] for name in step.inputs]
        try:
            if step.kernel is not None:
                values[step.output] = step.kernel(*operands)
            elif frame.position == len(function.steps) and step.output == function.output:
                stack[-1] = _enter(operands[0], operands[1:])
            elif len(stack) < _MAX_DEPTH:
                stack.append(_enter(operands[0], operands[1:]))
            else:
                raise RecursionError(f"the graph's calls are nested more than {_MAX_DEPTH:,} deep")
        except _FAILURES as error:
            raise RuntimeError(f"For 'GraphCell', {step.label} failed: {error}") from error
        for name in step.last_uses:
            values.pop(name, None)


def _enter(closure: Closure, arguments: Sequence[Any]) -> _Frame:
    function = closure.function
    return _Frame(function, dict(zip(function.inputs, (*closure.arguments, *arguments), strict=True)))
