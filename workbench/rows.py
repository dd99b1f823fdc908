"""Rows as CSV, JSON or aligned text. Users' text stays text in each."""

import json
import re
import textwrap
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench.documents import flattened

if TYPE_CHECKING:
    from pandas import DataFrame, Series

Row = dict[str, Any]  # None stands for a missing value

NARROWEST_NAME = 16  # letters
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def encodable(text: str) -> str:
    """Without lone surrogates. In a file's name they stand for bytes that the locale could not decode."""
    mended = re.sub(
        "[\udc80-\udcff]+", lambda run: run[0].encode(errors="surrogateescape").decode(errors="replace"), text
    )
    return mended.encode(errors="replace").decode()


def _with_texts(frame: "DataFrame", change: Callable[[str], str]) -> "DataFrame":
    def changed(cell: object) -> object:
        return change(cell) if isinstance(cell, str) else cell

    frame = frame.copy()
    for name in [name for name in frame if frame[name].dtype.kind == "O"]:
        frame[name] = frame[name].astype(object).map(changed)
    return frame.rename(columns=changed)


def _inert(text: str) -> str:
    """A spreadsheet shows a cell that starts with an apostrophe as text, and never runs it."""
    return f"'{text}" if text.lstrip(" ").startswith(FORMULA_STARTS) else text


def as_csv(frame: "DataFrame") -> str:
    return encodable(_with_texts(frame, _inert).to_csv(index=False, lineterminator="\n"))


def read_csv(path: Path, texts: tuple[str, ...], kinds: Mapping[str, str]) -> "DataFrame":
    """A CSV file of ours, without the apostrophes that kept spreadsheets from running its `texts`."""
    import pandas as pd

    blanks = {name: [""] for name in kinds}
    whole = {name: kind for name, kind in kinds.items() if kind.lower() == "int64"}  # pandas may cut off a fraction
    types = {**kinds, **dict.fromkeys(whole, "float64"), **dict.fromkeys(texts, "str")}
    frame = pd.read_csv(path, dtype=types, keep_default_na=False, na_values=blanks)
    if missing := [name for name in (*texts, *kinds) if name not in frame]:
        raise ValueError(f"{path.name} has no column {missing[0]}")
    if frame.empty:
        raise ValueError(f"{path.name} has no rows")
    for name in whole:
        cells = frame[name].dropna()
        for row, cell in cells[(cells % 1 != 0) | (cells.abs() > 2**53)].items():
            raise ValueError(f"{path.name}, line {row + 2}: {name} is {cell}, which is not a whole number in range")
    frame = frame.astype(whole)
    guard = "^'(?= *[" + "".join(FORMULA_STARTS).replace("-", r"\-") + "])"
    return frame.assign(**{name: frame[name].str.replace(guard, "", regex=True) for name in texts})


def as_json(frame: "DataFrame") -> str:
    rows = json.loads(_with_texts(frame, encodable).to_json(orient="records", double_precision=12))
    return "[\n" + ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows) + "\n]\n"


def printable(text: str) -> str:
    """Without the control characters that could drive a terminal."""
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", "\N{REPLACEMENT CHARACTER}", text)


def one_line(text: str) -> str:
    return printable(re.sub(r"[\t-\r\x85\u2028\u2029]", " ", text))


def with_values(name: str, values: Mapping[str, object]) -> str:
    """The name of a variant. Names get posted, so a file stands in it without its folders."""
    shown = {
        key: Path(value).name if isinstance(value, str | Path) and Path(value).is_absolute() else value
        for key, value in flattened(values)
    }
    return " ".join([name, *(f"{key}={value}" for key, value in shown.items())])


def listed(items: Iterable[object], most: int = 4) -> str:
    """As a sentence lists them."""
    words = list(map(str, items))
    if len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    *first, last = words
    return f"{', '.join(first)} and {last}" if first else last


def cells_of(column: "Series") -> list[Any]:
    """As Python's own values, with None for a missing one."""
    return column.astype(object).where(column.notna(), None).tolist()


def rows_of(frame: "DataFrame") -> list[Row]:
    columns = [cells_of(column) for _, column in frame.items()]
    return [dict(zip(map(str, frame), cells, strict=True)) for cells in zip(*columns, strict=True)]


def frame_of(rows: Iterable[Any], columns: Iterable[str] | None = None) -> "DataFrame":
    """This imports pandas, which is slow, only once it is needed."""
    import pandas as pd

    return pd.DataFrame(list(rows), columns=None if columns is None else list(columns))


def text_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], to_right: Sequence[bool], width: int = 10**6
) -> str:
    """With its columns lined up. Where it is wider than `width`, the names in its first column take more lines."""
    cells = [list(map(one_line, row)) for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    if not widths:
        return ""
    room = width - sum(other + 2 for other in widths[1:])
    widths[0] = max(min(widths[0], max(room, NARROWEST_NAME)), 1)
    lines = []
    for name, *others in cells:
        first, *further = textwrap.wrap(name, widths[0], break_on_hyphens=False) or [""]
        columns = zip([first, *others], widths, to_right, strict=True)
        padded = [text.rjust(size) if is_number else text.ljust(size) for text, size, is_number in columns]
        lines += ["  ".join(padded).rstrip(), *further]
    return "\n".join(lines)


def as_text(rows: "DataFrame", max_rows: int | None = None) -> str:
    """Numbers to the right, words to the left, and nothing where a value is missing."""
    shown = rows[:max_rows]
    columns = []
    for _, column in shown.items():
        spelling = {"f": "{:.3f}", "i": "{:,}"}.get(column.dtype.kind, "{}")
        columns.append(["" if cell is None else spelling.format(cell) for cell in cells_of(column)])
    to_right = [kind.kind in "fi" for kind in shown.dtypes]
    text = text_table(list(map(str, shown)), zip(*columns, strict=True), to_right)
    if len(shown) < len(rows):
        text += f"\n... and {len(rows) - len(shown):,} more rows; --csv writes them all"
    return text
