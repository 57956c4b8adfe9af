"""The optimizers."""

from ms_compat.nn.optim._left_out import AdaSumByDeltaWeightWrapCell as AdaSumByDeltaWeightWrapCell
from ms_compat.nn.optim._left_out import AdaSumByGradWrapCell as AdaSumByGradWrapCell
from ms_compat.nn.optim._left_out import thor as thor
from ms_compat.nn.optim.ada_grad import FTRL as FTRL
from ms_compat.nn.optim.ada_grad import Adadelta as Adadelta
from ms_compat.nn.optim.ada_grad import Adagrad as Adagrad
from ms_compat.nn.optim.ada_grad import ProximalAdagrad as ProximalAdagrad
from ms_compat.nn.optim.ada_grad import RMSProp as RMSProp
from ms_compat.nn.optim.adafactor import AdaFactor as AdaFactor
from ms_compat.nn.optim.adam import Adam as Adam
from ms_compat.nn.optim.adam import AdaMax as AdaMax
from ms_compat.nn.optim.adam import AdamOffload as AdamOffload
from ms_compat.nn.optim.adam import AdamWeightDecay as AdamWeightDecay
from ms_compat.nn.optim.adam import Lamb as Lamb
from ms_compat.nn.optim.adam import LazyAdam as LazyAdam
from ms_compat.nn.optim.asgd import ASGD as ASGD
from ms_compat.nn.optim.asgd import Rprop as Rprop
from ms_compat.nn.optim.lars import LARS as LARS
from ms_compat.nn.optim.momentum import SGD as SGD
from ms_compat.nn.optim.momentum import Momentum as Momentum
from ms_compat.nn.optim.optimizer import Optimizer as Optimizer
