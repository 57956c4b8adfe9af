"""MindIR, MindSpore's file of a compiled network with its weights.

`schema` has the protobuf messages, and `model` what they mean, which is the same for every generation of the format.
"""

from ms_compat.formats.mindir.reading import index as index
from ms_compat.formats.mindir.reading import read as read
from ms_compat.formats.mindir.writing import write as write
