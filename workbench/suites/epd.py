"""One position a line: EPD, lists of FENs, and UCI's `position` commands."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path

import chess

from workbench.errors import InputError
from workbench.files import write_whole
from workbench.suites.faults import Fault, Log, brief
from workbench.suites.fen import MAX_COUNTER, read_fen, read_move, set_counters
from workbench.suites.opcodes import BOARD, OWN, QUOTES, quote, read_operations
from workbench.suites.position import MATE_TARGET, Position
from workbench.suites.streams import MAX_GAP, Lines, plain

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
MATE_AS_MOVE = re.compile(r"(?<![^\s,])[#M] ?([+-]?[0-9]{1,3})(?![^\s,])")  # bm #2
NUMERIC = re.compile(r"(?:ac[dns]|ce|dm|rc|D\d+) [+-]?[0-9]{1,30}(?:\.[0-9]+)?")  # an opcode and its number


def read_epd(name: str, lines: Lines, log: Log) -> Iterator[Position]:
    last = 0
    for number, line in lines:
        if number - last > MAX_GAP:
            raise InputError(f"{name}:{number}: no position in {MAX_GAP:,} lines in a row")
        line = line.strip()
        place = f"{name}:{number}"
        if line.startswith(";") and PLACEMENT.match(line, 1):  # it might be an empty cell, and no comment
            log.note("ignored", place, "a position after ';'")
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
    log.note("ignored", place, f"the text {brief(line)}")


def find_placement(line: str) -> re.Match[str] | None:
    for found in PLACEMENT.finditer(line):
        if 2 * sum(map(found[0].count, "12345678/pnbrqkPNBRQK")) > len(found[0]) + 7:
            return found
    return None


def read_line(line: str, place: str, log: Log, columns: Mapping[str, str] | None = None) -> Position | None:
    """The line's position, or None if it has none. `columns` are further operations, from a table."""
    label = ""
    if found := START.match(line):
        placement = chess.STARTING_BOARD_FEN
        rest = " w KQkq - 0 1 " + line[found.end() :]
    elif found := PLACEMENT.match(line) or find_placement(line):
        placement = found[0]
        rest = line[found.end() :]
        label = _label(line[: found.start()])
    else:
        return None
    if len(rest) > MAX_OPERATIONS:
        raise Fault(f"more than the limit of {MAX_OPERATIONS:,} characters follow the position")
    repairs: list[str] = []
    board, fields, rest = read_fen(placement, rest, repairs)
    operations = {**read_operations(rest), **(columns or {})}
    set_counters(board, operations.pop("hmvc", None), operations.pop("fmvn", None))
    if "reached_from" in operations:
        board, fields = _retrace(board, operations.pop("reached_from"), repairs)
    first = board.root() if board.move_stack else board
    fen = f"{fields} {first.halfmove_clock} {first.fullmove_number}"
    if "moves" in operations:
        _play(board, operations.pop("moves"))
    moves = tuple(move.uci() for move in board.move_stack)
    _read_mate(operations, repairs)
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
        raise Fault(f"{brief(prefix)} stands before the position, and cannot be read as its label")
    marks = QUOTES + " \t',;|:=([{"
    found = LABEL.match(prefix.rstrip(marks) + " " * prefix.strip().isdigit())
    return found["id"].strip(marks) if found else ""


def _words(text: str) -> list[str]:
    """The moves in an operand, without their numbers and detached marks."""
    text = re.sub(r"(?<=[18]) ?= ?(?=[QRBN]\b)", "=", re.sub(r"(?<!\w)\d+\.+", " ", text))
    words = re.findall(r"""[^\s,;|"'\[\]]+""", text)
    return [word for word in words if any(map(str.isalnum, word)) and word not in ("e.p.", "ep", "or", "bm")]


def _play(board: chess.Board, text: str) -> None:
    for word in _words(text):
        try:
            board.push(read_move(board, word))
        except Fault as fault:
            raise Fault(f"in the moves after the FEN, {fault}") from None


