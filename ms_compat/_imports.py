"""The names under which this package can be imported, and the errors for those that it lacks."""

from __future__ import annotations

import importlib
import importlib.abc
import importlib.machinery
import importlib.metadata
import importlib.util
import sys
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

from ms_compat import _metadata, _project
from ms_compat._core import naming, release, statements

_OURS, _THEIRS = naming.OURS, naming.THEIRS

SITE = Path(__file__).with_name("_site")
"""On `PYTHONPATH`, this folder makes `import mindspore` call `install` in any Python process."""


def _each(parent: str, children: str, home: str) -> dict[str, str]:
    return {f"{parent}.{child}": home for child in children.split()}


_DISTRIBUTIONS = """
    bernoulli beta categorical cauchy distribution exponential gamma geometric gumbel half_normal laplace log_normal
    logistic normal poisson student_t transformed_distribution uniform
"""

DEEP_PATHS = {
    "dtype": "common.dtype",
    "common.api": "autodiff",
    "common.mutable": "common",
    "common.seed": "_core.rng",
    "common.jit_config": "autodiff",
    **_each("common", "lazy_inline no_inline recompute", "autodiff"),
    **_each("device_context.ascend", "device op_debug op_precision op_tuning", "device_context.ascend"),
    **_each("device_context.cpu", "device op_tuning", "device_context.cpu"),
    **_each("device_context.gpu", "device op_precision op_tuning", "device_context.gpu"),
    "hal": "runtime",
    "mint.functional": "mint.nn.functional",
    "mint.nn.layer": "mint.nn",
    **_each("nn.layer", "channel_shuffle math pixel_shuffle timedistributed", "nn.layer"),
    "nn.loss.loss": "nn.loss",
    **_each("nn.probability.distribution", _DISTRIBUTIONS, "nn.probability.distribution"),
    **_each("nn", "sparse sparse.sparse", "nn.layer.sparse"),
    **_each("numpy", "array_creations array_ops logic_ops math_ops", "numpy"),
    "ops.P": "ops.primitives",
    "ops.auto_generate": "mint.auto_generate",
    **_each("ops.auto_generate", "gen_ops_def gen_ops_prim", "mint.auto_generate"),
    **_each("ops.composite", "array_ops math_ops random_ops", "ops"),
    **_each("ops.function", "debug_func fft_func image_func linalg_func other_func parameter_func", "ops"),
    **_each("ops.function", "random_func spectral_func vmap_func", "ops"),
    "ops.functional_overload": "mint",
    **_each("ops.operations", "_inner_ops control_ops image_ops inner_ops random_ops rl_ops", "ops.primitives"),
    "train.data_sink": "train.dataset_helper",
    "_extends": "autodiff",
    "nn.grad.cell_grad": "nn.grad",
    **_each("ops", "_grad _grad.grad_base _grad_experimental _grad_experimental.grad_base", "ops._registries"),
    "ops._grad_experimental.grad_comm_ops": "ops._registries",
    "ops.vm_impl_registry": "ops._registries",
    **_each("ops.operations", "custom_ops _ms_kernel", "ops.primitives.custom"),
    "nn.optim.thor": "nn.optim._left_out",
    "ops.composite.base": "ops.composite",
    "ops.composite.clip_ops": "ops.composite",
    "ops.functional": "ops",
    **_each("ops.function", "array_func clip_func math_func nn_func", "ops"),
    **_each("ops.function", "grad grad.grad_func", "autodiff"),
    "ops.operations": "ops.primitives",
    **_each("ops.operations", "array_ops math_ops nn_ops other_ops sparse_ops", "ops.primitives"),
    "ops.operations._csr_ops": "ops.primitives._linalg.csr",
    "ops.operations.linalg_ops": "ops.primitives._linalg.matrices",
    "ops.linalg_ops": "ops.primitives._linalg.matrices",
    "ops.operations.spectral_ops": "ops.primitives._signal.fourier",
    "ops.operations.debug_ops": "ops.primitives.debug",
    "train.metrics": "nn.metrics",
    **_each("train.callback", "_history _loss_monitor _time_monitor", "train.callback._monitors"),
    **_each("train.callback", "_early_stop _lr_scheduler_callback _reduce_lr_on_plateau", "train.callback._schedules"),
    **_each("nn.metrics", "accuracy dice error fbeta loss perplexity precision recall roc topk", "nn.metrics"),
    "train.train_thor.convert_utils": "train.train_thor",
    "train.train_thor.dataset_helper": "train.dataset_helper",
    "utils.dlpack": "utils",
    "nn.optim.adadelta": "nn.optim.ada_grad",
    "nn.optim.ftrl": "nn.optim.ada_grad",
    "nn.optim.proximal_ada_grad": "nn.optim.ada_grad",
    "nn.optim.rmsprop": "nn.optim.ada_grad",
    "nn.optim.adamax": "nn.optim.adam",
    "nn.optim.lamb": "nn.optim.adam",
    "nn.optim.lazyadam": "nn.optim.adam",
    "nn.optim.rprop": "nn.optim.asgd",
    "experimental.optim.adadelta": "experimental.optim.adagrad",
    "experimental.optim.rmsprop": "experimental.optim.adagrad",
    "experimental.optim.adamax": "experimental.optim.adam",
    "experimental.optim.adamw": "experimental.optim.adam",
    "experimental.optim.nadam": "experimental.optim.adam",
    "experimental.optim.radam": "experimental.optim.adam",
    "experimental.optim.asgd": "experimental.optim.sgd",
    "experimental.optim.rprop": "experimental.optim.sgd",
    "mint.optim.adam": "mint.optim",
    "mint.optim.adamw": "mint.optim",
    "mint.optim.fused_adamw": "mint.optim",
    "mint.optim.sgd": "mint.optim",
    "dataset.engine": "dataset",
    "dataset.engine.datasets": "dataset",
    "dataset.engine.datasets_vision": "dataset",
    "dataset.engine.datasets_text": "dataset",
    "dataset.engine.datasets_user_defined": "dataset",
    "dataset.engine.datasets_standard_format": "dataset",
    "dataset.engine.cache_client": "dataset",
    "dataset.engine.graphdata": "dataset._graph_data",
    "dataset.core": "dataset",
    "dataset.ds": "dataset",
    "dataset.engine.samplers": "dataset.samplers",
    "dataset.engine.iterators": "dataset.iterators",
    "dataset.core.config": "dataset.config",
    "dataset.core.validator_helpers": "dataset._arguments",
    "dataset.transforms.transforms": "dataset.transforms",
    "dataset.transforms.py_transforms_util": "dataset.transforms._base",
    "dataset.transforms.validators": "dataset.transforms._compose",
    "dataset.transforms.vision": "dataset.vision",
    "dataset.vision.transforms": "dataset.vision",
    "dataset.vision.py_transforms_util": "dataset.vision._pillow",
    "dataset.audio.transforms": "dataset.audio",
    "dataset.audio.utils": "dataset.audio",
    "dataset.text.transforms": "dataset.text",
    "dataset.text.utils": "dataset.text",
    **_each("rewrite", "api api.node_type api.tree_node_helper", "rewrite"),
    "mindrecord.common": "mindrecord.exceptions",
    "mindrecord.common.exceptions": "mindrecord.exceptions",
    "mindrecord.tools": "mindrecord.converters",
    "mindrecord.tools.csv_to_mr": "mindrecord.converters",
    "mindrecord.tools.imagenet_to_mr": "mindrecord.converters",
    "mindrecord.tools.mnist_to_mr": "mindrecord.converters",
    "mindrecord.tools.tfrecord_to_mr": "mindrecord.converters",
    **_each("profiler", "common common.constant experimental_config mstx profiler profiling schedule", "profiler"),
    "nn.optim.sgd": "nn.optim.momentum",
    "boost.grad_accumulation": "boost",
    "ops.operations.comm_ops": "ops.primitives.collectives",
    **_each("parallel", "_auto_parallel_context _cost_model_context _utils algo_parameter_config", "parallel"),
    **_each("parallel", "_transformer nn", "nn.transformer"),
    **_each("parallel", "checkpoint_convert checkpoint_transform transform_safetensors", "train._sliced"),
    "parallel.auto_parallel": "nn.wrap.auto_parallel",
    "nn.transformer.transformer": "nn.transformer",
    "nn.transformer.op_parallel_config": "nn.transformer.config",
    **_each("train", "amp loss_scale_manager", "amp"),
}
"""MindSpore's module paths that are no natural home here, and the module that answers for each."""

