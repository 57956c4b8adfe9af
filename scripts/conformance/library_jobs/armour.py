"""MindArmour: attacks, adversarial training, training with clipped gradients, and the coverage of neurons."""

import mindspore as ms
import numpy as np
from _job import IS_REAL, Classifier, filled, flat, normal, report
from mindarmour.adv_robustness import attacks, defenses
from mindarmour.fuzz_testing import NeuronCoverage
from mindarmour.privacy.diff_privacy import DPModel, NoiseMechanismsFactory

net, loss = filled(Classifier()), ms.nn.SoftmaxCrossEntropyWithLogits(sparse=False)
images, labels = 1 / (1 + np.exp(normal(4, 3, 8, 8))), np.eye(5, dtype=np.float32)[:4]
for kind in (attacks.FastGradientMethod, attacks.FastGradientSignMethod, attacks.MomentumIterativeMethod):
    report(kind.__name__, kind(net, loss_fn=loss).generate(images, labels) - images)
report("DeepFool", attacks.DeepFool(net, 5, max_iters=3).generate(images, labels.argmax(1)) - images)

optimizer = ms.nn.Momentum(net.trainable_params(), 0.01, 0.9)
attack = attacks.FastGradientSignMethod(net, loss_fn=loss)
defense = defenses.AdversarialDefenseWithAttacks(net, [attack], loss_fn=loss, optimizer=optimizer)
np.random.seed(0)
report("adversarial training losses", [defense.defense(images, labels) for _ in range(3)])


class Watched(Classifier):
    def construct(self, x):
        x = self.flatten(self.relu(self.conv(x)))
        ms.ops.TensorSummary()("features", x)
        return self.dense(x)


def train_privately():
    """The library refuses a CPU. With next to no noise, a step is the mean of the halves' clipped gradients."""
    ms.set_context(device_target="GPU")
    net = filled(Classifier())
    weights = ms.ParameterTuple(net.trainable_params())
    before, gradient = flat(weights), ms.grad(lambda x, y: loss(net(x), y), None, weights)
    halves = [flat(gradient(ms.Tensor(images[i : i + 2]), ms.Tensor(labels[i : i + 2]))) for i in (0, 2)]
    noise = NoiseMechanismsFactory().create("Gaussian", norm_bound=1.0, initial_noise_multiplier=1e-7)
    optimizer = ms.nn.Momentum(weights, 0.1, 0.9)
    model = DPModel(micro_batches=2, norm_bound=1.0, noise_mech=noise, network=net, loss_fn=loss, optimizer=optimizer)
    model.train(1, ms.dataset.NumpySlicesDataset((images, labels), shuffle=False).batch(4), dataset_sink_mode=False)
    step = -0.1 * np.mean([half / max(np.linalg.norm(half), 1) for half in halves], 0)
    report("a private step", flat(weights) - before, formula=step)


ms.set_context(mode=ms.GRAPH_MODE)
net = filled(Watched())
active = (net.conv(ms.Tensor(images)).asnumpy() > 0.3).any(0).mean()
report("neuron coverage", NeuronCoverage(ms.Model(net), 0.3, batch_size=4).get_metrics(images), formula=active)
if not IS_REAL:
    train_privately()
