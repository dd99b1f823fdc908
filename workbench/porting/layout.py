"""Which axis of a pasted capture table holds the victims, and which piece each row and column stands for.

An order is a word such as ".PNBRQK", with a dot for padding. Evidence counts in this order: the user's flags, what the
source says, then the table's own shape and values. Where it is missing or at odds, the user is asked.
"""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from workbench.errors import InputError

Table: TypeAlias = NDArray[np.int64]
Filled: TypeAlias = NDArray[np.bool_]  # for each line of an axis, whether it is not all zeros

PIECES = "PNBRQK"
AXES = ("victims", "attackers")
WORDS = dict(zip(("pawn", "knight", "bishop", "rook", "queen", "king"), PIECES, strict=True))
WORDS |= dict.fromkeys(("none", "empty", "nopiece", "null", "pad", "padding", "unused"), ".")
VICTIM = r"(?:victim|captured|target)"
ATTACKER = r"(?:attacker|aggressor|attacking|capturer|capturing|moving|mover)"
ASK_ROWS = "say what the rows are with --rows victims or --rows attackers"
ASK_PIECES = "give the order with --pieces, with a dot for each padding row or column, such as PNBRQK or .PNBRQK"


class Hints(NamedTuple):
    name: str  # the table's
    code: str
    nearby: list[str]  # the comments just above and within the table
    row_labels: list[str]  # the comment on each row's line


def _pieces_in(text: str) -> Iterator[str]:
    """A letter for each word: its piece, or a space."""
    for word in re.findall(r"[A-Za-z]+", re.sub(r"(?i)\bno[ _]?piece(_?type)?\b", "none", text)):
        yield word if word in list(PIECES) else WORDS.get(word.lower().removesuffix("s"), " ")


def _orders_in(text: str) -> list[str]:
    """Runs of five or six different pieces."""
    runs = "".join(_pieces_in(re.sub(r"\b([PNBRQK]{5,6})\b", lambda word: " ".join(word[0]), text))).split()
    return [run for run in runs if sorted(run.replace(".", "")) in (sorted(PIECES), sorted(PIECES[:5]))]


def _said_rows(hints: Hints) -> set[str]:
    text = "\n".join(hints.nearby)
    said = set()
    used = re.findall(rf"\b{re.escape(hints.name)}\s*(\[[^\n;=]*\])", hints.code) if hints.name else []
    for rows, first, second in (("victims", VICTIM, ATTACKER), ("attackers", ATTACKER, VICTIM)):
        patterns = [rf"\[[^][\n]*{first}[^][\n]*\]\s*\[[^][\n]*{second}", rf"^\W*{first}s?:[^\n]*;\s*{second}s?:"]
        for axis, role in (("row", first), ("col(?:umn)?", second)):
            patterns += [rf"\b{axis}s?\s*(?:are|is|[:=]|->)?\s*(?:the\s+)?{role}", rf"{role}s?\s+(?:\(|in |by ){axis}"]
        labelled = hints.row_labels and all(re.match(rf"(?i)\W*{first}", label) for label in hints.row_labels)
        if labelled or re.search("|".join(patterns), "\n".join([text, *used]), re.IGNORECASE | re.MULTILINE):
            said.add(rows)
    return said


def find_rows(table: Table, hints: Hints, place: str) -> tuple[str, str]:
    """What the rows are, and how that is known."""
    filled = int(table.any(axis=1).sum()), int(table.any(axis=0).sum())
    shown = {(5, 6): {"victims"}, (6, 5): {"attackers"}}.get(filled, set())  # no king is ever a victim
    said = _said_rows(hints)
    if len(said | shown) != 1:
        cause = "the clues in the source disagree on" if said else "nothing in the source shows"
        raise InputError(f"{place}: {cause} which axis holds the victims; {ASK_ROWS}")
    return (
        (said | shown).pop(),
        "the source says so" if said else "from the shape, since a king is never a victim",
    )


def parse_orders(value: str, place: str = "pieces") -> tuple[str, str]:
    """The rows' order and the columns', from one word for both or from two with a comma."""
    orders = re.sub(r"[-_0X]", ".", re.sub(r"\s", "", str(value).upper())).split(",")
    if len(orders) > 2 or any(
        sorted(order.replace(".", "")) not in (sorted(PIECES), sorted(PIECES[:5])) for order in orders
    ):
        raise InputError(f"{place}: expected each of P N B R Q K once, and a dot for padding, not {value!r}")
    return orders[0], orders[-1]


