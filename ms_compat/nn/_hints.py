"""What a Cell tells MindSpore's compiler and its parallel machinery. It is kept, and changes no result."""

from __future__ import annotations

from typing import Any, TypeVar

from ms_compat import _split
from ms_compat._core import checks, declare
from ms_compat._core.errors import api
from ms_compat._core.old_calls import renamed
from ms_compat._core.state import settings
from ms_compat.autodiff import JitConfig

H = TypeVar("H", bound="Hints")


class Hints:
    """A mixin of Cell."""

    add_flags_recursive: Any
    cells_and_names: Any
    name_cells: Any
    trainable_params: Any

    bprop_debug = False
    cell_type: Any = None
    pipeline_segment: int | None = None
    pipeline_stage: int | None = None
    param_prefix = ""
    _has_strategy = False
    _scope: str | None = None
    _amp_level = ""
    _dynamic_shape_inputs: Any = None

    @property
    def jit_config_dict(self) -> dict[str, Any]:
        return vars(self).setdefault("_jit_config_dict", {})

    @property
    def parameter_layout_dict(self) -> dict[str, Any]:
        """How each Parameter is laid out over the processes, once a split model has run."""
        return _split.layouts(self.get_parameters()) if settings.splits else {}  # type: ignore[attr-defined]

    @property
    def parallel_parameter_name_list(self) -> tuple[str, ...]:
        return tuple(self.parameter_layout_dict)

    @api
    def set_jit_config(self, jit_config: JitConfig) -> None:
        """Only the first one counts."""
        if not self.jit_config_dict:
            self._jit_config_dict = checks.instance("jit_config", jit_config, JitConfig).jit_config_dict

    @api
    def set_inputs(self, *inputs: Any, **kwargs: Any) -> None:
        """Say which lengths of the inputs vary. Eager code takes any."""
        if inputs and kwargs:
            raise ValueError("give the inputs either by position or by name, but got both.")
        self._dynamic_shape_inputs = kwargs or inputs

    def get_inputs(self) -> Any:
        """What `set_inputs` was given, or None."""
        return self._dynamic_shape_inputs

    @renamed(strategy="in_strategy")
    @declare.no_effect("device level", "They guide a search for strategies, and there is none")
    def shard(
        self,
        in_strategy: Any,
        out_strategy: Any = None,
        parameter_plan: Any = None,
        device: str = "Ascend",
        level: int = 0,
    ) -> Any:
        """Say how a split model is to cut this Cell's inputs, its outputs and the Parameters in the plan."""
        vars(self).update(in_strategy=in_strategy, out_strategy=out_strategy, parameter_plan=parameter_plan)
        self._has_strategy = True
        return self

    @api
    def set_comm_fusion(self: H, fusion_type: int, recurse: bool = True) -> H:
        checks.integer("fusion_type", fusion_type, at_least=0)
        for parameter in self.trainable_params(recurse):
            parameter.comm_fusion = fusion_type
        return self

    def set_broadcast_flag(self: H, mode: bool = True) -> H:
        return self.add_flags_recursive(broadcast_flag=mode)

    def set_auto_parallel(self) -> None:
        self.add_flags_recursive(auto_parallel=True)

    def set_data_parallel(self) -> None:
        """Each process holds every Cell whole already."""

    @declare.no_effect("recurse init_in_server", "There is no parameter server")
    def set_param_ps(self, recurse: bool = True, init_in_server: bool = False) -> None:
        """Mark the Parameters for a parameter server. Without one they stay where they are, as in MindSpore."""

    @api
    def flatten_weights(self, fusion_size: int = 0) -> None:
        """The optimizers batch their Parameters already."""
        checks.integer("fusion_size", fusion_size, at_least=0)

    @api
    def offload(self, backward_prefetch: str | int = "Auto") -> None:
        """Ask for activations to wait on the host. To save memory here, call `recompute`."""
        if backward_prefetch != "Auto":
            checks.integer("backward_prefetch", backward_prefetch, at_least=0)

    @api
    @declare.refused("Any call")
    def set_boost(self, boost_type: str) -> None:
        """Refused, because it has MindSpore's compiler remove batch normalizations."""
        checks.unsupported("boost_type", checks.one_of("boost_type", boost_type, ("less_bn",)))

    def update_cell_type(self, cell_type: Any) -> None:
        self.cell_type = cell_type

    def update_cell_prefix(self) -> None:
        """Set `param_prefix` of each Cell below this one to its path."""
        for path, cell in self.cells_and_names():
            cell.param_prefix = path

    def generate_scope(self) -> None:
        """Give each Cell below this one a scope such as "Default/fc-Dense"."""
        _give_scopes(self, "Default")

    def get_scope(self) -> str | None:
        return self._scope


def _give_scopes(parent: Hints, prefix: str) -> None:
    for name, cell in parent.name_cells().items():
        scope = f"{prefix}/{name}-{type(cell).__name__}"
        cell._scope = cell._scope or scope
        _give_scopes(cell, scope)
