"""What Python code means inside a graph: in `jit`, or in a Cell under GRAPH_MODE.

MindSpore parses such code once for each signature. Python values become constants, and tensors and containers become
values. Here the code runs on each call, with those meanings. A user's function is found in its file (`_source`) and
rewritten once (`_transform`) into calls of `_runtime`. A `Graph` holds what its first run read (`_constants`).
"""

from ms_compat._graph._calls import call, graph_form, jit_classes
from ms_compat._graph._functions import compiled_form
from ms_compat._graph._graphs import Graph, Graphs, Run, signature
from ms_compat._graph._once import constant_call

__all__ = ["Graph", "Graphs", "Run", "call", "compiled_form", "constant_call", "graph_form", "jit_classes", "signature"]
