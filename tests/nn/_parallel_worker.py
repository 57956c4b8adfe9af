"""One of two processes that train a Cell with torch's own DDP and `fully_shard`. It writes the weights to a file."""

import gc
import json
import sys
from pathlib import Path

import torch
import torch.distributed as dist
from torch.distributed.checkpoint.state_dict import StateDictOptions, get_model_state_dict
from torch.distributed.device_mesh import init_device_mesh
from torch.distributed.fsdp import fully_shard
from torch.nn.parallel import DistributedDataParallel

import ms_compat as ms
from ms_compat import nn

X = torch.linspace(-1, 2, 32).reshape(8, 4).sin()
START = {"first": torch.linspace(-1, 1, 16).reshape(4, 4).cos(), "last": torch.linspace(-1, 1, 8).reshape(2, 4)}


class Net(nn.Cell):
    def __init__(self):
        super().__init__()
        first, last = ms.from_torch(START["first"].clone()), ms.from_torch(START["last"].clone())
        self.blocks = nn.CellList([nn.Dense(4, 4, first, has_bias=False) for _ in range(2)])
        self.blocks[1].weight = ms.Parameter(first * 2)
        self.head = nn.Dense(4, 2, last, has_bias=False)
        self.calls = ms.Parameter([0.0, 0.0], requires_grad=False)
        self.register_buffer("scale", ms.Tensor([0.5]))

    def construct(self, x):
        ms.ops.assign_add(self.calls, ms.ops.ones_like(self.calls))
        for block in self.blocks:
            x = block(x).tanh()
        return self.head(x) * self.scale


def train(model, x):
    optimizer = torch.optim.SGD(model.parameters(), 0.1, momentum=0.9)
    for _ in range(3):
        optimizer.zero_grad()
        model(x).square().mean().backward()
        optimizer.step()
    return model


def sharded(net, blocks):
    mesh = init_device_mesh("cpu", (2,))
    for block in blocks:
        fully_shard(ms.as_module(block), mesh=mesh)
    return fully_shard(ms.as_module(net), mesh=mesh)


def main(rank):
    ms.set_device("CPU")
    dist.init_process_group("gloo", store=dist.FileStore("store", 2), rank=rank, world_size=2)
    held, net = torch.nn.Sequential(Net()), Net()
    train(DistributedDataParallel(held), X[rank::2])
    states = {
        "ddp of a holder": {name.removeprefix("0."): t for name, t in held.state_dict().items()},
        "ddp": train(DistributedDataParallel(ms.as_module(Net())), X[rank::2]).module.state_dict(),
    }
    for name, model in {"whole": sharded(Net(), []), "by block": sharded(net, net.blocks)}.items():
        states[name] = get_model_state_dict(train(model, X[rank::2]), options=StateDictOptions(full_state_dict=True))
    report = {way: {name: t.tolist() for name, t in state.items()} for way, state in states.items()}
    report["piece"] = ms.to_torch(net.blocks[0].weight).to_local().shape
    Path(f"{rank}.json").write_text(json.dumps(report))


if __name__ == "__main__":
    main(int(sys.argv[1]))
    gc.collect()  # a model that outlived the group would keep its threads, which can abort the interpreter's exit
    dist.barrier()
    dist.destroy_process_group()
