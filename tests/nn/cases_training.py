import mindspore as ms
import numpy as np
from mindspore import nn

from scripts.examples.train_digits import DigitNet
from tests.oracle import BOTH_MODES, floats, given, scenario

OPTIMIZERS = {
    "SGD": lambda params: nn.SGD(params, 0.003, momentum=0.5, weight_decay=1e-3),
    "Momentum": lambda params: nn.Momentum(params, 0.005, 0.9),
    "Adam": lambda params: nn.Adam(params, 1e-3),
    "AdamWeightDecay": lambda params: nn.AdamWeightDecay(params, 2e-4, weight_decay=0.01),
}


def batches(count):
    """Noisy copies of ten patterns."""
    random = np.random.RandomState(0)
    patterns = random.rand(10, 1, 8, 8)
    for _ in range(count):
        labels = random.randint(10, size=16)
        yield given(patterns[labels] + 0.3 * random.randn(16, 1, 8, 8)), given(labels, "int32")


@scenario(modes=BOTH_MODES, tolerance=1e-3)
def twenty_steps_of_the_demo_network():
    losses = {}
    for name, make_optimizer in OPTIMIZERS.items():
        ms.set_seed(1)
        net = DigitNet()
        step = nn.TrainOneStepCell(nn.WithLossCell(net, nn.CrossEntropyLoss()), make_optimizer(net.trainable_params()))
        step.set_train()
        losses[name] = [float(step(*batch)) for batch in batches(20)]
    return losses


def small_step(**options):
    net = nn.SequentialCell(nn.Dense(2, 2, floats(2, 2), "zeros"), nn.BatchNorm1d(2))
    return nn.TrainOneStepCell(nn.WithLossCell(net, nn.MSELoss("none")), nn.SGD(net.trainable_params()), **options)


@scenario(modes=BOTH_MODES)
def a_step_does_not_switch_to_training():
    step = small_step(sens=0.25)
    loss = step(floats(3, 2), floats(3, 2, seed=1))
    return loss, step.network.training, [(path, p.name, p) for path, p in step.parameters_and_names()]


@scenario(releases=["2.10"])
def a_step_returns_gradients():
    return small_step(return_grad=True)(floats(3, 2), floats(3, 2, seed=1))


class Language(nn.Cell):
    def __init__(self):
        super().__init__()
        self.embedding = nn.Embedding(5, 4, embedding_table=floats(5, 4), padding_idx=0)
        self.norm = nn.LayerNorm((4,))
        self.head = nn.Dense(4, 3, floats(3, 4), "zeros", activation=nn.PReLU())

    def construct(self, ids):
        return self.head(self.norm(self.embedding(ids) + given([1, 0, 0, 0]))).mean(1)


@scenario
def gradients_of_the_weights_of_layers():
    """The padding row of an Embedding gets one too."""
    net, loss_fn = Language(), nn.SoftmaxCrossEntropyWithLogits(sparse=True, reduction="mean")

    def loss(ids, labels):
        return loss_fn(net(ids), labels)

    return ms.value_and_grad(loss, None, net.trainable_params())(
        given([[0, 1], [4, 1]], "int32"), given([2, 0], "int32")
    )
