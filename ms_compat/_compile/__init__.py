"""`--compile`: running a graph through inductor, the backend of `torch.compile`.

Calls run eagerly while their kernels are recorded (`_trace`), together with the Python code that ran (`_watch`). Once
two calls have run the same kernels, those are compiled, and stand for the call as long as the Python values that the
code can read stay as they are (`_snapshot`). `_variants` keeps to that protocol.
"""

from ms_compat._compile._variants import call, may_compile

__all__ = ["call", "may_compile"]
