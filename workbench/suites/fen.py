"""FEN fields and moves, read leniently and checked strictly."""

import re
from functools import lru_cache

import chess

from workbench.suites.faults import Fault, brief

MAX_COUNTER = 9999
RANKS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
SIDES = {chess.WHITE: "White", chess.BLACK: "Black"}
ROOKS = {"K": chess.BB_H1, "Q": chess.BB_A1, "k": chess.BB_H8, "q": chess.BB_A8}

DASHES = "\u2010\u2011\u2012\u2013\u2014\u2212"
FIELDS = re.compile(
    rf"""(?:[\s_]+(?P<side>[wbWB])(?![^\s_;,"'{DASHES}-]))?
    (?:[\s_]*(?P<castling>[{DASHES}-]|[KQkqA-Ha-h]{{1,4}}(?![^\s_;,"'{DASHES}-])))?
    (?:[\s_]*(?P<passant>[{DASHES}-]|[a-hA-H][1-8](?![^\W_])))?
    (?:\s+[{DASHES}-]+(?=\s|$|[^\W\d]))*+   # spare dashes
    (?:[\s_]*(?P<clock>(?<=[\s_])-?[0-9]+|(?<=-)[0-9]+)(?![^\s_;,"'|\])])
       (?:[\s_]+(?P<number>-?[0-9]+)(?![^\W_]|[./-][0-9]))?)?""",
    re.VERBOSE,
)
AFTER_FIELDS = re.compile(r"""\s*(?:$|[;,"']|[0-9]+(?:\s|$)|(?:bm|am|id|moves)\s)""")
SPELLINGS = str.maketrans("♔♕♖♗♘♚♛♜♝♞:\u00d7" + DASHES, "KQRBNKQRBNxx" + "-" * len(DASHES), "♙♟()/")


def read_fen(placement: str, rest: str, repairs: list[str]) -> tuple[chess.Board, str, str]:
    """The legal board whose fields begin `rest`, its first four FEN fields, and what follows the fields."""
    board = _place(placement)
    fields = FIELDS.match(rest)
    assert fields  # every part is optional
    side, castling, passant, clock, number = fields.groups()
    rest = rest[fields.end() :]
    if not side:
        raise Fault("the side to move is missing: w or b must follow the pieces")
    board.turn = side in "wW"
    if not castling or not passant:
        _check_omission(board, castling, rest)
        repairs.append("a missing castling or en passant field is read as '-'")
    rights = _castle(board, castling, repairs) if castling and castling.isalpha() else "-"
    passant = passant.lower() if passant and passant.isalnum() else "-"
    board.ep_square = None if passant == "-" else chess.parse_square(passant)
    status = board.status()
    if status & chess.STATUS_INVALID_EP_SQUARE:
        repairs.append(f"the en passant square {passant} is impossible and is dropped")
        board.ep_square = None
        passant = "-"
        status = board.status()
    if status:
        raise Fault(_illegality(board, status))
    set_counters(board, clock, number)
    return board, f"{placement} {side.lower()} {rights} {passant}", rest


def set_counters(board: chess.Board, clock: str | None, number: str | None) -> None:
    if clock:
        board.halfmove_clock = _counter(clock, "halfmove clock")
    if number:
        board.fullmove_number = max(1, _counter(number, "move number"))


def _counter(text: str, name: str) -> int:
    if not (text.isdecimal() and len(text) < 10 and int(text) <= MAX_COUNTER):
        raise Fault(f"the {name} is {brief(text)}; it must be from 0 to {MAX_COUNTER:,}")
    return int(text)


@lru_cache(maxsize=2**16)
def _rank(text: str) -> tuple[int, int]:
    """A rank's width, and its squares in seven bitboards laid end to end: White's, then each piece type's."""
    width = boards = 0
    for letter in text:
        if letter in "123456789":
            width += int(letter)
        elif letter in "PNBRQKpnbrqk":
            boards |= (1 << 64 * chess.PIECE_SYMBOLS.index(letter.lower()) | letter.isupper()) << width
            width += 1
        else:
            raise Fault(f"{letter if letter.isalnum() else repr(letter)} is not a piece letter")
    if width == 8 and re.search(r"\d\d", text):
        raise Fault(f"the rank {text} has two digits in a row")
    return width, boards


