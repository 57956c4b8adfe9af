"""`mindspore.common._stub_tensor`."""

__all__ = ["StubTensor"]


class StubTensor:
    """Up to 2.5, a result that is still being computed. Libraries test for it, and here every result is a Tensor."""
