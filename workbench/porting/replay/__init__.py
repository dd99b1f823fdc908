"""A replay script tests your port of an orderer. It lists cutoffs to replay, and the scores that must then result.

`export --to replay` writes the script as a series of scenes. Each scene is a short random line of play that begins with
empty memory. After the first few, a scene is kept only if it covers something new: a rule that no earlier scene
reached, or a term that was always 0 before.

| line | what your program must do |
|---|---|
| `replay 1` | nothing; this is the version of the format |
| `clear` | empty the orderer's memory |
| `root FEN` | make this position the current node, at ply 0, and empty the transposition table |
| `play MOVE` | make the move, which goes one ply down |
| `#given EVALUATION MOVE SEE…` | use this static evaluation, and the SEE that follows each move; other moves have 0 |
| `node DEPTH ALPHA BETA CUT HASH` | set the node's depth, window, cut-node flag and hash move (`-` for none) |
| `entry MOVE DEPTH SCORE BOUND` | store a transposition table entry for the position after `MOVE` (`-` for this node) |
| `cutoff MOVE FAILED…` | update the memory as if `MOVE` caused a cutoff after the other moves had failed |
| `new_search` | age the memory, as between two turns of a game |
| `score MOVE N` | check that the move scores `N` in the main search |
| `horizon MOVE N` | check that the move scores `N` in the quiescence search |
| `history MOVE N` | check that the move's history sum, which pruning rules read, is `N` |
| `order MOVE…` | check that the move picker begins with these moves |

`BOUND` is 0 for an exact score, 1 for a lower bound and 2 for an upper bound. Except in `#given`, a `#` begins a
comment.
"""

import ctypes
import functools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

import chess
import numpy as np

from workbench import __version__
from workbench.kernel import table
from workbench.kernel.compiler import jit
from workbench.kernel.constants import INFINITY, NO_RULE
from workbench.kernel.exchange import see
from workbench.kernel.frames import descend, evaluate, forget_peek, peek
from workbench.kernel.moves import decode, encode
from workbench.kernel.native import call
from workbench.kernel.picker import (
    SCORE_SHIFT,
    begin_picking,
    has_next,
    list_horizon_moves,
    move_in,
    rule_in,
    sort_key,
    take_listed,
)
from workbench.kernel.records import Frame, State, hook_address, state_at
from workbench.kernel.settings import Settings
from workbench.orderers.compile.program import Program
from workbench.orderers.definition import Definition
from workbench.orderers.orderer import Orderer
from workbench.orderers.rules import Rule
from workbench.porting.exporting import inert
from workbench.porting.vectors import POSITIONS
from workbench.searches.player import Player

FORMAT = 1
ROOTS = (*POSITIONS, chess.STARTING_FEN, "8/5pk1/1P4p1/3r4/6Pp/4RN2/p4PKP/8 w - - 0 1")
MOST_SCENES = 120
PLIES = (3, 4, 3, 4, 9, 4)  # of each root's line
DEPTHS = (1, 1, 2, 3, 4, 5, 6, 8, 11, 16, 30)
OTHER_MOVES = 3  # scored at a node, besides those that were tried or that reach something new

Goal = tuple[str, str, str]  # the command, a rule, and a term that is not 0 in it; either may be ""


@jit
def _at_ply(state: State, _root: Frame, number: int) -> int:
    """A player runs hooks at its root. This one runs `state.observer` further down the path."""
    frame = state.frames[number & 127]
    forget_peek(frame)
    return call(state.observer, state, frame, number >> 7)


@jit
def _play(_state: State, frame: Frame, move: int) -> int:
    return descend(frame, move).ply


@jit
def _evaluate(state: State, frame: Frame, _number: int) -> int:
    return evaluate(state, frame)


@jit
def _see(_state: State, frame: Frame, move: int) -> int:
    return see(frame.board, move)


@jit
def _list_moves(state: State, frame: Frame, at_horizon: int) -> int:
    """Leave the horizon's moves on the list, or the main search's sort keys in order."""
    if at_horizon:
        list_horizon_moves(frame)
    else:
        begin_picking(state, frame)
        while has_next(state, frame):
            take_listed(state, frame)
    return frame.size


@jit
def _store(address: int, ply: int, move: int, depth: int, score: int, bound: int) -> None:
    state = state_at(address)
    forget_peek(state.frames[ply])
    table.store(state, peek(state.frames[ply], move) if move else state.frames[ply], depth, score, bound, 0)


_address = functools.cache(hook_address)


def _horizon_rules(orderer: Definition) -> tuple[Rule, ...]:
    if orderer.horizon is None:
        return orderer.rules
    return orderer.horizon if isinstance(orderer.horizon, tuple) else _horizon_rules(orderer.horizon)


