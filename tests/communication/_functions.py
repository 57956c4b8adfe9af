"""The functions of `mint.distributed`, `comm_func` and `ops.communication`, as one of two processes sees them.

Each case yields pairs of what it found and what NumPy says. `_worker.py` runs them all in one launch.
"""

from datetime import timedelta

import mindspore as ms
import numpy as np
from mindspore import Tensor, ops
from mindspore.communication import comm_func
from mindspore.mint import distributed as dist

X = np.array([[[1.0, 2], [3, 4]], [[5, 1], [2, 8]]], np.float32)
ROWS = np.arange(12, dtype=np.float32).reshape(2, 3, 2)
CASES = []


def case(function):
    CASES.append(function)


def zeros(*shape):
    return ops.zeros(shape, ms.float32)


def after(call, target, *args, **kwargs):
    call(target, *args, **kwargs)
    return target


@case
def reductions(rank):
    for op, expected in {"sum": X.sum(0), "avg": X.mean(0), "min": X.min(0), "prod": X.prod(0)}.items():
        x = Tensor(X[rank])
        yield after(dist.all_reduce, x.copy(), op), expected
        yield after(dist.reduce, x.copy(), 1, op), expected if rank else X[0]
        yield after(dist.reduce_scatter_tensor, zeros(1, 2), x, op), expected[[rank]]
        yield after(dist.reduce_scatter, zeros(2), [x[0], x[1]], op), expected[rank]
    yield after(dist.all_reduce, Tensor([3 + rank, -3 - rank]), ops.ReduceOp.AVG), [3, -3]
    yield after(dist.all_reduce, Tensor(X[rank], ms.bfloat16)).float(), X.sum(0)
    yield after(dist.all_reduce, ms.Parameter(X[rank])), X.sum(0)


@case
def gathering_and_scattering(rank):
    x, pair = Tensor(X[rank]), [zeros(2, 2), zeros(2, 2)]
    dist.gather(x, pair, 1)
    yield pair, X * rank
    yield after(dist.gather_into_tensor, zeros(4, 2), x, 1), X.reshape(4, 2) * rank
    yield after(dist.scatter, zeros(2), [x[0], x[1]] if rank else None, 1), X[1, rank]
    yield after(dist.scatter_tensor, zeros(1, 2), x, 1), X[1, [rank]]
    yield after(dist.all_gather_into_tensor, zeros(2), x[0, 0]), X[:, 0, 0]
    yield after(dist.broadcast, x.T, 1), X[1].T


@case
def uneven_shares(rank):
    x, own, pieces = Tensor(ROWS[rank]), Tensor(ROWS[rank, : rank + 1]), [ROWS[0, :1], ROWS[1, :2]]
    shares = [slice(0, 1), slice(1, 3)]
    yield after(dist.all_gather, [zeros(1, 2), zeros(2, 2)], own), pieces
    yield after(dist.all_gather_into_tensor_uneven, zeros(3, 2), own, [1, 2]), np.concatenate(pieces)
    yield after(dist.reduce_scatter_tensor_uneven, zeros(rank + 1, 2), x, [1, 2]), ROWS.sum(0)[shares[rank]]
    swapped, n = ROWS[:, shares[rank]], rank + 1
    yield after(dist.all_to_all, [zeros(n, 2), zeros(n, 2)], [x[:1], x[1:]]), swapped
    yield after(dist.all_to_all_single, zeros(2 * n, 2), x, [n, n], [1, 2]), swapped.reshape(-1, 2)
    yield after(comm_func.all_to_all_v_c, zeros(2 * n, 2), x, [1, 2, 1, 2]), swapped.reshape(-1, 2)
    yield comm_func.all_to_all_with_output_shape([(n, 2), zeros(n, 2)], [x[:1], x[1:]])[0], swapped
    yield comm_func.all_to_all_single_with_output_shape((2 * n, 2), x, [n, n], [1, 2])[0], swapped.reshape(-1, 2)


@case
def transfers(rank):
    x, other, got = Tensor(X[rank]), 1 - rank, zeros(2, 2)
    yield (dist.recv(got, 0), got) if rank else (dist.send(x, 1), x), (0 if rank else None, X[0])
    dist.isend(changed := x.copy(), other)  # its handle is dropped
    changed[:] = 0
    dist.irecv(got := zeros(2, 2), other).wait()
    yield got, X[other]
    (handle,) = dist.batch_isend_irecv([dist.P2POp(dist.isend, x * 2, other), dist.P2POp("irecv", got, other)])
    handle.wait()
    yield got, 2 * X[other]
    handles = [comm_func.isend(x * tag, other, tag=tag) for tag in (1, 2)]
    second, handle = comm_func.irecv(x, other, tag=2)
    yield comm_func.recv(x, other, tag=1), X[other]
    for pending in (handle, *handles):
        pending.wait()
    yield (second, x), (2 * X[other], X[rank])
    yield comm_func.recv(x, 0) if rank else comm_func.send(x, 1), X[0] if rank else None
    batch = [comm_func.P2POp("isend", x, other), comm_func.P2POp("irecv", (2, 2), other, recv_dtype=ms.float32)]
    yield comm_func.batch_isend_irecv(batch), (0, X[other])


