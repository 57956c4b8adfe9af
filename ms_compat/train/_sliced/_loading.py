"""From pieces to Parameters."""

from __future__ import annotations

import dataclasses
import json
import logging
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from ms_compat._core import checks, declare, parallel
from ms_compat._core.cuts import Cut
from ms_compat._core.errors import api, summarize
from ms_compat._core.state import settings
from ms_compat.common.parameter import Parameter
from ms_compat.common.tensor import Tensor
from ms_compat.communication import GlobalComm, get_rank
from ms_compat.formats import sliced, strategy
from ms_compat.formats.stored import Stored
from ms_compat.formats.strategy import WHOLE, Strategy
from ms_compat.nn.cell import Cell
from ms_compat.train import _late_values
from ms_compat.train._sliced._files import (
    INDEX,
    OTHERS,
    WRITERS,
    StrPath,
    folder_of,
    path_of,
    rank_of,
    strategy_of,
    write_all,
)
from ms_compat.train.serialization import load_checkpoint, load_param_into_net

_log = logging.getLogger(__name__)


@api
def merge_sliced_parameter(sliced_parameters: list[Parameter], strategy: dict[str, Any] | None = None) -> Parameter:
    """The whole, from each rank's piece. With no `strategy` from `build_searched_strategy`, they join along axis 0."""
    for each in checks.instance("sliced_parameters", sliced_parameters, list):
        checks.instance("each of sliced_parameters", each, Parameter)
    if len({(each.name, each.ndim, each.shape[1:]) for each in sliced_parameters}) != 1:
        raise ValueError(f"'sliced_parameters' must be pieces of one Parameter, but got {sliced_parameters}.")
    first = sliced_parameters[0]
    if not checks.instance("strategy", strategy or None, dict, type(None)):
        rows = tuple(len(each) for each in sliced_parameters)
        cut = Cut((len(rows),), ((0,), *[()] * (first.ndim - 1)), rows=rows)
    else:  # as in MindSpore, the pieces are those that the model computes with, and not the optimizer's
        cut = dataclasses.replace(_cut_in(strategy or {}, first.name), parts=1)
    if len(sliced_parameters) != cut.ranks:
        raise ValueError(f"'sliced_parameters' must hold {cut.ranks} pieces, but got {len(sliced_parameters)}.")
    pieces = sliced.Pieces(cut, {rank: Stored.of(each.asnumpy()) for rank, each in enumerate(sliced_parameters)})
    whole = Tensor.from_numpy(sliced.piece(pieces).array())
    return Parameter(whole, first.name, first.requires_grad, first.layerwise_parallel)


def _cut_in(layouts: dict[str, Any], name: str) -> Cut:
    if name not in layouts:
        raise KeyError(f"For 'merge_sliced_parameter', 'strategy' has no layout for {name!r}.")
    return strategy.cut_of(name, layouts[name])


@api
@declare.no_effect("dec_mode", "It matters only with a key, and keys are refused")
@declare.no_effect("max_process_num", "One process does the work")
def load_distributed_checkpoint(
    network: Cell | None,
    checkpoint_filenames: list[StrPath] | None = None,
    predict_strategy: dict[str, Any] | StrPath | None = None,
    train_strategy_filename: StrPath | None = None,
    strict_load: bool = False,
    dec_key: bytes | None = None,
    dec_mode: str = "AES-GCM",
    format: str = "ckpt",
    unified_safetensors_dir: StrPath | None = None,
    dst_safetensors_dir: StrPath | None = None,
    rank_id: int | None = None,
    output_format: str = "safetensors",
    name_map: dict[str, str] | None = None,
    max_process_num: int = 64,
    return_param_dict: bool = False,
) -> Any:
    """Load the ranks' checkpoints, or what `unified_safetensors` wrote, into `network`.

    With no network, cut the unified files by the strategy file `predict_strategy`, into `dst_safetensors_dir`.
    """
    checks.unsupported("dec_key", dec_key)
    checks.one_of("output_format", output_format, list(WRITERS))
    if checks.one_of("format", format, list(WRITERS)) == "ckpt":
        _load_ranks(network, checkpoint_filenames, predict_strategy, train_strategy_filename, strict_load)
        return True
    if unified_safetensors_dir is None or checkpoint_filenames or train_strategy_filename or strict_load:
        raise ValueError(
            "the format 'safetensors' needs 'unified_safetensors_dir', and takes no 'checkpoint_filenames', "
            "'train_strategy_filename' or 'strict_load'."
        )
    run = sliced.Run(
        {0: _unified(folder_of("unified_safetensors_dir", unified_safetensors_dir), name_map or {})}, WHOLE
    )
    target = strategy_of("predict_strategy", predict_strategy)
    if network is not None:
        loaded = _for_network(network, run, target)
        return loaded if return_param_dict else load_param_into_net(network, loaded)
    if dst_safetensors_dir is None:
        raise ValueError("the format 'safetensors' needs a 'network' or a 'dst_safetensors_dir'.")
    ranks = range(target.ranks) if rank_id is None else [rank_of(rank_id, target)]
    outputs = ((f"rank_{rank}/net.{output_format}", run.contents(target, rank)) for rank in ranks)
    write_all(path_of("dst_safetensors_dir", dst_safetensors_dir), outputs)
    return True


