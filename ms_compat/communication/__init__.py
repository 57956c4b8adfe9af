"""`mindspore.communication`: groups of processes, on `torch.distributed`."""

from ms_compat.communication.management import *
