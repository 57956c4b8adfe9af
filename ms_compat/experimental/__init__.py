"""`mindspore.experimental`: the optimizers and rate schedulers in torch's style."""

from ms_compat.experimental import optim as optim
