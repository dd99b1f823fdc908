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
            raise InputError(f"{place}: `from` is missing; it must give a bundled set's name or a path")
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
        False,
        kinds.SWITCH,
        "look for rules and terms that the orderer lacks, instead of tuning its numbers. Each such change is a step",
        is_usual=True,
    )
    add_steps: Sequence[str | Path | Term | Mapping[str, Any]] = option(
        (),
        STEPS,
        "with --grow, also try these steps. Each is a built-in step's name, a step file, a folder of step files, "
        "or a term. You need not name the terms of a file that --plugin loads, since --grow tries them anyway",
    )
    skip_steps: Sequence[str] = option(
        (), STEP_NAMES, "with --grow, skip the built-in steps that match these names or wildcards"
    )
    validation: PositionSet | None = _set_option(
        "the validation positions, on which the winner is picked. They are given like `train` "
        "(default: the first 1,000 of the bundled set `validation`)"
    )
    depth: Depths | None = shared.odd_and_even_option()
    searches: int | None = option(
        None,
        kinds.whole(100, 10**10),
        "the budget in searches, on the training and validation sets together. A search is one position at one depth "
        f"(default: {USUAL_SEARCHES} with the sampler climb, or {SEARCHES_TO_GROW} with --grow)",
        is_usual=True,
    )
    trials: int | None = option(
        None,
        kinds.whole(1, MAX_TRIALS),
        "the budget in trials. A trial searches the whole training set with one set of values, and the starting values "
        "count as one trial. The sampler climb and --grow do not run such trials, so for them this is converted to a "
        f"budget in searches (default: {USUAL_TRIALS} with an Optuna sampler)",
    )
    budget: str | float | None = option(
        None,
        kinds.DURATION,
        "the budget in time, such as 90s, 10m or 2h. This includes building an engine and judging the winner on the "
        "test set, but not the match of --confirm",
    )
    patience: int | None = option(
        None,
        kinds.whole(0, MAX_TRIALS),
        "stop after this many trials in a row without a gain; 0 turns this off "
        "(default: 0 with climb; with another sampler, 20 for each parameter, but at least 100)",
    )
    sampler: str | Mapping[str, Any] | BaseSampler | None = option(
        None,
        Kind("NAME"),
        "the method that proposes new values: climb, cma-es, tpe, random, coordinate, or any of Optuna's samplers "
        "(default: climb). climb cannot handle two objectives, or `parameters` given as a Python function, "
        "so there the default is tpe",
    )
    steps: float | Sequence[float] = option(
        (),
        kinds.several(kinds.real(1e-9), 32),
        "the step sizes that the sampler `coordinate` uses in turn (default: 1/4, 1/12 and 1/24 of each range)",
        flag=NO_FLAG,
    )
    prune: bool = option(
        True,
        kinds.SWITCH,
        "with a sampler other than climb, end a trial early if it is clearly behind the best trial",
        flag=NO_FLAG,
    )
    pruner: str | Mapping[str, Any] | BasePruner | None = option(
        None,
        Kind("NAME"),
        "one of Optuna's pruners, to replace the built-in pruner. It needs a `sampler` other than climb",
    )
    callbacks: Sequence[Callable[..., Any] | Mapping[str, Any]] = option(
        (),
        Kind("NAME", lambda value, _place: documents.listed(value)),
        "Optuna callbacks, which are called after each trial",
        flag=NO_FLAG,
    )
    select: str = option(
        "validation",
        kinds.one_of(("validation", "train")),
        "the set on which the winner is picked. `train` takes the best trial without validating it, "
        "which is meant for showing what overfitting costs",
        flag=NO_FLAG,
    )
    finalists: int = option(
        5,
        kinds.whole(1, 100),
        "with a sampler other than climb, how many of the best trials are measured on the validation set",
        flag=NO_FLAG,
    )
    transfer: int | Sequence[int] = option(
        (200, 50),
        kinds.several(kinds.whole(0, 10**9), 8),
        "test the winner at greater depths too. The first number is how many test positions are searched one ply "
        "deeper than in tuning, the second is how many are searched two plies deeper, and so on. The decision includes "
        "these depths",
        flag=NO_FLAG,
    )
    ties: int = option(
        500,
        kinds.whole(0, 10**9),
        "how many test positions to search again with moves of equal score in a random order. "
        "This shows how much the node counts vary by chance, and whether the gain depends on how ties are broken",
        flag=NO_FLAG,
    )
    reference: SearcherSource | None = option(
        None, kinds.SIDE, "another orderer or engine, to compare with the start and the winner on the test set"
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class ByGames(Spec):
    """The options that only a study by games has a use for."""

    games: int = option(
        1500, GAMES, "when tuning by games: how many games to tune with. Each SPSA step plays two", is_usual=True
    )
    test_games: int = option(
        1000,
        GAMES,
        "when tuning by games: the number of games in the final match against the start, which gives the verdict",
    )
    probe: float = option(
        0.125,
        kinds.real(0.001, 0.5),
        "when tuning by games: how far the last SPSA step shifts each parameter up and down, as a share of the "
        "parameter's range",
        flag=NO_FLAG,
    )
    rate: float = option(
        1,
        kinds.real(0.001, 100),
        "when tuning by games: the learning rate, by which every update of the values is multiplied",
        flag=NO_FLAG,
    )
    lag: int = option(
        8, kinds.whole(1, 1024), "when tuning by games: play at most this many pairs of games at the same time"
    )


@dataclass(frozen=True, eq=False, kw_only=True)
class _What(Spec):
    start: SearcherSource | None = option(
        None, kinds.SIDE, f"the start, which is the orderer or engine to tune: {A_SIDE}", flag="--from", is_usual=True
    )
    parameters: Mapping[str, Any] | Sequence[str] | str | Path | Callable[..., Any] | None = option(
        None,
        PARAMETERS,
        "the parameters to tune (default: the orderer's numbers). Give each as a name or a wildcard, with an optional "
        "range, as in 'mvv_lva.table.*=[0,60]'. Name a number in an engine's source as FILE:NAME or FILE:LINE. You can "
        "instead give one file of SPSA parameters from OpenBench, fishtest or weather-factory",
        is_usual=True,
    )
    name: str = option(
        "",
        kinds.text(),
        "the study's name, which also names its default folder "
        "(default: the name of the experiment file, or else of the start)",
        flag=NO_FLAG,
    )
    description: str = option("", kinds.text(), "a description of the study, which its report shows", flag=NO_FLAG)
    search: SearchSource | None = shared.search_option()
    objective: str | Sequence[str] | None = option(
        None,
        Kind("WHAT", _check_objective, limits=" or ".join(OBJECTIVES)),
        "what to optimise: `nodes`, `time`, `nodes,time` for both at once, or `games` for playing strength. "
        "The default is `nodes`, or `games` if you tune the constants of a selective search",
        is_usual=True,
    )
    positions: PositionSet | None = option(
        None,
        SELECTION,
        "one set of positions, to be split into training, validation and test sets. Positions from the same game "
        "stay together. Without --limit, at most 8,000 are used",
        is_usual=True,
    )
    limit: int | None = option(
        None, kinds.whole(1, 10**9), "take only the first N positions from --positions, and split those"
    )
    train: PositionSet | None = _set_option(
        "the training positions: a bundled set's name, paths, or a table such as `{ from = ..., limit = N }`. "
        "In the table, `limit = N` takes the first N positions, and `sample = N` draws N at random with the seed "
        "(default: the bundled set `train`, or its first 1,000 positions with an Optuna sampler)"
    )
    test: PositionSet | None = _set_option(
        "the test positions, which give the verdict. They are given like `train` "
        "(default: the first 2,000 of the bundled set `test`)"
    )
    openings: PositionSet | None = _set_option(
        "the openings of the match that `confirm` plays (default: the bundled set `openings-test`)"
    )
    skip_invalid: bool = shared.skip_invalid_option()
    seed: int = option(
        0, kinds.SEED, "the random seed for the sampler, for the split of --positions, and for samples of positions"
    )
    nodes: int | None = option(
        None,
        kinds.NODES,
        f"the node limit for each move, if the study plays games (default: {USUAL_NODES})",
        is_usual=True,
    )
    out: str | Path | None = option(None, kinds.FOLDER, "the study's folder (default: runs/NAME)", is_usual=True)
    cache: bool = shared.cache_option()
    report: bool = option(True, kinds.SWITCH, "write report.html in the study's folder", flag=NO_FLAG)


@dataclass(frozen=True, eq=False)
class TuneSpec(Workers, Building, Confirming, GameRules, ByGames, ByCounts, Changes, _What):
    """Tune an orderer, a search or an engine, and judge the result on unseen positions. One such run is a study.

    A study tries values on a training set, picks the winner on a validation set, and compares that winner with the
    start on a test set. After an interruption, run the same command again to resume the study.
    """

    experiment: str | Path | None = option(
        None,
        Kind("EXPERIMENT"),
        "an experiment file, or the name of a bundled experiment such as quickstart. Other options override its keys",
        flag=ARGUMENT,
    )
