# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from . import csv_to_mr as csv_to_mr
from . import imagenet_to_mr as imagenet_to_mr
from . import mnist_to_mr as mnist_to_mr
from . import tfrecord_to_mr as tfrecord_to_mr
from ms_compat.mindrecord.converters import *
