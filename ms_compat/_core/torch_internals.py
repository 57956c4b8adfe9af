"""With `aten`, the only use of torch's private API. Each function has a test, which a torch upgrade must pass."""

import contextlib
import functools
import importlib
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from datetime import timedelta
from typing import Any

import torch

from ms_compat._core.state import state

_vmap: Any = importlib.import_module("torch._functorch.vmap")
_guards: Any = torch._C._dynamo.guards


def in_functorch_transform() -> bool:
    """Whether `torch.func.vmap`, `jvp` or `vjp` is running the caller."""
    return torch._C._are_functorch_transforms_active()


def is_traced() -> bool:
    """Whether a compiler, an exporter or a transform sees the kernels. It wants the plain ones, not a shortcut."""
    return (
        torch.compiler.is_compiling()
        or torch._C._are_functorch_transforms_active()
        or torch._C._len_torch_dispatch_stack() > 0
    )


def wants_plain_kernels() -> bool:
    """`is_traced`, for a choice of kernels from which `--compile` gains too."""
    return in_functorch_transform() if state.trace else is_traced()


def may_be_taped(t: torch.Tensor) -> bool:
    """Whether a derivative may pass through `t`. Inside `torch.func`, `requires_grad` does not tell."""
    return t.requires_grad or in_functorch_transform()


def is_wrapped(t: torch.Tensor) -> bool:
    """Whether `t` belongs to a `torch.func` transform."""
    return torch._C._functorch.is_functorch_wrapped_tensor(t)


def is_batched(t: torch.Tensor) -> bool:
    """Whether `t` has a value for each item of some enclosing `vmap`."""
    while is_wrapped(t) and not torch._C._functorch.is_batchedtensor(t):
        t = torch._C._functorch.get_unwrapped(t)
    return is_wrapped(t)


def is_mapped_here(t: torch.Tensor) -> bool:
    """Whether `t` has a value for each item of the innermost transform, which must be a `vmap`."""
    return torch._C._functorch.maybe_get_level(t) == torch._C._functorch.current_level()


def gradients(
    ends: tuple[torch.Tensor, ...],
    leaves: tuple[torch.Tensor, ...],
    seeds: tuple[torch.Tensor, ...],
    retain_graph: bool,
    create_graph: bool,
) -> Sequence[torch.Tensor | None]:
    """`torch.autograd.grad` with `allow_unused`, for seeds of the right shapes and types.

    Its own check of those imports sympy, and costs as much as the backward pass of a small layer.
    """
    if torch.compiler.is_compiling() or torch.overrides.has_torch_function(ends + leaves):
        return torch.autograd.grad(ends, leaves, seeds, retain_graph, create_graph, allow_unused=True)
    run = torch.autograd.graph._engine_run_backward
    return run(ends, seeds, retain_graph, create_graph, leaves, True, accumulate_grad=False)


class GradLevel:
    """What `torch.func.vjp` opens, without its walks over arguments, which cost more than a small function does.

    Inside `vmap` a tensor cannot be made a leaf of `torch.autograd`. In this block, `leaf` makes one all the same.
    """

    def __enter__(self) -> "GradLevel":
        self._level = torch._C._functorch._grad_increment_nesting()
        return self

    def __exit__(self, *exception: object) -> None:
        torch._C._functorch._grad_decrement_nesting()

    def leaf(self, t: torch.Tensor) -> torch.Tensor:
        allowed = torch._C._functorch.get_inplace_requires_grad_allowed()
        torch._C._functorch.set_inplace_requires_grad_allowed(True)
        try:
            return torch._C._functorch._wrap_for_grad(t, self._level).requires_grad_()
        finally:
            torch._C._functorch.set_inplace_requires_grad_allowed(allowed)

    def outside(self, t: torch.Tensor) -> torch.Tensor:
        """`t` for use after the block."""
        return torch._C._functorch._unwrap_for_grad(t, self._level)