_HOMES = frozenset(home for path, home in DEEP_PATHS.items() if path.startswith("ops.operations."))

_ALSO_HOLD = {
    "nn.layer": "nn",
    "nn.wrap": "nn",
    "ops.composite": "ops",
    "ops.function": "ops",
    "ops.primitives": "ops.primitives",
}
"""MindSpore divides a namespace into modules otherwise than we do. So these packages, and the modules in them, also
answer for the classes and functions of the namespace."""

_NOT_MINDSPORES = ("cli", "formats", "porting", "prim")
_renamed: set[str] = set()

_LOADED_ON_FIRST_USE = (
    "boost",
    "dataset",
    "communication.comm_func",
    "device_context",
    "experimental",
    "mindrecord",
    "mint",
    "multiprocessing",
    "version",
    "nn.probability",
    "nn.transformer",
    "numpy",
    "ops.communication",
    "porting",
    "prim",
    "rewrite",
    "scipy",
    "scipy.linalg",
)

_REWRITE_NAMES = """
    ArgType Node NodeType PatternEngine PatternNode Replacement ScopedValue SparseFunc SymbolTree TreeNodeHelper
    ValueType VarNode sparsify
"""

_TRANSFORM_NAMES = "JitConfig _Function jit lazy_inline no_inline recompute"
_RECORD_NAMES = "CsvToMR FAILED FileReader FileWriter ImageNetToMR MindPage MnistToMR SUCCESS TFRecordToMR"
_ATTENTION_NAMES = """
    _check_attn_mask_shape _check_kpm_shape _check_qkv_shape _in_projection _in_projection_packed _inner_dropout
    _inner_pad linear
"""

