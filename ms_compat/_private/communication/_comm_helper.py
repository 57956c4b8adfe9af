"""`mindspore.communication._comm_helper`."""

from ms_compat.communication.management import GlobalComm

__all__ = ["GlobalComm", "_is_initialized"]


def _is_initialized() -> bool:
    return GlobalComm.INITED
