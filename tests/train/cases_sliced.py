import json
import os
from pathlib import Path

import mindspore as ms
import numpy as np
from mindspore import Parameter, Tensor, nn

from tests.oracle import raised, scenario
from tests.train._strategies import layout, write_strategy

LAYOUTS = [
    layout([8], [-1, -1]),
    layout([8], [0, -1]),
    layout([8], [-1, 0]),
    layout([2, 4], [1, 0]),
    layout([2, 4], [0, 1]),
    layout([2, 4], [0, -1]),
    layout([2, 4], [-1, 1]),
    layout([4, 2], [1, -1]),
    layout([2, 2, 2], [2, 0]),
    layout([2, 2, 2], [0, 1]),
    layout([8], [-1, -1], 1, 8),
    layout([8], [-1, -1], 1, 2),
    layout([4, 2], [0, -1], 2, 4),
    layout([4, 2], [0, -1], 2, 2),
    layout([4, 2], [-1, 0], 2, 4),
    layout([2, 4], [1, -1], 1, 4),
    layout([2, 2, 2], [1, -1], 1, 4),
    layout([2, 2, 2], [[2, 0], [1]]),
    layout([2, 2, 2], [[0, 1], [-1]]),
]
WEIGHT = np.arange(64, dtype=np.float32).reshape(8, 8)


def save(path, **arrays):
    os.makedirs(os.path.dirname(path), exist_ok=True)
    items = [{"name": name, "data": Tensor(array)} for name, array in arrays.items()]
    ms.save_checkpoint(items, path, **({"format": "safetensors"} if path.endswith("safetensors") else {}))
    return path


def tree(folder):
    """The values in each checkpoint below `folder`."""

    def values(path):
        loaded = ms.load_checkpoint(str(path), **({} if path.suffix == ".ckpt" else {"format": "safetensors"}))
        return {name: (str(loaded[name].dtype), str(loaded[name].asnumpy().tolist())) for name in sorted(loaded)}

    files = sorted(path for path in Path(folder).rglob("*.*") if path.suffix != ".json")
    return {path.relative_to(folder).as_posix(): values(path) for path in files}


@scenario
def cutting_and_merging():
    """Each layout from the whole, back to the whole, and on to the next layout."""
    save("whole/rank_0/w0.ckpt", w=WEIGHT, step=np.array([7], np.int32))
    layouts = LAYOUTS[:10] if ms.__version__.startswith("2.0") else LAYOUTS
    files, results = [write_strategy(f"s{i}.ckpt", {"w": item}) for i, item in enumerate(layouts)], []
    for i, file in enumerate(files):
        ms.transform_checkpoints("whole", f"cut{i}", "c", None, file)
        ms.transform_checkpoints(f"cut{i}", f"merged{i}", "m", file, None)
        ms.transform_checkpoints(f"cut{i}", f"next{i}", "n", file, files[i - 1])
        results.append([tree(f"{kind}{i}") for kind in ("cut", "merged", "next")])
    return results


def ranks_of(folder, count, suffix="ckpt", **pieces):
    """Each function gives a rank's piece."""
    paths = [f"{folder}/rank_{rank}/net.{suffix}" for rank in range(count)]
    return [save(path, **{name: piece(rank) for name, piece in pieces.items()}) for rank, path in enumerate(paths)]


def columns(rank):
    return WEIGHT[:, rank % 2 * 4 :][:, :4]


def own(rank):
    return np.full(8, rank, np.float32)


