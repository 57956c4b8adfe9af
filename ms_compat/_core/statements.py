"""The import statement that is being carried out, so that an error can use the user's own words."""

import dis
import sys
from types import FrameType

_OPCODES = (dis.opmap["IMPORT_NAME"], dis.opmap["IMPORT_FROM"])
_MACHINERY = ("importlib", "_frozen_importlib", "ms_compat._imports", __name__)


def current_import() -> tuple[str, bool] | None:
    """The module that the statement names, and whether it has got as far as reading a name from that."""
    frame: FrameType | None = sys._getframe()
    while frame and (
        frame.f_globals.get("__name__", "").startswith(_MACHINERY) or frame.f_code.co_name == "__getattr__"
    ):
        frame = frame.f_back
    if frame is None or (opcode := frame.f_code.co_code[frame.f_lasti]) not in _OPCODES:
        return None
    done = [step for step in dis.get_instructions(frame.f_code) if step.offset <= frame.f_lasti]
    return next(step.argval for step in reversed(done) if step.opcode == _OPCODES[0]), opcode == _OPCODES[1]