@case
def objects(rank):
    own, both = {"name": "é" * (1 + 9 * rank)}, [{"name": "é"}, {"name": "é" * 10}]
    yield after(dist.all_gather_object, [None, None], own), both
    yield after(dist.broadcast_object_list, [own, Tensor(X[rank])], 1), [both[1], X[1]]
    yield after(dist.scatter_object_list, [None], both if rank else None, 1), [own]
    dist.gather_object(own, gathered := [None, None], 1)
    yield gathered, both if rank else [None, None]
    yield after(dist.recv_object_list if rank else dist.send_object_list, [own], 1 - rank), both[:1]


@case
def new_tensors_and_their_gradients(rank):
    """Each process weighs its output by its rank plus 1."""
    threes, twos, by_row = np.full((2, 2), 3), np.full((2, 2), 2), np.array([[1, 1], [2, 2]])
    for function, value, gradient in [
        (lambda x: comm_func.all_reduce(x)[0], X.sum(0), threes),
        (lambda x: comm_func.all_reduce(x, "avg")[0], X.mean(0), threes / 2),
        (lambda x: comm_func.all_gather_into_tensor(x)[0], X.reshape(4, 2), threes),
        (lambda x: comm_func.reduce_scatter_tensor(x)[0], X.sum(0)[[rank]], by_row),
        (lambda x: comm_func.all_to_all_single_with_output_shape(x, x)[0], X[:, rank], by_row),
        (lambda x: comm_func.reduce(x, 1), X.sum(0) if rank else [0], twos),
        (lambda x: comm_func.gather_into_tensor(x, 1), X.reshape(4, 2) if rank else [0], twos),
        (lambda x: comm_func.scatter_tensor(x, 1), X[1, [rank]], by_row * rank),
        (lambda x: comm_func.broadcast(x, 1), X[1], np.full((2, 2), rank + 1)),
    ]:
        yield function(x := Tensor(X[rank])), value
        yield ms.grad(lambda x, f=function: f(x) * (rank + 1))(x), gradient
        yield x, X[rank]
    yield (comm_func.all_reduce(x)[1], comm_func.all_reduce(x, async_op=True)[1].wait()), (None, None)
    yield comm_func.barrier(), None


@case
def in_place_or_not(rank):
    x = Tensor(X[rank])
    ops.communication.set_comm_ops_inplace(False, ["all_reduce", "all_gather_into_tensor"])
    yield (ops.communication.all_reduce(x), x), ((X.sum(0), None), X[rank])
    yield ops.communication.all_gather_into_tensor(None, x)[0], X.reshape(4, 2)
    ops.communication.set_comm_ops_inplace(True)
    yield (ops.communication.all_reduce(x), x), (None, X.sum(0))


@case
def a_group_of_the_second(rank):
    group = dist.new_group([1], backend="mccl")
    yield (dist.get_rank(group), dist.get_world_size(group), dist.get_backend(group)), (rank - 1, 2 * rank - 1, "mccl")
    if rank:
        yield (dist.get_global_rank(group, 0), dist.get_group_rank(group, 1)), (1, 0)
        yield (dist.get_process_group_ranks(group), comm_func.broadcast(Tensor(X[1]), 1, group)), ([1], X[1])


@case
def meeting_in_a_store(rank):
    """The last case, since it leaves the launcher's group."""
    store = None if rank else dist.TCPStore("127.0.0.1", 0, 2, True, wait_for_workers=False)
    dist.broadcast_object_list(port := [store and store.port])
    store = store or dist.TCPStore("127.0.0.1", port[0], 2)
    store.set(f"of {rank}", "é" * rank)
    store.add("count", rank + 1)
    dist.barrier()
    yield (store.get("of 1").decode(), store.add("count", 0), store.delete_key("absent")), ("é", 3, False)
    dist.destroy_process_group()
    dist.init_process_group(timeout=timedelta(seconds=100), world_size=2, rank=1 - rank, store=store)
    yield (dist.get_rank(), after(dist.broadcast, Tensor(X[rank]), 0)), (1 - rank, X[1])


def plain(value):
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else value


def run(rank):
    return {function.__name__: [plain(pair) for pair in function(rank)] for function in CASES}
