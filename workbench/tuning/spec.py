"""What can be asked of `tune`."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench import documents
from workbench.errors import InputError
from workbench.matches.spec import GAMES, USUAL_NODES, Confirming, GameRules
from workbench.specs import kinds, shared
from workbench.specs.kinds import Form, Kind, Names
from workbench.specs.shared import A_SIDE, Building, Changes, Workers
from workbench.specs.spec import ARGUMENT, NO_FLAG, Spec, option
from workbench.specs.words import pairs

if TYPE_CHECKING:
    from optuna.pruners import BasePruner
    from optuna.samplers import BaseSampler

    from workbench.orderers.term import Term
    from workbench.sides.arguments import Depths, Positions, SearcherSource, SearchSource

    PositionSet = Positions | Mapping[str, Any]

USUAL_TRIALS = 200
USUAL_SEARCHES = 20_000
SEARCHES_TO_GROW = 200_000
MAX_TRIALS = 1_000_000


class Objective(StrEnum):
    NODES = "nodes"
    TIME = "time"
    NODES_AND_TIME = "nodes,time"
    GAMES = "games"

    @property
    def measures(self) -> list[str]:
        """The figures that Optuna minimises: one, or two for "nodes,time"."""
        return self.split(",")


OBJECTIVES = tuple(objective.value for objective in Objective)


def _check_objective(value: object, place: str) -> str:
    words = [str(word).strip() for word in kinds.items(value)]
    return documents.choice(",".join(sorted(words)), place, OBJECTIVES)


def _check_parameters(value: Any, place: str) -> Any:
    """Names alone take their default ranges."""
    if isinstance(value, Mapping | Path) or callable(value):
        return value
    words = [documents.text(word, place) for word in documents.listed(value)]
    if len(words) == 1 and documents.exists(Path(words[0])) and Path(words[0]).is_file():
        return Path(words[0])
    return pairs([word if "=" in word else f"{word}=true" for word in words], place)


def _check_selection(value: object, place: str) -> object:
    if isinstance(value, Mapping):
        if "from" not in documents.table(value, place, ("from", "limit", "sample")):
            raise InputError(f"{place}: `from` is missing: a bundled set's name, or a path")
        for key in ("limit", "sample"):
            documents.integer(value.get(key, 1), f"{place}.{key}", 1, 10**9)
    return value


SELECTION = Kind("P", _check_selection, Form.WORDS, names=Names.POSITIONS)
PARAMETERS = Kind("NAME", _check_parameters, Form.WORDS, limits="1,000 parameters", names=Names.FILE)
STEPS = Kind("STEP", lambda value, _place: documents.listed(value), Form.WORDS, names=Names.FILES)
STEP_NAMES = replace(kinds.TEXTS, metavar="NAME", form=Form.WORDS)


def _set_option(sentence: str) -> Any:
    return option(None, SELECTION, sentence, flag=NO_FLAG)


@dataclass(frozen=True, eq=False, kw_only=True)
class ByCounts(Spec):
    """The options that only a study by counts has a use for."""

    grow: bool = option(
        False, kinds.SWITCH, "find the steps that the orderer lacks, in place of tuning its numbers", is_usual=True
    )
    add_steps: Sequence[str | Path | Term | Mapping[str, Any]] = option(
        (),
        STEPS,
        "with --grow, try these too: a step's name or file, a folder of such files, or a term. "
        "A plug-in's terms are tried without this",
    )
    skip_steps: Sequence[str] = option(
        (), STEP_NAMES, "with --grow, leave out the built-in steps with these names or wildcards"
    )
    validation: PositionSet | None = _set_option("the positions that pick the winner (default: 1,000 of `validation`)")
    depth: Depths | None = shared.odd_and_even_option()
    searches: int | None = option(
        None,
        kinds.whole(100, 10**10),
        f"the budget in searches of one position, train and validation together "
        f"(default: {USUAL_SEARCHES}, or {SEARCHES_TO_GROW} with --grow)",
        is_usual=True,
    )
    trials: int | None = option(
        None,
        kinds.whole(1, MAX_TRIALS),
        f"the budget in trials on all of train; the start is one (default: {USUAL_TRIALS} with an Optuna sampler). "
        "climb spends the searches of so many trials in its own way",
    )
    budget: str | float | None = option(
        None, kinds.DURATION, "end within this time, such as 90s, 10m or 2h, with all builds and the verdict"
    )
    patience: int | None = option(
        None,
        kinds.whole(0, MAX_TRIALS),
        "stop after so many trials with no gain; 0 never stops "
        "(default: 0 with climb; with another sampler, 100, or 20 a parameter)",
    )
    sampler: str | Mapping[str, Any] | BaseSampler | None = option(
        None,
        Kind("NAME"),
        "climb, cma-es, tpe, random, coordinate, or any of Optuna's samplers "
        "(default: climb; tpe for a function or for two objectives, which climb cannot take)",
    )
    steps: float | Sequence[float] = option(
        (),
        kinds.several(kinds.real(1e-9), 32),
        "of `coordinate` (default: 1/4, 1/12 and 1/24 of each range)",
        flag=NO_FLAG,
    )
    prune: bool = option(True, kinds.SWITCH, "give up a trial that is clearly behind the best", flag=NO_FLAG)
    pruner: str | Mapping[str, Any] | BasePruner | None = option(
        None, Kind("NAME"), "any of Optuna's pruners, in place of ours; it needs a `sampler`"
    )
    callbacks: Sequence[Callable[..., Any] | Mapping[str, Any]] = option(
        (),
        Kind("NAME", lambda value, _place: documents.listed(value)),
        "Optuna's callbacks, which hear of each trial",
        flag=NO_FLAG,
    )
    select: str = option(
        "validation",
        kinds.one_of(("validation", "train")),
        "`train` takes the best trial unchecked, to show what that costs",
        flag=NO_FLAG,
    )
    finalists: int = option(5, kinds.whole(1, 100), "how many of the best trials go to validation", flag=NO_FLAG)
    transfer: int | Sequence[int] = option(
        (200, 50),
        kinds.several(kinds.whole(0, 10**9), 8),
        "test positions to search one ply deeper, two plies deeper, and so on; the verdict includes these depths",
        flag=NO_FLAG,
    )
    ties: int = option(
        500,
        kinds.whole(0, 10**9),
        "test positions for the noise floor, and for the check under random ties",
        flag=NO_FLAG,
    )
    reference: SearcherSource | None = option(
        None, kinds.SIDE, "show this one beside the start and the winner, on test"
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class ByGames(Spec):
    """The options that only a study by games has a use for."""

    games: int = option(1500, GAMES, "by games: how many to tune with, two a step", is_usual=True)
    test_games: int = option(1000, GAMES, "by games: of the match that gives the verdict")
    probe: float = option(
        0.125, kinds.real(0.001, 0.5), "by games: the last step's shift, as a share of each range", flag=NO_FLAG
    )
    rate: float = option(1, kinds.real(0.001, 100), "by games: multiplies every move", flag=NO_FLAG)
    lag: int = option(8, kinds.whole(1, 1024), "by games: the most pairs at play at once")


@dataclass(frozen=True, eq=False, kw_only=True)
class _What(Spec):
    start: SearcherSource | None = option(None, kinds.SIDE, f"what to tune: {A_SIDE}", flag="--from", is_usual=True)
    parameters: Mapping[str, Any] | Sequence[str] | str | Path | Callable[..., Any] | None = option(
        None,
        PARAMETERS,
        "tune these: a name or wildcard, perhaps with a range, as in 'mvv_lva.table.*=[0,60]'; in a source, "
        "FILE:NAME or FILE:LINE; or a file of SPSA's values, from OpenBench, fishtest or weather-factory "
        "(default: an orderer's numbers)",
        is_usual=True,
    )
    name: str = option(
        "", kinds.text(), "gives the default folder (default: the file's name, or the start's)", flag=NO_FLAG
    )
    description: str = option("", kinds.text(), "shown in the report", flag=NO_FLAG)
    search: SearchSource | None = shared.search_option()
    objective: str | Sequence[str] | None = option(
        None,
        Kind("WHAT", _check_objective, limits=" or ".join(OBJECTIVES)),
        "what to improve (default: games for the constants of a search that prunes, else nodes)",
        is_usual=True,
    )
    positions: PositionSet | None = option(
        None,
        SELECTION,
        "one set that is split by game into train, validation and test; 8,000 at most by default",
        is_usual=True,
    )
    limit: int | None = option(None, kinds.whole(1, 10**9), "split only the first N of those positions")
    train: PositionSet | None = _set_option(
        "a name, paths, or `{ from = ..., limit = N }`; `sample = N` draws them by the seed "
        "(default: `train`; 1,000 for an Optuna sampler)"
    )
    test: PositionSet | None = _set_option("the positions that give the verdict (default: 2,000 of `test`)")
    openings: PositionSet | None = _set_option("of the confirming match (default: `openings-test`)")
    skip_invalid: bool = shared.skip_invalid_option()
    seed: int = option(0, kinds.SEED, "of the sampler, the split and the samples")
    nodes: int | None = option(
        None, kinds.NODES, f"the nodes for each move of any game that it plays (default: {USUAL_NODES})", is_usual=True
    )
    out: str | Path | None = option(None, kinds.FOLDER, "the study's folder (default: runs/NAME)", is_usual=True)
    cache: bool = shared.cache_option()
    report: bool = option(True, kinds.SWITCH, "write report.html", flag=NO_FLAG)


@dataclass(frozen=True, eq=False)
class TuneSpec(Workers, Building, Confirming, GameRules, ByGames, ByCounts, Changes, _What):
    """Tune an orderer or a search, and judge it on positions that it never saw. The same command goes on later."""

    experiment: str | Path | None = option(
        None,
        Kind("EXPERIMENT"),
        "a bundled name, such as quickstart, or a file; the other options override its keys",
        flag=ARGUMENT,
    )
