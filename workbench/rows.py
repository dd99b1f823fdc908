"""Rows as CSV, JSON or aligned text. Users' text stays text in each."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame, Series

Row = dict[str, Any]  # None stands for a missing value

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


def cells_of(column: "Series") -> list[Any]:
    """As Python's own values, with None for a missing one."""
    return column.astype(object).where(column.notna(), None).tolist()


def _aligned(name: str, cells: Sequence[object], kind: str) -> list[str]:
    spell = {"f": "{:.3f}", "i": "{:,}"}.get(kind, "{}").format
    texts = [one_line(name), *("" if cell is None else one_line(spell(cell)) for cell in cells)]
    width = max(map(len, texts))
    return [text.rjust(width) if kind in "fi" else text.ljust(width) for text in texts]


def as_text(rows: "DataFrame", max_rows: int | None = None) -> str:
    """Numbers to the right, words to the left, and nothing where a value is missing."""
    shown = rows[:max_rows]
    columns = [_aligned(str(name), cells_of(own), own.dtype.kind) for name, own in shown.items()]
    lines = ["  ".join(row).rstrip() for row in zip(*columns, strict=True)]
    if len(shown) < len(rows):
        lines.append(f"... and {len(rows) - len(shown):,} more rows; --csv writes them all")
    return "\n".join(lines)
