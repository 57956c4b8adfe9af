"""The private names under `mindspore.rewrite.common`."""

from ms_compat._private.rewrite.common import namespace as namespace
