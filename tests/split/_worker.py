"""Each process of a launch runs these cases, and the first writes what they give. The tests run them alone too."""

import json
import random
import sys
from pathlib import Path

import mindspore as ms
import numpy as np
from mindspore import Parameter, Tensor, communication, nn, ops
from mindspore.parallel.auto_parallel import AutoParallel

from tests.split._gpt import GPT, ClippedStep, batch, by_columns, by_rows

CUT_STATE = {"enable_parallel_optimizer": True, "parallel_optimizer_config": {"parallel_optimizer_threshold": 0}}
EXPAND = ops.ExpandDims().add_prim_attr("grad_scale", True)
X = np.random.default_rng(0).normal(size=(8, 4)).astype(np.float32)


def start(mode=ms.GRAPH_MODE, **settings):
    """Returns this process's rank, their number, and how that divides for data and for the model."""
    ms.reset_auto_parallel_context()
    ms.set_context(mode=mode)
    ms.set_auto_parallel_context(**{"parallel_mode": "semi_auto_parallel", **settings})
    ms.set_seed(0)
    rank, ranks = (ms.get_auto_parallel_context(name) for name in ("global_rank", "device_num"))
    return rank, ranks, max(ranks // 2, 1), min(ranks, 2)


def own(array, rank, ranks):
    return Tensor(np.split(array, ranks)[rank])


def refusal(function, *args):
    try:
        function(*args)
    except (RuntimeError, ValueError, NotImplementedError) as error:
        return str(error)


class Net(nn.SequentialCell):
    def __init__(self, dp, mp):
        super().__init__(by_columns(4, 8, dp, mp), nn.BatchNorm1d(8), nn.Tanh(), by_rows(8, 4, dp, mp))


def gpt():
    rank, ranks, dp, mp = start(**CUT_STATE)
    step = ClippedStep(GPT(dp, mp)).set_train()
    return [step(*batch(i, rank, ranks)).item() for i in range(20)]


def gpt_eager_recomputed_on_a_full_batch():
    _, ranks, _, _ = start(ms.PYNATIVE_MODE, full_batch=True)
    step = ClippedStep(GPT(1, ranks, depth=1)).set_train()
    step.network.blocks[0].recompute()
    return [step(*batch(i)).item() for i in range(3)]


class AccumulatingStep(nn.TrainOneStepCell):
    """As in MindFormers, it finds the gradients in clones that it never adds to."""

    def __init__(self, network, optimizer):
        super().__init__(network, optimizer)
        self.sums = self.weights.clone("accu_grads", "zeros")

    def construct(self, *inputs):
        loss = self.network(*inputs)
        self.grad(self.network, self.weights)(*inputs, ops.ones_like(loss))
        self.optimizer([total * 1 for total in self.sums])
        for total in self.sums:
            ops.assign(total, ops.zeros_like(total))
        return loss


def accumulating_by_a_dataset_strategy():
    rank, _, dp, mp = start(**CUT_STATE)
    ms.set_auto_parallel_context(dataset_strategy=((dp, 1), (dp, 1)))
    net = nn.GradAccumulationCell(GPT(dp, mp, depth=1), 2)
    step = AccumulatingStep(net, nn.Momentum(net.trainable_params(), 0.1, 0.9)).set_train()
    return [step(*batch(i, rank // mp, dp)).item() for i in range(3)]


def convolutions_under_auto_parallel():
    rank, ranks, _, _ = start(parallel_mode="auto_parallel", **CUT_STATE)
    net = nn.SequentialCell(nn.Conv2d(1, 4, 3), nn.BatchNorm2d(4), nn.ReLU(), nn.MaxPool2d(2, 2), nn.Dropout(p=0.3))
    net.append(nn.SequentialCell(nn.Conv2d(4, 4, 1), nn.Flatten()))
    net[-1][0].conv2d.shard(((1, 1, 1, 1), (ranks, 1, 1, 1)))
    images, labels = own(X.reshape(8, 1, 2, 2), rank, ranks), own(np.arange(8, dtype=np.int32) % 4, rank, ranks)
    rows = ms.dataset.GeneratorDataset([(images.asnumpy(), labels.asnumpy())] * 3, ["x", "y"], shuffle=False)
    model = ms.Model(net, nn.CrossEntropyLoss(), nn.Adam(net.trainable_params(), 0.01))
    model.train(1, rows, history := ms.History())
    return history.history["net_output"] + net[1].moving_variance.tolist()


def a_function_with_layouts_and_a_hand_written_norm():
    rank, ranks, dp, mp = start(parallel_mode="stand_alone")
    layout, net = ms.Layout((dp, mp), ("dp", "mp")), nn.SequentialCell(nn.Dense(4, 8), nn.Tanh(), nn.Dense(8, 4))
    net[0].matmul.shard((layout(("dp", "mp"), "None"), layout("None", "None")))
    net[2].shard((layout("dp", "None"),), parameter_plan={"self.weight": (dp, mp)})
    optimizer, squash = nn.SGD(net.trainable_params(), 0.1), ms.shard(ops.sigmoid, ((1, mp),))
    gradient = ms.value_and_grad(lambda x: squash(net(x)).square().mean(), None, optimizer.parameters)

    @ms.jit
    def train(x):
        loss, gradients = gradient(x)
        norm = ops.addn([EXPAND(each.square().sum(), 0) for each in gradients]).sqrt()
        optimizer(ops.clip_by_norm(gradients, 0.01))
        return loss, norm

    step = AutoParallel(train)
    step.hsdp(threshold=0)
    return [x.item() for _ in range(3) for x in step(own(X, rank, ranks))]


def a_bprop_in_place_of_a_cut_sum():
    """It must multiply its cotangent back, as MindFormers' does."""
    _, _, dp, mp = start(full_batch=True)

    class Total(nn.Cell):
        def __init__(self):
            super().__init__()
            self.sum = ops.ReduceSum().shard(((dp, mp),))

        def construct(self, x):
            return self.sum(x, -1)

        def bprop(self, x, out, dout):
            return (ops.ones_like(x) * dout[:, None] * mp,)

    total = Total()
    return ms.grad(lambda x: total(x).square().sum())(Tensor(X)).tolist()


def views_and_writes():
    """Random programs of views and of writes in place."""
    start(ms.PYNATIVE_MODE, full_batch=True)
    views = [lambda x: x.T, lambda x: x[1:], lambda x: x[:, :2], lambda x: x.reshape(-1, 2), lambda x: x * 2]
    writes = [lambda x: x.add_(1), lambda x: x.__setitem__(0, 5.0), lambda x: x.copy_(x.flip([0])), lambda x: x.zero_()]

    class Program(nn.Dense):
        def construct(self, x, chance):
            tensors = [super().construct(x)]
            for _ in range(6):
                if (x := chance.choice(tensors)).size > 4:
                    tensors.append(chance.choice(views)(x)) if chance.random() < 0.6 else chance.choice(writes)(x)
            return ops.cat([(x * ops.arange(x.shape[1])).sum()[None] for x in tensors])

    return [x for seed in range(25) for x in Program(4, 4)(Tensor(X), random.Random(seed)).tolist()]


def check_the_callback_saves_pieces(step, rank):
    saver = ms.train.ModelCheckpoint("net", f"callback{rank}", ms.train.CheckpointConfig(integrated_save=False))
    progress = ms.train.callback._InternalCallbackParam(
        cur_epoch_num=1, cur_step_num=1, batch_num=1, train_network=step
    )
    saver.end(ms.train.RunContext(progress))
    assert Path(saver.latest_ckpt_file_name).stat().st_size == Path(f"ranks/rank_{rank}/net.ckpt").stat().st_size


def resuming():
    """A launch with no checkpoints writes them, and goes on. Any other goes on from those."""
    is_first = not Path("whole.ckpt").exists()
    rank, ranks, dp, mp = start(strategy_ckpt_config={"save_file": "strategy.ckpt" * is_first}, **CUT_STATE)
    found = []
    for source in ["nothing"] if is_first else ["whole", "pieces"]:
        step = ClippedStep(GPT(dp, mp, depth=1, dropout=0.0)).set_train()
        if source == "whole":
            ms.load_checkpoint("whole.ckpt", step)
        elif source == "pieces":
            if rank == 0:
                ms.transform_checkpoints("ranks", f"merged{ranks}", "net", "strategy.ckpt")
            ops.Barrier()() if ranks > 1 else None
            ms.load_checkpoint(f"merged{ranks}/rank_0/net0.ckpt", step)
        else:
            [step(*batch(i, rank, ranks)) for i in range(3)]
            Path(f"ranks/rank_{rank}").mkdir(parents=True)
            ms.save_checkpoint(step, f"ranks/rank_{rank}/net.ckpt", integrated_save=False)
            ms.save_checkpoint(step, "whole.ckpt")
            check_the_callback_saves_pieces(step, rank)
            ms.save_checkpoint(step, "whole.safetensors", format="safetensors")
            step = ClippedStep(GPT(dp, mp, depth=1, dropout=0.0)).set_train()
            ms.load_checkpoint(f"ranks/rank_{rank}/net.ckpt", step)
        found.append([step(*batch(i, rank, ranks)).item() for i in range(3, 6)])
    return found


def what_a_script_sees():
    rank, ranks, dp, mp = start(**CUT_STATE)
    net, seen, x = Net(dp, mp), [], own(X, rank, ranks)
    net[0].register_forward_hook(lambda cell, inputs, output: seen.append([*inputs[0].shape, *cell.weight.shape]))
    ms.set_context(mode=ms.PYNATIVE_MODE)
    optimizer, loss = nn.Adam(net.trainable_params()), nn.WithLossCell(net, nn.MSELoss())
    state = Parameter(ops.zeros(net[0].weight.shape))
    state.param_info = net[0].weight.param_info.clone()
    is_drawn = net[0].weight._recipe is None
    gradients = [ms.grad(loss, None, net.trainable_params())(x, x)]
    ms.set_auto_parallel_context(gradients_mean=True)
    gradients.append(ms.grad(loss, None, net.trainable_params())(x, x))
    pieces = net[0].weight, gradients[0][0], optimizer.moment1[0], state, net(x)
    poisoned = gradients[0][0] / (rank != ranks - 1)
    return {
        "drawn before use": is_drawn,
        "whole shapes": seen[-1],
        "pieces": [piece.shape for piece in pieces],
        "layout": net.parameter_layout_dict["0.weight"][:3],
        "divisors": [round((a.abs().sum() / b.abs().sum()).item()) for a, b in zip(*gradients, strict=True)],
        "finite": [bool(ms.amp.all_finite([x])) for x in (gradients[0][0], poisoned)],
        "norms": refusal(nn.Lamb(net.trainable_params(), 0.1), gradients[0]),
        "mismatch": refusal(Net(dp, mp if rank else 1), x),
        "too many": refusal(Net(ranks, 2), x),
    }


def seeds_that_differ():
    """Each process must still compute with one model and one mask."""
    rank, _, _, _ = start(full_batch=True)
    ms.set_seed(rank)
    net = nn.SequentialCell(nn.Dense(4, 4), nn.Dropout(p=0.5)).set_train()
    results = ops.cat([net(Tensor(X)).flatten(), Parameter(ops.rand(1))])
    return ops.AllGather()(results[None]).tolist()


AS_ALONE = [
    gpt,
    gpt_eager_recomputed_on_a_full_batch,
    accumulating_by_a_dataset_strategy,
    convolutions_under_auto_parallel,
    a_function_with_layouts_and_a_hand_written_norm,
    a_bprop_in_place_of_a_cut_sum,
    views_and_writes,
]

if __name__ == "__main__":
    communication.init()
    report = {name: globals()[name]() for name in sys.argv[1:]}
    if communication.get_rank() == 0:
        Path("report.json").write_text(json.dumps(report, default=float))
