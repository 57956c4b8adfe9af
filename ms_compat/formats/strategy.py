"""MindSpore's strategy files, which say how each Parameter of a run was cut over its processes.

A file is one protobuf message, or JSON if it is named `.json`. The pieces themselves are in ordinary checkpoints.
"""

from __future__ import annotations

import dataclasses
import functools
import json
import math
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from google.protobuf import descriptor_pb2, descriptor_pool, message, message_factory, text_format

from ms_compat._core.cuts import Cut

_SCHEMA = """
name: "ms_compat/strategy.proto"
message_type {
  name: "Numbers"
  field { number: 1 name: "dim" label: LABEL_REPEATED type: TYPE_INT64 }
}
message_type {
  name: "Strategies"
  field { number: 1 name: "stage" label: LABEL_OPTIONAL type: TYPE_UINT32 }
  field { number: 2 name: "parallel_strategy" label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".Numbers" }
}
message_type {
  name: "Operator"
  field { number: 1 name: "node_name" label: LABEL_OPTIONAL type: TYPE_STRING }
  field { number: 2 name: "parallel_strategys" label: LABEL_OPTIONAL type: TYPE_MESSAGE type_name: ".Strategies" }
}
message_type {
  name: "Layout"
  field { number: 1 name: "dev_matrix" label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".Numbers" }
  field { number: 2 name: "tensor_map" label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".Numbers" }
  field { number: 3 name: "param_split_shape" label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".Numbers" }
  field { number: 4 name: "indices_offset" label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".Numbers" }
  field { number: 5 name: "field" label: LABEL_OPTIONAL type: TYPE_INT32 }
  field { number: 6 name: "opt_weight_shard_step" label: LABEL_OPTIONAL type: TYPE_INT32 }
  field { number: 7 name: "opt_weight_shard_size" label: LABEL_OPTIONAL type: TYPE_INT32 }
}
message_type {
  name: "Parameter"
  field { number: 1 name: "param_name" label: LABEL_OPTIONAL type: TYPE_STRING }
  field { number: 2 name: "parallel_layouts" label: LABEL_OPTIONAL type: TYPE_MESSAGE type_name: ".Layout" }
}
message_type {
  name: "File"
  field { number: 1 name: "current_stage" label: LABEL_OPTIONAL type: TYPE_UINT32 }
  field { number: 2 name: "parallel_strategy_item" label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".Operator" }
  field { number: 3 name: "parallel_layout_item" label: LABEL_REPEATED type: TYPE_MESSAGE type_name: ".Parameter" }
}
"""
_pool = descriptor_pool.DescriptorPool()
_pool.Add(text_format.Parse(_SCHEMA, descriptor_pb2.FileDescriptorProto()))
_CLASSES: dict[str, Any] = message_factory.GetMessageClassesForFiles(["ms_compat/strategy.proto"], _pool)
_File = _CLASSES["File"]

_LISTS = ("dev_matrix", "tensor_map", "param_split_shape", "indices_offset")
_NUMBERS = ("field", "opt_weight_shard_step", "opt_weight_shard_size")
_MAX_BYTES = 256 << 20


@dataclasses.dataclass(frozen=True)
class Strategy:
    """The cut of each Parameter, in each pipeline stage that has it. A stage has a run of ranks."""

    cuts: Mapping[str, Mapping[int, Cut]]

    @classmethod
    def of(cls, layouts: Mapping[str, Any]) -> Strategy:
        """From what `layouts_in` gives. A file of several stages has names such as "1-weight"."""
        cuts: dict[str, dict[int, Cut]] = {}
        for key, layout in layouts.items():
            stage, name = staged.groups() if (staged := re.fullmatch(r"([0-9]{1,4})-(.+)", key)) else (0, key)
            cuts.setdefault(name, {})[int(stage)] = cut_of(key, layout)
        return cls(cuts)

    @functools.cached_property
    def ranks_of_a_stage(self) -> int:
        return max((cut.ranks for stages in self.cuts.values() for cut in stages.values()), default=1)

    @functools.cached_property
    def ranks(self) -> int:
        return self.ranks_of_a_stage * (1 + max((max(stages) for stages in self.cuts.values()), default=0))


WHOLE = Strategy({})


def read(path: Path) -> Strategy:
    """A folder holds a file for each pipeline stage, or for each rank."""
    file = merged(files_in(path)) if path.is_dir() else load(path)
    try:
        if not file.parallel_layout_item:
            raise ValueError("it gives the layout of no Parameter")
        return Strategy.of(layouts_in(file))
    except ValueError as error:
        raise ValueError(f"cannot read the strategy in {path}: {error}") from error


def load(path: Path) -> Any:
    """The file's message, whose fields have MindSpore's names."""
    try:
        if not path.is_file() or not 0 < path.stat().st_size <= _MAX_BYTES:
            raise ValueError(f"it must be a file of 1 byte to {_MAX_BYTES >> 20} MiB")
        content = path.read_bytes()
        file = _from_json(json.loads(content)) if _is_json(path) else _File.FromString(content)
        if not all(isinstance(item.param_name, str) for item in file.parallel_layout_item):
            raise ValueError("it is damaged, or is no strategy file")
        return file
    except (message.DecodeError, AttributeError, KeyError, TypeError, RecursionError) as error:
        raise ValueError(f"cannot read the strategy in {path}: it is damaged, or is no strategy file") from error
    except ValueError as error:
        raise ValueError(f"cannot read the strategy in {path}: {error}") from error