def _goals(orderer: Orderer) -> list[Goal]:
    """Past the horizon, rules that are the main search's need not be reached again."""
    lists = {"score": orderer.rules, "horizon": () if orderer.horizon is None else _horizon_rules(orderer)}
    goals = [(command, rule.name, "") for command, rules in lists.items() for rule in rules if rule.enabled]
    for key, rules in orderer.rule_lists.items():
        command = "score" if key == "rule" else key
        goals += [(command, rule.name, term) for rule in rules if rule.enabled for term in rule.add]
    return goals + [("score", "", term) for instance in orderer.terms.values() for term in instance.inputs]


@dataclass
class Scene:
    """Plays each command to the kernel as it writes it."""

    player: Player
    chance: random.Random
    reached: set[Goal]
    lines: list[str] = field(default_factory=list)
    tried: set[chess.Move] = field(default_factory=set)
    board: chess.Board = field(default_factory=chess.Board)

    def pick(self, items: Sequence[chess.Move], count: int) -> list[chess.Move]:
        """Only `random()` gives the same numbers in every version of Python."""
        return sorted(sorted(items, key=chess.Move.uci), key=lambda _: self.chance.random())[:count]

    def between(self, low: int, high: int) -> int:
        return low + int(self.chance.random() * (high + 1 - low))

    def perform(self, fen: str, plies: int) -> None:
        line = self._line(fen, plies)
        self.lines.append("clear")
        self.player.forget()
        for _ in self._walk(fen, line):
            for _ in range(3):
                self._cut_off()
        for _ in self._walk(fen, line):
            self._expect()
        self._set_up(fen)
        self._node(depth=1)
        self.lines.append("new_search")
        self._hook("on_new_search", 0)
        for _ in self._walk(fen, line[:2]):
            self._expect()

    def _line(self, fen: str, plies: int) -> list[chess.Move]:
        """A third of its moves are checks, and a third captures, where there are any."""
        board = chess.Board(fen)
        for _ in range(plies):
            moves = list(board.legal_moves)
            wanted = (board.gives_check, board.is_capture, bool)[self.between(0, 2)]
            board.push(self.pick(list(filter(wanted, moves)) or moves, 1)[0])
            if not any(board.legal_moves):
                board.pop()
        return board.move_stack

    def _set_up(self, fen: str) -> None:
        self.lines.append(f"root {fen}")
        self.board = chess.Board(fen)
        self.player.set_up(fen)
        self.player.clear_table()
        self._give()

    def _give(self) -> None:
        """What differs from engine to engine. To a reader that has no use for it, the line is a comment."""
        values = {move.uci(): self._run(_address(_see), encode(move)) for move in self.board.legal_moves}
        exchanges = [f"{move} {value}" for move, value in sorted(values.items()) if value]
        self.lines.append(" ".join(["#given", str(self._run(_address(_evaluate))), *exchanges]))

    def _walk(self, fen: str, line: Sequence[chess.Move]) -> Iterator[None]:
        self._set_up(fen)
        yield
        for move in line:
            self.lines.append(f"play {move}")
            self._run(_address(_play), encode(move))
            self.board.push(move)
            self._give()
            yield

    @property
    def ply(self) -> int:
        return len(self.board.move_stack)

    @property
    def frame(self) -> np.void:
        return self.player.state["frames"][self.ply]

    def _run(self, hook: int, given: int = 0) -> int:
        self.player.state["observer"] = hook
        return self.player.run_hook(_address(_at_ply), given << 7 | self.ply)

    def _hook(self, name: str, given: int) -> int:
        hook = self.player.program.hook(name)
        return self._run(hook, given) if hook else 0

    def _node(self, depth: int | None = None) -> None:
        """With a window near the evaluation, or wide open."""
        depth = DEPTHS[self.between(0, len(DEPTHS) - 1)] if depth is None else depth
        beta = self._run(_address(_evaluate)) + self.between(-300, 500)
        alpha, beta = [(-INFINITY, INFINITY), (beta - 50, beta), *[(beta - 1, beta)] * 3][self.between(0, 4)]
        cut_node = int(depth > 0 and beta - alpha == 1 and self.between(0, 2) > 0)
        stored = self.pick(list(self.board.legal_moves), self.between(0, 1) if depth else 0)
        self.lines.append(f"node {depth} {alpha} {beta} {cut_node} {stored[0] if stored else '-'}")
        frame = self.frame
        frame["depth"] = depth
        frame["alpha"] = alpha
        frame["beta"] = beta
        frame["cut_node"] = cut_node
        frame["hash_move"] = encode(stored[0]) if stored else 0
        frame["sound"] = False

    def _cut_off(self) -> None:
        """Moves come back often, so that one is now rewarded and now punished."""
        self._node()
        legal = list(self.board.legal_moves)
        moves = self.pick(legal, 2) + self.pick([it for it in legal if it in self.tried], 2)
        moves = self.pick(list({*moves, *self.pick(list(filter(self.board.is_capture, legal)), 1)}), self.between(1, 4))
        self.tried.update(moves)
        self.lines.append(f"cutoff {' '.join(map(str, moves))}")
        for at, move in enumerate(moves[1:]):
            self.frame["moves"][at] = sort_key(self.frame, encode(move), 0, 0)
        self.frame["tried"] = len(moves)
        self._hook("on_cutoff", encode(moves[0]))

    def _expect(self) -> None:
        self._node()
        frame = self.frame
        legal = list(self.board.legal_moves)
        stored = self.pick(legal, 2)
        for move in [None] * self.between(0, 1) + stored:
            depth = max(int(frame["depth"]) - self.between(0, 2), 1)
            score = (-1 if move else 1) * (min(int(frame["beta"]), 2000) + self.between(-99, 99))
            bound = self.between(0, 2)
            self.lines.append(f"entry {move or '-'} {depth} {score} {bound}")
            _store(self.player.address, self.ply, encode(move) if move else 0, depth, score, bound)
        shown = self.tried | {*stored, *self.pick(legal, OTHER_MOVES)}
        self._scores("score", list(map(encode, sorted(legal, key=chess.Move.uci))), shown)
        if self.player.program.orderer.history is not None:
            for move in self.pick([it for it in legal if it in self.tried], OTHER_MOVES):
                self.lines.append(f"history {move} {self._hook('history_sum', encode(move))}")
        self._order()
        self._node(depth=0)
        self._run(_address(_list_moves), 1)
        self._scores("horizon", sorted(frame["moves"][: frame["size"]].tolist()), shown)

    def _order(self) -> None:
        """As far as the first tie, which an engine may break as it likes."""
        self._run(_address(_list_moves))
        keys = self.frame["moves"][: self.frame["size"]].tolist()
        pairs = pairwise([*keys, -(2**64)])
        untied = [key for key, _ in takewhile(lambda pair: pair[0] >> SCORE_SHIFT != pair[1] >> SCORE_SHIFT, pairs)]
        if untied:
            self.lines.append(f"order {' '.join(decode(move_in(self.frame, key)).uci() for key in untied)}")

    def _scores(self, command: str, moves: list[int], shown: set[chess.Move]) -> None:
        frame = self.frame
        orderer = self.player.program.orderer
        frame["moves"][: len(moves)] = moves
        frame["size"] = len(moves)
        self._run(self.player.state["score" if command == "score" else "score_horizon"])
        rules = orderer.rules if command == "score" else _horizon_rules(orderer)
        own_terms = command == "score" or not isinstance(orderer.horizon, Orderer)
        for code, key in zip(moves, frame["moves"][: len(moves)].tolist(), strict=True):
            move = decode(code)
            rule = None if rule_in(key) == NO_RULE else rules[rule_in(key)]
            values = self._values(code) if rule and rule.add and own_terms else {}
            added = {term: values[term] for term in (rule.add if rule else ()) if values.get(term)}
            goals = {(command, rule.name if rule else "", term) for term in ("", *added)}
            goals |= {("score", "", it) for term in added for it in orderer.terms[term].inputs if values[it]}
            is_special = move.promotion or self.board.is_castling(move) or self.board.is_en_passant(move)
            is_first_capture = self.ply == 0 and self.board.is_capture(move)
            if move in shown or is_special or is_first_capture or not goals <= self.reached:
                self.reached |= goals
                why = [rule.name if rule else "no rule", *(f"{term} {value}" for term, value in added.items())]
                self.lines.append(f"{command} {move} {key >> SCORE_SHIFT}  # {inert(', '.join(why))}")

    def _values(self, move: int) -> dict[str, int]:
        self._hook("inspect", move)
        program = self.player.program
        storage = (ctypes.c_char * program.layout.itemsize).from_address(int(self.player.state["storage"]))
        return dict(
            zip(program.orderer.terms, np.frombuffer(storage, program.layout)["values"][0].tolist(), strict=False)
        )