class MapLevel:
    """What `torch.func.vmap` opens, without its walks over arguments. Each item draws its own random numbers."""

    def __init__(self, size: int) -> None:
        self._size = size

    def __enter__(self) -> "MapLevel":
        _vmap.lazy_load_decompositions()
        self._level = _vmap._vmap_increment_nesting(self._size, "different")
        return self

    def __exit__(self, *exception: object) -> None:
        _vmap._vmap_decrement_nesting()

    def item(self, t: torch.Tensor, axis: int) -> torch.Tensor:
        return _vmap._add_batch_dim(t, axis, self._level)

    def stacked(self, t: torch.Tensor) -> torch.Tensor:
        """The items of `t`, along a new first axis."""
        return _vmap._remove_batch_dim(t, self._level, self._size, 0)


def copy_outside_transforms(target: torch.Tensor, value: torch.Tensor) -> None:
    """Write to a tensor from outside all `torch.func` transforms, which they forbid. `value` must not be batched."""
    with torch._C._DisableFuncTorch():
        target.data.copy_(_innermost(value).detach())


def copy_off_all_tapes(t: torch.Tensor) -> torch.Tensor:
    """A copy that may outlive every transform. Inside `vmap` it holds the values of all items."""
    if not is_wrapped(t) and not in_functorch_transform():
        return t.detach().clone()
    with torch._C._DisableFuncTorch():
        return _innermost(t).detach().clone()


def _innermost(t: torch.Tensor) -> torch.Tensor:
    while is_wrapped(t):
        t = torch._C._functorch.get_unwrapped(t)
    return t


def standard_gamma(alpha: torch.Tensor, generator: torch.Generator | None) -> torch.Tensor:
    """`torch.distributions` takes no generator."""
    return torch._standard_gamma(alpha, generator)


def ctc_loss(*arguments: Any) -> tuple[torch.Tensor, torch.Tensor]:
    """The losses, and the forward variables, which the public function drops."""
    return torch._ctc_loss(*arguments)


def named_group(name: str, ranks: list[int], timeout: timedelta | None = None) -> torch.distributed.ProcessGroup:
    """A group that only its members make, which find each other by `name`.

    `new_group` would have them meet under the number of groups that each is in, and hang if that differs.
    """
    c10d: Any = torch.distributed.distributed_c10d
    backend, store = c10d._world.pg_map[c10d.group.WORLD]
    place = ranks.index(c10d.get_rank())
    group, _ = c10d._new_process_group_helper(
        len(ranks), place, ranks, backend, store, name, timeout=timeout or c10d._get_default_timeout(backend)
    )
    c10d._world.pg_group_ranks[group] = {rank: i for i, rank in enumerate(ranks)}
    return group


def name_of_group(boxed: Any) -> str:
    """That of a group of processes, as the dispatcher hands it to a collective's kernel."""
    return torch.distributed.ProcessGroup.unbox(boxed).group_name


def group_named(name: str) -> torch.distributed.ProcessGroup:
    return torch._C._distributed_c10d._resolve_process_group(name)  # type: ignore[arg-type]


def inductor(module: torch.fx.GraphModule, inputs: Sequence[Any], options: dict[str, Any]) -> Any:
    """What `torch.compile` makes of a graph, without the frontend that traces Python and guards each call.

    The result is only for inputs with the types and strides of these, which share memory as these do. Inputs from
    `Symbols` need its block `compiling`.
    """
    compile = importlib.import_module("torch._inductor").standalone_compile
    is_symbolic = any(isinstance(x, torch.SymInt) for x in inputs)
    shapes = "from_tracing_context" if is_symbolic else "from_example_inputs"
    with _without_faulty_tiles():
        return compile(module, inputs, dynamic_shapes=shapes, options={"config_patches": options})


