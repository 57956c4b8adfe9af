# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat._private.train.mind_ir_pb2 import *
