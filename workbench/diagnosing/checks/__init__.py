"""The checks of `diagnose`, each in a file of its own."""

import importlib
import pkgutil

from workbench.diagnosing.check import Check


def all_checks() -> list[Check]:
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}")
    return sorted((kind() for kind in Check.__subclasses__()), key=lambda check: check.rank)
