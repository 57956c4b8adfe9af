"""The only use of torch's private API. Each function has a test of its own, which a torch upgrade must pass."""

import torch


def in_functorch_transform() -> bool:
    """Whether `torch.func.vmap`, `jvp` or `vjp` is running the caller."""
    return torch._C._are_functorch_transforms_active()


def may_be_taped(t: torch.Tensor) -> bool:
    """Whether a derivative may pass through `t`. Inside `torch.func`, `requires_grad` does not tell."""
    return t.requires_grad or in_functorch_transform()
