"""Every `--positions` option reads EPD files, lists of FENs, tables (such as CSV) and PGN.

The format, the compression (gzip, bzip2, xz, zstd or zip) and the encoding are detected from a file's content, not from
its name. The encoding is detected from the first megabyte, and may be UTF-8, Windows-1252, or UTF-16 or UTF-32 with a
byte order mark. In a folder or an archive, only compressed files and files that end in `.epd`, `.fen`, `.pgn`, `.csv`,
`.tsv` or `.txt` are read.

- **EPD or FEN.** A line has four or six FEN fields, which may be in quotes. A line number, a name for the position or
  the words `position fen` may come before them. Lines that begin with `#`, `//`, `;` or `%` are comments.
- **A table** needs a column named `fen`, `epd` or `position`. Its other columns are read as EPD opcodes.
- **PGN.** Each game gives its final position, with the main line as the moves that led to it. An exercise gives its
  first position instead, with its first move as the best move. A game counts as an exercise if it starts from a FEN
  tag, and either its tags have a word such as "puzzle", or the file's first games are all played to the end.

| opcode | meaning |
|---|---|
| `id` | the position's name; by default its file and line |
| `bm`, `am`, `dm` | best moves, moves to avoid, and mate in N. A position is `solved` if a search meets them all |
| `moves` | moves that lead from the line's position to the root of the search. They count for repetitions |
| `reached_from` | `"FEN moves …"`: an earlier position, and the moves from there to the line's position (the root) |
| `hmvc`, `fmvn` | the halfmove clock and the move number, which are the fifth and sixth FEN fields |
| `game` | the game that the position comes from (see below) |
| `D1`, `D2`, … | the expected perft counts at depth 1, 2 and so on |
| any other | kept in `Position.tags` |

Positions with the same `game` are treated as one cluster in statistics, and stay together when a set is split. If
`game` is a plain number, it identifies a game only within its file. Any other name identifies a game across files.

Small faults are repaired, and one warning sums them up. Impossible castling rights, en passant squares and targets
(`bm`, `am`, `dm`) are dropped. A game that contains a null move is read only up to that move. Lines of prose are
ignored. Duplicate positions are kept. A line that lacks its castling field is refused if a king and one of its rooks
are on their starting squares, since the line does not say whether that side may still castle.

Input is refused beyond these limits:

- 1,000,000 characters in a line, of which 50,000 may follow the FEN
- 100,000 lines in a game
- 9,999 for the halfmove clock and for the move number
- archives nested 3 deep
- 1,024 MB in a file, unpacked (`positions build` has no such limit)
- 5,000,000 positions, or 1,000,000 in a set that `positions build` draws
"""

import math
import os
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import TypeAlias, TypeVar

import chess

from workbench.documents import integer
from workbench.errors import InputError, unknown, warn
from workbench.files import bundled
from workbench.once import once
from workbench.suites.epd import COMMENTS, START, find_placement, pass_over, read_epd, read_line
from workbench.suites.faults import Fault, Log, brief
from workbench.suites.pgn import FIRST_MOVE, SURE_TAG, TAG, Game, read_games, read_pgn
from workbench.suites.position import Position, Suite
from workbench.suites.sets import duplicates
from workbench.suites.streams import STANDARD_INPUT, Lines, texts
from workbench.suites.tables import PUZZLE, PUZZLE_HEADER, read_table, separator_of

T = TypeVar("T")
Part: TypeAlias = str | os.PathLike[str] | chess.Board | Position | Suite
Source: TypeAlias = "Part | Iterable[Source]"

MAX_POSITIONS = 5_000_000
MAX_SIZE = 2**30  # bytes of one file, unpacked
MAX_PREAMBLE = 1000  # lines in which a file shows its format


def bundled_names() -> list[str]:
    return sorted(path.stem for path in bundled("positions").glob("*.epd"))


