"""`mindspore.mint.distributed`: groups of processes and collectives, in torch's style."""

from ms_compat.communication import _groups, _in_place, _objects
from ms_compat.communication._collectives import ReduceOp as ReduceOp
from ms_compat.communication._groups import *  # noqa: F403
from ms_compat.communication._in_place import *  # noqa: F403
from ms_compat.communication._objects import *  # noqa: F403

__all__ = [*_groups.__all__, *_in_place.__all__, *_objects.__all__]
