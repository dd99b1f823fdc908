"""A position to search, and a named set of them."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby
from pathlib import Path

import chess

from workbench.files import digest
from workbench.kernel.constants import MATE

PHASES = ("opening", "middlegame", "endgame")
MATE_TARGET = re.compile(r"[#M]?([+-]?[0-9]{1,3})")


def phase_of(fen: str) -> str:
    """By the pieces left, with a minor piece 1, a rook 2 and a queen 4: 24 at the start."""
    placement = fen.split()[0].lower()
    weight = sum(placement.count(letter) * units for letter, units in zip("nbrq", (1, 1, 2, 4), strict=True))
    return "opening" if weight >= 22 else "middlegame" if weight > 10 else "endgame"


@dataclass(frozen=True, slots=True)
class Position:
    """A legal position of standard chess. The root of the search is reached by playing `moves` from `fen`."""

    fen: str  # the position before `moves` are played
    moves: tuple[str, ...] = ()  # the moves from `fen` to the root, in UCI notation
    id: str = ""  # the name that results show
    game: str = ""  # the game that the position is from, if known. Statistics count one game's positions as one sample
    best_moves: tuple[str, ...] = ()  # the moves that solve the position (EPD's `bm`), in UCI notation
    avoid_moves: tuple[str, ...] = ()  # the moves to avoid (EPD's `am`), in UCI notation
    tags: Mapping[str, str] = field(default_factory=dict, compare=False)  # other EPD opcodes, such as `eco`
    source: str = field(default="", compare=False)  # the file and line that it was read from, such as "suite.epd:12"

    def board(self) -> chess.Board:
        """Return the root as a `chess.Board`, with `moves` on its move stack."""
        board = chess.Board(self.fen)
        for move in self.moves:
            board.push_uci(move)
        return board

    @property
    def content(self) -> tuple[object, ...]:
        """Everything that a file says about the position, as a tuple: all the fields but `source`."""
        return self.fen, self.moves, self.id, self.game, self.best_moves, self.avoid_moves, dict(self.tags)

    @property
    def root_fen(self) -> str:
        """The FEN of the root, after `moves` have been played."""
        return self.board().fen() if self.moves else self.fen

    @property
    def phase(self) -> str:
        """The root's game phase, by the pieces that are left: `opening`, `middlegame` or `endgame`."""
        return phase_of(self.root_fen)

    @property
    def mate_in(self) -> int:
        """The number of moves in which the side to move mates, from the tag `dm`.

        It is negative if the side to move is mated, and 0 if there is no such tag.
        """
        found = MATE_TARGET.fullmatch(str(self.tags.get("dm", "")))
        return int(found[1]) if found else 0

    @property
    def has_target(self) -> bool:
        """Whether the position has best moves, moves to avoid or a mate distance, so that a search can solve it."""
        return bool(self.best_moves or self.avoid_moves or self.mate_in)

    def solved_by(self, best_move: str, score: int | None) -> bool | None:
        """Return whether a search's best move (in UCI notation) and score meet all of `bm`, `am` and `dm`.

        Return None if the position has no target by which to judge them.
        """
        met = []
        if self.best_moves or self.avoid_moves:
            wanted = best_move in self.best_moves if self.best_moves else bool(best_move)
            met.append(wanted and best_move not in self.avoid_moves)
        if (moves := self.mate_in) and score is not None:
            met.append(score >= MATE - (2 * moves - 1) if moves > 0 else score <= -MATE - 2 * moves)
        return all(met) if met else None


@dataclass(frozen=True)
class SetLabel:
    """What a result records of a set of positions."""

    name: str
    count: int
    digest: str

    def __str__(self) -> str:
        positions = "1 position" if self.count == 1 else f"{self.count:,} positions"
        return f"{self.name}, {positions}, hash {self.digest}"


@dataclass(frozen=True)
class Suite:
    name: str
    positions: tuple[Position, ...]
    parts: tuple["Suite", ...] = ()  # where it joins several suites that are to be told apart

    @cached_property
    def identity(self) -> str:
        """The hash of its positions with all their opcodes, by which a run knows it again."""
        parts = [len(part.positions) for part in self.parts]
        return digest([position.content for position in self.positions], parts)

    @cached_property
    def digest(self) -> str:
        """The hash that a report shows. It names the positions and their order, whatever file they came from."""
        return digest([(position.fen, position.moves) for position in self.positions])

    @property
    def label(self) -> SetLabel:
        """Results get posted, so an absolute path loses its folders here."""
        name = Path(self.name).name if Path(self.name).is_absolute() else self.name
        return SetLabel(name, len(self.positions), self.digest)


def by_game(positions: Iterable[Position], whole_games: bool = True) -> list[list[Position]]:
    """Group the neighbours that come from one game. Without a game, or without `whole_games`, each stands alone."""
    runs = groupby(positions, lambda position: (whole_games and position.game) or object())
    return [list(run) for _, run in runs]
