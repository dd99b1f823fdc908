"""Games in PGN. They are cut apart cheaply, and played through only on demand.

`chess.pgn` gives no line numbers, and passes over what it cannot read: it takes the German Sf3 for a pawn move.
"""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice

import chess

from workbench.errors import InputError
from workbench.suites.epd import base, find_placement
from workbench.suites.faults import Fault, Log, brief
from workbench.suites.fen import read_fen, read_move
from workbench.suites.position import Position
from workbench.suites.streams import Lines

MAX_GAME_LINES = 100_000
TAG = re.compile(r'\s*\[\s*(\w++)(?:\s*["\u201c](.*?)["\u201d]\s*|\s([^"\u201c\[\]]*+))\]')  # quoted, or bare
SURE_TAG = re.compile(r'\s*\[\s*(?:\w++\s*["\u201c].*?["\u201d]\s*\]|Event\s[^\]]*+\]|FEN\s+\w+/)')  # no title or aside
FIRST_MOVE = re.compile(r"\s*1\s*\.?\s*(?:[a-h][34]|N[acfh]3|[a-h][12]-?[a-h][34])\b")
RESULT = re.compile(r"1[-\u2013]0|0[-\u2013]1(?!\d)|1/2(?:[-\u2013]1/2)?|½[-\u2013]½|\*")
MARK = re.compile(r"[{}();[]")
MARK_BUT_TAG = re.compile(r"[{}();]")
# A comment that was cut off ends where the next game's tags begin.
COMMENT_END = re.compile(
    r"""}|^\[(?=Event\ )
    |\[(?=(?:Event\s|(?:Site|Date|Round|White|Black|Result|FEN|SetUp)\s+")[^][{}]*+](?:\s*\[[^][{}]*+]){0,30}+\s*$)""",
    re.VERBOSE,
)
NULL_MOVES = ("--", "Z0", "0000", "@@@@")
MOVE = re.compile(
    r"0[-\u2013]0(?:[-\u2013]0)?|(?<!\+)--(?!\+)|[^\W\d_][\w=:/\u00d7\u2013-]*|[♔-♟][\w=:-]*|\b0000\b|@@@@"
)
FORFEIT = re.compile(r"0[-\u2013:]0|[-+\u2013][-\u2013/:]?[-+\u2013]")  # results outside the standard
PASSANT = re.compile(r"e\.p\.?| ep\b")
MARKS = str.maketrans("0", "O", "x=:-")
EXERCISE = re.compile(r"exercise|puzzle|problem|tactic|solution|\bmate in\b|\bto (move|play)\b", re.IGNORECASE)
FIRST_GAMES = 20  # that show what a file holds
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
                if word in NULL_MOVES:
                    log.note("cut short", self.place, f"game {self.number} ends before its null move, {word}")
                    return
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


def _drop_result(text: list[tuple[int, str]], result: str) -> None:
    """A last word that repeats the Result tag is no move, though 0-0 looks like one."""
    number, line = text[-1]
    *moves, last = line.split() or [""]
    if last.replace("\u2013", "-") == result.replace("\u2013", "-"):
        text[-1] = number, " ".join(moves)


