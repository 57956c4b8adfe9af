"""The names that the instructions of a function use."""

from __future__ import annotations

import dis
from collections.abc import Iterator
from types import CodeType
from typing import NamedTuple

_NAMING = frozenset([*dis.hasname, *dis.hasconst, *dis.hasfree])
_CALLS = ("PRECALL", "CALL", "CALL_FUNCTION")
_LOADS = ("LOAD_FAST", "LOAD_DEREF", "LOAD_GLOBAL", "LOAD_CONST")


class Use(NamedTuple):
    verb: str
    """The name of the instruction."""
    name: str
    line: int

    @property
    def is_of_a_global(self) -> bool:
        return self.verb.endswith(("_GLOBAL", "_NAME")) and self.verb != "IMPORT_NAME"

    @property
    def is_of_an_attribute(self) -> bool:
        return not self.is_of_a_global and dis.opmap[self.verb] not in dis.hasfree


def uses(code: CodeType, lines: set[int] | None) -> Iterator[Use]:
    """Those on `lines`, or on any line. A string constant counts, since `getattr` may be given it."""
    line_at = {offset: line for start, end, line in code.co_lines() for offset in range(start, end, 2)}
    instructions = [each for each in dis.get_instructions(code) if each.opname != "EXTENDED_ARG"]
    for i, instruction in enumerate(instructions):
        verb, name, line = instruction.opname, instruction.argval, line_at.get(instruction.offset)
        if lines is not None and line is not None and line not in lines:
            continue
        if verb == "IMPORT_NAME":
            name = "." * instructions[i - 2].argval + name
        elif verb == "MATCH_CLASS":
            name = "__match_args__"
        elif instruction.opcode not in _NAMING or type(name) is not str:
            continue
        elif verb == "LOAD_GLOBAL" and name in ("getattr", "hasattr") and _is_given_a_literal(instructions[i + 1 :]):
            continue  # the literal says what it reads
        elif name == "format" and instructions[i - 1].opname == "LOAD_CONST" and "." not in instructions[i - 1].argrepr:
            continue  # no field reads an attribute
        yield Use(verb, name, line or code.co_firstlineno)


def _is_given_a_literal(following: list[dis.Instruction]) -> bool:
    """Whether what was just loaded is called with simple arguments, of which the second is a constant."""
    arguments: list[str] = []
    for instruction in following:
        if instruction.opname in _CALLS:
            return instruction.arg == len(arguments) and arguments[1:2] == ["LOAD_CONST"]
        if instruction.opname in _LOADS:
            arguments.append(instruction.opname)
        elif instruction.opname != "LOAD_ATTR":
            break
    return False
