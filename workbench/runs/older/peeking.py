"""Looking into an older folder's files. A damaged file reads as empty here, and its own reader says what is wrong."""

import gzip
import json
import re
import zlib
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from workbench.runs import layout
from workbench.runs.storing import Document

NODES = 10_000  # a move, where no limit was given
NO_STRENGTH = "'strength' is gone, since it misjudged real patches; tune an orderer for nodes, and a search by games"


def head_of(path: Path) -> Document:
    """A file's document, or a journal's first line."""
    opener = gzip.open if path.suffix == ".gz" else open
    with suppress(OSError, ValueError, EOFError, TypeError, zlib.error), opener(path, "rb") as file:
        content = file.readline() if path.suffix == ".jsonl" else file.read()
        return dict(json.loads(content))
    return {}


def optuna_lines(folder: Path) -> Iterator[Document]:
    with suppress(OSError, ValueError), (folder / layout.TRIALS_JOURNAL).open("rb") as file:
        yield from map(json.loads, file)


def study_head(folder: Path) -> Document:
    heads = [line["user_attr"].get("workbench") for line in optuna_lines(folder) if "user_attr" in line]
    return heads[-1] if heads and heads[-1] else head_of(folder / layout.SPSA_JOURNAL)


def ranges_of(folder: Path) -> dict[str, Document]:
    """The ranges of a study's numbers, from its first trial. Earlier releases chose other default ranges."""
    first_trial: Document = next((line for line in optuna_lines(folder) if "distributions" in line), {})
    ranges = {}
    for name, text in first_trial.get("distributions", {}).items():
        distribution = json.loads(text)["attributes"]
        if "low" in distribution:
            ranges[name] = {"low": distribution["low"], "high": distribution["high"]}
    return ranges


def limit_keys(limit: str) -> Document:
    """The options that give a match's limit in words, such as "20,000 nodes, equal time"."""
    amount, unit, *rest = re.split(",? ", limit)
    keys: Document = {{"nodes": "nodes", "ms": "movetime", "s": "tc"}[unit]: amount.replace(",", "")}
    if rest:
        keys |= {"odds": rest[1]} if rest[0] == "odds" else {"equal_time": True}
    return keys