@contextlib.contextmanager
def _without_faulty_tiles() -> Iterator[None]:
    """Keep inductor's C++ from tiling two axes of the loops where it then writes to the wrong places.

    Those are a scatter that adds (pytorch/pytorch#191837), and a reduction with another axis between the two
    (pytorch/pytorch#196681). No setting avoids them. The tag shuts out kernels that were cached without this.
    """
    from unittest import mock

    from torch._inductor.codegen.cpp import TilingSelect
    from torch._inductor.dependencies import extract_read_writes

    select = TilingSelect._select_tiling_indices

    def select_safely(self: Any, bodies: list[Any], sizes: list[Any], factor: int) -> list[int]:
        if len(axes := select(self, bodies, sizes, factor)) < 2:
            return axes
        writes = (w for body, size in zip(bodies, sizes, strict=True) for w in extract_read_writes(body, *size).writes)
        adds = any(getattr(write, "mode", None) == "atomic_add" for write in writes)
        return axes[1:] if adds or any(reduced and axes[0] + 1 < len(kept) for kept, reduced in sizes) else axes

    with (
        mock.patch.object(TilingSelect, "_select_tiling_indices", select_safely),
        mock.patch.object(torch.compiler.config, "cache_key_tag", f"{torch.compiler.config.cache_key_tag} ms_compat"),
    ):
        yield


class Symbols:
    """Numbers of 2 or more that a compilation leaves open, and tensors whose sizes are made of them."""

    def __init__(self, examples: Sequence[int]) -> None:
        from torch._dynamo.source import LocalSource
        from torch.fx.experimental.symbolic_shapes import DimDynamic, ShapeEnv

        self._shapes = shapes = ShapeEnv()
        self._mode = torch._subclasses.FakeTensorMode(shape_env=shapes)
        self.numbers = [
            shapes.create_symintnode(shapes.create_symbol(n, LocalSource(f"size_{i}"), DimDynamic.DYNAMIC), hint=n)
            for i, n in enumerate(examples)
        ]

    def like(self, t: torch.Tensor, shape: Sequence[Any], strides: Sequence[Any]) -> torch.Tensor:
        with self._mode:
            return torch.empty_strided(shape, strides, dtype=t.dtype, device=t.device)

    @contextlib.contextmanager
    def compiling(self) -> Iterator[None]:
        """The graph is traced even if torch has it cached, so that each assumption is made in this process."""
        with (
            torch._guards.tracing(torch._guards.TracingContext(self._mode)),
            importlib.import_module("torch._functorch.config").patch(enable_autograd_cache=False),
        ):
            yield

    def assumptions(self, examples: Sequence[Any]) -> Callable[[Sequence[Any]], bool]:
        """A test of whether what was compiled for `examples` is right for other numbers, sizes and strides."""
        code = self._shapes.produce_guards_expression(examples, ignore_static=False) or "True"
        return lambda inputs: self._shapes.evaluate_guards_expression(code, list(map(_without_offset, inputs)))


def _without_offset(x: Any) -> Any:
    return torch.empty_strided(x.shape, x.stride(), device="meta") if isinstance(x, torch.Tensor) else x


dict_version: Callable[[dict[Any, Any]], int] = _guards.dict_version
"""A number that changes whenever a dict gains or loses a key, or a key gets another object."""


@functools.cache
def dict_versions_follow_attributes() -> bool:
    """Python 3.13.0 assigns an attribute without marking the write to the object's dict."""
    holder: Any = type("Holder", (), {})()
    attributes, versions = vars(holder), set()
    for value in range(100):  # enough for Python to specialize the instruction
        holder.x = value
        versions.add(dict_version(attributes))
    return len(versions) == 100


def layout_check(tensors: Sequence[torch.Tensor]) -> Callable[..., bool]:
    """A test in C of whether other tensors are distinct, and differ from these in nothing but their memory.

    It also fails in another state of the dispatcher, as under autocast.
    """
    return _guards.TensorGuards(*tensors, dynamic_dims_sizes=None, dynamic_dims_strides=None).check


def holds(condition: bool | torch.SymBool) -> bool:
    """`condition`. One on a value that a trace lacks is taken to hold, and the program checks it as it runs."""
    if not isinstance(condition, torch.SymBool):
        return condition
    torch._check(condition)
    return True


def outside_traces() -> Any:
    """A block in which operators compute real values, and are not recorded."""
    return torch.utils._python_dispatch._disable_current_modes()


@contextlib.contextmanager
def outside_transforms() -> Iterator[None]:
    """A block that makes ordinary tensors, which may outlive any tracer, transform or mode that is running."""
    with outside_traces(), torch._C._DisableFuncTorch(), torch._C.DisableTorchFunction(), torch.inference_mode(False):
        yield