def dump(file: Any, path: Path) -> bytes:
    """What to write to `path`."""
    return json.dumps(_to_json(file)).encode() if _is_json(path) else file.SerializeToString()


def layouts_in(file: Any) -> dict[str, Any]:
    return {item.param_name: item.parallel_layouts for item in file.parallel_layout_item}


def stage_of(file: Any) -> int:
    return next((item.parallel_strategys.stage for item in file.parallel_strategy_item), 0)


def files_in(folder: Path) -> list[Path]:
    found = [path for path in sorted(folder.iterdir()) if path.suffix.lower() in (".ckpt", ".json")]
    if len({path.suffix.lower() for path in found}) != 1:
        raise ValueError(f"{folder} must hold strategy files, either all .ckpt or all .json")
    return found


def merged(paths: Iterable[Path]) -> Any:
    """One message for all the stages. Each rank of a stage writes the same file."""
    whole, stages = _File(current_stage=1), dict[int, Any]()
    for path in paths:
        if not (file := load(path)).parallel_strategy_item or not file.parallel_layout_item:
            raise ValueError(f"{path} is no strategy file of a pipeline stage")
        stages.setdefault(stage_of(file), file)
    for stage, file in sorted(stages.items()):
        whole.parallel_strategy_item.extend(file.parallel_strategy_item)
        for name, layout in layouts_in(file).items():
            whole.parallel_layout_item.add(param_name=f"{stage}-{name}", parallel_layouts=layout)
    return whole


def cut_of(name: str, layout: Any) -> Cut:
    """One tensor map has an entry for each axis. Several are one for each axis. -1 means no cut."""
    try:
        matrix, maps = layout.dev_matrix[0].dim, [each.dim for each in layout.tensor_map]
        rows = layout.param_split_shape[0].dim if layout.param_split_shape else ()
        axes = [[entry] for entry in maps[0]] if len(maps) == 1 else [each for each in maps if each]
        parts = layout.opt_weight_shard_size if layout.opt_weight_shard_step else 0
        return Cut.of(matrix, axes, parts, rows, layout.field)
    except (IndexError, AttributeError):
        raise ValueError(f"{name!r} has no device matrix") from None
    except ValueError as error:
        raise ValueError(f"the layout of {name!r} is wrong: {error}") from None


def of_cuts(cuts: Mapping[str, Cut]) -> Any:
    """The message for a run of one stage."""
    file = _File(current_stage=0)
    file.parallel_strategy_item.add(node_name="ms_compat").parallel_strategys.stage = 0
    for name, cut in cuts.items():
        axes: list[Sequence[int]] = [[len(cut.matrix) - 1 - i for i in each] or [-1] for each in cut.axes]
        is_plain, step = all(len(each) == 1 for each in axes), math.prod(cut.matrix[max(cut.spare, default=0) + 1 :])
        maps = [[each[0] for each in axes]] if is_plain else [*axes, *[()] * (len(axes) == 1)]
        lists = dict(zip(_LISTS, ([cut.matrix], maps, [cut.rows], [()]), strict=True))
        numbers = (cut.fields, step, cut.parts) if cut.parts > 1 else (cut.fields, 0, 0)
        _add_layout(file, name, lists, dict(zip(_NUMBERS, numbers, strict=True)))
    return file


def _add_layout(file: Any, name: str, lists: Mapping[str, Any], numbers: Mapping[str, int]) -> None:
    fields = {key: [{"dim": each} for each in value] for key, value in lists.items()}
    file.parallel_layout_item.add(param_name=name, parallel_layouts={**fields, **numbers})


def _is_json(path: Path) -> bool:
    return path.suffix.lower() == ".json"


def _from_json(content: Any) -> Any:
    file = _File(current_stage=content.get("current_stage", 0))
    for name, item in content.get("parallel_strategy_item", {}).items():
        strategies = [{"dim": each} for each in item.get("parallel_strategy", ())]
        file.parallel_strategy_item.add(
            node_name=name, parallel_strategys={"stage": item["stage"], "parallel_strategy": strategies}
        )
    for name, item in content.get("parallel_layout_item", {}).items():
        lists = {key: [item.get(key, ())] for key in _LISTS}
        _add_layout(file, name, lists, {key: item.get(key, 0) for key in _NUMBERS})
    return file


def _to_json(file: Any) -> dict[str, Any]:
    def layout(name: str, item: Any) -> dict[str, Any]:
        if len(item.tensor_map) > 1:
            raise ValueError(f"a JSON strategy cannot hold {name!r}, which has several cuts of one axis")
        lists = {key: [n for each in getattr(item, key) for n in each.dim] for key in _LISTS}
        return lists | {key: getattr(item, key) for key in _NUMBERS}

    def operator(item: Any) -> dict[str, Any]:
        return {"stage": item.stage, "parallel_strategy": [list(each.dim) for each in item.parallel_strategy]}

    return {
        "current_stage": file.current_stage,
        "parallel_strategy_item": {x.node_name: operator(x.parallel_strategys) for x in file.parallel_strategy_item},
        "parallel_layout_item": {name: layout(name, item) for name, item in layouts_in(file).items()},
    }
