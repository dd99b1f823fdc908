"""The match that settles a count's verdict: a candidate against its baseline, on held-out openings."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from workbench import documents, suites
from workbench.api.match import Match, match, read_control
from workbench.errors import InputError
from workbench.files import digest
from workbench.matches.elo import Sprt
from workbench.matches.games import Side, opening_of
from workbench.matches.seats import Control
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.runner import Runner
from workbench.measure.searcher import Adopted, Searcher, lasting_identity
from workbench.suites import Position, Suite
from workbench.suites.looks import record_look
from workbench.uci.external import UciEngine

if TYPE_CHECKING:
    from pandas import DataFrame

OPENINGS = "openings-test"
MATCH_COLUMNS = ("outcome", "elo", "low", "high", "games", "limit", "looks")
LIMITS = ("nodes", "movetime", "tc")
SPRT, ADJUDICATE = (0, 10), 800


@dataclass(frozen=True)
class Terms:
    """With no `sprt`, all the games are played. With no `games`, there are two for each opening."""

    limit: Mapping[str, Any]  # one of `LIMITS`, or none for a match's default
    games: int | None = None
    sprt: Sprt | None = None

    @classmethod
    def parse(cls, value: object, place: str = "confirm", limit: Mapping[str, Any] | None = None) -> Self:
        """Of a confirming match, from `true` or a table. A limit in the table replaces `limit`."""
        given = documents.table({} if value is True else value, place, (*LIMITS, "games", "sprt"))
        games = documents.integer(given["games"], f"{place}.games", 2) if "games" in given else None
        if games and games % 2:
            raise InputError(f"{place}.games: {games} is odd, and games are played in pairs")
        limit = {key: given[key] for key in LIMITS if key in given} or limit or {}
        try:
            control_of(limit)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None
        return cls(limit, games, Sprt.parse(given.get("sprt", SPRT), f"{place}.sprt"))


def control_of(limit: Mapping[str, Any]) -> tuple[Control, str]:
    """And how it is spelled."""
    return read_control(*map(limit.get, LIMITS))


def side(searcher: Searcher, name: str) -> Side:
    """The searcher as it plays, under this name."""
    inner = searcher.inner if isinstance(searcher, Adopted) else searcher
    if isinstance(inner, UciEngine):
        return inner.named(name)
    if type(inner) is KernelSearcher:  # not the oracle, which is a subclass
        return KernelSearcher(inner.orderer.named(name), inner.definition.extended({"memory": "game"}))
    raise InputError(f"{searcher.name}: only an orderer or a UCI engine can play a match")


def record_name(sides: Sequence[Side], terms: Terms, openings: Sequence[Position]) -> str:
    """The same for any number of games and any SPRT, so that no game is played twice."""
    players = [(it.name, lasting_identity(it)) for it in sides]
    return f"match-{digest(players, control_of(terms.limit)[1], list(map(opening_of, openings)))[:8]}"


def play(
    sides: Sequence[Side], terms: Terms, openings: Sequence[Position], folder: Path | None, runner: Runner
) -> Match:
    """On this machine. The games are kept in `folder`, under `record_name`, and the same call goes on from them."""
    return match(
        *sides,
        **terms.limit,
        games=2 * len(openings[: terms.games and terms.games // 2]),
        sprt=astuple(terms.sprt) if terms.sprt else None,
        adjudicate=ADJUDICATE,
        out=folder and folder / record_name(sides, terms, openings),
        positions=openings,
        jobs=runner.jobs,
        progress=runner.progress,
    )


def figures(played: Match) -> dict[str, Any]:
    """As JSON values, so an infinite Elo is null. After an SPRT, `outcome` is won, lost or undecided."""
    row = played.frame.to_dict("records")[0]
    found = {key: row[key] for key in ("limit", "games", "wins", "draws", "losses", "pair_scores", "verdict", "caveat")}
    found |= {key: row[key] if math.isfinite(row[key]) else None for key in ("elo", "low", "high")}
    found["time_ratio"] = row["seconds_a"] / row["seconds_b"] if row["seconds_b"] else None
    if not played.sprt:
        return found
    won, lost = row["sprt"] == "H1" and not row["caveat"], row["sprt"] == "H0" or row["verdict"] == "worse"
    test = vars(played.sprt) | {"llr": row["llr"], "bounds": list(played.sprt.bounds)}
    return found | {"sprt": test, "outcome": "lost" if lost else "won" if won else "undecided"}


@dataclass(frozen=True)
class Contest:
    """A comparison's confirming matches: each side after the first plays the first."""

    sides: list[Side]
    terms: Terms
    suite: Suite

    @classmethod
    def of(cls, searchers: Sequence[Searcher], confirm: object) -> Self:
        """Made before any search, so that what cannot be played is refused at once."""
        contest = cls([side(it, it.name) for it in searchers], Terms.parse(confirm), suites.load(OPENINGS))
        if (contest.terms.games or 0) > 2 * len(contest.suite.positions):
            raise InputError(f"confirm.games: {OPENINGS} has openings for {2 * len(contest.suite.positions):,} games")
        return contest

    def play(self, folder: Path | None, runner: Runner) -> "DataFrame":
        """A row for each side but the first, under its name. Each match is a look at the openings."""
        import pandas as pd

        (baseline, *others), openings, rows = self.sides, self.suite.positions, {}
        for other in others:
            look = f"{record_name([other, baseline], self.terms, openings)} {self.terms.sprt}"
            looks = record_look(self.suite, other.name, look, self.terms.games or 2 * len(openings))
            found = figures(play([other, baseline], self.terms, openings, folder, runner)) | {"looks": looks}
            rows[other.name] = {f"match_{key}": found[key] for key in MATCH_COLUMNS}
        frame = pd.DataFrame.from_dict(rows, orient="index")
        return frame.astype(dict.fromkeys(("match_elo", "match_low", "match_high"), float))


def words(confirm: bool | Mapping[str, Any]) -> list[str]:
    """As the command line has it."""
    if isinstance(confirm, bool):
        return ["--confirm"] * confirm
    spelled = {key: ",".join(map(str, documents.listed(value))) for key, value in confirm.items()}
    return [word for key, value in spelled.items() for word in ("--confirm-with", f"{key}={value}")]