def _retrace(root: chess.Board, text: str, repairs: list[str]) -> tuple[chess.Board, str]:
    """The root again, with the moves of "FEN moves ..." on its stack, and that FEN's first four fields."""
    placement = text.partition(" ")[0]
    try:
        board, fields, moves = read_fen(placement, text.removeprefix(placement), repairs)
        _play(board, moves.strip().removeprefix("moves"))
    except Fault as fault:
        raise Fault(f"reached_from: {fault}") from None
    if board.epd() != root.epd():
        raise Fault("the moves of reached_from lead to another position")
    return board, fields


def _read_mate(operations: dict[str, str], repairs: list[str]) -> None:
    """Some suites give a mate's distance among the best moves."""
    if found := MATE_AS_MOVE.search(operations.get("bm", "")):
        operations["bm"] = operations["bm"].replace(found[0], " ", 1)
        operations.setdefault("dm", found[1])
    if operations.get("dm") and not MATE_TARGET.fullmatch(operations["dm"]):
        repairs.append(f"dm {brief(operations['dm'])} is not a whole number of moves, and is ignored")


def _choices(board: chess.Board, name: str, text: str, repairs: list[str]) -> tuple[str, ...]:
    moves = []
    for word in _words(text) if text else ():
        try:
            moves.append(read_move(board, word).uci())
        except Fault as fault:
            repairs.append(f"{name} {fault} and is dropped")
    return tuple(dict.fromkeys(moves))


def _is_line(board: chess.Board, text: str) -> bool:
    """Whether any program would read the text as moves in a row."""
    if re.fullmatch(r"[A-Ra-h][\w=+#-]*(?: [A-Ra-h][\w=+#-]*)*", text):
        with suppress(ValueError):
            board = board.copy(stack=False)
            return all(board.push_san(word) for word in text.split())
    return False


def _operation(root: chess.Board, name: str, text: str) -> str:
    """Numbers and moves stand bare, as the standard has them, and all else in quotes."""
    if name.lower() in OWN or not (name[:1].isalpha() and re.fullmatch(r"\w+", name)):
        raise ValueError(f"the tag {name!r} cannot be an EPD opcode")
    takes_moves = name == "pv" or (name in ("pm", "sm") and " " not in text)
    is_bare = NUMERIC.fullmatch(f"{name} {text}") or (takes_moves and _is_line(root, text))
    return f"{name} {text if is_bare else quote(text)}"


def _operations(position: Position, root: chess.Board) -> Iterator[str]:
    yield from (f"hmvc {min(root.halfmove_clock, MAX_COUNTER)}", f"fmvn {min(root.fullmove_number, MAX_COUNTER)}")
    for name, moves in (("bm", position.best_moves), ("am", position.avoid_moves)):
        if moves:
            yield " ".join([name, *(root.san(root.parse_uci(move)) for move in moves)])
    yield from (f"{name} {quote(text)}" for name, text in (("id", position.id), ("game", position.game)) if text)
    yield from (_operation(root, name, str(text)) for name, text in position.tags.items())
    if position.moves:
        yield f"reached_from {quote(' '.join([position.fen, 'moves', *position.moves]))}"


def epd_line(position: Position) -> str:
    """The line begins with the root, so that other programs see the position that `bm` and `pv` speak of."""
    try:
        root = position.board()
        operations = "; ".join(_operations(position, root))
        if len(operations) > MAX_OPERATIONS - 50:
            raise ValueError(f"its moves and tags are longer than the limit of {MAX_OPERATIONS:,} characters")
    except ValueError as error:
        raise InputError(f"{position.id or position.fen}: {error}") from None
    line = plain(f"{root.epd(en_passant='fen')} {operations};\n")
    return line.encode(errors="replace").decode()  # an id may come from a file's name, which need not be Unicode


def write_epd(positions: Iterable[Position], path: str | Path) -> None:
    """Write standard EPD that `load` reads back with its moves, ids, games and tags."""
    write_whole(Path(path), "".join(map(epd_line, positions)))
