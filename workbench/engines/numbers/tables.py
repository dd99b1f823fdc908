"""The cells of an array in a source, and which of them are one number, since they differ only in colour."""

import re
from collections import defaultdict

from workbench.engines.numbers.literals import Spot, only_number

TABLE_SIZES = range(5, 17)
LIST_SIZES = range(12, 17)  # of a list that has a cell for each piece of each colour
LEAST_PIECES = 5

Index = tuple[int, ...]


def cells_in(code: str, start: int, end: int) -> dict[Index, Spot]:
    """The numbers within nested brackets. What has a name in it, or is repeated as in Rust's `[0; 7]`, stays."""
    cells = {}
    index: list[int] = []
    for mark in re.compile(r"[][(){},]").finditer(code, start, end):
        if index and mark[0] not in "[({" and (spot := only_number(code, start, mark.start())):
            cells[tuple(index)] = spot
        if mark[0] in "[({":
            index.append(0)
        elif mark[0] == ",":
            index[-1] += 1
        elif len(index) > 1:
            index.pop()
        else:
            break
        start = mark.end()
    while cells and all(len(index) > 1 and index[0] == 0 for index in cells):  # as in `np.array([...])`
        cells = {index[1:]: spot for index, spot in cells.items()}
    return cells


def shaped(cells: dict[Index, Spot], sizes: list[int]) -> dict[Index, Spot]:
    """A flat list as the table that it is declared to be, or that its length makes likely."""
    if any(len(index) != 1 for index in cells):
        return cells
    width = sizes[1] if len(sizes) == 2 else {size**2: size for size in (6, 7, 12, 13)}.get(len(cells))
    return {divmod(index[0], width): spot for index, spot in cells.items()} if width else cells


def tied_in_a_table(cells: dict[Index, Spot]) -> dict[Index, list[Spot]]:
    """In a capture table: without its padding, and with the cells that differ only in colour together."""
    shape = [max(index[axis] for index in cells) + 1 for axis in (0, 1)] if {len(at) for at in cells} == {2} else [0]
    if not all(size in TABLE_SIZES for size in shape):
        return {index: [spot] for index, spot in cells.items()}
    filled = [{index[axis] for index, spot in cells.items() if spot.value} for axis in (0, 1)]
    strides = [size if size < 11 else 6 if size < 14 else 8 for size in shape]
    groups = defaultdict(list)
    for index, spot in cells.items():
        is_padding = not (index[0] in filled[0] and index[1] in filled[1]) or (strides != shape and not spot.value)
        if not is_padding:
            groups[index[0] % strides[0], index[1] % strides[1], spot.value].append(index)
    return {group[0]: [cells[index] for index in group] for group in groups.values()}


def tied_in_a_list(cells: dict[Index, Spot]) -> list[tuple[int, int]]:
    """In a list with the same scores for both colours, return each piece's two places. Zeros are padding.

    For any other array, return nothing.
    """
    if len(cells) not in LIST_SIZES or any(len(index) != 1 for index in cells):
        return []
    values = {place: spot.value for (place,), spot in cells.items() if spot.value}
    places = list(values)
    pieces = len(places) // 2
    in_halves = list(zip(places[:pieces], places[pieces:], strict=False))
    in_turns = list(zip(places[::2], places[1::2], strict=False))
    if len(places) % 2 or not LEAST_PIECES <= pieces <= 6 or len(set(values.values())) < 3:
        return []
    for pairs in (in_halves, in_turns):
        if all(values[white] == values[black] for white, black in pairs):
            return pairs
    return []
