"""A study's spec: the keys of an experiment file, under the flags or keywords that override them."""

from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from typing import Any

from workbench.errors import InputError, within
from workbench.matches.spec import LIMITS, GameRules
from workbench.runs.defaults import Defaults
from workbench.runs.files import anchored, read_experiment
from workbench.searches import search as searches
from workbench.sides.resolving import replacing
from workbench.suites.sets import PARTS
from workbench.tuning.planning import optuna_parts
from workbench.tuning.spaces import openbench
from workbench.tuning.spec import ByCounts, ByGames, Objective, TuneSpec

GAME_KEYS = ("nodes", *GameRules.options())
NOT_FOR_GROWTH = ("parameters", "sampler", "pruner")
LENGTHS = ("searches", "trials", "budget")


def _with_lines_read(keys: dict[str, Any]) -> dict[str, Any]:
    """If `parameters` names a file of SPSA's values, take the ranges, the starting values and the objective from it."""
    if not isinstance(keys.get("parameters"), Path):
        return keys
    values, ranges = openbench.read(keys["parameters"])
    return {"objective": "games"} | keys | {"parameters": ranges, "set": values | dict(keys.get("set") or {})}


def _checked(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Check the keys, and return each value in its plain form."""
    return _with_lines_read(TuneSpec.of(keys).given_keys())


def _put_out_of_use(file: Mapping[str, Any], flags: Mapping[str, Any]) -> Iterator[str]:
    """Name the file's keys that the flags leave no use for."""
    both = {**file, **flags}
    for alternatives in (LENGTHS, LIMITS):
        if flags.keys() & alternatives:
            yield from alternatives
    if flags.get("grow") and not file.get("grow"):
        yield from (*NOT_FOR_GROWTH, *LENGTHS)
    if "positions" in flags:
        yield from PARTS
    if flags.get("objective") == Objective.GAMES:
        yield from ByCounts.options()
        if "validation" in file:  # then its sets are positions, and not openings
            yield from PARTS
    elif "objective" in flags and file.get("objective") == Objective.GAMES:
        yield from ByGames.options()
        if not both.get("confirm"):
            yield from GAME_KEYS
    if flags.get("confirm") is False:
        yield "openings"
        if both.get("objective") != Objective.GAMES:
            yield from GAME_KEYS


def _overridden(file: Mapping[str, Any], flags: dict[str, Any]) -> dict[str, Any]:
    if "search" in file and "search" in flags:  # a table changes the file's search, and another search replaces it
        is_change = isinstance(flags["search"], Mapping) and "extends" not in flags["search"]
        before = searches.load(file["search"])
        flags["search"] = before.extended(flags["search"]) if is_change else replacing(before, flags["search"])
    if "set" in file and "set" in flags:
        flags["set"] = file["set"] | flags["set"]
    if flags.get("confirm") is True and file.get("confirm"):
        del flags["confirm"]  # the file's terms hold
    unused = set(_put_out_of_use(file, flags))
    return {name: value for name, value in file.items() if name not in unused} | flags


def load(asked: TuneSpec) -> TuneSpec:
    """Fill in the keys of the experiment that the spec names, if it names one."""
    flags = _with_lines_read(asked.given_keys())
    if asked.experiment is None:
        return TuneSpec.of(flags)
    if not isinstance(asked.experiment, str | Path):
        raise InputError(f"experiment: expected a name or a path, not {asked.experiment!r}; pass an orderer as `start`")
    path, document = read_experiment(asked.experiment)
    with within(asked.experiment):
        if document.pop("command", "tune") != "tune" or document.keys() & {"grid", "cases"}:
            raise InputError("this experiment is not a single study, so `tune` cannot run it; use `workbench run`")
        file = _checked(anchored(document, TuneSpec, path.parent))
    return TuneSpec.of(_overridden({"name": path.stem} | file, flags))


def _refuse(spec: TuneSpec, names: Collection[str], cause: str) -> None:
    for name in names:
        if name in spec.given_names:
            raise InputError(f"{name}: {cause}", key=name)


def sampler_of(spec: TuneSpec, defaults: Defaults) -> Any:
    """Choose the sampler. A study keeps the one that it began with, unless another is named. Growth has none."""
    if spec.grow:
        return None
    if chosen := spec.sampler or defaults.sampler:
        return chosen
    return "tpe" if spec.objective == Objective.NODES_AND_TIME or callable(spec.parameters) else "climb"


def check_method(spec: TuneSpec, sampler: object) -> None:
    """Refuse what the method cannot do."""
    if spec.grow:
        cause = (
            "cannot be used with --grow, which changes the orderer's rules by its own method. "
            "To tune the numbers too, grow the orderer first and then tune its best.toml"
        )
        _refuse(spec, [name for name in NOT_FOR_GROWTH if getattr(spec, name)], cause)
        if spec.objective not in (None, Objective.NODES):
            raise InputError(
                "objective: --grow always weighs nodes and time together. To test the winner by games, add --confirm"
            )
    else:
        _refuse(spec, [name for name in ("add_steps", "skip_steps") if getattr(spec, name)], "this option needs --grow")
    if sampler in optuna_parts.OURS and (callable(spec.parameters) or spec.objective == Objective.NODES_AND_TIME):
        raise InputError(
            f"sampler: {sampler!r} needs a table of parameters and a single objective. "
            "For a function or for two objectives, use a sampler such as tpe"
        )
    if sampler == "climb" and spec.pruner:
        raise InputError(
            "pruner: the sampler climb drops bad values itself, and takes no pruner. "
            "To use a pruner, name a sampler such as tpe"
        )


def check_start(spec: TuneSpec) -> None:
    if spec.start is None:
        raise InputError("nothing to tune: name an experiment, or give `start` (--from)")
    if spec.positions is not None and any(getattr(spec, part) is not None for part in PARTS):
        raise InputError("give either `positions`, to be split, or the sets `train`, `validation` and `test`; not both")
    if spec.limit and spec.positions is None:
        raise InputError("--limit needs --positions: it says how many of those positions to use")
    if spec.steps and spec.sampler != "coordinate":
        raise InputError("steps: only the sampler 'coordinate' takes steps")
    if len(limits := [name for name in LIMITS if getattr(spec, name)]) > 1:
        raise InputError(f"give {limits[0]} or {limits[1]}, not both")


def check_objective(spec: TuneSpec, objective: Objective) -> None:
    """Refuse the keys that this objective has no use for."""
    confirms = spec.confirm_keys is not None
    if objective == Objective.GAMES:
        _refuse(
            spec,
            ByCounts.options(),
            "the objective 'games' has no use for this option. "
            "That objective is the default when the constants of a search that prunes are tuned",
        )
    else:
        _refuse(spec, ByGames.options(), "only the objective 'games' takes this option")
        if not confirms:
            _refuse(spec, GAME_KEYS, "this option applies to games, so it needs the objective 'games' or `confirm`")
    if not confirms:
        _refuse(spec, ["openings"], "only the confirming match uses these openings, so they need `confirm`")
