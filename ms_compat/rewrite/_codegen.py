"""From the graph to the source of a module."""

from __future__ import annotations

import ast
import copy
import inspect
import math
import sys
from typing import Any

from ms_compat._core import naming
from ms_compat.rewrite import _flow, _syntax, runtime
from ms_compat.rewrite._graph import Block, Function, Network, NodeType, Statement
from ms_compat.rewrite._names import Namer, identifier, is_identifier
from ms_compat.rewrite.scoped_value import ScopedValue, ValueType

_INDENT = "    "
_KINDS = inspect.Parameter


class Module:
    """The source for `network` and the networks below it. Classes that would be alike are written once."""

    def __init__(self, network: Network) -> None:
        self.parts = network.parts = runtime.parts_of(network.key)
        self._names = Namer(["Edits", "like", "name_new_parameters", "parts", "parts_of", "self", "obj", "edits"])
        self._references: dict[int, str] = {}
        self._imports: list[str] = []
        self._classes: dict[tuple[str, str], str] = {}
        self._class_names: dict[Network, str] = {}
        self._root = network
        self.edited = False
        self.class_name = self.class_for(network)
        helpers = ["Edits", "like", *["name_new_parameters"] * self.edited, *["parts_of"] * bool(self.parts)]
        header = [f"from {runtime.__name__} import {', '.join(helpers)}", *sorted(self._imports)]
        header += ["", f"parts = parts_of({network.key!r})"] if self.parts else []
        classes = (f"class {name}({base}):\n{body}" for (base, body), name in self._classes.items())
        self.source = "\n\n\n".join(["\n".join(header), *classes]) + "\n"

    def class_for(self, network: Network) -> str:
        if network not in self._class_names:
            self._class_names[network] = name = self._names.fresh(network.class_name)
            base, writer = self.reference(type(network.cell)), _ClassWriter(self, network)
            body = writer.body(base, is_root=network is self._root)
            self._class_names[network] = self._classes.setdefault((base, body), name)
        return self._class_names[network]

    def reference(self, thing: Any, hint: str = "") -> str:
        """An expression for an object: its name if an import gives it, or else an entry of `parts`."""
        if id(thing) not in self._references:
            module, name = naming.own_name(getattr(thing, "__module__", None)), getattr(thing, "__qualname__", "")
            spelled = all(map(is_identifier, [name, *module.split(".")]))
            if spelled and getattr(sys.modules.get(module), "__dict__", {}).get(name) is thing:
                alias = self._references[id(thing)] = self._names.fresh(identifier(name))
                self._imports.append(f"from {module} import {name}" + (f" as {alias}" if alias != name else ""))
            else:
                self._references[id(thing)] = f"parts[{self._part_name(thing, hint or name)!r}]"
        return self._references[id(thing)]

    def variable(self, hint: str) -> str:
        return self._names.fresh(identifier(hint))

    def _part_name(self, thing: Any, hint: str) -> str:
        """A name that never comes to mean another object, so that earlier code stays right."""
        stem = name = hint.rpartition(".")[2]
        count = 0
        while self.parts.setdefault(name, thing) is not thing:
            count += 1
            name = f"{stem}_{count}"
        return name


