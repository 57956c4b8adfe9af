"""Under the alias, our public packages and classes go by MindSpore's name. This tells what they are all the same."""

OURS, THEIRS = "ms_compat", "mindspore"


def own_name(module: str | None) -> str:
    """The name of a module, with ours in the place of MindSpore's."""
    root, dot, path = (module or "").partition(".")
    return f"{OURS}{dot}{path}" if root == THEIRS else module or ""


def is_ours(kind: type) -> bool:
    """Whether a class is defined here, as opposed to a user's subclass of one."""
    return kind.__module__.startswith(_PREFIXES)


_PREFIXES = f"{OURS}.", f"{THEIRS}."
