"""`mindspore.parallel.shard`."""

from ms_compat._core import checks
from ms_compat._core.errors import api
from ms_compat.parallel.shard import Layout

__all__ = ["_DistributedTensorInfo"]


class _DistributedTensorInfo:
    """A tensor's layout, and the strategy that it comes to."""

    @api
    def __init__(self, distributed_info: Layout) -> None:
        self.layout = self.distributed_info = checks.instance("distributed_info", distributed_info, Layout)

    @property
    def sharding_strategy(self) -> list[int]:
        return self.layout._pieces()
