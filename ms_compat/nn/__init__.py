"""`mindspore.nn`: Cell, layers, losses, optimizers and training wrappers."""

import typing as _typing

from ms_compat.nn import _spare_members as _spare_members
from ms_compat.nn._graph_cell import GraphCell as GraphCell
from ms_compat.nn.cell import Cell as Cell
from ms_compat.nn.dynamic_lr import *
from ms_compat.nn.grad import Jvp as Jvp
from ms_compat.nn.grad import Vjp as Vjp
from ms_compat.nn.layer import *
from ms_compat.nn.learning_rate_schedule import *
from ms_compat.nn.loss import *
from ms_compat.nn.metrics import *
from ms_compat.nn.optim import *
from ms_compat.nn.utils import no_init_parameters as no_init_parameters
from ms_compat.nn.wrap import *

if _typing.TYPE_CHECKING:  # `_imports` serves these
    from ms_compat.nn import probability as probability
    from ms_compat.nn import transformer as transformer