def script(orderer: Orderer) -> tuple[str, list[str]]:
    """The text, and what it never reaches."""
    player = Player(Settings(table_bits=18))
    player.install(Program(orderer))
    goals = _goals(orderer)
    reached = set[Goal]()
    lines = list[str]()
    for number in range(MOST_SCENES):
        missing = {*goals} - reached
        if number >= len(ROOTS) and not missing:
            break
        scene = Scene(player, random.Random(number), set(reached))
        scene.perform(ROOTS[number % len(ROOTS)], PLIES[number % len(ROOTS)])
        if number < len(ROOTS) or missing & scene.reached:
            lines = [*lines, "", *scene.lines]
            reached = scene.reached
    unreached = [
        _unreached(goal)
        for goal in goals
        if goal not in reached and (not goal[2] or not goal[1] or (*goal[:2], "") in reached)
    ]
    head = [f"Exported by Move Ordering Workbench {__version__} for {orderer.name}.", *dict.fromkeys(unreached)]
    return "\n".join([*(f"# {inert(text)}" for text in head), f"replay {FORMAT}", *lines, ""]), head[1:]


def _unreached(goal: Goal) -> str:
    command, rule, term = goal
    named = f"the rule {rule}{' past the horizon' * (command == 'horizon')}" if rule else "a network"
    return f"{term} is always 0 in {named}" if term else f"{named} is never reached"
