# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.dataset.vision._pillow import *
from ms_compat._private.dataset.vision.py_transforms_util import *