_SLICED_NAMES = """
    build_searched_strategy ckpt_to_safetensors get_ckpt_path_with_strategy load_distributed_checkpoint
    load_segmented_checkpoints merge_pipeline_strategys merge_sliced_parameter rank_list_for_transform
    safetensors_to_ckpt transform_checkpoint_by_rank transform_checkpoints unified_safetensors
"""
_PARALLEL_NAMES = "convert_checkpoint_by_rank convert_checkpoints rank_list_for_convert"

_DEEP_NAMES = {
    **{
        f"{owner}{name}": f"train._sliced.{name}"
        for owner in ("", "parallel.", "train.", "train.serialization.")
        for name in _SLICED_NAMES.split()
    },
    **{f"parallel.{name}": f"train._sliced.{name}" for name in _PARALLEL_NAMES.split()},
    **{name: f"rewrite.{name}" for name in _REWRITE_NAMES.split()},
    **{name: f"mindrecord.{name}" for name in _RECORD_NAMES.split()},
    **{f"ops.{name}": f"ops.function.attention_parts.{name}" for name in _ATTENTION_NAMES.split()},
    "run_check": "common._run_check.run_check",
    "Layout": "parallel.Layout",
    **dict.fromkeys(["shard", "ops.shard"], "parallel.shard.shard"),
    **{f"common.{name}": f"autodiff.{name}" for name in _TRANSFORM_NAMES.split()},
    "ops.primitives.identity": "ops.Identity",
}
"""Names that a module answers for but cannot import, or has no need to, and where each is."""


def install() -> None:
    """Make `import mindspore` give ms_compat in this process, even if real MindSpore is installed.

    Unless a release has been chosen by then, the first such import chooses the project's.
    """
    _finder.program = _project.this_program()
    _serve()
    if _project.is_settled() or _finder.is_linked:
        settle()


def load_ipython_extension(shell: object) -> None:
    """`%load_ext ms_compat` is `install()`."""
    install()


def settle() -> None:
    """Make the choice that `install` has put off, if it has."""
    if _finder.program is not None:
        _project.settle(_finder.program)
        _finder.program = None
        alias()


def alias() -> None:
    """`install`, with the release left as it is."""
    _serve()
    _finder.is_linked = True
    if str(SITE) not in sys.path:
        sys.path.insert(1, str(SITE))  # which a spawned worker inherits, to unpickle classes under MindSpore's name
    _link()


def _serve() -> None:
    present = sys.modules.get(_THEIRS)
    if present is not None and present is not sys.modules[_OURS]:
        raise RuntimeError("ms_compat.install() must come before the first 'import mindspore'.")
    _finder.roots = (_OURS, _THEIRS)
    if _finder in sys.meta_path:
        sys.meta_path.remove(_finder)
    sys.meta_path.insert(0, _finder)
    if "pkg_resources" in sys.modules:
        _package.enter_in(sys.modules["pkg_resources"])


def set_up() -> None:
    """Serve the deep paths under our own name, and explain what is missing. Runs when the package has loaded."""
    sys.meta_path.insert(0, _finder)
    _link()
    if str(SITE) in sys.path:
        _project.inherit()


