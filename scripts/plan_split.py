"""Play one rank of a large run on the meta device, and print its memory and what its collectives carry.

    python scripts/plan_split.py [--ranks 64] [--model-parallel 8]

The model is the test suite's GPT with 7 billion weights, under Adam with the parallel optimizer. Nothing is computed
or sent, so this gives sizes and no times.
"""

import argparse
import collections
import os
import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))
os.environ["MS_COMPAT_DEVICE"] = "meta"

import torch.distributed as dist
from torch.testing._internal.distributed.fake_pg import FakeStore

import ms_compat as ms
from ms_compat._split import _mesh

ms.set_api("2.10")
ms.install()

from tests.split._gpt import GPT  # noqa: E402

LENGTH, SIZES = 2048, {"width": 4096, "heads": 32, "depth": 34, "words": 32000}
calls, carried = collections.Counter(), collections.Counter()


def counted(move):
    def call(local, source, target, partial):
        gathered = [dim for old, new in zip(source, target, strict=True) for dim in old if dim not in new]
        is_exchange = any(dim in dims for dim in gathered for dims in target)
        kind = "all-reduce" if partial else "all-to-all" if is_exchange else "all-gather"
        result = move(local, source, target, partial)
        calls[key := (kind, _mesh.count(partial or gathered))] += 1
        carried[key] += result.nbytes
        return result

    return call


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--ranks", type=int, default=64)
    parser.add_argument("--model-parallel", type=int, default=8)
    args = parser.parse_args()
    dist.init_process_group("fake", store=FakeStore(), rank=0, world_size=args.ranks)
    ms.set_auto_parallel_context(parallel_mode="semi_auto_parallel", enable_parallel_optimizer=True, full_batch=True)
    batch = args.ranks // args.model_parallel
    net = GPT(batch, args.model_parallel, length=LENGTH, dropout=0.0, **SIZES).set_train()
    optimizer = ms.nn.AdamWeightDecay(net.trainable_params())
    count, whole = sum(x.size for x in net.get_parameters()), sum(x.nbytes for x in optimizer.get_parameters())
    gradient, ids = ms.grad(net, None, optimizer.parameters), ms.ops.zeros((batch, LENGTH), ms.int32)
    gradient(ids, ids)  # which settles the layouts
    _mesh._through_dtensor = counted(_mesh._through_dtensor)
    gradients = ms.ops.clip_by_global_norm(gradient(ids, ids))
    held = sum(x.nbytes for x in optimizer.get_parameters())
    print(f"{count / 1e9:.2f} billion weights, a batch of {batch} x {LENGTH}, rank 0 of {args.ranks}")
    print(f"weights and Adam's state: {held / 2**30:.2f} of {whole / 2**30:.1f} GiB")
    print(f"gradients: {sum(x.nbytes for x in gradients) / 2**30:.2f} GiB")
    for key in sorted(calls):
        print(f"{key[0]} among {key[1]}: {calls[key]} a step, whose results have {carried[key] / 2**30:.3f} GiB in all")


if __name__ == "__main__":
    main()
