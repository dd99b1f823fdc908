"""Games in PGN. They are cut apart cheaply, and played through only on demand.

`chess.pgn` gives no line numbers, and passes over what it cannot read: it takes the German Sf3 for a pawn move.
"""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import chess

from workbench.errors import InputError
from workbench.suites.epd import base, find_placement
from workbench.suites.faults import Fault, Log, brief
from workbench.suites.fen import read_fen, read_move
from workbench.suites.position import Position
from workbench.suites.streams import Lines

MAX_GAME_LINES = 100_000
TAG = re.compile(r'\s*\[\s*(\w+)\s*["\u201c](.*?)["\u201d]\s*\]')
FIRST_MOVE = re.compile(r"\s*1\s*\.?\s*(?:[a-h][34]|N[acfh]3|[a-h][12]-?[a-h][34])\b")
RESULT = re.compile(r"1[-\u2013]0|0[-\u2013]1(?!\d)|1/2(?:[-\u2013]1/2)?|½[-\u2013]½|\*")
BRACKET = re.compile(r"([{}();])")
MOVE = re.compile(r"0[-\u2013]0(?:[-\u2013]0)?|--|[^\W\d_][\w=:/\u00d7\u2013-]*|[♔-♟][\w=:-]*")
PASSANT = re.compile(r"e\.p\.?| ep\b")
MARKS = str.maketrans("0", "O", "x=:-")
STANDARD = ("", "standard", "chess", "normal", "from position")
KEPT_TAGS = ("event", "date", "white", "black", "result", "eco", "whiteelo", "blackelo")


@dataclass(slots=True)
class Game:
    name: str
    number: int
    line: int = 0  # where it starts, and then where it is being played
    tags: dict[str, str] = field(default_factory=dict)
    fen_line: int = 0
    text: list[tuple[int, str]] = field(default_factory=list)  # the main line, by line number
    fault: str = ""

    @property
    def place(self) -> str:
        return f"{self.name}:{self.line}"

    @property
    def key(self) -> str:
        """Names the game by its moves, so that it is the same in any file and under any tags."""
        moves = " ".join(_words(" ".join(text for _, text in self.text))).translate(MARKS)
        return hashlib.sha256(f"{' '.join(self.tags.get('fen', '').split()[:4])}|{moves}".encode()).hexdigest()[:12]

    def boards(self, log: Log) -> Iterator[chess.Board]:
        """One board, at the start and after each move. At a `Fault`, `place` is the faulty line."""
        board = self._start(log)
        yield board
        for self.line, text in self.text:  # noqa: B020
            for word in _words(text):
                try:
                    board.push(read_move(board, word))
                except Fault as fault:
                    dots = "." if board.turn else "..."
                    raise Fault(f"game {self.number}: {board.fullmove_number}{dots} {fault}") from None
                yield board

    def _start(self, log: Log) -> chess.Board:
        if self.fault:
            raise Fault(f"game {self.number}: {self.fault}")
        if self.tags.get("variant", "").lower() not in STANDARD:
            raise Fault(f"game {self.number}: the variant {brief(self.tags['variant'])} is not standard chess")
        if not (fen := self.tags.get("fen", "").strip()):
            return chess.Board()
        self.line = self.fen_line
        repairs: list[str] = []
        placement = fen.split()[0]
        try:
            board = read_fen(placement, fen.removeprefix(placement), repairs)[0]
        except Fault as fault:
            raise Fault(f"game {self.number}: {fault} in the FEN tag") from None
        for repair in repairs:
            log.note("repaired", self.place, repair)
        return board


def _words(text: str) -> list[str]:
    return MOVE.findall(PASSANT.sub(" ", text) if "p" in text else text)


class _Cutter:
    """Takes lines and gathers games, leaving out comments and variations."""

    def __init__(self, name: str) -> None:
        self.game = Game(name, 1)
        self.done: list[Game] = []
        self.comment = self.variation = 0  # the line on which one opened
        self.depth = 0

    def finish(self) -> None:
        game = self.game
        if opened := self.comment or self.variation:
            game.line, game.fault = opened, f"a {'comment' if self.comment else 'variation'} is not closed"
        if game.tags or game.text or game.fault:
            self.done.append(game)
            self.game = Game(game.name, game.number + 1)
        self.comment = self.variation = self.depth = 0

    def take(self, number: int, line: str) -> None:
        if "[" in line and (not self.comment or line.startswith("[Event ")):
            line = self._tags(number, line)
        if not line or line.isspace() or (line[0] in "%#" and not self.comment):
            return
        if not (self.comment or self.depth or BRACKET.search(line)):
            return self._moves(number, line)
        for part in BRACKET.split(line):
            if self.comment:
                self.comment *= part != "}"
            elif part == ";":
                break
            elif part == "{":
                self.comment = number
            elif part in ("(", ")"):
                self.depth = max(0, self.depth + (1 if part == "(" else -1))
                self.variation = (self.variation or number) if self.depth else 0
            elif not self.depth and part.strip():
                self._moves(number, part)

    def _tags(self, number: int, line: str) -> str:
        start = 0
        while tag := TAG.match(line, start):
            name, start = tag[1].lower(), tag.end()
            repeated = name in self.game.tags and name in ("event", "fen", "white")
            if self.game.text or self.comment or self.depth or repeated:
                self.finish()
            self.game.line = self.game.line or number
            self.game.tags[name] = tag[2].replace('\\"', '"')
            if name == "fen":
                self.game.fen_line = number
        if line[start:].lstrip().startswith("[") and not self.game.text:
            self.game.line, self.game.fault = number, f"the tag {brief(line[start:].strip())} is damaged"
            return ""
        return line[start:]

    def _moves(self, number: int, text: str) -> None:
        if self.game.text and not self.game.tags and FIRST_MOVE.match(text):  # bare lines of moves with no results
            self.finish()
        for index, part in enumerate(RESULT.split(text)):
            if index:
                self.finish()
            if self.game.text or MOVE.search(part):
                self.game.line = self.game.line or number
                self.game.text.append((number, part))


def read_games(name: str, lines: Lines, log: Log) -> Iterator[Game]:
    cutter = _Cutter(name)
    last = 0
    for number, line in lines:
        cutter.take(number, line)
        if cutter.done:
            yield from (game for game in cutter.done if not _is_prose(game, log))
            cutter.done.clear()
            last = number
        elif number - last > MAX_GAME_LINES:
            raise InputError(f"{name}:{number}: a game is longer than the limit of {MAX_GAME_LINES:,} lines")
    cutter.finish()
    yield from (game for game in cutter.done if not _is_prose(game, log))


def _is_prose(game: Game, log: Log) -> bool:
    """Text between games, with neither a tag nor a square in it."""
    if game.tags or game.fault:
        return False
    text = " ".join(text for _, text in game.text).strip()
    if find_placement(text) or re.search(r"[a-h][1-8]\b", text):
        return False
    log.note("passed over", game.place, f"the text {brief(text)}")
    return True


def read_pgn(name: str, lines: Lines, log: Log) -> Iterator[Position]:
    """Each game's last position, as its first position and its moves."""
    for game in read_games(name, lines, log):
        place = game.place
        try:
            *_, board = game.boards(log)
        except Fault as fault:
            log.refuse(game.place, fault)
            continue
        tags = {tag: game.tags[tag] for tag in KEPT_TAGS if game.tags.get(tag, "").strip("?.*")}
        moves = tuple(move.uci() for move in board.move_stack)
        yield Position(board.root().fen(en_passant="fen"), moves, base(place), game.key, tags=tags, source=place)
