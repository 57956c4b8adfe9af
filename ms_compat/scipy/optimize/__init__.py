"""Minimizing a function of a Tensor, and the assignment problem."""

from ms_compat.scipy.optimize._assignment import linear_sum_assignment as linear_sum_assignment
from ms_compat.scipy.optimize._line_search import line_search as line_search
from ms_compat.scipy.optimize._minimize import OptimizeResults as OptimizeResults
from ms_compat.scipy.optimize._minimize import minimize as minimize
