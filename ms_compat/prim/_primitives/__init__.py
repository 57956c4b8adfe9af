"""The primitives. Each is declared once, with all its rules."""

from ms_compat.prim._primitives.elementwise import *
from ms_compat.prim._primitives.structure import *
from ms_compat.prim._primitives.windows import *