def _version() -> str:
    settle()
    return release.version()


def _home(path: str) -> str:
    """Our module for one of MindSpore's. What is in a package that has another home is in that home."""
    parent, dot, child = path.rpartition(".")
    moved = f"{_home(parent)}.{child}" if dot else path
    return DEEP_PATHS.get(path) or DEEP_PATHS.get(moved, moved)


def _place_private_modules() -> dict[str, list[str]]:
    """Enter those in `_private/` that have no home in `DEEP_PATHS`. Return the others, by the home that they add to."""
    root, additions = Path(__file__).parent, defaultdict(list)
    files = [file.relative_to(root / "_private").with_suffix("") for file in (root / "_private").rglob("*.py")]
    for path in sorted({".".join(file.parts).removesuffix("__init__").strip(".") for file in files} - {""}):
        home = _home(path)
        place = root.joinpath(*home.split("."))
        if not (place / "__init__.py").is_file() and not place.with_suffix(".py").is_file():
            DEEP_PATHS[home] = f"_private.{path}"
        elif not home.startswith("_private."):
            additions[home].append(f"_private.{path}")
    return dict(additions)


_PRIVATE_ADDITIONS = _place_private_modules()


def _link(just_loaded: ModuleType | None = None) -> None:
    """Enter every loaded module under each of its names.

    Were one left to be imported by an alias later, Python would bind it on its parent again, over any function there
    that has its name.
    """
    for path, home in DEEP_PATHS.items():
        parent, _, child = f"{_OURS}.{path}".rpartition(".")
        if (module := sys.modules.get(f"{_OURS}.{home}")) and parent in sys.modules:
            sys.modules[f"{parent}.{child}"] = module
            if path not in _DEEP_NAMES:
                vars(sys.modules[parent]).setdefault(child, module)
    for name, module in list(sys.modules.items()):
        root, dot, path = name.partition(".")
        if root == _OURS and "__main__" not in path:
            is_whole = module is just_loaded or not getattr(module.__spec__, "_initializing", False)
            is_public = "._" not in name or path in _HOMES or path in _PRIVATE_ADDITIONS or path.startswith("_private.")
            if name == naming.own_name(module.__name__) and is_whole and is_public:
                _finish(module, path)
                if _finder.is_linked and name not in _renamed and not path.startswith(_NOT_MINDSPORES):
                    _rename(module, path)
            if _finder.is_linked:
                sys.modules[_THEIRS + dot + path] = module


def _finish(module: ModuleType, path: str) -> None:
    """Explain the names that a public module lacks. Keep a package's own modules out of `from package import *`."""
    members = vars(module)
    if path and "__getattr__" not in members:
        members["__getattr__"] = lambda name: load_or_refuse(f"{path}.{name}")
        if "__path__" in members:
            public = [name for name, value in members.items() if name[0] != "_" and not isinstance(value, ModuleType)]
            members.setdefault("__all__", public)


def _rename(module: ModuleType, path: str) -> None:
    """Give a package, and the classes in a module, MindSpore's name, by which libraries recognize the framework.

    `__package__` and `__spec__` keep ours, as does any other module, whose code may log under its `__name__`.
    """
    _renamed.add(naming.own_name(module.__name__))
    if "__path__" in vars(module):
        module.__name__ = f"{_THEIRS}.{path}".rstrip(".")
    for kind in vars(module).values():
        if isinstance(kind, type) and str(kind.__module__).startswith(f"{_OURS}."):
            kind.__module__ = _THEIRS + kind.__module__.removeprefix(_OURS)


def load_or_refuse(path: str) -> object:
    """What reading an attribute that is not there yet comes to."""
    if path in _LOADED_ON_FIRST_USE or (path in DEEP_PATHS and path not in _DEEP_NAMES):
        module = importlib.import_module(f"{_OURS}.{_home(path)}")
        _link()
        return module
    if path in _DEEP_NAMES:
        home, _, name = _DEEP_NAMES[path].rpartition(".")
        return getattr(importlib.import_module(f"{_OURS}.{home}"), name)
    owner, _, name = path.rpartition(".")
    for addition in () if name.startswith("__") else _PRIVATE_ADDITIONS.get(owner, ()):
        if name in getattr(module := importlib.import_module(f"{_OURS}.{addition}"), "__all__", ()):
            return getattr(module, name)
    for package, namespace in _ALSO_HOLD.items():
        if path.startswith(f"{package}."):
            found = vars(sys.modules[f"{_OURS}.{namespace}"]).get(name)
            if callable(found):
                return found
    written, is_read_by_import = _as_written(path)
    if is_read_by_import:  # Python would put its own message, with our module's name, in place of an AttributeError's
        raise ImportError(_lacking(written), name=written.rpartition(".")[0])
    raise AttributeError(_lacking(written))


