"""`mindspore.mint.nn`."""

from ms_compat.mint.nn import functional as functional
