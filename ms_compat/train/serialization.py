"""Saving Parameters to a checkpoint, and loading them into a network."""

from __future__ import annotations

import contextlib
import functools
import importlib
import logging
import os
import shlex
import stat
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import torch

from ms_compat import _split
from ms_compat import context as context  # scripts import it from here
from ms_compat._checkparam import Validator as Validator
from ms_compat._core import changes, checks, declare, dtypes
from ms_compat._core.base import wrap
from ms_compat._core.errors import api, summarize
from ms_compat._core.state import settings
from ms_compat.common import dtype as mstype
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.formats.atomic import replacing
from ms_compat.formats.kinds import kind_of
from ms_compat.nn._borrowed import check_all_state_is_borrowed
from ms_compat.nn.cell import Cell
from ms_compat.train import _late_values
from ms_compat.train._export import export as export
from ms_compat.train._mindir import load as load

_log = logging.getLogger(__name__)


@api
@declare.no_effect("async_save", "The file is always written before the call returns")
@declare.no_effect("enc_mode", "It matters only with a key, and keys are refused")
def save_checkpoint(
    save_obj: Cell | list[Any] | dict[str, Any],
    ckpt_file_name: str | os.PathLike[str],
    integrated_save: bool = True,
    async_save: bool | str = False,
    append_dict: dict[str, Any] | None = None,
    enc_key: bytes | None = None,
    enc_mode: str = "AES-GCM",
    choice_func: Callable[[str], bool] | None = None,
    crc_check: bool = False,
    format: str = "ckpt",
    *,
    remove_redundancy: bool | None = None,
) -> None:
    """Write the values whose names `choice_func` accepts, and then those in `append_dict`.

    `save_obj` is a Cell, a dict by name, or a list of Parameters or of `{"name": ..., "data": ...}`. The suffix is
    added if it is missing. The file is read-only, and replaces an older one only once it is whole.
    """
    codec = _codec(format)
    checks.flag("integrated_save", integrated_save)
    checks.unsupported("remove_redundancy", bool(remove_redundancy), False)
    checks.one_of(
        "async_save", checks.instance("async_save", async_save, bool, str), (False, True, "thread", "process")
    )
    checks.unsupported("enc_key", checks.instance("enc_key", enc_key, bytes, type(None)))
    path = _path(ckpt_file_name)
    if path.is_dir():
        raise IsADirectoryError(f"For 'save_checkpoint', 'ckpt_file_name' must name a file, but {path} is a folder.")
    if not path.name.endswith(f".{format}" if changes.checkpoint_suffix_needs_dot.holds else format):
        path = path.with_name(f"{path.name}.{format}")

    values = {name: value for name, value in _named_values(save_obj) if choice_func is None or choice_func(name)}
    for name, value in (checks.instance("append_dict", append_dict, dict, type(None)) or {}).items():
        checks.instance(f"append_dict[{name!r}]", value, int, float, bool, str, Tensor, np.number, np.bool_)
        values[checks.instance("a key of append_dict", name, str)] = (
            value if isinstance(value, str | Tensor) else Tensor(value)
        )
    with replacing(path, stat.S_IRUSR) as scratch:
        if not settings.splits:
            arrays = ((name, x if isinstance(x, str) else x.asnumpy()) for name, x in values.items())
            return codec.write(scratch, arrays, checks.flag("crc_check", crc_check))
        stored = [
            (name, x if isinstance(x, str) else _late_values.to_save(x, integrated_save)) for name, x in values.items()
        ]
        if checks.flag("crc_check", crc_check):
            return codec.write(scratch, ((name, x if isinstance(x, str) else x.array()) for name, x in stored), True)
        with scratch.open("wb") as file:
            return codec.stream(file, stored)


@api
@declare.no_effect("dec_mode", "It matters only with a key, and keys are refused")
@declare.refused("Int4 and MapTensor entries (ValueError). Filter them out to load the rest")
def load_checkpoint(
    ckpt_file_name: str | os.PathLike[str],
    net: Cell | None = None,
    strict_load: bool = False,
    filter_prefix: str | Sequence[str] | None = None,
    dec_key: bytes | None = None,
    dec_mode: str = "AES-GCM",
    specify_prefix: str | Sequence[str] | None = None,
    choice_func: Callable[[str], bool] | None = None,
    crc_check: bool = False,
    remove_redundancy: bool = False,
    format: str = "ckpt",
) -> dict[str, Any]:
    """Read a checkpoint into a dict of Parameters and strings, and into `net` if that is given.

    It keeps the names that start with `specify_prefix` and not with `filter_prefix` or, when neither is given, those
    that `choice_func` accepts.
    """
    codec, path = _codec(format), _path(ckpt_file_name)
    checks.unsupported("dec_key", checks.instance("dec_key", dec_key, bytes, type(None)))
    checks.unsupported("remove_redundancy", remove_redundancy, False)
    wanted = _name_filter(
        _prefixes("specify_prefix", specify_prefix), _prefixes("filter_prefix", filter_prefix), choice_func
    )
    if path.name.endswith(format) and not path.suffix and not path.exists():
        path = path.with_suffix(f".{format}")  # 2.10 saves "best_ckpt" under that name
    try:
        if not path.is_file():
            raise ValueError("there is no such file")
        with path.open("rb") as file:
            contents = codec.read(file, wanted, checks.flag("crc_check", crc_check))
            if settings.splits:  # they are read after the file is closed
                from ms_compat.formats import sliced

                reopening = sliced.index(path)
                contents = [(name, reopening[name]) for name, _ in contents]
            loaded = {name: x if isinstance(x, str) else _late_values.loaded(name, x, path) for name, x in contents}
            is_a_share = format == "safetensors" and codec.is_a_share(file)
        if not loaded:
            raise ValueError("it is empty, or the filters leave nothing of it")
    except (ValueError, OSError) as error:
        raise ValueError(f"cannot load {ckpt_file_name}: {_other_format(path, format) or error}.") from error
    if net is not None:
        if is_a_share:
            raise TypeError(
                f"{ckpt_file_name} was saved with 'remove_redundancy', so it holds only one process's share of the "
                "weights, which cannot be loaded into 'net'."
            )
        load_param_into_net(net, loaded, strict_load)
    return loaded


