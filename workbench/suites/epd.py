"""One position a line: EPD, lists of FENs, and UCI's `position` commands."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

import chess

from workbench.errors import InputError
from workbench.files import write_whole
from workbench.suites.faults import Fault, Log, brief
from workbench.suites.fen import read_fen, read_move, set_counters
from workbench.suites.opcodes import BOARD, OWN, QUOTES, quote, read_operations
from workbench.suites.position import Position
from workbench.suites.streams import MAX_GAP, Lines

MAX_OPERATIONS = 50_000  # characters
COMMENTS = ("#", "//", ";", "%")
# A word with six slashes or more, sound or not, unless it is an address or a path.
PLACEMENT = re.compile(r"""(?<![^\s"'\u201c,;|:=(\[{.)])\w[\w~?*+-]*+(?:/[\w~?*+\[\]-]*+){6,}""")
START = re.compile(r"""\s*["']?(?:position\s+)?startpos\b""", re.IGNORECASE)
LABEL = re.compile(r"(?:\d+\s*[.):]?\s|\d+[.):]|\W)*+(?P<id>.*?)(?:\b(?:position\s+fen|setboard|fen|epd))?$", re.I)
DEBRIS = re.compile(
    r"""(?<!\S)[wb]\s+(?:-|[KQkq]{1,4})(?:\s|$)          # the fields after the pieces
    |(?<![\w/.])(?=[1-8/]{0,64}[pnbrqkPNBRQK])[1-8pnbrqkPNBRQK]{1,8}(?:/[1-8pnbrqkPNBRQK]{1,8}){2}
    |^[1-8pnbrqkPNBRQK]{1,8}/[1-8pnbrqkPNBRQK/]*+(?![\w.])(?<!\d\d)   # the first ranks
    |(?<!\S)(?=\S{0,8}[1-8])[1-8pnbrqkPNBRQK\\|]{16}     # ranks without their slashes
    |^(?:bm|am|id|c\d|D\d+)\s[^;]*+;|\sbm\s[^;]{2,20};   # operations""",
    re.VERBOSE,
)
WORD = re.compile(r"[^\W\d_pnbrqkwPNBRQK]")


def read_epd(name: str, lines: Lines, log: Log) -> Iterator[Position]:
    last = 0
    for number, line in lines:
        if number - last > MAX_GAP:
            raise InputError(f"{name}:{number}: no position in {MAX_GAP:,} lines in a row")
        line = line.strip()
        place = f"{name}:{number}"
        if line.startswith(";") and PLACEMENT.match(line, 1):  # it might be an empty cell, and no comment
            log.note("passed over", place, "a position after ';'")
        if not line or line.startswith(COMMENTS):
            continue
        try:
            if position := read_line(line, place, log):
                last = number
                yield position
            else:
                pass_over(line, place, log, title=not last)
        except Fault as fault:
            last = number
            log.refuse(place, fault)


def pass_over(line: str, place: str, log: Log, *, title: bool) -> None:
    """Let a line of prose go with a note, and a ruled line without one, but never the remains of a position."""
    if not any(map(str.isalnum, line)):
        return
    if DEBRIS.search(line) or BOARD.search(line) or not (WORD.search(line) or (title and line.isdigit())):
        raise Fault(f"{brief(line)} is not a whole position: the pieces must be eight ranks joined by '/'")
    log.note("passed over", place, f"the text {brief(line)}")


def find_placement(line: str) -> re.Match[str] | None:
    for found in PLACEMENT.finditer(line):
        if 2 * sum(map(found[0].count, "12345678/pnbrqkPNBRQK")) > len(found[0]) + 7:
            return found
    return None


def read_line(line: str, place: str, log: Log, columns: Mapping[str, str] | None = None) -> Position | None:
    """The line's position, or None if it has none. `columns` are further operations, from a table."""
    label = ""
    if found := START.match(line):
        placement, rest = chess.STARTING_BOARD_FEN, " w KQkq - 0 1 " + line[found.end() :]
    elif found := PLACEMENT.match(line) or find_placement(line):
        placement, rest, label = found[0], line[found.end() :], _label(line[: found.start()])
    else:
        return None
    if len(rest) > MAX_OPERATIONS:
        raise Fault(f"more than the limit of {MAX_OPERATIONS:,} characters follow the position")
    repairs: list[str] = []
    board, fields, rest = read_fen(placement, rest, repairs)
    operations = {**read_operations(rest), **(columns or {})}
    set_counters(board, operations.pop("hmvc", None), operations.pop("fmvn", None))
    fen = f"{fields} {board.halfmove_clock} {board.fullmove_number}"
    moves = _play(board, operations.pop("moves")) if "moves" in operations else ()
    best, avoid = (_choices(board, name, operations.pop(name, ""), repairs) for name in ("bm", "am"))
    game = operations.pop("game", "")
    if game.isdecimal():  # every file has its own game 1
        game = f"{place.rpartition(':')[0]}#{game}"
    for repair in repairs:
        log.note("repaired", place, repair)
    return Position(fen, moves, operations.pop("id", "") or label or base(place), game, best, avoid, operations, place)


def base(place: str) -> str:
    return place.replace("\\", "/").rpartition("/")[2]


def _label(prefix: str) -> str:
    """The name in what stands before the pieces, less any line number, quote or command."""
    if not prefix:
        return ""
    if len(prefix) > 500 or DEBRIS.search(prefix):
        raise Fault(f"{brief(prefix)} stands before the position")
    marks = QUOTES + " \t',;|:=([{"
    found = LABEL.match(prefix.rstrip(marks) + " " * prefix.strip().isdigit())
    return found["id"].strip(marks) if found else ""


def _words(text: str) -> list[str]:
    """The moves in an operand, without their numbers and detached marks."""
    text = re.sub(r"(?<=[18]) ?= ?(?=[QRBN]\b)", "=", re.sub(r"(?<!\w)\d+\.+", " ", text))
    words = re.findall(r"""[^\s,;|"'\[\]]+""", text)
    return [word for word in words if any(map(str.isalnum, word)) and word not in ("e.p.", "ep", "or", "bm")]


def _play(board: chess.Board, text: str) -> tuple[str, ...]:
    for word in _words(text):
        try:
            board.push(read_move(board, word))
        except Fault as fault:
            raise Fault(f"in the moves after the FEN, {fault}") from None
    return tuple(move.uci() for move in board.move_stack)


def _choices(board: chess.Board, name: str, text: str, repairs: list[str]) -> tuple[str, ...]:
    moves = []
    for word in _words(text) if text else ():
        try:
            moves.append(read_move(board, word).uci())
        except Fault as fault:
            repairs.append(f"{name} {fault} and is dropped")
    return tuple(dict.fromkeys(moves))


def epd_line(position: Position) -> str:
    *fields, clock, number = position.fen.split()
    operations = [f"hmvc {clock}", f"fmvn {number}"]
    if position.moves:
        operations.append(f"moves {quote(' '.join(position.moves))}")
    for name, moves in (("bm", position.best_moves), ("am", position.avoid_moves)):
        if moves:
            board = position.board()
            operations.append(" ".join([name, *(board.san(board.parse_uci(move)) for move in moves)]))
    operations += [f"{name} {quote(text)}" for name, text in (("id", position.id), ("game", position.game)) if text]
    for name, text in position.tags.items():
        if name.lower() in OWN or not re.fullmatch(r"[^\W\d]\w*", name):
            raise InputError(f"{position.id or position.fen}: the tag {name!r} cannot be an EPD opcode")
        operations.append(f"{name} {quote(str(text))}")
    return f"{' '.join(fields)} {'; '.join(operations)};\n"


def write_epd(positions: Iterable[Position], path: str | Path) -> None:
    """Write standard EPD that `load` reads back with its moves, ids, games and tags."""
    write_whole(Path(path), "".join(map(epd_line, positions)))