def _place(placement: str) -> chess.Board:
    """As `chess.Board(fen)` sets the pieces, but several times as fast and with the cause of a refusal."""
    ranks = placement.split("/")
    if len(ranks) != 8:
        raise Fault(f"the board has {_spelt(len(ranks))} ranks, not eight")
    boards = 0
    for index, text in enumerate(ranks):
        if len(text) > 64:
            raise Fault(f"the {RANKS[7 - index]} rank has far more than eight squares")
        width, squares = _rank(text)
        if width != 8:
            raise Fault(f"the {RANKS[7 - index]} rank has {_spelt(width)} squares, not eight")
        boards = boards << 8 | squares
    board = chess.Board(None)
    white, *types = (boards >> shift & chess.BB_ALL for shift in range(0, 7 * 64, 64))
    board.pawns, board.knights, board.bishops, board.rooks, board.queens, board.kings = types
    board.occupied = sum(types)
    board.occupied_co[chess.WHITE] = white
    board.occupied_co[chess.BLACK] = board.occupied ^ white
    return board


def _spelt(count: int) -> str:
    return NUMBERS[count] if count < len(NUMBERS) else str(count)


def _check_omission(board: chess.Board, castling: str | None, rest: str) -> None:
    """Fields may be left out, unless the line may have been cut off and castling rights lost with them."""
    name = "en passant" if castling else "castling"
    if not AFTER_FIELDS.match(rest):
        raise Fault(f"{brief(rest.split()[0])} is not a valid {name} field")
    board.castling_rights = chess.BB_CORNERS
    if castling != "-" and set(board.castling_xfen()) - set(castling or "") - {"-"}:
        raise Fault(f"the {name} field is missing")
    board.castling_rights = chess.BB_EMPTY


def _castle(board: chess.Board, field: str, repairs: list[str]) -> str:
    """Give the board those of the rights that its kings and rooks allow, and return them as a FEN field."""
    claimed = field.translate(str.maketrans("HAha", "KQkq"))
    board.castling_rights = sum(ROOKS.get(right, 0) for right in set(claimed))
    board.castling_rights = board.clean_castling_rights()
    rights = "".join(right for right, rook in ROOKS.items() if board.castling_rights & rook)
    if lost := "".join(letter for letter, right in zip(field, claimed, strict=True) if right not in rights):
        if lost.strip("KQkq"):
            raise Fault(f"Chess960 castling rights ({field}) with king and rooks off their standard squares")
        repairs.append(f"castling rights {lost} are impossible and are dropped")
    return rights or "-"


def _illegality(board: chess.Board, status: chess.Status) -> str:
    for colour, side in SIDES.items():
        if (kings := len(board.pieces(chess.KING, colour))) != 1:
            return f"{side} has {_spelt(kings)} king{'s' * (kings > 1)}"
    if status & chess.STATUS_PAWNS_ON_BACKRANK:
        return f"a pawn stands on the {'eighth' if board.pawns & chess.BB_RANK_8 else 'first'} rank"
    if chess.square_distance(*chess.SquareSet(board.kings)) == 1:
        return "the kings stand next to each other"
    if status & chess.STATUS_OPPOSITE_CHECK:
        return f"{SIDES[not board.turn]} is in check but {SIDES[board.turn]} is to move"
    if status & chess.STATUS_TOO_MUCH_MATERIAL:
        return "a side has more material than promotions can give"
    return f"{SIDES[board.turn]} is in a check that no move can have given"


def read_move(board: chess.Board, word: str) -> chess.Move:
    """A legal move in SAN, long algebraic or UCI, with any of the usual marks."""
    move: chess.Move | None
    try:
        move = board.parse_san(word)
    except chess.AmbiguousMoveError:
        raise Fault(f"{word} is ambiguous") from None
    except ValueError:
        move = _respelt(board, word)
    if not move:
        raise Fault(f"{word if len(word) < 20 and word.isprintable() else brief(word)} is not a legal move")
    return move


def _respelt(board: chess.Board, word: str) -> chess.Move | None:
    plain = re.sub(r"e\.?p\.?$", "", word.translate(SPELLINGS).rstrip("+#!?=-.")).removeprefix("P")
    if re.fullmatch(r"[0oO](-?[0oO]){1,2}", plain):
        plain = "-".join("O" * len(plain.replace("-", "")))
    found = set()
    for spelling in {plain, plain.lower(), plain.capitalize()} if plain.isupper() or plain.islower() else {plain}:
        try:
            found.add(board.parse_san(spelling))
        except ValueError:
            continue
    return found.pop() if len(found) == 1 else None
