"""Tables with a FEN column, as spreadsheets and pandas save them."""

import csv
import re
from collections.abc import Iterator

from workbench.errors import InputError
from workbench.suites.epd import COMMENTS, find_placement, pass_over, read_line
from workbench.suites.faults import Fault, Log, brief
from workbench.suites.opcodes import BOARD, opcode
from workbench.suites.position import Position
from workbench.suites.streams import Lines

SEPARATORS = ",;\t|"
FEN_COLUMNS = (r"fen", r"epd", r"fen_\w+|\w+_fen|fenstring", r"position|board")  # the best name first
ALIASES = {
    "id": r"name|puzzle_?id|position_?id",
    "bm": r"best_?moves?|best",
    "am": r"avoid_?moves?",
    "game": r"game_?id|game_?url",
}


PUZZLE = re.compile(r"\w+,[^,]+ [wb] [^,]+,(?:[a-h][1-8][a-h][1-8][nbrq]? ?){2,}(?:,|$)")  # a row of Lichess's file
PUZZLE_HEADER = "PuzzleId,FEN,Moves,Rating,RatingDeviation,Popularity,NbPlays,Themes,GameUrl,OpeningTags"


def separator_of(header: str, row: str) -> str | None:
    """The separator, if `header` names a FEN column of `row` and is not a mere title such as "FEN list, part 2"."""
    if len(header) + len(row) > csv.field_size_limit() or not re.search(r"(?i)fen|epd|position|board", header):
        return None
    for separator in sorted(SEPARATORS, key=header.count, reverse=True):
        names = _names(header, separator)
        cells = _cells(row, separator)
        if len(names) > 1 and len(cells) > 1 and (column := _fen_column(names)) is not None:
            fits = len(names) == len(cells) and find_placement(cells[column])
            return separator if fits or ("fen" in names and not header.startswith("#")) else None
    return None


def _cells(line: str, separator: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])


def _names(header: str, separator: str) -> list[str]:
    names = [re.sub(r"\W+", "_", cell).strip("_") for cell in _cells(header, separator)]
    return [opcode(name if name[:1].isalpha() else f"column_{name or index}") for index, name in enumerate(names, 1)]


def _fen_column(names: list[str]) -> int | None:
    return next((i for pattern in FEN_COLUMNS for i, name in enumerate(names) if re.fullmatch(pattern, name)), None)


def _opcodes(names: list[str]) -> list[str]:
    if {"puzzleid", "puzzle_id", "ratingdeviation"} & set(names):  # Lichess's puzzles
        names = ["puzzle_moves" if name == "moves" else name for name in names]
    for own, pattern in ALIASES.items():
        alias = next((name for name in names if re.fullmatch(pattern, name)), None)
        names = names if own in names else [own if name == alias else name for name in names]
    return names


def read_table(name: str, header: str, separator: str, lines: Lines, log: Log) -> Iterator[Position]:
    names = _opcodes(_names(header, separator))
    column = _fen_column(names)
    assert column is not None
    for number, cells in _rows(name, separator, lines):
        place = f"{name}:{number}"
        try:
            if position := _read_row(cells, names, column, place, log):
                yield position
        except Fault as fault:
            log.refuse(place, fault)


def _rows(name: str, separator: str, lines: Lines) -> Iterator[tuple[int, list[str]]]:
    """Each row with the number of its first line, since a quoted cell may hold several."""
    numbers: list[int] = []

    def feed() -> Iterator[str]:
        for number, line in lines:
            # A row may begin with an id such as "#12".
            is_row = line.startswith(separator) or (
                separator in line and re.match(r"#\w+" + re.escape(separator), line)
            )
            if numbers or is_row or not line.lstrip().startswith(COMMENTS):
                numbers.append(number)
                yield line + "\n"

    try:
        for cells in csv.reader(feed(), delimiter=separator, skipinitialspace=True):
            yield numbers[0], [cell.strip() for cell in cells]
            numbers.clear()
    except csv.Error as error:
        raise InputError(f"{name}:{numbers[0]}: not valid CSV: {error}") from None


def _read_row(cells: list[str], names: list[str], column: int, place: str, log: Log) -> Position | None:
    if any("\n" in cell and BOARD.search(cell.partition("\n")[2]) for cell in cells):
        raise Fault("a quote is not closed, so the rows after it run into this one")
    fen = cells[column] if column < len(cells) else ""
    columns = {name: cell for name, cell in zip(names, cells, strict=False) if cell and name != names[column]}
    if extra := " ".join(cells[len(names) :]).strip():
        if BOARD.search(extra):
            raise Fault("a position stands beyond the last column")
        columns["comment"] = f"{columns.get('comment', '')} {extra}".strip()
    if "puzzle_moves" in columns:  # a puzzle's FEN stands before the opponent's move, the first of these
        first, *answer = columns.pop("puzzle_moves").split()
        columns |= {"moves": first, "bm": " ".join(answer[:1]), "solution": " ".join(answer)}
    if position := read_line(fen, place, log, columns):
        return position
    text = " ".join(filter(None, cells))
    is_header = bool(fen) and re.fullmatch("|".join(FEN_COLUMNS), fen, re.IGNORECASE)
    is_prose = not any(cells[1:]) and (len(cells) != len(names) or " " in text)
    is_total = re.match(r"(?i)(grand |sub)?total|sum\b|count\b", text) and not find_placement(text)
    if is_header or is_total or (is_prose and not find_placement(text)) or not any(map(str.isalnum, text)):
        pass_over(text, place, log, title=False)
        return None
    raise Fault(
        f"the {names[column]} column " + (f"holds {brief(fen)}, which is not a position" if fen else "is empty")
    )
