"""MindFlow: Burgers' equation by a physics-informed network, and a Fourier neural operator."""

import mindspore as ms
from _job import do_without, filled, report, tensor, train

do_without("mindflow.cell.neural_operators.percnn")  # which needs 2.1. In 2.5 the equations do not compile

from mindflow.cell import FNO1D, MultiScaleFCSequential  # noqa: E402
from mindflow.loss import RelativeRMSELoss  # noqa: E402
from mindflow.pde import Burgers  # noqa: E402

net = filled(MultiScaleFCSequential(2, 1, layers=3, neurons=8, residual=False, act="tanh", num_scales=2))
problem, points = Burgers(net), tensor(16, 2)


def residual(x):
    return problem.parse_node(problem.pde_nodes, inputs=x)[0]


report("Burgers residual", residual(points))
train("Burgers", net, lambda x: (residual(x) ** 2).mean(), points)

fno = filled(FNO1D(1, 1, 4, 16, hidden_channels=4, projection_channels=8, n_layers=2, fno_compute_dtype=ms.float32))
fno.update_parameters_name("fno.")  # two of them have one name
fields, loss = tensor(2, 16, 1), RelativeRMSELoss()
report("FNO output", fno(fields))
train("FNO", fno, lambda x: loss(fno(x), x * x), fields)
