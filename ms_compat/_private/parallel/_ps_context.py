"""`mindspore.parallel._ps_context`. No process here has a role of the parameter server."""

__all__ = ["_is_role_pserver", "_is_role_sched"]


def _is_role_pserver() -> bool:
    return False


def _is_role_sched() -> bool:
    return False