class _ClassWriter:
    def __init__(self, module: Module, network: Network) -> None:
        self.module, self.network = module, network
        self.edits: list[str] = []
        self.done: set[object] = set()
        self.functions = [network.functions["construct"]]
        self.attributes: dict[int, str] = {}
        self.names = Namer()

    def body(self, base: str, is_root: bool) -> str:
        methods = [self.method(function, base) for function in self.functions]  # which grows on the way
        steps = (
            ["edits = Edits()", *self.edits, "edits.apply(self, obj)"] if self.edits else ["Edits().apply(self, obj)"]
        )
        steps += ["name_new_parameters(self, obj)"] if is_root and self.module.edited else []
        methods.insert(0, ["def __init__(self, obj):", *_indented(steps)])
        return "\n\n".join("\n".join(_indented(lines)) for lines in methods)

    def method(self, function: Function, base: str) -> list[str]:
        inherited = getattr(type(self.network.cell), function.name, None) is function.original
        original = f"{base}.{function.name}" if inherited else self.module.reference(function.original)
        statements = function.block.statements
        signature = self.signature(function, [x for x in statements if x.kind is NodeType.Input])
        lines = self.lines([x for x in statements if x.kind is not NodeType.Input])
        return [f"@like({original})", f"def {function.name}({signature}):", *lines]

    def signature(self, function: Function, inputs: list[Statement]) -> str:
        words, previous = [function.receiver], None
        for statement in inputs:
            kind, name = statement.syntax, statement.writes[0]
            if previous is _KINDS.POSITIONAL_ONLY and kind is not previous:
                words.append("/")
            if kind is _KINDS.KEYWORD_ONLY and previous not in (kind, _KINDS.VAR_POSITIONAL):
                words.append("*")
            stars = "*" * (kind is _KINDS.VAR_POSITIONAL) + "**" * (kind is _KINDS.VAR_KEYWORD)
            default = f"={ast.unparse(self.expression(statement.args[0], None))}" if statement.args else ""
            words.append(stars + name + default)
            previous = kind
        return ", ".join(words + ["/"] * (previous is _KINDS.POSITIONAL_ONLY))

    def lines(self, statements: list[Statement]) -> list[str]:
        return _indented([line for statement in statements for line in self.statement(statement)] or ["pass"])

    def statement(self, statement: Statement) -> list[str]:
        if statement.kind is NodeType.Python:
            return _unparsed(statement.syntax)
        function = statement.place.function
        args = [self.expression(value, function) for value in statement.args]
        if statement.kind is NodeType.Output:
            return [ast.unparse(ast.Return(*args))]
        if statement.kind is NodeType.ControlFlow:
            return [_header(statement, args[0]), *self.lines(statement.branch)]
        kwargs = {key: self.expression(value, function) for key, value in statement.kwargs.items()}
        if statement.syntax is None or isinstance(statement.syntax, ast.Call):
            keywords = [ast.keyword(None if key == "**" else key, value) for key, value in kwargs.items()]
            value: ast.expr = ast.Call(self.callee(statement), args, keywords)
        else:
            value = self.callee(statement) if statement.callee else _filled(statement.syntax, args, kwargs)
        names = [str(_syntax.checked("targets", target)) for target in statement.targets]
        targets = ", ".join(names) + "," * (statement.unpacks and len(names) == 1)
        return [f"{targets} = " * bool(targets) + ast.unparse(value)]

    def callee(self, statement: Statement) -> ast.expr:
        function = statement.place.function
        if statement.callee is None:
            return self.member(function, statement.instance, statement.name, self.inserted(statement))
        if statement.inner and statement.inner.network.cell is not statement.instance:
            if statement.inner not in self.functions:
                self.functions.append(statement.inner)
        elif statement.body and statement.instance is self.network.cell:
            self.rebuild(statement, "obj")
        elif statement.inner or statement.body:
            self.rebuild(statement, "obj" + ast.unparse(statement.callee).removeprefix(function.receiver))
        return statement.callee

    def inserted(self, statement: Statement) -> str:
        self.module.edited = True
        part = self.module.reference(statement.instance, identifier(statement.name))
        return f"{self.module.class_for(statement.inner.network)}({part})" if statement.inner else part

    def member(self, function: Function, thing: Any, hint: str, source: str) -> ast.expr:
        """A new attribute of the Cell, which holds `thing`."""
        if id(thing) not in self.attributes:
            while hasattr(self.network.cell, name := self.names.fresh(identifier(hint))):
                pass
            self.attributes[id(thing)] = name
            self.edits.append(f"edits.add({name!r}, {source})")
        return ast.Attribute(ast.Name(function.receiver), self.attributes[id(thing)])

    def rebuild(self, statement: Statement, path: str) -> None:
        """Say how to remake the sub-network or the container at `path`."""
        if (subject := statement.inner or statement.body) in self.done:
            return
        self.done.add(subject)
        if statement.inner:
            self.edits.append(f"edits.rebuild({path}, {self.module.class_for(statement.inner.network)})")
        elif statement.body:
            self.refill(statement.body, path)

    def refill(self, block: Block, path: str) -> None:
        members = []
        for member in block.statements:
            if member.index is not None:
                self.rebuild(member, f"{path}[{member.index}]")
                members.append(str(member.index))
            elif isinstance(block.container, list):  # which does not register its members
                variable = self.module.variable(member.name)
                self.edits.append(f"{variable} = {self.inserted(member)}")
                self.member(block.function, member, member.name, variable)
                members.append(variable)
            else:
                members.append(self.inserted(member))
        if block.statements != block.history or any(member.index is None for member in block.statements):
            self.edits.append(f"edits.refill({path}, [{', '.join(members)}])")

    def expression(self, value: ScopedValue, function: Function | None) -> ast.expr:
        """Only names become code. Without a `function` there is no `self` to hold an object."""
        content = value.value
        if value.type is ValueType.NamingValue:
            return ast.Name(str(_syntax.checked("args", value)))  # which a user may have changed in place
        if _syntax.is_code(value):
            return content
        if value.type in (ValueType.TupleValue, ValueType.ListValue, ValueType.DictValue):

            def each(items: Any) -> list[Any]:
                return [self.expression(ScopedValue.create_variable_value(item), function) for item in items]

            if value.type is ValueType.DictValue:
                return ast.Dict(each(content), each(content.values()))
            return (ast.Tuple if value.type is ValueType.TupleValue else ast.List)(each(content))
        if type(content) in (int, float) and math.copysign(1, content) < 0:
            return ast.UnaryOp(ast.USub(), ast.Constant(-content))  # so that it is bracketed under `**`
        if type(content) in (bool, int, float, str, type(None)):
            return ast.Constant(content)
        hint = f"var_{type(content).__name__}"
        part = self.module.reference(content, hint)
        self.module.edited |= function is not None
        return self.member(function, content, hint, part) if function else ast.Name(part)