def _as_written(path: str) -> tuple[str, bool]:
    """The user's name for what we lack at `path`, and whether `from ... import` is now reading it.

    One module answers for many paths. An import statement tells which was written, and otherwise the usual one stands.
    """
    owner, dot, name = path.rpartition(".")
    module, is_reading = statements.current_import() or ("", False)
    root, _, rest = module.partition(".")
    if root in (_OURS, _THEIRS):
        parts = rest.split(".")
        for prefix in (".".join(parts[:count]) for count in range(len(parts), -1, -1)):
            if _home(prefix) == owner:
                return f"{_THEIRS}.{prefix}{dot}{name}", is_reading and not name.startswith("__")
    if owner.startswith(("ops.primitives", "autodiff", "_private.")):
        aliases = [alias for alias, home in DEEP_PATHS.items() if home == owner and alias != "ops.P"]
        usual = min(aliases, key=lambda alias: ("._" in f".{alias}", alias.count(".")), default=owner)
        owner = usual.replace("ops.primitives", "ops.operations")
    return f"{_THEIRS}.{owner}{dot}{name}", False


def _lacking(name: str) -> str:
    return f"ms_compat does not provide {name!r}."


class _LinkingLoader(importlib.machinery.SourceFileLoader):
    """Makes `import ms_compat.x` do all that `import mindspore.x` does."""

    def exec_module(self, module: ModuleType) -> None:
        super().exec_module(module)
        _link(module)


class _Finder(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Resolves the aliases of modules that are not loaded yet."""

    roots: tuple[str, ...] = (_OURS,)
    program: _project.Start | None = None
    """What called `install`, until its release has been chosen."""
    is_linked = False
    """Whether our modules are in `sys.modules` under MindSpore's names. Until then, an import of one comes here."""

    def find_spec(
        self, fullname: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> importlib.machinery.ModuleSpec | None:
        root, dot, rest = fullname.partition(".")
        if fullname == "pkg_resources" and _THEIRS in self.roots:
            return _package.entering(importlib.machinery.PathFinder.find_spec(fullname))
        if root not in self.roots:
            return None
        home = _OURS + dot + _home(rest)
        if home == fullname:
            if spec := importlib.machinery.PathFinder.find_spec(fullname, path):
                is_linked = "._" not in fullname or rest in _PRIVATE_ADDITIONS or rest.startswith("_private.")
                if is_linked and isinstance(spec.loader, importlib.machinery.SourceFileLoader):
                    spec.loader = _LinkingLoader(fullname, spec.loader.path)
                return spec
        elif spec := importlib.util.find_spec(home):
            alias = importlib.machinery.ModuleSpec(fullname, self, origin=spec.origin, loader_state=home)
            alias.submodule_search_locations = spec.submodule_search_locations
            return alias
        # An import statement gets the reason. `importlib.util.find_spec` is only asking, and gets None.
        if sys._getframe(2).f_code.co_name == "_find_and_load_unlocked" and not rest.rpartition(".")[2].startswith("_"):
            written, _ = _as_written(_home(rest))
            raise ModuleNotFoundError(_lacking(written), name=written)
        return None

    def exec_module(self, module: ModuleType) -> None:
        assert module.__spec__ is not None
        # Returning the real module from `create_module` would overwrite its `__spec__`.
        sys.modules[module.__name__] = importlib.import_module(module.__spec__.loader_state)
        if module.__name__ == _THEIRS:
            settle()
        _link()

    def get_code(self, fullname: str) -> CodeType | None:
        """For `python -m mindspore.x`."""
        spec: Any = importlib.util.find_spec(_OURS + fullname.removeprefix(_THEIRS))
        return spec.loader.get_code(spec.name)

    def find_distributions(self, context: Any = None) -> Iterable[importlib.metadata.Distribution]:
        """For `importlib.metadata.version("mindspore")`."""
        if _THEIRS in self.roots and (getattr(context, "name", None) or "").lower() == _THEIRS:
            yield _package


_finder = _Finder()
_package = _metadata.Package(_version)
