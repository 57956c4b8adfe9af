"""The optimizers."""

from ms_compat.nn.optim.adam import Adam as Adam
from ms_compat.nn.optim.adam import AdamWeightDecay as AdamWeightDecay
from ms_compat.nn.optim.momentum import SGD as SGD
from ms_compat.nn.optim.momentum import Momentum as Momentum
from ms_compat.nn.optim.optimizer import Optimizer as Optimizer
