import os
from pathlib import Path

import mindspore as ms
from mindspore import Parameter, nn

from tests.oracle import floats, given, raised, scenario

TYPES = "bool int8 int16 int32 int64 uint8 uint16 uint32 uint64 float16 float32 float64"
EXTRAS = {"epoch": 3, "lr": 0.25, "note": "第一 run", "best": given([1, 2])}


def contents():
    values = {dtype: given([[1, 0, 2], [3, 4, 5]], dtype) for dtype in TYPES.split()}
    return {**values, "scalar": given(1.5), "transposed": floats(2, 3).T, "权重": floats(1)}


def written(name, **options):
    ms.save_checkpoint([{"name": key, "data": value} for key, value in contents().items()], name, **options)
    return Path(name).read_bytes().hex()


@scenario
def bytes_on_disk():
    """Ours are the same, and so load there. `test_checkpoint_files.py` loads these here."""
    return written("a.ckpt", append_dict=dict(EXTRAS))


@scenario(releases=["2.10"])
def bytes_with_a_checksum():
    ms.save_checkpoint([{"name": "b", "data": given([1.5, 2], "bfloat16")}], "b.ckpt")
    return written("a.ckpt", crc_check=True), Path("b.ckpt").read_bytes().hex()


@scenario(releases=["2.10"])
def safetensors():
    """The library orders its metadata at random, so the bytes are compared without a checksum."""
    plain = written("a.safetensors", format="safetensors")
    written("b.safetensors", format="safetensors", crc_check=True)
    header = Path("b.safetensors").read_bytes().partition(b'"crc_num":"')[2]
    return (
        plain,
        header.partition(b'"')[0].decode(),
        dict(ms.load_checkpoint("b.safetensors", format="safetensors", crc_check=True)),
    )


def network(seed=0, dtype="float32"):
    dense = nn.Dense(2, 2, floats(2, 2, seed=seed, dtype=dtype), floats(2, seed=seed, dtype=dtype))
    return nn.SequentialCell(dense, nn.BatchNorm1d(2))


@scenario
def round_trip():
    ms.save_checkpoint(network(), "net", append_dict=dict(EXTRAS))
    ms.save_checkpoint(network(1), "net.ckpt", append_dict=dict(EXTRAS))
    net = network(2)
    loaded = ms.load_checkpoint("net.ckpt", net)
    kinds = {key: (value.name, value.requires_grad) for key, value in loaded.items() if isinstance(value, Parameter)}
    return (
        sorted(name for name in os.listdir() if "net" in name),
        os.stat("net.ckpt").st_mode & 0o777,
        loaded,
        kinds,
        net[0].weight,
    )


@scenario
def filters():
    ms.save_checkpoint(network(), "net.ckpt")
    options = [
        {"filter_prefix": "1."},
        {"specify_prefix": ["1.m", "0.b"], "filter_prefix": ("1.moving_v",)},
        {"choice_func": lambda name: name.endswith("a")},
        {"choice_func": lambda name: False, "specify_prefix": "0"},
    ]
    bad = [{"filter_prefix": ""}, {"filter_prefix": []}, {"specify_prefix": 1}, {"specify_prefix": "nothing"}]
    return [list(ms.load_checkpoint("net.ckpt", **o)) for o in options], [
        raised(ms.load_checkpoint, "net.ckpt", **o) for o in bad
    ]


def load_into(values, strict=False):
    net = nn.Dense(2, 2, "zeros", "zeros")
    report = ms.load_param_into_net(net, {name: Parameter(value, name) for name, value in values.items()}, strict)
    return report, net.weight, net.bias


@scenario
def matching():
    w, b = floats(2, 2), floats(2)
    return [
        load_into({"weight": w, "other": b}),
        load_into({"net.weight": w, "net.bias": b}),
        load_into({"net.weight": w, "bias": b}, strict=True),
        load_into({"a.weight": w, "b.bias": b}),
        load_into({"weight": w.astype(ms.float16), "bias": b}),
        raised(load_into, {"weight": w.astype(ms.float16)}, strict=True),
        raised(load_into, {"weight": w.astype(ms.int32)}),
        raised(load_into, {"weight": floats(2, 3)}),
    ]


@scenario
def resuming():
    """Optimizer state travels under the same names."""

    def trainer():
        net = network()
        return nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss()), nn.Adam(net.trainable_params(), 0.1)).set_train()

    first, second, batch = trainer(), trainer(), (floats(4, 2), floats(4, 2, seed=1))
    first(*batch)
    ms.save_checkpoint(first, "step.ckpt")
    loaded = ms.load_checkpoint("step.ckpt")
    return list(loaded), ms.load_param_into_net(second, loaded), [float(second(*batch)) for _ in range(2)]


@scenario
def bad_input():
    os.mkdir("folder")
    Path("text.ckpt").write_text("not a checkpoint")
    return [
        raised(ms.load_checkpoint, "missing.ckpt"),
        raised(ms.load_checkpoint, "text.ckpt"),
        raised(ms.load_checkpoint, 3),
        raised(ms.save_checkpoint, 3, "a.ckpt"),
        raised(ms.save_checkpoint, network(), 3),
        raised(ms.save_checkpoint, network(), "folder"),
        raised(ms.save_checkpoint, network(), "a.ckpt", append_dict={"a": [1]}),
        raised(ms.save_checkpoint, network(), "a.ckpt", append_dict=[1]),
        raised(ms.load_param_into_net, 3, {}),
        raised(ms.load_param_into_net, network(), None),
        raised(ms.load_param_into_net, network(), {"a": 1}),
    ]


@scenario
def a_name_that_ends_in_ckpt_without_a_dot():
    ms.save_checkpoint(nn.Dense(1, 1), "./net_ckpt")
    return sorted(name for name in os.listdir() if name.startswith("net"))