def _header(statement: Statement, value: ast.expr) -> str:
    if isinstance(statement.syntax, ast.For):
        return f"for {ast.unparse(statement.syntax.target)} in {ast.unparse(value)}:"
    if _flow.if_of(statement):
        return "else:"
    test = ast.UnaryOp(ast.Not(), value) if statement.follows else value
    return f"{'while' if statement.is_loop else 'if'} {ast.unparse(test)}:"


def _filled(form: Any, args: list[ast.expr], kwargs: dict[str, ast.expr]) -> ast.expr:
    """An expression of the same form, with other operands."""
    match form:
        case ast.BinOp(op=operator):
            return ast.BinOp(args[0], operator, args[1])
        case ast.UnaryOp(op=operator):
            return ast.UnaryOp(operator, args[0])
        case ast.BoolOp(op=operator):
            return ast.BoolOp(operator, args)
        case ast.Compare(ops=operators):
            return ast.Compare(args[0], operators, args[1:])
        case ast.Tuple() | ast.List():
            return type(form)(args)
        case ast.Dict():
            return ast.Dict(list(map(ast.Constant, kwargs)), list(kwargs.values()))
    return args[0]


def _unparsed(code: ast.stmt) -> list[str]:
    """Lines that can be indented, as those of a docstring could not."""
    if any(isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node) for node in ast.walk(code)):
        code = copy.deepcopy(code)
        for node in ast.walk(code):
            if isinstance(node, ast.FunctionDef | ast.ClassDef) and ast.get_docstring(node):
                node.body[0] = ast.Pass()
    return ast.unparse(code).split("\n")


def _indented(lines: list[str]) -> list[str]:
    return [_INDENT + line if line else line for line in lines]
