"""What a missing name stops, by its place in a file."""

import ast
from typing import Literal

Stops = Literal["import", "call", "nothing"]

_CATCH_ALL = {"Exception", "BaseException"}


class Reach:
    def __init__(self, tree: ast.Module) -> None:
        self._parents = {child: node for node in ast.walk(tree) for child in ast.iter_child_nodes(node)}
        self._skips_annotations = any(
            isinstance(node, ast.ImportFrom) and node.module == "__future__" and alias.name == "annotations"
            for node in tree.body
            for alias in getattr(node, "names", ())
        )

    def stops(self, node: ast.AST, errors: set[str]) -> Stops:
        """A handler of one of `errors` catches what `node` raises."""
        found: Stops = "import"
        is_caught_here = True  # a handler around a `def` does not see what its body raises
        while (parent := self._parents.get(node)) is not None:
            if self._is_never_evaluated(node, parent):
                return "nothing"
            match parent:
                case ast.Try(body, handlers) if is_caught_here and node in body and _catches(handlers, errors):
                    return "nothing"
                case ast.FunctionDef(body=body) | ast.AsyncFunctionDef(body=body) if node in body:
                    found, is_caught_here = "call", False
                case ast.Lambda(body=result) if node is result:
                    found, is_caught_here = "call", False
                case ast.If(test, body) if node in body and ast.unparse(test) == "__name__ == '__main__'":
                    found = "call"
            node = parent
        return found

    def _is_never_evaluated(self, node: ast.AST, parent: ast.AST) -> bool:
        if isinstance(parent, ast.If):
            return node in parent.body and ast.unparse(parent.test) in ("TYPE_CHECKING", "typing.TYPE_CHECKING")
        annotations = getattr(parent, "annotation", None), getattr(parent, "returns", None)
        return self._skips_annotations and node in annotations


def _catches(handlers: list[ast.ExceptHandler], errors: set[str]) -> bool:
    """Whether the first handler that fits goes on, and does not end in a `raise`."""
    for handler in handlers:
        kinds = handler.type.elts if isinstance(handler.type, ast.Tuple) else [handler.type]
        if any(kind is None or ast.unparse(kind) in errors | _CATCH_ALL for kind in kinds):
            return not isinstance(handler.body[-1], ast.Raise)
    return False
