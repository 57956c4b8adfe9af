# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import common as common
from . import filereader as filereader
from . import filewriter as filewriter
from . import mindpage as mindpage
from . import tools as tools
from ms_compat.mindrecord import *
