"""Cell, the base of all networks and layers."""

from __future__ import annotations

import functools
from collections import OrderedDict
from collections.abc import Callable, Iterator, ValuesView
from typing import Any, TypeVar

import torch
from torch.utils.hooks import RemovableHandle

from ms_compat import _compile, _split
from ms_compat._core import changes, checks, declare, dtypes, tree
from ms_compat._core.base import ParameterBase, TensorBase, unwrap_exact, wrap
from ms_compat._core.dtypes import Type
from ms_compat._core.errors import api, summarize
from ms_compat._core.old_calls import also_by_position
from ms_compat._core.state import override, settings, state
from ms_compat._graph import compiled_form
from ms_compat.autodiff import _cell_graph_executor, recompute, saved_tensors_hooks
from ms_compat.autodiff._custom import call_with_bprop
from ms_compat.autodiff._jit import call_as_graph
from ms_compat.autodiff._passes import kept
from ms_compat.common.parameter import Parameter, ParameterTuple
from ms_compat.common.tensor import Tensor
from ms_compat.nn._borrowed import Lenders, cells_in, parameters_in
from ms_compat.nn._hints import Hints
from ms_compat.nn._hooks import Hook, Hooks
from ms_compat.nn._members import join
from ms_compat.nn._mixins import uncover_mixins
from ms_compat.nn._observers import observed, observers
from ms_compat.nn._state import State
from ms_compat.ops import Cast, mixed_precision_cast

C = TypeVar("C", bound="Cell")

_WAYS_OF_CALLING = ("construct", "bprop", "amp_strategy", "_cell_hooks", "_float_type", "_recompute_options")
_LEAVES = frozenset([Tensor, type(None), bool, int, float, str])
"""The commonest arguments, which hold no torch tensor."""
_PRECISION_FLAGS = {"fp16": dtypes.float16, "bf16": dtypes.bfloat16, "fp32": dtypes.float32}


