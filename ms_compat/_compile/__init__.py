"""`--compile`: recording the kernels of a call, and running them through inductor, the backend of `torch.compile`.

Calls run eagerly (`_attempt`) while their kernels are recorded (`_trace`), together with the Python code that ran
(`_watch`). Once two calls have run the same kernels and changed nothing in Python, those are compiled (`_program`).
They stand for calls of one signature (`_signature`) as long as the Python values that the code can read stay as they
are (`_snapshot`). What cannot be guarded is refused. Programs that differ only in sizes share their kernels (`_sizes`).
`_variants` keeps to that protocol.
"""

from ms_compat._compile._variants import call, may_compile

__all__ = ["call", "may_compile"]
