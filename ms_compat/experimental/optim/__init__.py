"""Optimizers in torch's style, which are still called with their gradients."""

from ms_compat.experimental.optim import lr_scheduler as lr_scheduler
from ms_compat.experimental.optim.adagrad import Adadelta as Adadelta
from ms_compat.experimental.optim.adagrad import Adagrad as Adagrad
from ms_compat.experimental.optim.adagrad import RMSprop as RMSprop
from ms_compat.experimental.optim.adam import Adam as Adam
from ms_compat.experimental.optim.adam import Adamax as Adamax
from ms_compat.experimental.optim.adam import AdamW as AdamW
from ms_compat.experimental.optim.adam import NAdam as NAdam
from ms_compat.experimental.optim.adam import RAdam as RAdam
from ms_compat.experimental.optim.optimizer import Optimizer as Optimizer
from ms_compat.experimental.optim.sgd import ASGD as ASGD
from ms_compat.experimental.optim.sgd import SGD as SGD
from ms_compat.experimental.optim.sgd import Rprop as Rprop
