"""An experiment file can name any of Optuna's samplers, pruners and callbacks, in `sampler`, `pruner` and `callbacks`.

Give the name of a class in `optuna.samplers`, `optuna.pruners` or `optuna.study`. To pass arguments to the class, write
a table: `sampler = { name = "TPESampler", n_startup_trials = 20 }`. A sampler gets the study's `seed`, unless its table
has a `seed`.

If a sampler or a pruner wraps another, name the inner one in the same way:
`pruner = { name = "PatientPruner", wrapped_pruner = "MedianPruner", patience = 2 }`.
"""

import inspect
import warnings
from collections.abc import Mapping
from importlib.util import find_spec
from types import ModuleType
from typing import Any

import optuna

from workbench import documents
from workbench.errors import InputError, unknown

SHORT_NAMES: dict[str, dict[str, Any]] = {
    "cma-es": {"name": "CmaEsSampler", "consider_pruned_trials": True, "warn_independent_sampling": False},
    "tpe": {"name": "TPESampler"},
    "random": {"name": "RandomSampler"},
}
OURS = ("climb", "coordinate")
WRAPPED = {"wrapped_pruner": "pruner", "base_sampler": "sampler", "independent_sampler": "sampler"}
MODULES: dict[str, tuple[ModuleType, str]] = {
    "sampler": (optuna.samplers, "Sampler"),
    "pruner": (optuna.pruners, "Pruner"),
    "callbacks": (optuna.study, "Callback"),
}


def spelled(given: Any) -> Any:
    """Name a sampler or a pruner as a file would. An object is named by its class alone."""
    if isinstance(given, str) and given.lower() in SHORT_NAMES:
        return given.lower()
    return given if isinstance(given, str | Mapping | None) else type(given).__name__


def build(option: str, given: Any, seed: int | None = None) -> Any:
    """Make a sampler, a pruner or a callback from a name or a table. Anything else is taken to be the object itself."""
    if not isinstance(given, str | Mapping):
        return given
    arguments = {"name": given} if isinstance(given, str) else dict(given)
    name = documents.text(arguments.pop("name", None), f"{option}.name")
    short_names = SHORT_NAMES if option == "sampler" else {}
    arguments = short_names.get(name.lower(), {"name": name}) | arguments
    module, ending = MODULES[option]
    classes = [known for known in module.__all__ if known.endswith(ending) and not known.startswith("Base")]
    name = arguments.pop("name")
    if name not in classes:
        known = [*(OURS if short_names else ()), *short_names, *classes]
        raise InputError(f"{option}: {unknown('value', name, known)}", key=option)
    for key in arguments.keys() & WRAPPED.keys():
        arguments[key] = build(WRAPPED[key], arguments[key], seed)
    kind = getattr(module, name)
    if seed is not None and "seed" in inspect.signature(kind).parameters:
        arguments.setdefault("seed", seed)
    try:
        with warnings.catch_warnings(action="ignore", category=optuna.exceptions.ExperimentalWarning):
            return kind(**arguments)
    except (TypeError, ValueError, ImportError) as error:
        raise InputError(f"{option}: {name}: {error}") from None


def check_sampler(sampler: optuna.samplers.BaseSampler, objectives: int) -> None:
    """Refuse now what Optuna would refuse only after some trials."""
    if isinstance(sampler, optuna.samplers.GPSampler) and not find_spec("torch"):
        raise InputError("sampler: GPSampler needs PyTorch; install it with `pip install torch`", key="sampler")
    if isinstance(sampler, optuna.samplers.CmaEsSampler) and objectives > 1:
        raise InputError("sampler: CMA-ES takes one objective; for two, use tpe or NSGAIISampler", key="sampler")
