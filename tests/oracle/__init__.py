"""Cases whose expected results come from real MindSpore.

A `cases_*.py` file holds a table of operators, scenarios, or both. `scripts/record.py` runs them on each real release,
and `test_recorded.py` runs them on ms_compat. So they and this package import only `mindspore`,
and run on Python 3.9.
"""

from tests.oracle.cases import BOTH_MODES as BOTH_MODES
from tests.oracle.cases import Bug as Bug
from tests.oracle.cases import Operator as Operator
from tests.oracle.cases import WrongGradient as WrongGradient
from tests.oracle.cases import raised as raised
from tests.oracle.cases import scenario as scenario
from tests.oracle.samples import floats as floats
from tests.oracle.samples import given as given
from tests.oracle.samples import ints as ints
