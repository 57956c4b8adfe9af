"""`mindspore.multiprocessing`: the standard module. MindSpore's only restarts its runtime in a forked child."""

from multiprocessing import *  # noqa: F403
