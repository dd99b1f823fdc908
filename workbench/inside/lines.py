"""`explain` below the root: the rows and the sentences that tell what became of a line of moves."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TypeAlias

import chess

from workbench import documents
from workbench.errors import InputError
from workbench.inside.tracing import Line, Step, Visit, trace
from workbench.kernel.constants import HASH_RULE, INFINITY, MAX_PLY
from workbench.kernel.moves import decode, encode
from workbench.kernel.picker import SCORE_SHIFT
from workbench.orderers.definition import Definition
from workbench.searches.player import Player

if TYPE_CHECKING:
    from pandas import DataFrame

Moves: TypeAlias = str | Sequence[str | chess.Move]
Row: TypeAlias = dict[str, Any]

WORDS = ("move", "san", "rule", "outcome", "pruned_by", "reduced_by", "extended_by")
MOVE_COLUMNS = (
    *("move", "san", "tried", "score", "rule", "nodes", "outcome", "pruned_by"),
    *("depth", "value", "searches", "reduced_by", "extended_by"),
)
VISIT_COLUMNS = ("visit", "depth", "alpha", "beta", "value", "nodes", "pruned_by")
UNLISTED = "not generated"


@dataclass(frozen=True)
class Account:
    moves: "DataFrame"  # of the line's last node; none if that was not reached, or listed none
    path: "DataFrame"  # each move of the line at its own node, as far as the search went
    visits: "DataFrame"
    story: str


def _frame(rows: Sequence[Row], columns: Sequence[str] = MOVE_COLUMNS) -> "DataFrame":
    import pandas as pd

    names = list(dict.fromkeys([*columns, *(name for row in rows for name in row)]))
    words = {name: "" for name in names if name in WORDS and name in columns}
    frame = pd.DataFrame([words | row for row in rows], columns=names)
    return frame.astype({name: "Int64" for name in names if name not in words})


def parsed(moves: Moves, board: chess.Board) -> Line:
    """SAN or UCI, with or without move numbers."""
    board = board.copy()
    line = []
    for word in re.sub(r"\d+\.+|,", " ", " ".join(map(str, documents.listed(moves)))).split():
        try:
            move = board.parse_san(word)
        except ValueError as error:
            fault = "is ambiguous" if isinstance(error, chess.AmbiguousMoveError) else "is not a legal move"
            raise InputError(f"line: {word!r} {fault} in {board.fen()}") from None
        if not move:
            raise InputError("line: explain cannot follow a line through a null move")
        board.push(move)
        line.append(encode(move))
    if len(line) > MAX_PLY:
        raise InputError(f"line: no search goes deeper than {MAX_PLY} plies")
    return tuple(line)


def after(board: chess.Board, line: Line) -> chess.Board:
    board = board.copy(stack=False)
    for move in line:
        board.push(decode(move))
    return board


class _Teller:
    def __init__(self, player: Player, root: chess.Board) -> None:
        self.player = player
        self.root = root

    def ending(self, visit: Visit) -> str:
        """What ended a node before any move, if anything did."""
        if visit.ended_by or visit.taken:
            return visit.ended_by
        if not any((board := after(self.root, visit.line)).legal_moves):
            return "checkmate" if board.is_check() else "stalemate"
        return "stand pat" if visit.past_horizon else "mate distance"

    def _rule(self, visit: Visit, index: int) -> str:
        rules = self.player.program.orderer.horizon if visit.past_horizon else None
        while isinstance(rules, Definition):
            rules = rules.rules if rules.horizon is None else rules.horizon
        return rules[index].name if rules and index < len(rules) else self.player.rule_name(index)

    def _fate(self, visit: Visit, step: Step | None, is_quiet: bool) -> Row:
        if step and step.searches:
            last = step.searches[-1]
            value = -last.score
            outcome = "fails low" if value <= -last.beta else "cutoff" if value >= step.beta else "new best"
            found = {"outcome": outcome, "pruned_by": self.ending(last), "depth": max(last.depth, 0), "value": value}
            changes = {"reduced_by": step.reduced_by, "extended_by": step.extended_by}
            return found | changes | {"nodes": step.nodes, "searches": len(step.searches)}
        if rule := (step and step.skipped_by) or (is_quiet and visit.quiets_skipped_by):
            return {"outcome": "skipped", "pruned_by": rule, "nodes": step.nodes if step else 0}
        return {"outcome": "not tried" if step else UNLISTED, "pruned_by": self.ending(visit), "nodes": 0}

    def row(self, visit: Visit, code: int) -> Row:
        board = after(self.root, visit.line)
        move = decode(code)
        step = visit.steps.get(code)
        row: Row = {"move": move.uci(), "san": board.san(move)}
        row |= self._fate(visit, step, not (board.is_capture(move) or move.promotion))
        if not step:
            return row
        row["tried"] = step.place
        rule = step.key & HASH_RULE
        if not visit.past_horizon or len(visit.steps) > 1:  # a lone move there is not scored
            row |= {"score": None if rule == HASH_RULE else step.key >> SCORE_SHIFT, "rule": self._rule(visit, rule)}
        return row | {f"term_{name}" if name in MOVE_COLUMNS else name: term for name, term in step.terms.items()}

    def rows(self, visit: Visit) -> list[Row]:
        """As they were taken, then the others that were scored, then the rest."""
        steps = visit.steps
        listed = sorted(steps, key=lambda move: (steps[move].place or INFINITY, -steps[move].key))
        rest = sorted({encode(move) for move in after(self.root, visit.line).legal_moves} - steps.keys())
        return [self.row(visit, move) for move in listed + rest] if listed else []

    def path(self, visit: Visit) -> Iterator[Row]:
        if visit.parent:
            yield from self.path(visit.parent)
            yield self.row(visit.parent, visit.line[-1])

    def where(self, line: Line) -> str:
        return f"after {self.root.variation_san(map(decode, line))}" if line else "at the root"

    def story(self, visit: Visit, number: int, visits: int) -> str:
        which = f"Visit {number} of {visits}" if visits > 1 else "The only visit"
        depth = "past the horizon" if visit.past_horizon else f"depth {visit.depth}"
        depth += f", lowered by {visit.lowered_by}" if visit.lowered_by else ""
        ending = f", and is ended by {ending} before it tries any move" if (ending := self.ending(visit)) else ""
        return (
            f"{which} {self.where(visit.line)}: {depth}, window {visit.alpha} to {visit.beta}. "
            f"It returns {visit.score} after {visit.nodes:,} node{'s' * (visit.nodes > 1)}{ending}."
        )

    def unreached(self, visit: Visit, line: Line) -> Account:
        last = self.row(visit, line[len(visit.line)])
        cause = "is not tried, since an earlier move cuts off"
        if ending := self.ending(visit):
            cause = f"is not tried, since the node ends by {ending}"
        elif last["pruned_by"]:
            cause = f"is skipped by {last['pruned_by']}"
        elif visit.past_horizon and last["outcome"] == UNLISTED:
            cause = "is not among the moves that the quiescence search tries"
        story = (
            f"The last iteration never reaches the end of the line: {self.where(visit.line)}, {last['san']} {cause}."
        )
        return Account(_frame([]), _frame([*self.path(visit), last]), _frame([], VISIT_COLUMNS), story)


def account(player: Player, root: chess.Board, depth: int, line: Line, number: int | None) -> Account:
    """Search the last iteration, and tell of one visit to the line's end: the last, unless `number` says another."""
    teller = _Teller(player, root)
    traced = trace(player, depth, line)
    visits = [visit for visit in traced if visit.line == line]
    if not visits:
        return teller.unreached(max(reversed(traced), key=lambda visit: len(visit.line)), line)
    number = len(visits) if number is None else documents.integer(number, "visit", 1, len(visits))
    visit = visits[number - 1]
    facts = [
        (at, visit.depth, visit.alpha, visit.beta, visit.score, visit.nodes, teller.ending(visit))
        for at, visit in enumerate(visits, 1)
    ]
    rows = [dict(zip(VISIT_COLUMNS, row, strict=True)) for row in facts]
    frames = _frame(teller.rows(visit)), _frame(list(teller.path(visit))), _frame(rows, VISIT_COLUMNS)
    return Account(*frames, teller.story(visit, number, len(visits)))