def load(
    source: Source, *, limit: int | None = None, skip_invalid: bool = False, relative_to: Path | None = None
) -> Suite:
    """Read and check positions, stopping after `limit`.

    `source` is a bundled set's name, a file, a folder, "-" for standard input, a FEN with or without `moves`, a
    `chess.Board`, a `Position`, a `Suite`, or any iterable of these. Faults raise one `InputError`, unless
    `skip_invalid`; repairs, skipped lines and duplicates give one `InputWarning`.
    """
    limit = None if limit is None else integer(limit, "limit", low=1)
    named = tuple(source) if isinstance(source, list | tuple) else (source,)
    read = partial(_load, source, limit, skip_invalid, relative_to)
    if all(isinstance(part, str | Path) for part in named):
        return once(("positions", named, limit, skip_invalid, relative_to), read)
    return read()


def _load(source: Source, limit: int | None, skip_invalid: bool, relative_to: Path | None) -> Suite:
    log = Log(skip_invalid)
    names: list[str] = []
    found = chain.from_iterable(
        _read(part, index, log, relative_to, names) for index, part in enumerate(parts(source), 1)
    )
    with log.reading():
        positions = tuple(islice(found, min(limit or MAX_POSITIONS + 1, MAX_POSITIONS + 1)))
    name = ", ".join(names) if 0 < len(names) <= 3 else "positions"
    if len(positions) > MAX_POSITIONS:
        raise InputError(f"{name}: more than the limit of {MAX_POSITIONS:,} positions; use --limit or positions build")
    if not isinstance(source, Suite):  # it was told when the suite was read
        for first, again in duplicates(positions):
            log.note("duplicated, and kept", again.source or again.id, f"the same as {first.source or first.id}")
    log.close(empty=not positions)
    if not positions:
        raise InputError(f"{name}: no positions found" + "".join(f"; {notes[0]}" for notes in log.examples.values()))
    return Suite(name, positions)


def load_apart(source: Source, *, limit: int | None = None, skip_invalid: bool = False) -> Suite:
    """Like `load`. But several files, folders or bundled sets are its `parts`, and the limit is of each."""
    sources = list(parts(source))
    if len(sources) < 2 or not all(map(locate, sources)):
        return load(source if isinstance(source, Suite) else sources, limit=limit, skip_invalid=skip_invalid)
    found = tuple(load(own, limit=limit, skip_invalid=skip_invalid) for own in sources)
    positions = tuple(position for suite in found for position in suite.positions)
    if twins := list(duplicates(positions)):
        first, again = twins[0]
        warn(f"{len(twins):,} positions appear twice, and are kept: {again.source} is the same as {first.source}")
    name = ", ".join(suite.label.name for suite in found) if len(found) <= 3 else f"{len(found)} suites"
    return Suite(name, positions, found)


def parts(source: object, depth: int = 0) -> Iterator[Part]:
    """The single sources within `source`."""
    if isinstance(source, str | os.PathLike | chess.Board | Position | Suite):
        yield source
    elif hasattr(source, "columns"):  # a data frame would give its column names
        raise InputError("positions: pass the frame's FEN column, not the frame")
    elif isinstance(source, Iterable) and not isinstance(source, bytes) and depth < 8:
        for part in source:
            yield from parts(part, depth + 1)
    else:
        raise InputError(f"positions: expected a name, a path, a FEN or a board, not {brief(str(source))}")


def locate(source: Part, relative_to: Path | None = None) -> Path | None:
    """The file or folder that a single source names, or None if the source is itself positions."""
    if not isinstance(source, str | os.PathLike):
        return None
    if source == "-":
        return STANDARD_INPUT
    if isinstance(source, str) and "/" not in source and source in bundled_names():
        return bundled("positions") / f"{source}.epd"
    if isinstance(source, str) and "\n" in source.strip():
        return None
    text = os.fspath(source)
    if not text.strip():
        raise InputError("positions: the name is empty")
    path = (relative_to or Path()) / os.path.expanduser(text)  # noqa: PTH111 (pathlib's raises for an unknown user)
    if os.path.exists(path):  # noqa: PTH110 (pathlib's raises for a long name)
        return path
    if isinstance(source, str) and (START.match(text) or find_placement(text) or re.match(r"\w+/\S+ [wb] ", text)):
        return None
    if re.fullmatch(r"[\w-]+", text) and isinstance(source, str):
        raise InputError(f"no such file, and {unknown('position set', text, bundled_names())}")
    raise InputError(f"{path}: no such file or folder")


