"""The only use of torch's private API. Each function has a test of its own, which a torch upgrade must pass."""

import torch


def in_functorch_transform() -> bool:
    """Whether `torch.func.vmap`, `jvp` or `vjp` is running the caller."""
    return torch._C._are_functorch_transforms_active()


def may_be_taped(t: torch.Tensor) -> bool:
    """Whether a derivative may pass through `t`. Inside `torch.func`, `requires_grad` does not tell."""
    return t.requires_grad or in_functorch_transform()


def is_wrapped(t: torch.Tensor) -> bool:
    """Whether `t` belongs to a `torch.func` transform."""
    return torch._C._functorch.is_functorch_wrapped_tensor(t)


def is_batched(t: torch.Tensor) -> bool:
    """Whether `t` has a value for each item of some enclosing `vmap`."""
    while is_wrapped(t) and not torch._C._functorch.is_batchedtensor(t):
        t = torch._C._functorch.get_unwrapped(t)
    return is_wrapped(t)


def copy_outside_transforms(target: torch.Tensor, value: torch.Tensor) -> None:
    """Write to a tensor from outside all `torch.func` transforms, which they forbid. `value` must not be batched."""
    while is_wrapped(value):
        value = torch._C._functorch.get_unwrapped(value)
    with torch._C._DisableFuncTorch():
        target.data.copy_(value.detach())
