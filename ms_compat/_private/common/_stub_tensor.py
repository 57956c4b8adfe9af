"""`mindspore.common._stub_tensor`. Up to 2.5 an operator's result has a class of its own. Here it is a Tensor."""

from ms_compat.common import Tensor as StubTensor

__all__ = ["StubTensor"]