def _read(source: Part, index: int, log: Log, relative_to: Path | None, names: list[str]) -> Iterator[Position]:
    if path := locate(source, relative_to):
        names.append(os.fspath(source) if isinstance(source, os.PathLike) else str(source))
        for name, lines in texts(path, log, MAX_SIZE):
            yield from _read_text(path.name if path.parent == bundled("positions") else name, lines, log, read_pgn)
    elif isinstance(source, Suite):
        names.append(source.name)
        for number, position in enumerate(source.positions, 1):
            yield from _given(position, f"{source.name}:{number}", log)
    elif isinstance(source, str) and "\n" in source.strip():
        names.append("text")
        yield from _read_text("text", enumerate(source.splitlines(), 1), log, read_pgn)
    else:
        if len(names) <= 3:
            names.append(source if isinstance(source, str) else "positions")
            names[:] = dict.fromkeys(names)
        assert not isinstance(source, os.PathLike)  # `locate` has found it, or refused it
        yield from _given(source, f"position:{index}", log)


def _read_text(
    name: str, lines: Lines, log: Log, pgn: Callable[[str, Lines, Log], Iterator[T]]
) -> Iterator[Position | T]:
    """The text's positions, or what `pgn` makes of it if it holds games."""
    head: list[tuple[int, str]] = []
    for number, line in islice(lines, MAX_PREAMBLE):
        head.append((number, line))
        if SURE_TAG.match(line):
            break
        if line.lstrip().startswith(COMMENTS) and not line.startswith(";"):
            continue
        if START.match(line) or find_placement(line):
            for index, (_, header) in reversed(list(enumerate(head[:-1]))):
                if separator := separator_of(header, line):
                    _titles(name, head[:index], log)
                    return read_table(name, header, separator, chain(head[index + 1 :], lines), log)
            if PUZZLE.match(line):
                _titles(name, head[:-1], log)
                return read_table(name, PUZZLE_HEADER, ",", chain(head[-1:], lines), log)
            if not line.startswith(";"):
                return read_epd(name, chain(head, lines), log)
    for index, (_, line) in enumerate(head):
        if TAG.match(line) or FIRST_MOVE.match(line):
            _titles(name, head[:index], log)
            return pgn(name, chain(head[index:], lines), log)
    if len(head) < MAX_PREAMBLE and not any(line.strip() for _, line in head):
        log.refuse(name, "the file is empty")
    return read_epd(name, chain(head, lines), log)


def _titles(name: str, lines: list[tuple[int, str]], log: Log) -> None:
    for number, line in lines:
        try:
            if not line.lstrip().startswith(COMMENTS):
                pass_over(line.strip(), f"{name}:{number}", log, title=True)
        except Fault as fault:
            log.refuse(f"{name}:{number}", fault)


def _given(source: str | chess.Board | Position, place: str, log: Log) -> Iterator[Position]:
    """A position from Python or the command line, checked like a line of a file."""
    try:
        if isinstance(source, str):
            yield _parse(source, place, log)
        elif isinstance(source, chess.Board):
            if source.uci_variant != "chess":
                raise Fault(f"the variant {source.uci_variant} is not standard chess")
            fen = source.root().fen(en_passant="xfen", shredder=source.chess960)
            yield _parse(fen, place, log, moves=" ".join(move.uci() for move in source.move_stack))
        else:
            place = source.source or source.id or place
            moves = {"moves": source.moves, "bm": source.best_moves, "am": source.avoid_moves}
            read = _parse(source.fen, place, log, **{name: " ".join(map(str, words)) for name, words in moves.items()})
            yield replace(read, id=source.id or read.id, game=source.game, tags={**read.tags, **source.tags})
    except Fault as fault:
        log.refuse(place, fault)


def _parse(text: str, place: str, log: Log, **operations: str) -> Position:
    position = read_line(text.strip(), place, log, {name: value for name, value in operations.items() if value})
    if position is None:
        raise Fault(f"{brief(text)} is not a FEN: the pieces must be eight ranks joined by '/'")
    return position


def stream(source: Part, log: Log, copy: Path | None = None) -> Iterator[Game | Position]:
    """A single source's games, unplayed, or its positions, whatever its size. A `copy` is read in its stead."""
    if path := locate(source):
        for name, lines in texts(path, log, math.inf, copy):
            yield from _read_text(name, lines, log, read_games)
    else:
        yield from _read(source, 1, log, None, [])