@api
def load_param_into_net(
    net: Cell, parameter_dict: dict[str, Any], strict_load: bool = False, remove_redundancy: bool = False
) -> Any:
    """Copy values into the Parameters of the same name. If one does not fit, none is copied.

    Unless `strict_load` is set, a name also matches with a prefix before it, and a value is converted to another
    width of its kind. Returns the names in `net` that got no value, and since 2.0 also the keys that are not
    a name in `net`.
    """
    checks.unsupported("remove_redundancy", remove_redundancy, False)
    parameters = _parameters_of(checks.instance("net", net, Cell))
    for key, value in checks.instance("parameter_dict", parameter_dict, dict).items():
        checks.instance(
            f"parameter_dict[{checks.instance('a key of parameter_dict', key, str)!r}]", value, Parameter, str
        )
    names = [parameter.name for parameter in parameters]
    keys = _match(
        names,
        [key for key, value in parameter_dict.items() if isinstance(value, Parameter)],
        checks.flag("strict_load", strict_load),
    )
    matches = [(parameter, parameter_dict[keys[parameter.name]]) for parameter in parameters if parameter.name in keys]
    for parameter, value in matches:
        _check_fit(parameter, value, strict_load)
    for parameter, value in matches:
        _update_param(parameter, value, strict_load)
    missing = [name for name in names if name not in keys]
    if missing:
        _log.warning("load_param_into_net found no value for %d Parameters: %s", len(missing), ", ".join(missing))
    if changes.loading_returns_one_list.holds:
        return missing
    return missing, [key for key in parameter_dict if keys.get(key) != key]


def _update_param(param: Parameter, new_param: Parameter, strict_load: bool = False) -> None:
    """Load one value. Scripts with loaders of their own import this."""
    _check_fit(param, new_param, strict_load)
    if settings.splits and _split.load(param, new_param):
        return
    if (
        settings.splits
        and new_param._recipe is not None
        and param._recipe is not None
        and param.shape == new_param.shape
    ):
        param._recipe = new_param._recipe.then(functools.partial(torch.Tensor.to, dtype=param._form.dtype))
    else:
        param._replace_values(new_param if new_param.shape == param.shape else wrap(new_param._t.reshape(param.shape)))


def _load_dismatch_prefix_params(
    net: Cell, parameter_dict: dict[str, Any], param_not_load: list[str], strict_load: bool
) -> None:
    """Load those of `param_not_load` that match with a prefix, and take them off that list. Scripts import this too."""
    keys = _match(param_not_load, list(parameter_dict), strict=False)
    for parameter in net.get_parameters():
        if parameter.name in keys:
            _update_param(parameter, parameter_dict[keys[parameter.name]], strict_load)
    param_not_load[:] = [name for name in param_not_load if name not in keys]


class _NumpyTypes(dict[str, Any]):
    """A dict in 2.0, and a function in 2.10."""

    def __call__(self, label: str) -> Any:
        return mstype.dtype_to_nptype(mstype.bfloat16) if label == "BFloat16" else self.get(label)


tensor_to_ms_type: dict[str, Any] = {str(kind): kind for kind in mstype.all_types if kind not in mstype.complex_type}
tensor_to_np_type = _NumpyTypes(
    {label: np.dtype(label.lower()).type for label in tensor_to_ms_type.keys() - {"BFloat16"}}
)
tensor_to_ms_type["str"], tensor_to_np_type["str"] = mstype.string, "U"


def _codec(format: str) -> ModuleType:
    """Imported on first use, to keep protobuf out of `import ms_compat`."""
    return importlib.import_module(f"ms_compat.formats.{checks.one_of('format', format, ('ckpt', 'safetensors'))}")


