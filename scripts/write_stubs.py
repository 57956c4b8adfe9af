"""Write the stubs that editors and type checkers read. With --check, only say whether they are current.

`mindspore-stubs/` has a file for each public module of MindSpore, which re-exports ours. A definition is written out
only where a decorator hides the forms of a call, as for another release's keywords. So are such methods of Tensor.
"""

import ast
import builtins
import importlib
import inspect
import pkgutil
import re
import sys
from pathlib import Path

import ms_compat
from ms_compat import _imports
from ms_compat.common.tensor._methods import Methods
from ms_compat.porting._real_names import is_in_no_release

ROOT = Path(__file__).resolve().parents[1]
STUBS = ROOT / "mindspore-stubs"
HEADER = "# Written by scripts/write_stubs.py.\n# mypy: ignore-errors"
TYPES = {
    "collections.abc": "Callable Sequence",
    "typing": "Any overload",
    "ms_compat._core.base": "TensorBase",
    "ms_compat._core.checks": "Axes Ints Shape",
    "ms_compat._core.dtypes": "Type",
    "ms_compat._core.promotion": "Number Operand",
    "ms_compat.common.tensor": "Tensor",
}
"""What an annotation may name, besides the builtins. Any other becomes `Any`."""
HOME_OF_TYPE = {name: home for home, names in TYPES.items() for name in names.split()}
Parameter = inspect.Parameter


class Text(str):
    """`inspect` prints it as it is."""

    __repr__ = str.__str__


def annotation(given, hidden):
    """`hidden` has the names that mean something else where the annotation will stand."""
    text = given if isinstance(given, str) else "Any" if given is Parameter.empty else inspect.formatannotation(given)
    text = re.sub(r"(\w+\.)+|'", "", text).replace("NoneType", "None").replace("...", "\0")
    if not all(name in HOME_OF_TYPE or hasattr(builtins, name) for name in re.findall(r"\w+", text)):
        return Text("Any")
    text = re.sub(r"\w+", lambda x: f"builtins.{x[0]}" if x[0] in hidden and x[0] not in HOME_OF_TYPE else x[0], text)
    return Text(text.replace("\0", "..."))


def default(value):
    is_plain = value is None or (isinstance(value, bool | int | float | str) and repr(value) not in ("inf", "nan"))
    return value if is_plain or value is Parameter.empty else Text("...")


def forms(function, is_method):
    """The signatures in which it can be called, its own first."""
    found = []
    for form in getattr(function, "forms", None) or filter(None, (function, getattr(function, "older", None))):
        signature = inspect.signature(form)
        found.append(signature)
        aliases = {**getattr(form, "keyword_aliases", {}), **getattr(function, "keyword_aliases", {})}
        names = list(signature.parameters)
        receiver = names[0] if is_method else None
        if aliases := {alias: name for alias, name in aliases.items() if alias not in names and name != receiver}:
            found.append(with_aliases(signature, aliases))
        if later := getattr(form, "later_positions", None):
            first = [p for p in signature.parameters.values() if p.kind is p.POSITIONAL_OR_KEYWORD]
            more = [Parameter(name, Parameter.POSITIONAL_OR_KEYWORD, default=...) for name in later]
            found.append(signature.replace(parameters=[*first, *more]))
    return found


def with_aliases(signature, aliases):
    """Keywords of several releases may be mixed, so all from the first that has an alias on are optional."""
    parameters, is_optional = [], False
    for p in signature.parameters.values():
        is_optional |= p.name in aliases.values()
        is_needed = p.default is p.empty and p.kind not in (p.VAR_POSITIONAL, p.VAR_KEYWORD)
        parameters.append(p.replace(default=...) if is_optional and is_needed else p)
    for alias, name in aliases.items():
        like = signature.parameters.get(name, Parameter(name, Parameter.KEYWORD_ONLY))
        value = ... if like.default is like.empty else like.default
        parameters.append(like.replace(name=alias, kind=like.KEYWORD_ONLY, default=value))
    return signature.replace(parameters=sorted(parameters, key=lambda p: p.kind))


def hides_its_forms(function, is_method=False):
    marks = ("forms", "keyword_aliases", "older", "later_positions")
    return any(hasattr(function, mark) for mark in marks) and len(forms(function, is_method)) > 1


def definition(name, function, hidden, is_method=False):
    heads = []
    for signature in forms(function, is_method):
        parameters = [
            p.replace(annotation=annotation(p.annotation, hidden), default=default(p.default))
            for p in signature.parameters.values()
        ]
        if is_method:
            parameters[0] = Parameter("self", parameters[0].kind)
        result = "Tensor" if is_method and signature.return_annotation == "T" else signature.return_annotation
        heads.append(f"def {name}{inspect.Signature(parameters, return_annotation=annotation(result, hidden))}:")
    heads = list(dict.fromkeys(heads))
    bodies = [repr(inspect.getdoc(function)) if function.__doc__ else "...", *["..."] * len(heads)]
    lines = [("@overload\n" if len(heads) > 1 else "") + f"{head} {body}" for head, body in zip(heads, bodies)]
    return "\n".join(lines).splitlines()


def imports_for(lines, exported=()):
    used = {node.id for node in ast.walk(ast.parse("\n".join(lines))) if isinstance(node, ast.Name)}
    wanted = {home: [name for name in names.split() if name in used] for home, names in TYPES.items()}
    spelled = {name: f"{name} as {name}" if name in exported else name for name in HOME_OF_TYPE}
    found = [f"from {home} import {', '.join(map(spelled.get, names))}" for home, names in wanted.items() if names]
    return ["import builtins"] * ("builtins" in used) + found


