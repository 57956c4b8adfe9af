# Written by scripts/write_stubs.py.
# mypy: ignore-errors
from ms_compat.scipy.linalg import Cholesky as Cholesky
from ms_compat.scipy.linalg import Eigh as Eigh
from ms_compat.scipy.linalg import LU as LU
from ms_compat.scipy.linalg import SolveTriangular as SolveTriangular
from ms_compat.scipy.linalg import det as det
from ms_compat.scipy.linalg import lu_pivots_to_permutation as lu_pivots_to_permutation
from ms_compat.scipy.linalg import lu_solve as lu_solve
from ms_compat.scipy.linalg import *