class _Cutter:
    """Takes lines and gathers games, leaving out comments and variations."""

    def __init__(self, name: str) -> None:
        self.game = Game(name, 1)
        self.done: list[Game] = []
        self.comment = self.variation = 0  # the line on which one opened
        self.depth = 0

    def finish(self, *, ended: bool = False) -> None:
        """`ended` by a standard result."""
        game = self.game
        if opened := self.comment or self.variation:
            game.line = opened
            game.fault = f"a {'comment' if self.comment else 'variation'} is not closed"
        if not ended and game.text and FORFEIT.fullmatch(result := game.tags.get("result", "")):
            _drop_result(game.text, result)
        if game.tags or game.text or game.fault:
            self.done.append(game)
            self.game = Game(game.name, game.number + 1)
        self.comment = self.variation = self.depth = 0

    def take(self, number: int, line: str) -> None:
        if not line or (line[0] in "%#" and not self.comment):
            return
        at = 0
        marks = MARK
        if line[0] == "[" and not self.comment:  # most lines are one tag, or plain moves
            at = self._tag(number, line, 0) or 0
        elif not (self.comment or self.depth or MARK.search(line) or line.isspace()):
            return self._moves(number, line)
        while at < len(line):
            mark = (COMMENT_END if self.comment else marks).search(line, at)
            text = line[at : mark.start() if mark else None]
            if text and not (self.comment or self.depth or text.isspace()):
                self._moves(number, text)
            if not mark or mark[0] == ";":
                return
            at = mark.end()
            if mark[0] == "[":
                if end := self._tag(number, line, mark.start()):
                    at = end
                else:
                    marks = MARK_BUT_TAG
            elif mark[0] in "{}":
                self.comment = number if mark[0] == "{" else 0
            else:
                self.depth = max(0, self.depth + (1 if mark[0] == "(" else -1))
                self.variation = (self.variation or number) if self.depth else 0

    def _tag(self, number: int, line: str, start: int) -> int | None:
        """Take the tag that begins at `start`, if one does, and say where it ends."""
        in_moves = self.game.text or self.comment or self.depth
        tag = TAG.match(line, start)
        if tag and (not in_moves or SURE_TAG.match(line, start)):
            name = tag[1].lower()
            if in_moves or (name in self.game.tags and name in ("event", "fen", "white")):
                self.finish()
            self.game.line = self.game.line or number
            self.game.tags[name] = tag[3].strip().strip("'") if tag[2] is None else tag[2].replace('\\"', '"')
            if name == "fen":
                self.game.fen_line = number
            return tag.end()
        if not in_moves and line[:start].rstrip()[-1:] in ("", "]"):
            self.game.line = number
            self.game.fault = f"the tag {brief(line[start:].strip())} is damaged"
            return len(line)
        return None

    def _moves(self, number: int, text: str) -> None:
        if self.game.text and not self.game.tags and FIRST_MOVE.match(text):  # bare lines of moves with no results
            self.finish()
        for index, part in enumerate(RESULT.split(text)):
            if index:
                self.finish(ended=True)
            if self.game.text or MOVE.search(part) or (self.game.tags and FORFEIT.fullmatch(part.strip())):
                self.game.line = self.game.line or number
                self.game.text.append((number, part))


def read_games(name: str, lines: Lines, log: Log) -> Iterator[Game]:
    cutter = _Cutter(name)
    last = 0
    for number, line in lines:
        cutter.take(number, line)
        if cutter.done:
            yield from (game for game in cutter.done if not _passed_over(game, log))
            cutter.done.clear()
            last = number
        elif number - last > MAX_GAME_LINES:
            raise InputError(f"{name}:{number}: a game is longer than the limit of {MAX_GAME_LINES:,} lines")
    cutter.finish()
    yield from (game for game in cutter.done if not _passed_over(game, log))


def _passed_over(game: Game, log: Log) -> bool:
    """A game that was not played, or text between games with neither a tag nor a square in it."""
    if game.fault or game.tags.get("fen", "").strip() or (game.text and FIRST_MOVE.match(game.text[0][1])):
        return False
    if game.tags:
        first = next((word for _, text in game.text for word in _words(text)), None)
        is_forfeit = first and FORFEIT.fullmatch(first)  # nobody castles at the first move
        if first and not is_forfeit and first not in NULL_MOVES:
            return False
        log.note("ignored", game.place, f"game {game.number}, which has no moves")
        return True
    text = " ".join(text for _, text in game.text).strip()
    if find_placement(text) or re.search(r"[a-h][1-8]\b", text):
        return False
    log.note("ignored", game.place, f"the text {brief(text)}")
    return True


def _is_over(game: Game) -> bool:
    """By the rules of chess, after its moves."""
    try:
        *_, board = game.boards(Log(True))
    except Fault:
        return False
    return bool(board.move_stack) and board.is_game_over()


def read_pgn(name: str, lines: Lines, log: Log) -> Iterator[Position]:
    """Each game's last position, as its first position and its moves; but of an exercise, its first position.

    An exercise begins at a FEN tag. Either a tag calls it one, or it ends the game, as all the file's first games do.
    Other games in such a file are refused, since nothing is left to search.
    """
    games = read_games(name, lines, log)
    head = list(islice(games, FIRST_GAMES))
    all_are_over = all(map(_is_over, head))
    for game in chain(head, games):
        place = game.place
        try:
            *_, board = game.boards(log)
        except Fault as fault:
            log.refuse(game.place, fault)
            continue
        tags = {tag: game.tags[tag] for tag in KEPT_TAGS if game.tags.get(tag, "").strip("?.*")}
        moves = tuple(move.uci() for move in board.move_stack)
        first = board.root().fen(en_passant="fen")
        is_called_one = any(EXERCISE.search(f"{tag} {value}") for tag, value in game.tags.items())
        if moves and first.split()[0] != chess.STARTING_BOARD_FEN and (all_are_over or is_called_one):
            yield Position(first, (), base(place), game.key, moves[:1], tags=tags, source=place)
        elif all_are_over and board.is_game_over():
            log.refuse(
                place,
                Fault(f"game {game.number} is over; to draw positions from games, use `positions build`"),
            )
        else:
            yield Position(first, moves, base(place), game.key, tags=tags, source=place)
