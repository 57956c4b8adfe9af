"""Probability distributions, and the maps that turn one into another. Each is a Cell."""

from ms_compat.nn.probability import bijector as bijector
from ms_compat.nn.probability import distribution as distribution