class Cell(Hints, State):
    """A network or a layer. A subclass makes its members in `__init__` and computes in `construct`.

    It is also a `torch.nn.Module`: called with torch tensors, it returns torch tensors that are on torch's tape.
    Users' subclasses may reuse any of Module's method names, so nothing here calls one on a Cell.
    """

    cast = Cast()
    phase: str
    requires_grad: bool
    bprop: Any = None
    """A subclass may define `bprop(self, *inputs, out, dout)`, which returns the gradient of each input."""
    amp_strategy: Any = None
    """What `create_amp_strategy` returns. Only a graph follows it."""

    arguments_key = ""
    grad_ops_label = False

    _float_type: torch.dtype | None = None
    _cell_hooks: Hooks | None = None
    _recompute_options: dict[str, Any] | None = None
    _has_config_recompute = False
    _is_training_step = False
    """Whether `--compile` takes this Cell in eager mode too."""

    def __init_subclass__(cls, **kwargs: Any) -> None:
        super().__init_subclass__(**kwargs)
        uncover_mixins(cls, Cell)

    def __init__(self, auto_prefix: bool = True, flags: dict[str, Any] | None = None) -> None:
        super().__init__(auto_prefix)
        vars(self).update(training=False, requires_grad=False, phase="train", _func_graph_flags={})
        vars(self).update(_compiled_graphs=None, _compiled_programs=None, _kept_passes=None)
        if flags:
            self.add_flags(**flags)

    def construct(self, *args: Any, **kwargs: Any) -> Any:
        raise AttributeError(f"For {self.cls_name!r}, the method 'construct' is not defined.")

    # Calling.

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if settings.several_devices and self._moved_to is not None and self._moved_to != state.device:
            with override(device=self._moved_to):
                return Cell.__call__(self, *args, **kwargs)
        for arg in (*args, *kwargs.values()) if kwargs else args:
            if type(arg) not in _LEAVES and tree.holds(arg, torch.Tensor):
                if type(self).forward is Cell.forward and "forward" not in vars(self):
                    return torch.nn.Module.__call__(self, *args, **kwargs)  # which runs torch's hooks
                return Cell.forward(self, *args, **kwargs)
        if observers:
            return self._run_observed(args, kwargs)
        if settings.compile and (settings.graph_mode or self._is_training_step) and _compile.may_compile():
            return _compile.call(self, self._run_call, args, kwargs)
        return self._run_call(args, kwargs)

    def forward(self, *args: Any, **kwargs: Any) -> Any:
        """The way in from torch."""
        with override(tape=state.tape or {}, live=True, device=self._moved_to or state.device):
            output = (self._run_observed if observers else self._run_call)(
                *tree.map_leaves(wrap, (args, kwargs), torch.Tensor)
            )
            return tree.map_leaves(unwrap_exact, output, TensorBase)

    def _run_observed(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        with observed(self, (args, kwargs)):
            return self._run_call(args, kwargs)

    def _run_call(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        if (run := state.graph) is not None:
            if run.passes.is_learning or id(self) in run.graph.plans:
                return run.passes.call(self, self._run_in_graph, args, kwargs)
            if (check := run.constants.plain_cells.get(id(self))) is not None and check.holds(self):
                return self.construct(*args, **kwargs)
            return self._run_in_graph(*args, **kwargs)
        if settings.graph_mode:
            return self._run_as_graph(args, kwargs)
        if self.requires_grad:
            return kept.call(self, self._run_in_float_type, args, kwargs)
        if (
            self._float_type is None
            and self._cell_hooks is None
            and self.bprop is None
            and self._recompute_options is None
            and not settings.splits
        ):
            return self.construct(*args, **kwargs)
        return self._run_in_float_type(*args, **kwargs)

    def _run_in_float_type(self, /, *args: Any, **kwargs: Any) -> Any:
        with override(precision=self._float_type or state.precision):
            return self._run_with_hooks(*args, **kwargs)

    def _run_as_graph(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        """As the outermost Cell, which has its own graphs for training and for evaluation."""
        mode = self.training, self.phase
        return call_as_graph(self._run_in_graph, args, kwargs, self, mode, self._dynamic_shape_inputs is None)

    def _run_in_graph(self, /, *args: Any, **kwargs: Any) -> Any:
        if (half := getattr(self.amp_strategy, "operand_type", None)) and self.amp_strategy is not state.amp_strategy:
            with override(amp_strategy=self.amp_strategy, precision=half):
                return self._run_in_graph(*args, **kwargs)
        old = state.graph.constants.settings(self) or {}  # type: ignore[union-attr]
        if not old and self._float_type is None and not settings.splits:
            if self._cell_hooks is None and self.bprop is None and self._recompute_options is None:
                if (form := compiled_form(construct := self.construct)) is construct:
                    state.graph.constants.note_plain(self, _WAYS_OF_CALLING)  # type: ignore[union-attr]
                return form(*args, **kwargs)
            return self._run_with_hooks(*args, **kwargs)
        if self._float_type is not None:
            cast = functools.partial(_in_precision, self._float_type)
            args, kwargs = tree.map_leaves(cast, (args, kwargs), TensorBase)
        present = {name: vars(self)[name] for name in old}
        vars(self).update(old)
        try:
            return self._run_in_float_type(*args, **kwargs)
        finally:
            vars(self).update(present)

    def _run_with_hooks(self, /, *args: Any, **kwargs: Any) -> Any:
        if settings.splits and not state.in_network and _split.is_network(self, (args, kwargs)):
            return _split.call_network(self, self._run_with_hooks, args, kwargs)
        if self._cell_hooks is not None and not changes.graphs_skip_hooks:
            return self._cell_hooks.around(self, self._run_construct, args, kwargs)
        return self._run_construct(args, kwargs)

    def _run_construct(self, args: tuple[Any, ...], kwargs: dict[str, Any]) -> Any:
        construct = self.construct if state.graph is None else compiled_form(self.construct)
        if self._has_strategy and state.in_network:
            construct = functools.partial(_split.call_with_strategy, self, construct)
        if self.bprop is not None and (state.tape is not None or state.taylor):
            call = functools.partial(call_with_bprop, construct, self.bprop, args, kwargs, self.trainable_params())
            return _split.with_own_gradient(call) if state.in_network else call()
        if self._recompute_options is not None:
            return recompute(functools.partial(self.construct, **kwargs), *args, **self._recompute_options)
        return construct(*args, **kwargs)

    def compile(self, *args: Any, **kwargs: Any) -> None:
        """Try this Cell as a graph, without changing it. To have torch compile it, call `torch.compile`."""
        _cell_graph_executor.compile(self, *args, phase=self.phase, **kwargs)

    def compile_and_run(self, *args: Any, **kwargs: Any) -> Any:
        """Call this Cell as a graph, whatever the mode."""
        return self._run_as_graph(args, kwargs)

    @declare.no_effect("use_reentrant output_recompute", "They change only how memory is saved")
    def recompute(
        self,
        *,
        use_reentrant: bool = True,
        output_recompute: bool = False,
        early_stop: bool = True,
        context_fn: Callable[[], tuple[Any, Any]] | None = None,
        **kwargs: bool,
    ) -> None:
        """From now on, call this Cell as `mindspore.recompute` does."""
        for name in kwargs:
            if name not in ("mp_comm_recompute", "parallel_optimizer_comm_recompute", "recompute_slice_activation"):
                raise ValueError(f"For 'recompute', there is no option named {name!r}.")
        self._recompute_options = {"early_stop": early_stop, "context_fn": context_fn}
        for _, cell in self.cells_and_names():
            cell._has_config_recompute = True

    # Hooks. Each gets the Cell, or in older releases its name, and then what its docstring says.

    @also_by_position("with_kwargs")
    def register_forward_pre_hook(
        self, hook_fn: Callable[..., Any], *, prepend: bool = False, with_kwargs: bool = False
    ) -> RemovableHandle:
        """The inputs, which it may replace."""
        return self._add_hook("forward_pre", Hook(hook_fn, with_kwargs), prepend)

    @also_by_position("with_kwargs")
    def register_forward_hook(
        self,
        hook_fn: Callable[..., Any],
        *,
        prepend: bool = False,
        with_kwargs: bool = False,
        always_call: bool = False,
    ) -> RemovableHandle:
        """The inputs, and the output, which it may replace."""
        return self._add_hook("forward", Hook(hook_fn, with_kwargs, always_call), prepend)

    def register_backward_pre_hook(self, hook_fn: Callable[..., Any]) -> RemovableHandle:
        """The gradients of the outputs, which it may replace."""
        return self._add_hook("backward_pre", Hook(hook_fn))

    def register_backward_hook(self, hook_fn: Callable[..., Any]) -> RemovableHandle:
        """The gradients of the inputs, which it may replace, and those of the outputs, in the release's order."""
        return self._add_hook("backward", Hook(hook_fn))

    @api
    def register_parameter_forward_hook(self, hook: Callable[[Tensor], Tensor] | list[dict[str, Any]]) -> None:
        """In a graph, use `hook(parameter)` for each Parameter. A list gives a `hook` for each group of `params`."""
        groups: list[Any] = [{"params": None, "hook": hook}] if callable(hook) else checks.instance("hook", hook, list)
        for group in groups:
            if not {"params", "hook"} <= checks.instance("hook", group, dict).keys():
                raise ValueError(f"each group must have the keys 'params' and 'hook', but got {list(group)}.")
            chosen = None if group["params"] is None else ParameterTuple(group["params"])
            self._add_hook("parameter_forward", Hook(group["hook"], parameters=chosen))

    def register_saved_tensors_hooks(self, pack_hook: Callable[..., Any], unpack_hook: Callable[..., Any]) -> None:
        """Call this Cell under `saved_tensors_hooks`."""
        self._cell_hooks = self._cell_hooks or Hooks()
        self._cell_hooks.saving = saved_tensors_hooks(pack_hook, unpack_hook)

    def _add_hook(self, kind: str, hook: Hook, prepend: bool = False) -> RemovableHandle:
        self._cell_hooks = self._cell_hooks or Hooks()
        return self._cell_hooks.add(kind, hook, prepend)

    # Members.

    def cells_and_names(self, cells: set[Cell] | None = None, name_prefix: str = "") -> Iterator[tuple[str, Cell]]:
        """This Cell and those below it, parents first. Each comes once, with its first path."""
        seen = set() if cells is None else cells
        if self in seen:
            return
        seen.add(self)
        yield name_prefix, self
        for name, child in self._modules.items():
            if isinstance(child, Cell):
                if child:  # an empty container is false, and left out
                    yield from child.cells_and_names(seen, join(name_prefix, name))
            elif child is not None:
                for path, cell in cells_in(child, join(name_prefix, name)):
                    yield from cell.cells_and_names(seen, path)

    def name_cells(self) -> OrderedDict[str, Cell]:
        """The direct children by name, each once."""
        first_names: dict[Cell, str] = {}
        for name, child in self._modules.items():
            if isinstance(child, Cell):
                first_names.setdefault(child, name)
        return OrderedDict((name, child) for child, name in first_names.items())

    def cells(self) -> ValuesView[Cell]:
        """The direct children, each once."""
        return self.name_cells().values()

    def apply(self: C, fn: Callable[[Any], Any]) -> C:
        """Call `fn` on each Cell below this one, and then on this one."""
        for child in dict.fromkeys(child for child in self._modules.values() if child is not None):
            if isinstance(child, Cell):
                Cell.apply(child, fn)
            else:
                child.apply(fn)
        fn(self)
        return self

    def parameters_and_names(self, name_prefix: str = "", expand: bool = True) -> Iterator[tuple[str, Parameter]]:
        """Each Parameter once, with its first attribute path, which need not be its `name`.

        The parameters and buffers of a torch Module count as those of the nearest Cell above it.
        """
        seen, lenders = set(), Lenders(self)
        for path, cell in self.cells_and_names(name_prefix=name_prefix) if expand else [(name_prefix, self)]:
            named = [(join(path, name), parameter) for name, parameter in cell._params.items()]
            if cell._holds_torch_weights():
                named += lenders.parameters(cell, path)
            for name, parameter in named:
                if id(parameter) not in seen:
                    seen.add(id(parameter))
                    yield name, parameter

    def _holds_torch_weights(self) -> bool:
        if len(self._parameters) > len(self._params) or len(self._buffers) > len(self._buffers.owners):
            return True
        return not all(child is None or isinstance(child, Cell) for child in self._modules.values())

    def get_parameters(self, expand: bool = True) -> Iterator[Parameter]:
        return (parameter for _, parameter in self.parameters_and_names(expand=expand))

    def trainable_params(self, recurse: bool = True) -> list[Parameter]:
        return [parameter for parameter in self.get_parameters(recurse) if parameter.requires_grad]

    def untrainable_params(self, recurse: bool = True) -> list[Parameter]:
        return [parameter for parameter in self.get_parameters(recurse) if not parameter.requires_grad]

    def parameters_dict(self, recurse: bool = True) -> OrderedDict[str, Parameter]:
        """The Parameters by `name`."""
        return OrderedDict((parameter.name, parameter) for parameter in self.get_parameters(recurse))

    def parameters_broadcast_dict(self, recurse: bool = True) -> OrderedDict[str, Parameter] | None:
        """Those of `parameters_dict` that every process holds alike, or None if there are none."""
        shared = ((name, x) for name, x in self.parameters_dict(recurse).items() if not x.layerwise_parallel)
        return OrderedDict(shared) or None

    def check_names(self) -> None:
        """Refuse two Parameters of one name."""
        ParameterTuple(self.get_parameters())

    def check_names_and_refresh_name(self) -> None:
        """If two Parameters have one name, name them all by their paths."""
        if len(self.parameters_dict()) < len(list(self.get_parameters())):
            self.update_parameters_name()

    def update_parameters_name(self, prefix: str = "", recurse: bool = True) -> None:
        """Name each Parameter `prefix` and then its attribute path."""
        for path, parameter in self.parameters_and_names(expand=recurse):
            parameter.name = prefix + path

    def _name_parameters(self, child: torch.nn.Module, prefix: str) -> None:
        """Name those of a new child. With no `auto_prefix`, only a torch Module's, which have no names yet, get any."""
        if not isinstance(child, Cell):
            for path, parameter in list(parameters_in(child)):
                if self._auto_prefix:
                    parameter.name = prefix + path
        elif self._auto_prefix:
            child.update_parameters_name(prefix)

    @declare.no_effect("auto_parallel_mode", "A split model is cut at its first call")
    def init_parameters_data(self, auto_parallel_mode: bool = False) -> dict[Parameter, Parameter]:
        """Map each Parameter to its initialized form, which here is itself."""
        return {parameter: parameter.init_data() for parameter in self.get_parameters()}

    @api
    def insert_param_to_cell(
        self, param_name: str, param: Parameter | None, check_name_contain_dot: bool = True
    ) -> None:
        """Add a Parameter under a name computed at run time."""
        self._check_member_name("param_name", param_name, self._params, check_name_contain_dot)
        setattr(self, param_name, checks.instance("param", param, Parameter, type(None)))

    @api
    def insert_child_to_cell(self, child_name: str, child_cell: Cell | None) -> None:
        """Add a child without renaming its Parameters."""
        self._check_member_name("child_name", child_name, self._modules, True)
        self._set_child(child_name, checks.instance("child_cell", child_cell, Cell, type(None)))

    def _check_member_name(self, argument: str, name: str, registry: dict[str, Any], refuse_dot: bool) -> None:
        if not checks.instance(argument, name, str) or (refuse_dot and "." in name):
            raise KeyError(f"For {self.cls_name!r}, '{argument}' must not be empty or hold a dot, but got {name!r}.")
        if name not in registry and (
            name in vars(self) or (hasattr(self, name) and not hasattr(torch.nn.Module, name))
        ):
            raise KeyError(f"For {self.cls_name!r}, '{argument}' is {name!r}, which is an attribute already.")

    # Modes.

    def set_train(self: C, mode: bool = True) -> C:
        """Switch this Cell and those below it to training or to evaluation. A new Cell is in evaluation."""
        self.phase = "train" if mode else "predict"
        return self.add_flags_recursive(training=mode)

    def set_grad(self: C, requires_grad: bool = True) -> C:
        """Tape each eager call, so that a gradient on the same arguments does not make it again."""
        self.requires_grad = requires_grad
        return self

    @api
    def to_float(self: C, dst_type: Type) -> C:
        """Compute in `dst_type`, here and below. The Parameters keep their own type."""
        if dst_type not in _PRECISION_FLAGS.values():
            raise ValueError(f"'dst_type' must be Float16, BFloat16 or Float32, but got {summarize(dst_type)}.")
        return self.add_flags_recursive(**{flag: dtype is dst_type for flag, dtype in _PRECISION_FLAGS.items()})

    def cast_inputs(self, inputs: Any, dst_type: Type) -> tuple[Any, ...]:
        """`inputs`, with each floating tensor cast."""
        return tuple(mixed_precision_cast(dst_type, inputs))

    def add_flags(self: C, **flags: Any) -> C:
        """Set flags, which are also attributes. `training`, `fp16`, `bf16` and `fp32` have an effect."""
        vars(self).update(flags)
        self._func_graph_flags.update(flags)
        for flag, dtype in _PRECISION_FLAGS.items():
            if flags.get(flag):
                self._float_type = dtypes.torch_dtype(dtype)
        return self

    def add_flags_recursive(self: C, **flags: Any) -> C:
        self.add_flags(**flags)
        for child in self._modules.values():
            if isinstance(child, Cell):
                child.add_flags_recursive(**flags)
            elif child is not None:
                for _, cell in cells_in(child):
                    cell.add_flags_recursive(**flags)
                if "training" in flags:
                    child.train(bool(flags["training"]))
        return self

    def get_flags(self) -> dict[str, Any]:
        return self._func_graph_flags

    # Printing.

    @property
    def cls_name(self) -> str:
        return type(self).__name__

    def extend_repr(self) -> str:
        """The settings to show when this Cell is printed."""
        return ""

    def __repr__(self) -> str:
        settings = self.extend_repr()
        lines = [*settings.splitlines(), *(f"({name}): {child!r}" for name, child in self._modules.items())]
        body = "".join(f"\n{line}" for line in lines).replace("\n", "\n  ")
        if changes.angle_bracket_repr.holds:
            return f"{self.cls_name}<{body}\n  >" if self._modules else f"{self.cls_name}<{settings}>"
        return f"{self.cls_name}({body}\n)" if self._modules or len(lines) > 1 else f"{self.cls_name}({settings})"


def _in_precision(precision: torch.dtype, x: TensorBase) -> TensorBase:
    if isinstance(x, ParameterBase) or not x._t.is_floating_point() or x._t.dtype is precision:
        return x
    return wrap(x._t.to(precision))