@scenario(releases=["2.10"])
def copies_that_differ_and_an_optimizer_size_of_minus_one():
    ranks_of("in", 4, w=lambda r: np.split(WEIGHT, 4)[r % 2 * 2 + r // 2], mean=own, loose=own)
    source = write_strategy("a.json", {"w": layout([2, 2], [0, -1], 2, -1), "mean": layout([4], [-1])})
    target = write_strategy("b.json", {"w": layout([4], [-1, 0]), "mean": layout([4], [-1])})
    ms.transform_checkpoints("in", "out", "net", source, target)
    return tree("out")


@scenario(releases=["2.10"])
def one_rank_at_a_time():
    files = ranks_of("in", 4, weight=columns)
    source = write_strategy("a.ckpt", {"weight": layout([2, 2], [-1, 0])})
    target = write_strategy("b.ckpt", {"weight": layout([4], [0, -1])})
    os.mkdir("out")
    lists = [ms.rank_list_for_transform(rank, source, target) for rank in range(4)]
    for rank, needed in enumerate(lists):
        ms.transform_checkpoint_by_rank(rank, {r: files[r] for r in needed}, f"out/{rank}.ckpt", source, target)
    return [list(map(int, each)) for each in lists], tree("out")


@scenario(releases=["2.10"])
def pipelines():
    results = []
    for suffix in ("ckpt", "json"):
        for rank in range(4):
            name = "ab"[rank // 2]
            save(f"in/rank_{rank}/net.ckpt", **{name: columns(rank) + rank // 2, "shared": own(rank // 2)})
            layouts = {name: layout([2], [-1, 0]), "shared": layout([2], [-1])}
            write_strategy(f"{suffix}/{rank}.{suffix}", layouts, rank // 2)
        ms.merge_pipeline_strategys(suffix, f"all.{suffix}")
        ms.transform_checkpoints("in", f"out_{suffix}", "m", f"all.{suffix}")
        results += [sorted(ms.build_searched_strategy(f"all.{suffix}")), tree(f"out_{suffix}")]
    target = write_strategy(
        "t.ckpt", {"a": layout([2], [0, -1]), "b": layout([2], [0, -1]), "shared": layout([2], [0])}
    )
    ms.transform_checkpoints("in", "stages", "s", "ckpt/2.ckpt", target)
    return results, tree("stages"), sorted(ms.load_segmented_checkpoints("stages/rank_1"))


@scenario
def merging_parameters():
    def merged(pieces, item=None):
        strategy = item and ms.build_searched_strategy(write_strategy("s.ckpt", {"w": item}))
        whole = ms.merge_sliced_parameter([Parameter(Tensor(x), "w", requires_grad=False) for x in pieces], strategy)
        return whole.name, whole.requires_grad, Tensor(whole.asnumpy())

    return [
        merged([WEIGHT[:3], WEIGHT[3:]]),
        merged(list(map(columns, range(4))), layout([2, 2], [-1, 0])),
        merged([WEIGHT[:3], WEIGHT[3:]], layout([2], [0, -1], rows=[3, 5])),
        merged([WEIGHT[:4], WEIGHT[4:]], layout([2], [0, -1], fields=2)),
        raised(merged, [WEIGHT], layout([2], [0, -1])),
        raised(merged, [WEIGHT, WEIGHT[:, :2]]),
        raised(merged, []),
    ]


@scenario
def loading_the_ranks_into_a_network():
    files = ranks_of("in", 4, weight=columns, bias=own)
    source, net = write_strategy("s.ckpt", {"weight": layout([2, 2], [-1, 0])}), nn.Dense(8, 8, "zeros", "ones")
    ms.load_distributed_checkpoint(net, files, train_strategy_filename=source)
    return net.weight, net.bias, raised(ms.load_distributed_checkpoint, net, files[:3], None, source)


@scenario(releases=["2.10"])
def unified_files():
    ranks_of("in", 4, "safetensors", weight=columns, bias=lambda r: own(r)[:2], step=lambda r: np.array([3], np.int32))
    source = write_strategy("s.ckpt", {"weight": layout([2, 2], [-1, 0]), "bias": layout([4], [0])})
    ms.unified_safetensors("in", source, "one")
    ms.unified_safetensors("in", source, "renamed", choice_func=lambda name: f"new.{name}")
    net, options = nn.Dense(8, 8), {"format": "safetensors", "unified_safetensors_dir": "one"}
    report = ms.load_distributed_checkpoint(net, **options)
    target = write_strategy("t.ckpt", {"weight": layout([2], [0, -1]), "bias": layout([2], [-1])})
    ms.load_distributed_checkpoint(None, None, target, dst_safetensors_dir="cut", rank_id=1, **options)
    index = json.loads(Path("one/param_name_map.json").read_text())
    places = sorted(index["weight_map"].items())
    return tree("one"), tree("renamed"), index["metadata"], places, report, net.weight, net.bias, tree("cut")


@scenario(releases=["2.10"])
def converting_between_the_formats():
    ranks_of("in", 2, weight=columns, bias=own)
    save("in/rank_0/other.ckpt", x=own(0))
    ms.ckpt_to_safetensors("in", "safe", {"bias": "b"}, "net")
    ms.safetensors_to_ckpt("safe/rank_1/net.safetensors")
    return tree("safe"), raised(ms.ckpt_to_safetensors, "absent"), raised(ms.safetensors_to_ckpt, "in/rank_0/net.ckpt")


@scenario(releases=["2.10"])
def ranks_with_the_same_pieces():
    from mindspore.train._utils import get_parameter_redundancy

    file = write_strategy("s.ckpt", {f"w{i:02}": item for i, item in enumerate(LAYOUTS[:17])})
    return {name: str(sorted(groups)) for name, groups in get_parameter_redundancy(file, 8).items()}
