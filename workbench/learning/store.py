"""Samples on disk, so that a training's memory does not grow with its positions."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

import numpy as np

from workbench.files import writing
from workbench.learning.sampling import Samples

HEAD = 200_000  # rows by which a model scales its inputs, and that are read at once


def _layout(features: int) -> np.dtype[np.void]:
    return np.dtype([("features", "i4", (features,)), ("first", "?"), ("chosen", "?"), ("cost", "i4"), ("depth", "i1")])


def write(path: Path, parts: Iterable[Samples]) -> None:
    """Whole or not at all."""
    with writing(path), (draft := path.with_suffix(".part")).open("wb") as file:
        for part in parts:
            rows = np.empty(len(part.first), _layout(part.features.shape[1]))
            for name, column in vars(part).items():
                rows[name] = column
            file.write(rows.tobytes())
    draft.replace(path)


class SampleFiles:
    """Several files of samples, read as one."""

    def __init__(self, paths: Sequence[Path], features: int) -> None:
        self.paths = paths
        self.layout = _layout(features)

    def _blocks(self, path: Path) -> Iterator[Any]:
        with path.open("rb") as file:
            while len(rows := np.fromfile(file, self.layout, HEAD)):
                yield rows

    def head(self) -> Any:
        """The first rows' features."""
        parts = [np.fromfile(path, self.layout, HEAD)["features"] for path in self.paths[:1]]
        for path in self.paths[1:]:
            parts.append(np.fromfile(path, self.layout, HEAD - sum(map(len, parts)))["features"])
        return np.asfortranarray(np.concatenate(parts))

    def _nodes(self) -> Any:
        """A row a node: its file, and where its moves begin and end there."""
        found = []
        for number, path in enumerate(self.paths):
            starts = [HEAD * at + np.flatnonzero(rows["first"]) for at, rows in enumerate(self._blocks(path))]
            edges = np.concatenate([*starts, [path.stat().st_size // self.layout.itemsize]])
            found.append(np.column_stack([np.full(len(edges) - 1, number), edges[:-1], edges[1:]]))
        return np.concatenate(found)

    def batches(self, size: int, random: np.random.Generator, scratch: IO[bytes]) -> "Batches":
        """Of about `size` nodes each, in a random order."""
        nodes = self._nodes()
        width = self.layout.itemsize
        places = []
        with ExitStack() as exits:
            files = [exits.enter_context(path.open("rb", buffering=0)) for path in self.paths]
            for batch in np.array_split(random.permutation(len(nodes)), len(nodes) // size + 1):
                begun = scratch.tell()
                for number, start, end in nodes[batch].tolist():
                    files[number].seek(start * width)
                    scratch.write(files[number].read((end - start) * width))
                places.append((begun, scratch.tell()))
        return Batches(scratch, places, self.layout)


class Batches(Sequence[Samples]):
    def __init__(self, file: IO[bytes], places: list[tuple[int, int]], layout: np.dtype[np.void]) -> None:
        self.file = file
        self.places = places
        self.layout = layout

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, index: Any) -> Any:
        start, end = self.places[index]
        self.file.seek(start)
        rows = np.frombuffer(self.file.read(end - start), self.layout)
        return Samples(*(np.ascontiguousarray(rows[name]) for name in self.layout.names or ()))