def _load_ranks(network: Any, files: Any, layouts: Any, strategy_file: StrPath | None, strict: bool) -> None:
    checks.instance("network", network, Cell)
    file = strategy_file or parallel.get_auto_parallel_context("strategy_ckpt_load_file")
    source = strategy_of("train_strategy_filename", file)
    if not isinstance(files, list) or len(files) != source.ranks:
        raise ValueError(f"'checkpoint_filenames' must be a list of {source.ranks} files, but got {summarize(files)}.")
    if not isinstance(layouts, dict | None):
        raise ValueError(f"'predict_strategy' must be a dict of layouts or None, but got {summarize(layouts)}.")
    cuts = {name: {0: Cut.of(x[0], [[entry] for entry in x[1]])} for name, x in (layouts or {}).items()}
    loaded = _for_network(network, sliced.Run.of_files(dict(enumerate(map(Path, files))), source), Strategy(cuts))
    if omitted := [name for name in network.parameters_dict() if name not in source.cuts and name in loaded]:
        _log.warning("As in MindSpore, what the strategy omits is not loaded: %s", ", ".join(omitted))
    load_param_into_net(network, {name: x for name, x in loaded.items() if name in source.cuts}, strict)


def _for_network(network: Cell, run: sliced.Run, target: Strategy) -> dict[str, Any]:
    """A Parameter that has the whole shape, or can cut it, gets that. Any other gets this rank's piece."""
    rank, held = get_rank() if GlobalComm.INITED else 0, network.parameters_dict()
    pieces, loaded = dict(run.contents(target, rank)), dict[str, Any]()
    for name, whole in run.contents():
        is_whole = settings.splits or (name in held and held[name].shape == getattr(whole, "shape", None))
        if (value := whole if is_whole else pieces.get(name)) is not None:
            loaded[name] = value if isinstance(value, str) else _late_values.loaded(name, value)
    return loaded


def _unified(folder: Path, name_map: Mapping[str, str]) -> dict[str, Stored | str]:
    """`name_map` gives the name in the files by the network's."""
    files = {path.name: path for path in sorted(folder.glob("*.safetensors"))}
    if (folder / INDEX).is_file():
        places = json.loads((folder / INDEX).read_bytes())
        named = {*places.get("weight_map", places).values()}
        if missing := named - files.keys():
            raise ValueError(f"{folder / INDEX} names {min(missing)!r}, which is not in that folder.")
        files = {name: path for name, path in files.items() if name in named or name == OTHERS}
    elif len(files) != 1:
        raise ValueError(f"{folder} must hold one safetensors file, or {INDEX}.")
    values = {name: value for path in files.values() for name, value in sliced.index(path).items()}
    mapped = {name: values[stored] for name, stored in name_map.items() if stored in values}
    return {name: value for name, value in values.items() if name not in name_map.values()} | mapped


@api
def load_segmented_checkpoints(
    ckpt_file_dir: StrPath,
    net: Cell | None = None,
    strict_load: bool = False,
    filter_prefix: str | Sequence[str] | None = None,
    dec_key: bytes | None = None,
    dec_mode: str = "AES-GCM",
    specify_prefix: str | Sequence[str] | None = None,
    choice_func: Callable[[str], bool] | None = None,
) -> dict[str, Any]:
    """`load_checkpoint` of each file in a folder, as `transform_checkpoints` writes for the stages of a pipeline."""
    if not (folder := path_of("ckpt_file_dir", ckpt_file_dir)).is_dir():
        raise ValueError(f"'ckpt_file_dir' must be a folder, but got {str(folder)!r}.")
    options = net, strict_load, filter_prefix, dec_key, dec_mode, specify_prefix, choice_func
    return {name: x for path in sorted(folder.glob("*.ckpt")) for name, x in load_checkpoint(path, *options).items()}