def methods_stub():
    """It stands for `_methods.py`, so it serves `import ms_compat` too."""
    members = {name: inspect.getattr_static(Methods, name) for name in dir(Methods) if not name.startswith("_")}
    chosen = {
        name: member
        for name, member in members.items()
        if inspect.isfunction(member) and (hides_its_forms(member, True) or is_in_place_form(member))
    }
    body = [f"    {line}" for name, member in chosen.items() for line in definition(name, member, members, True)]
    lines = [f"class Methods({', '.join(base.__name__ for base in Methods.__bases__)}):", *body]
    bases = [f"from {base.__module__} import {base.__name__}" for base in Methods.__bases__]
    return [*imports_for(lines), *bases, "", *lines]


def is_in_place_form(method):
    return method.__name__.endswith("_") and inspect.unwrap(method).__name__ != method.__name__


def public_paths():
    """Those that a release of MindSpore has too."""

    def below(folder, prefix):
        for module in pkgutil.iter_modules([str(folder)]):
            if not module.name.startswith("_"):
                yield prefix + module.name
                yield from below(folder / module.name, f"{prefix}{module.name}.")

    ours = list(below(ROOT / "ms_compat", ""))
    moved = [f"ops.operations.{path.rpartition('.')[2]}" for path in ours if path.startswith("ops.primitives.")]
    paths = {path for path in (*ours, *moved, *_imports.DEEP_PATHS) if "._" not in f".{path}"}
    return sorted({"", *(path for path in paths if not is_in_no_release(f"mindspore.{path}"))})


def module_stub(path, modules, defined):
    """`defined` has the path of each definition so far. mypy keeps a name's first binding, so the stars come last."""
    module = modules[path]
    home = module.__name__.removeprefix("ms_compat").lstrip(".")
    children = [other.rpartition(".")[2] for other in modules if other and other.rpartition(".")[0] == path]
    lines = [f"from . import {name} as {name}" for name in children if inspect.ismodule(getattr(module, name, sys))]
    first = min((other for other in modules if modules[other] is module), key=lambda other: (other != home, other))
    if first != path:
        return [*lines, f"from mindspore.{first} import *"]

    members = {name: value for name, value in sorted(vars(module).items()) if not name.startswith("_")}
    lines += [f"from {source} import {name} as {name}" for name, source in unstarred(path, home, module, members)]
    hidden = set(members) if path else {"bool", "float", "int"}
    if not path:
        lines += ["__version__: str", *(f"{name} = dtype.{name}" for name in sorted(hidden))]
    for name, value in members.items() if "__path__" in vars(module) else ():
        if inspect.isfunction(value) and hides_its_forms(value) and "kwargs" not in inspect.signature(value).parameters:
            first = defined.setdefault((name, value), path)
            again = f"from {f'mindspore.{first}'.rstrip('.')} import {name} as {name}"
            lines += definition(name, value, hidden) if first == path else [again]
    return [*imports_for(lines, members), *lines, *(f"from {source} import *" for source in starred(home, module))]


def unstarred(path, home, module, members):
    """Each name that `import *` does not bring, with its module: it is loaded on first use, or not in `__all__`."""
    for name, place in sorted(_imports._DEEP_NAMES.items()):
        owner, _, name = name.rpartition(".")
        if owner == home and place.endswith(f".{name}") and not name.startswith("_"):
            yield name, f"ms_compat.{place.rpartition('.')[0]}"
    listed = module.__all__ if has_all(module) else members
    for name, value in members.items():
        if name not in listed and not inspect.ismodule(value) and not is_in_no_release(f"mindspore.{path}.{name}"):
            yield name, module.__name__


def starred(home, module):
    """A type checker cannot work out an `__all__` that is computed, so then the module's own stars are repeated."""
    yield module.__name__
    if has_all(module):
        yield from re.findall(r"(?m)^from (\S+) import \*", inspect.getsource(module))
    yield from (f"ms_compat.{addition}" for addition in _imports._PRIVATE_ADDITIONS.get(home, ()))
    for package, namespace in _imports._ALSO_HOLD.items():
        if f"{home}.".startswith(f"{package}.") and home != namespace:
            yield f"ms_compat.{namespace}"


def has_all(module):
    """In its source. `_imports` gives every package one."""
    return re.search(r"(?m)^__all__\b", inspect.getsource(module)) is not None


def stubs():
    """The text of each file."""
    modules = {path: importlib.import_module(f"ms_compat.{path}") if path else ms_compat for path in public_paths()}
    files = {ROOT / "ms_compat/common/tensor/_methods.pyi": methods_stub()}
    defined = {}
    for path in sorted(modules, key=lambda path: path.count(".")):
        is_package = not path or any(other.startswith(f"{path}.") for other in modules)
        stem = STUBS.joinpath(*path.split("."))
        files[stem / "__init__.pyi" if is_package else stem.with_suffix(".pyi")] = module_stub(path, modules, defined)
    return {file: "\n".join([HEADER, *lines, ""]) for file, lines in files.items()}


def main():
    new = stubs()
    old = {file: file.read_text("utf-8") for file in {*new, *STUBS.rglob("*.pyi")} if file.exists()}
    stale = sorted(file for file in {*old, *new} if old.get(file) != new.get(file))
    if "--check" in sys.argv:
        sys.exit(f"Run scripts/write_stubs.py. Out of date: {', '.join(map(str, stale))}" if stale else 0)
    for file in stale:
        if file in new:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(new[file], "utf-8")
        else:
            file.unlink()


if __name__ == "__main__":
    main()
