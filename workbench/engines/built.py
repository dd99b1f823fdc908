"""An engine that is built from a folder or a commit. Numbers in its source can be parameters, beside its options."""

import copy
from collections.abc import Iterable, Mapping
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any, Self

from workbench import documents
from workbench.engines.building import git, mentions
from workbench.engines.building.builder import Builder, Workshop
from workbench.engines.building.commits import Commit
from workbench.engines.building.folders import Folder
from workbench.engines.building.recipes import Recipe
from workbench.engines.building.source import Origin
from workbench.engines.client import Value as OptionValue
from workbench.engines.engine import FORMAT, UciEngine
from workbench.engines.named_numbers import NAME, NamedNumbers
from workbench.engines.numbers.anchors import Anchor
from workbench.engines.numbers.finding import Number
from workbench.engines.numbers.lexing import is_compiled
from workbench.engines.numbers.literals import Value
from workbench.engines.numbers.patches import patch_for
from workbench.engines.process import Launch
from workbench.errors import InputError, unknown
from workbench.files import digest
from workbench.once import once
from workbench.parameters import Parameter


def _files_among(options: Mapping[str, object], folder: Path) -> list[str]:
    """The options' values that name files, such as a network."""
    return sorted(value for value in options.values() if isinstance(value, str) and mentions.is_file(folder / value))


class BuiltEngine(UciEngine):
    def __init__(self, builder: Builder, numbers: NamedNumbers, name: str, timeout: float) -> None:
        self.builder = builder
        self.named_numbers = numbers
        self.changes: dict[str, Value] = {}  # the numbers that differ from the source's
        super().__init__((), name, timeout)

    @classmethod
    def of(
        cls,
        origin: Origin,
        recipe: Recipe,
        name: str,
        timeout: float,
        options: Mapping[str, object],
        names: Iterable[str] = (),
        anchors: Mapping[str, Anchor] | None = None,
    ) -> Self:
        """Freeze the source and build it, unless this command has done so already. The `options` are not yet set.

        Its parameters are the numbers that `names`, `options` or `anchors` name. In a folder, so are those with a mark.
        """
        files = _files_among(options, origin.path)
        asked = "\n".join([*recipe, *files])
        workshop = once(("source", origin, recipe, *files), partial(Workshop, origin, asked))
        numbers = NamedNumbers(workshop.source).with_anchored(anchors or {}, options).with_names([*options, *names])
        if isinstance(origin, Folder):
            numbers = numbers.with_marked()
        builder = Builder.of(workshop, recipe, numbers.files)
        once(("source", origin, builder.recipe, *files), lambda: workshop)  # as a saved winner will name it
        return cls(builder, numbers, name, timeout)

    @property
    def origin(self) -> Origin:
        return self.builder.source.origin

    @property
    def is_commit(self) -> bool:
        return isinstance(self.origin, Commit)

    @property
    def numbers(self) -> dict[str, Number]:
        return self.named_numbers.by_name

    @property
    def build_seconds(self) -> float:
        """About what a change of its numbers takes."""
        return max(self.builder.first.seconds, 0.01) if self.numbers else 0

    @property
    def has_outside_files(self) -> bool:
        """Whether an option names a file by its whole path. No copy is taken of such a file."""
        return any(Path(name).is_absolute() for name in _files_among(self.values, self.origin.path))

    def _read_parameters(self) -> None:
        self.declarations = {name: kind for name, kind in self.declarations.items() if name not in self.numbers}
        super()._read_parameters()
        self.declarations |= {name: Parameter(number.value, *number.limits) for name, number in self.numbers.items()}
        values = {name: self.changes.get(name, number.value) for name, number in self.numbers.items()}
        self.parameters = {**self.parameters, **values}

    def with_numbers(self, names: Iterable[str]) -> Self:
        changed = copy.copy(self)
        changed.named_numbers = self.named_numbers.with_names(names)
        changed._read_parameters()
        return changed

    def _checked_value(self, name: str, value: object, place: str) -> Value:
        if name not in self.numbers:
            raise InputError(f"{place}: {unknown('number', name, self.numbers)}")
        number = self.numbers[name]
        recipe = self.builder.recipe
        if is_compiled(number.file) and not recipe.build and Path(number.file).name not in recipe.run:
            raise InputError(f"{place}: {name}: no build command compiles {number.file}, so give --build too")
        if isinstance(number.value, int):
            return documents.integer(value, name, *number.limits)
        return round(float(documents.number(value, name)), 6)

    def with_parameters(self, values: Mapping[str, object], place: str | None = None) -> Self:
        of_numbers = {name: value for name, value in values.items() if NAME.fullmatch(name)}
        of_options = {name: value for name, value in values.items() if name not in of_numbers}
        changed = super().with_parameters(of_options, place).with_numbers(of_numbers)
        changes = dict(self.changes)
        for name, value in of_numbers.items():
            changes[name] = changed._checked_value(name, value, place or self.name)
        changed.changes = {name: value for name, value in changes.items() if value != changed.numbers[name].value}
        changed._read_parameters()
        return changed

    def texts(self) -> dict[str, str]:
        """The text of each file that its values change."""
        return self.named_numbers.texts(self.changes, self.builder.source)

    def patch(self) -> bytes:
        """For `git apply` in the source's folder."""
        changes = {name: (self.builder.source.read(name), text) for name, text in self.texts().items()}
        return patch_for(self.origin.path, git.top_of(self.origin.path), changes)

    def launch(self) -> Launch:
        return self.builder.launch(self.texts())

    def _voucher(self, values: dict[str, OptionValue]) -> Self:
        """The source as it is, so that no spot check needs a build."""
        voucher = super()._voucher(values)
        voucher.changes = {}
        return voucher

    def describe(self) -> dict[str, Any]:
        about = super().describe() | {"source": self.builder.source_hash, "options": self.values | self.changes}
        return about | ({"commit": self.origin.hash} if isinstance(self.origin, Commit) else {})

    def _how(self) -> dict[str, object]:
        commands = {key: command for key, command in self.builder.recipe._asdict().items() if command}
        return commands | {"timeout": self.timeout, "restart": self.restart}

    @property
    def _family(self) -> str:
        return digest(str(self.builder.first.tree.root), self.values, self.restart)

    @property
    def _key(self) -> str:
        return digest(self._family, self.changes, self.timeout, dict(self.search_settings))

    @property
    def lasting_key(self) -> object:
        return self.key_with(self.builder.files)

    def key_with(self, files: Mapping[str, str]) -> object:
        """The key that it would have if its files had these hashes."""
        return [files, self.builder.recipe, self.texts(), self.values, self.restart, dict(self.search_settings)]

    def _file(self) -> dict[str, object]:
        origin = self.origin
        where = {"source": str(origin.path)}
        if isinstance(origin, Commit):
            where = {"repo": str(origin.path), "commit": origin.hash}
        document: dict[str, object] = {"format": FORMAT, "name": self.name, "uci": where | self._how()}
        if anchors := self.named_numbers.anchors():
            document["lines"] = {name: asdict(anchor) for name, anchor in anchors.items()}
        return document