def _other_format(path: Path, format: str) -> str | None:
    """What to do, if the file is in a known format that is not `format`."""
    with contextlib.suppress(ValueError, OSError):
        if path.is_file():
            with path.open("rb") as file:
                kind = kind_of(file)
            if kind in ("torch", "npz"):
                command = shlex.join(["ms-compat", "ckpt", str(path), "OUT.ckpt", "--like", "MODULE:FACTORY"])
                return f"it is a file of {'torch' if kind == 'torch' else 'NumPy'}. Convert it with `{command}`"
            if kind == "mindir":
                command = shlex.join(["ms-compat", "ckpt", str(path), "OUT.ckpt"])
                return f"it is a MindIR file. Open it with `mindspore.load`, or take its weights with `{command}`"
            if kind != format:
                return f"it is a {kind} file. Pass format={kind!r}"
    return None


def _path(ckpt_file_name: str | os.PathLike[str]) -> Path:
    return Path(checks.instance("ckpt_file_name", ckpt_file_name, str, os.PathLike))


def _parameters_of(net: Cell) -> list[Parameter]:
    """A torch Module's weight takes its path for a name if another has the same, which would hide one of the two."""
    by_path = list(net.parameters_and_names())
    counts = Counter(parameter.name for _, parameter in by_path)
    for path, parameter in by_path:
        if parameter._is_borrowed and counts[parameter.name] > 1:
            parameter.name = path
    return [parameter for _, parameter in by_path]


def _named_values(save_obj: Any) -> list[tuple[str, Tensor | str]]:
    if isinstance(checks.instance("save_obj", save_obj, Cell, list, dict), Cell):
        check_all_state_is_borrowed(save_obj)
        save_obj = _parameters_of(save_obj)
    pairs = save_obj.items() if isinstance(save_obj, dict) else map(_named_value, save_obj)
    named: dict[str, Any] = {}
    for name, given in pairs:
        value = wrap(given) if isinstance(given, torch.Tensor) else given  # as a torch Module's are in a state dict
        checks.instance(
            f"save_obj[{checks.instance('a name in save_obj', name, str)!r}]", value, Tensor, np.ndarray, str
        )
        if named.get(name, value) is not value:
            _log.warning("save_checkpoint keeps only the last of several values named %r.", name)
        named[name] = value
    return [
        (name, Tensor.from_numpy(value) if isinstance(value, np.ndarray) else value) for name, value in named.items()
    ]


def _named_value(item: Any) -> tuple[Any, Any]:
    if isinstance(item, Parameter):
        return item.name, item
    if isinstance(item, dict) and item.keys() >= {"name", "data"}:
        return item["name"], item["data"]
    raise TypeError(f"'save_obj' must list Parameters, or dicts with 'name' and 'data', but has {summarize(item)}.")


def _prefixes(name: str, given: str | Sequence[str] | None) -> tuple[str, ...]:
    if given is None:
        return ()
    prefixes = (given,) if isinstance(checks.instance(name, given, str, list, tuple), str) else given
    if not prefixes or not all(checks.instance(name, prefix, str) for prefix in prefixes):
        raise ValueError(f"'{name}' must not be or hold anything empty, but got {given!r}.")
    return tuple(prefixes)  # type: ignore[arg-type]


def _name_filter(
    keep: tuple[str, ...], drop: tuple[str, ...], choose: Callable[[str], bool] | None
) -> Callable[[str], bool]:
    if choose is not None and not (keep or drop):
        return choose
    if choose is not None:
        _log.warning("As in MindSpore, load_checkpoint does not use 'choice_func' when it is given a prefix.")
    return lambda name: name.startswith(keep or "") and not name.startswith(drop)


def _match(names: list[str], keys: list[str], strict: bool) -> dict[str, str]:
    """The key for each name that has one. A prefix that suits one name is tried on all the others."""
    available = set(keys)
    matched = {name: name for name in names if name in available}
    unmatched = set() if strict else set(names) - available
    lengths = set(map(len, unmatched))
    first_prefix, suited = dict[str, str](), defaultdict[str, list[str]](list)
    for key in keys:
        for length in lengths:
            if length < len(key) and (name := key[-length:]) in unmatched:
                first_prefix.setdefault(name, key[:-length])
                suited[key[:-length]].append(name)
    for name in names:
        if name not in matched and (prefix := first_prefix.get(name)):
            _log.warning("load_param_into_net strips the prefix %r from names in the checkpoint.", prefix)
            matched.update({other: prefix + other for other in suited[prefix] if other not in matched})
    return matched


def _check_fit(parameter: Parameter, value: Parameter, strict: bool) -> None:
    same_shape = value.shape == parameter.shape + (1,) * (value.ndim - parameter.ndim)
    same_shape |= (value.shape, parameter.shape) == ((), (1,))  # releases differ so in the state of Adam
    if settings.splits and parameter._layout is None:
        same_shape |= _split.may_be_piece(value.shape, parameter.shape)
    elif settings.splits:
        same_shape |= value.shape == parameter._layout.shape
    convertible = not strict and any(
        {type(value.dtype), type(parameter.dtype)} <= kinds for kinds in ({dtypes.Float, dtypes.BFloat}, {dtypes.Int})
    )
    if not same_shape or not (value.dtype is parameter.dtype or convertible):
        found = f"{summarize(parameter)} in 'net' and {summarize(value)} in 'parameter_dict'"
        raise RuntimeError(f"For 'load_param_into_net', {parameter.name!r} is {found}.")
