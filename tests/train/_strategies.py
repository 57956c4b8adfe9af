"""Strategy files, encoded by hand, so that real MindSpore and ours can be given the same bytes."""

import json
from pathlib import Path


def varint(number):
    number, out = number % 2**64, b""
    while number > 127:
        out, number = out + bytes([number & 127 | 128]), number >> 7
    return out + bytes([number])


def field(number, value):
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    return varint(number << 3 | 2) + varint(len(value)) + value


def numbers(number, values):
    return field(number, b"".join(field(1, value) for value in values))


def layout(matrix, maps, step=0, size=0, rows=(), fields=0):
    return {
        "dev_matrix": matrix,
        "tensor_map": maps,
        "param_split_shape": list(rows),
        "indices_offset": [],
        "field": fields,
        "opt_weight_shard_step": step,
        "opt_weight_shard_size": size,
    }


def encoded(item):
    maps = (
        item["tensor_map"] if item["tensor_map"] and isinstance(item["tensor_map"][0], list) else [item["tensor_map"]]
    )
    lists = [(1, item["dev_matrix"]), *((2, each) for each in maps), (3, item["param_split_shape"]), (4, [])]
    scalars = zip((5, 6, 7), ("field", "opt_weight_shard_step", "opt_weight_shard_size"))  # noqa: B905
    return b"".join([*(numbers(*pair) for pair in lists), *(field(number, item[key]) for number, key in scalars)])


def write_strategy(path, layouts, stage=0):
    Path(path).parent.mkdir(exist_ok=True)
    if path.endswith(".json"):
        operators = {f"op{stage}": {"stage": stage, "parallel_strategy": [[1]]}}
        content = {"current_stage": stage, "parallel_strategy_item": operators, "parallel_layout_item": layouts}
        Path(path).write_text(json.dumps(content))
    else:
        operator = field(2, field(1, b"op%d" % stage) + field(2, field(1, stage) + numbers(2, [1])))
        items = (field(3, field(1, name.encode()) + field(2, encoded(item))) for name, item in layouts.items())
        Path(path).write_bytes(field(1, stage) + operator + b"".join(items))
    return path
