"""SciAI: a differential equation, by Adam and then by L-BFGS."""

import mindspore as ms
from _job import do_without, filled, report, tensor

do_without("sciai.utils.plot_utils")  # which needs a Matplotlib from before 3.5

from sciai.architecture import MLP  # noqa: E402
from sciai.common import TrainCellWithCallBack, lbfgs_train  # noqa: E402
from sciai.operators import grad  # noqa: E402

ms.set_context(mode=ms.PYNATIVE_MODE)


class Decay(ms.nn.Cell):
    def __init__(self):
        super().__init__()
        self.net = MLP([1, 6, 1], activation="tanh")
        self.slope = grad(self.net, 0, 0)

    def construct(self, x):
        return ((self.slope(x) + self.net(x)) ** 2).mean() + ((self.net(x * 0) - 1) ** 2).mean()


problem, points = filled(Decay()), tensor(8, 1)
report("slope", problem.slope(points))
report("gradients", ms.grad(problem, None, ms.ParameterTuple(problem.trainable_params()))(points))
step = TrainCellWithCallBack(problem, ms.nn.Adam(problem.trainable_params(), 0.01))
report("Adam losses", [step(points).asnumpy() for _ in range(3)])
lbfgs_train(problem, (points,), 4)
report("L-BFGS loss", problem(points))
report("L-BFGS weights", problem.trainable_params())
