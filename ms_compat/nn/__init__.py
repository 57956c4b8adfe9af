"""`mindspore.nn`: Cell, layers, losses, optimizers and training wrappers."""

from ms_compat.nn.cell import Cell as Cell
from ms_compat.nn.grad import Jvp as Jvp
from ms_compat.nn.grad import Vjp as Vjp
from ms_compat.nn.layer import *  # noqa: F403
from ms_compat.nn.learning_rate_schedule import LearningRateSchedule as LearningRateSchedule
from ms_compat.nn.loss import CrossEntropyLoss as CrossEntropyLoss
from ms_compat.nn.loss import LossBase as LossBase
from ms_compat.nn.loss import MSELoss as MSELoss
from ms_compat.nn.loss import SoftmaxCrossEntropyWithLogits as SoftmaxCrossEntropyWithLogits
from ms_compat.nn.optim import *  # noqa: F403
from ms_compat.nn.wrap import TrainOneStepCell as TrainOneStepCell
from ms_compat.nn.wrap import WithLossCell as WithLossCell