def tensor_without_values(kind: Any, form: torch.Tensor, place: torch.device) -> Any:
    """An instance of a subclass that computes in `__torch_dispatch__`, with the geometry and the type of `form`."""
    geometry = {"strides": form.stride(), "storage_offset": form.storage_offset()}
    return torch.Tensor._make_wrapper_subclass(kind, form.shape, **geometry, dtype=form.dtype, device=place)  # type: ignore[arg-type]


def reshape_in_place(operator: Any, args: Sequence[Any], kwargs: dict[str, Any]) -> None:
    """Give such an instance the geometry that an operator like `squeeze_` would."""
    torch.utils._python_dispatch.return_and_correct_aliasing(operator, tuple(args), kwargs, args[0])


def without_torch_function() -> Any:
    """A block in which the `__torch_function__` of subclasses is not called."""
    return torch._C.DisableTorchFunctionSubclass()


def drop_groups(mesh: Any) -> None:
    """DTensor's caches keep a mesh alive for good, and would keep its process groups."""
    vars(mesh).get("_pg_registry", {}).clear()


def while_loop(
    goes_on: Callable[..., torch.Tensor],
    step: Callable[..., tuple[torch.Tensor, ...]],
    carried: tuple[torch.Tensor, ...],
    others: tuple[torch.Tensor, ...],
) -> tuple[torch.Tensor, ...]:
    """`torch.while_loop` without Dynamo, which takes seconds. Both functions get `carried`, then `others`."""
    return torch.ops.higher_order.while_loop(goes_on, step, carried, others)


def hidden_from_dynamo(function: Callable[..., Any]) -> Callable[..., Any]:
    """`torch.compiler.disable`, without the slow import of Dynamo in a program that never uses it."""
    hidden = torch._disable_dynamo(function)  # type: ignore[attr-defined]
    return lambda *args: (hidden if "torch._dynamo" in sys.modules else function)(*args)


def fingerprint(t: torch.Tensor) -> object:
    """Something that changes with the contents of `t`. A GPU is waited for only if writes leave no other mark."""
    return repr(t.tolist()) if t.is_cpu or isinstance(t, torch.nn.Parameter) else t._version


def version(t: torch.Tensor) -> int:
    """How often the memory of `t` has been written to."""
    return 0 if t.is_inference() else t._version


def holders(storage: torch.UntypedStorage) -> int:
    """How many tensors hold `storage`, those that the tape has saved among them."""
    return torch._C._storage_Use_Count(storage._cdata) - 1


def has_hooks(t: torch.Tensor) -> bool:
    """Whether the gradient of `t` is given to anything but the tape."""
    return bool(t._backward_hooks) or t.retains_grad


def saved_by(node: torch.autograd.graph.Node) -> list[Any]:
    """The entries, each a `SavedTensor`, in which one of torch's own nodes keeps tensors for the backward pass."""
    found = [getattr(node, name) for name in _names_of_saved(type(node))]
    return [entry for entry in found if not isinstance(entry, tuple)]


@functools.cache
def _names_of_saved(kind: type) -> list[str]:
    return [name for name in vars(kind) if name.startswith("_raw_saved_")]


def signal_at_parents_death(number: int) -> None:
    """Have Linux send this process a signal once the thread that started it ends. That outlasts an `exec`."""
    importlib.import_module("torch.multiprocessing")._prctl_pr_set_pdeathsig(number)


def end_workers(batches: Any, grace: float) -> None:
    """End the workers of a DataLoader's iterator, and kill those that are still busy after `grace` seconds.

    They would last as long as any traceback that holds it, and torch's own way ends with a mere SIGTERM.
    """
    if batches._worker_pids_set:
        torch._C._remove_worker_pids(id(batches))  # or torch would raise an error for each death
    batches._shutdown, batches._worker_pids_set = True, False
    batches._workers_done_event.set()
    for queue in batches._index_queues:
        queue.put(None)
    deadline = time.monotonic() + grace
    for worker in batches._workers:
        worker.join(max(deadline - time.monotonic(), 0))
        worker.kill()
        worker.join()
