# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import cache_client as cache_client
from . import datasets as datasets
from . import datasets_standard_format as datasets_standard_format
from . import datasets_text as datasets_text
from . import datasets_user_defined as datasets_user_defined
from . import datasets_vision as datasets_vision
from . import graphdata as graphdata
from . import iterators as iterators
from . import samplers as samplers
from mindspore.dataset import *
