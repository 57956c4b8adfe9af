"""How to train each project of the model zoo on a little synthetic data. Every public module here holds recipes."""

from __future__ import annotations

import importlib
import pkgutil

from zoo_recipes._recipe import Recipe


def all_recipes() -> list[Recipe]:
    topics = [module.name for module in pkgutil.iter_modules(__path__) if not module.name.startswith("_")]
    members = [member for topic in topics for member in vars(importlib.import_module(f"{__name__}.{topic}")).values()]
    return sorted((member for member in members if isinstance(member, Recipe)), key=lambda recipe: recipe.name.lower())
