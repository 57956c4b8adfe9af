"""`mindspore.parallel._cost_model_context`."""

from ms_compat.parallel import set_cost_model_context

__all__ = ["_set_rp_matmul_mem_coef"]


def _set_rp_matmul_mem_coef(coef: float) -> None:
    set_cost_model_context(rp_matmul_mem_coef=coef)