def fit(order: str, filled: Filled, needed: str) -> str | None:
    """The order with one letter for each line of an axis."""
    if not set(needed) <= set(order):
        return None
    for candidate in (order, order.replace("K", "") if "K" not in needed else order):
        if len(candidate) == len(filled):
            return candidate
    return _laid(order.replace(".", ""), filled, needed)


def _laid(letters: str, filled: Filled, needed: str) -> str | None:
    """The pieces in turn on the lines that are filled."""
    letters = letters.replace("K", "") if filled.sum() == len(needed) == 5 else letters
    spare = iter(letters)
    return "".join(next(spare) if line else "." for line in filled) if filled.sum() == len(letters) else None


def _said_orders(hints: Hints, rows: str) -> tuple[list[str], list[str]]:
    """What the source gives for the victims and for the attackers."""
    found: dict[str, list[str]] = {"victims": [], "attackers": [], "": []}
    for part in re.split(rf"(?i)(?={VICTIM}|{ATTACKER})|\n", "\n".join(hints.nearby)):
        role = (
            "victims" if re.match(f"(?i){VICTIM}", part) else "attackers" if re.match(f"(?i){ATTACKER}", part) else ""
        )
        found[role] += _orders_in(part)
    labels = ["".join(_pieces_in(label)).replace(" ", "")[:1] or "." for label in hints.row_labels]
    found[rows] += _orders_in(" ".join(label.replace(".", "none") for label in labels))
    enums = [body for body in re.findall(r"\benum\b[^{;]*\{([^}]*)\}", hints.code) if _counts_up(body)]
    either = found[""] or [order for body in enums for order in _orders_in(body)]
    return found["victims"] or either or found["attackers"], found["attackers"] or either or found["victims"]


def _counts_up(enum: str) -> bool:
    numbers = list(map(int, re.findall(r"=\s*(-?\d{1,9})", enum)))
    return numbers == sorted(numbers)


def _fitted(orders: Iterable[str], filled: Filled, needed: str) -> set[str]:
    return {fitted for order in orders if (fitted := fit(order, filled, needed))}


def cells(table: Table, victims: str, attackers: str) -> Table:
    """Of a table with victims as rows, those of `mvv_lva.table`."""
    return table[np.ix_([victims.index(piece) for piece in PIECES[:5]], [attackers.index(piece) for piece in PIECES])]


def _is_mvv_lva(found: Table) -> bool:
    pawn, knight, bishop, rook, queen = found.mean(axis=1)
    by_attacker = found.mean(axis=0)
    rising = pawn < min(knight, bishop) and max(knight, bishop) < rook < queen
    return bool(rising and by_attacker[0] > by_attacker[1:3].max() and by_attacker[1:3].min() > by_attacker[4])


def find_orders(table: Table, rows: str, given: str | None, hints: Hints, place: str) -> tuple[str, str, str]:
    """The victims' order, the attackers', and how they are known. `table` has victims as rows."""
    axes = (np.asarray(table.any(axis=1)), PIECES[:5]), (np.asarray(table.any(axis=0)), PIECES)
    if given is not None:
        orders = parse_orders(given)[:: 1 if rows == "victims" else -1]
        said = ([orders[0]], [orders[1]])
        how = "given"
    else:
        said = _said_orders(hints, rows)
        how = "the source says so"
    if any(said):
        victims, attackers = (_fitted(orders, *axis) for orders, axis in zip(said, axes, strict=True))
        if len(victims) == len(attackers) == 1:
            found = cells(table, *victims, *attackers)
            is_filled = found.any(axis=0).all() and found.any(axis=1).all()
            loses_nothing = found.any() and np.count_nonzero(found) == np.count_nonzero(table)
            if is_filled or (given and loses_nothing):  # else padding was taken for a piece
                return victims.pop(), attackers.pop(), how
        named = " and ".join(sorted({*said[0], *said[1]}))
        size = f"{table.shape[0]} victims and {table.shape[1]} attackers"
        raise InputError(f"{place}: {named} does not settle the order of the table's {size}; {ASK_PIECES}")
    for order in (PIECES, PIECES[::-1]):
        taken, taking = (_laid(order, *axis) for axis in axes)
        if not taken or not taking:
            continue
        aligned = taking.startswith(taken.rstrip(".")) or taking.endswith(taken.lstrip("."))
        if aligned and _is_mvv_lva(cells(table, taken, taking)):
            return taken, taking, "from the values, which cannot tell knight from bishop; --pieces overrides it"
    raise InputError(f"{place}: nothing in the source shows the order of the pieces; {ASK_PIECES}")
