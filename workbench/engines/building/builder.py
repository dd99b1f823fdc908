"""The workbench builds `git:` and `src:` engines in a private copy of their source, so your own folder is only read.

The two kinds differ only in where the source comes from. A command copies the source once, at its start, and builds
that copy from scratch. No build is kept for a later command, because nobody can list everything that a build reads. The
engine is identified by the hash of its files after the build. The copy has the repository's history and tags. If the
path of your own folder appears in a file, a command or an environment variable, it is replaced with the copy's path.

When numbers in the source are changed, as in tuning, each set of values is built in a separate folder, a *build tree*,
and the engine runs there. A build tree begins as a copy of the first build, so the build is incremental. Even a command
such as `gcc *.c` reuses its object files. The first time that a given file is changed, the workbench also makes a clean
build and compares the two. If they differ, every later build is a clean build. Once the build trees take up 2,048 MB,
the least recently used are deleted, but at least 20 are kept. All are deleted when the command ends.

Files outside the source are not copied, so they can change during a run. If the build names such a file and the file
changes, the first build is repeated. If its output is now different, the run stops with an error.

A cluster's worker on another machine makes its own copy and its own build, and its copy must have the same files as
yours. If the worker does not have the repository, it fetches the commit from `origin`. A password in the URL of
`origin` is never sent to workers, so a worker needs its own Git credential helper.
"""

import functools
import itertools
import os
import platform
import shutil
import sys
import threading
import time
import weakref
from collections import OrderedDict, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench.engines.building import git, making
from workbench.engines.building.outside import OutsideFiles, named_text
from workbench.engines.building.recipes import C_FILES, Recipe, find_recipes
from workbench.engines.building.scratch import Scratch
from workbench.engines.building.source import Origin, Source
from workbench.engines.building.starting import launch_in
from workbench.engines.building.trees import OBJECTS, Tree
from workbench.engines.process import Launch
from workbench.errors import InputError
from workbench.files import digest, writing
from workbench.once import once
from workbench.rows import listed

MAX_BYTES = 2**31  # of the trees that are kept
LEAST_TREES = 20  # that are kept all the same, since a study searches with nearly so many at once
MOST_TREES = 200
PAUSE_SECONDS = 1  # after which a build that notes the time notes another

Texts = Mapping[str, str]  # the new text of each file that is changed, by its name


@dataclass(frozen=True, eq=False)
class Build:
    tree: Tree
    names: frozenset[str]  # of all the files in the tree, when the build ended
    made: frozenset[str]  # of those that the build wrote
    outputs: dict[str, str]  # the hashes of what it made, less the by-products
    seconds: float
    ended: float  # the time of day


class Workshop:
    """A frozen source, with the variables as they were then, and the folder for its trees."""

    def __init__(self, origin: Origin, asked: str, source: Source | None = None) -> None:
        """`asked` has the commands and options, which may name files. A `source` is a copy that is there already."""
        self.asked = asked
        self.scratch = Scratch()
        self.environment = git.environment()
        self.source = source or Source.freeze(origin, self.scratch.path / "source", asked, self.environment)
        self._numbers = itertools.count()

    def variables_hash(self, recipe: Recipe) -> str:
        """Hash the build's command and the source's code, with the values of the variables that these name."""
        return digest(named_text(self.source, recipe.build, self.environment))

    def new_root(self) -> Path:
        return self.scratch.path / f"{next(self._numbers):06}"

    def build(self, tree: Tree, recipe: Recipe, environment: Mapping[str, str], inherited: frozenset[str]) -> Build:
        """`inherited` names the files that an earlier build has made in this tree."""
        weakref.finalize(tree, shutil.rmtree, tree.root, ignore_errors=True)
        began = time.perf_counter()
        before = tree.stamps()
        if recipe.build:
            making.make(recipe.build, tree, environment, self.scratch.failed_log)
        after = tree.stamps()
        made = inherited | {name for name in after if after[name] != before.get(name)}
        return Build(tree, frozenset(after), made, tree.output_hashes(made), time.perf_counter() - began, time.time())

    def build_whole(self, recipe: Recipe, texts: Texts, variables: Mapping[str, str] | None = None) -> Build:
        with writing(self.scratch.path):
            tree = Tree.fresh(self.source, self.new_root(), texts)
        return self.build(tree, recipe, {**self.environment, **(variables or {})}, frozenset())


class Builder:
    def __init__(self, workshop: Workshop, recipe: Recipe, first: Build | None = None) -> None:
        """Build the source as it is, unless the `first` build is there already."""
        self.workshop = workshop
        self.source = workshop.source
        self.recipe = recipe
        self._outside = OutsideFiles(self.source, recipe.build, workshop.environment)
        self.first = first or workshop.build_whole(recipe, {})
        self._outside.forget(self._outside.changed())  # the build itself writes to those
        self._launch = launch_in(self.first.tree, self.first.made, recipe)
        self._kept = OrderedDict[str, Build]()  # by the hash of their texts, the least recently used first
        self._locks = defaultdict[str, threading.Lock](threading.Lock)
        self._checking = threading.Lock()
        self._can_derive = bool(recipe.build)
        self._proven_files: set[str] = set()  # after a change to these, a derived build was seen to be right
        _builders[str(self.first.tree.root)] = self

    @classmethod
    def of(cls, workshop: Workshop, given: Recipe, tuned_files: Sequence[str] = ()) -> "Builder":
        """Find what `given` leaves open. A recipe that fails is passed over for the next."""
        source = workshop.source
        recipes = find_recipes(given, source.names, source.read, str(source.origin), tuned_files)
        faults: list[str] = []
        for recipe in recipes:
            news = f"{source.origin.name}: {recipe}" if recipe != given else ""
            if faults:
                news += f", since `{recipes[0].build}` failed"
            try:
                return once(("build", workshop, recipe), functools.partial(cls._announced, workshop, recipe, news))
            except InputError as fault:
                faults.append(str(fault))
        raise InputError("\n".join(faults))

    @classmethod
    def _announced(cls, workshop: Workshop, recipe: Recipe, news: str) -> "Builder":
        if recipe.build and sys.stderr.isatty():
            print(f"Building {workshop.source.origin.name}", file=sys.stderr)
        builder = cls(workshop, recipe)
        if news:
            print(news, file=sys.stderr)
        return builder

    @functools.cached_property
    def files(self) -> dict[str, str]:
        """A short hash of each file of the engine, as it was built."""
        return {name: found[:16] for name, found in (self.source_files | self.first.outputs).items()}

    @property
    def source_files(self) -> dict[str, str]:
        """The hashes of the source's files, less those that the build writes anew."""
        return {name: found for name, found in self.source.hashes.items() if name not in self.first.made}

    @functools.cached_property
    def source_hash(self) -> str:
        return digest(self.source_files)

    @functools.cached_property
    def stamped_files(self) -> set[str]:
        """The names of the outputs that differ from one build to the next, as a program with a date in it does."""
        time.sleep(max(self.first.ended + PAUSE_SECONDS - time.time(), 0))
        is_morning = time.localtime(self.first.ended).tm_hour < 12
        hours_behind = (12 if is_morning else -12) - time.localtime().tm_gmtoff // 3600
        other_day = {"TZ": f"AWAY{max(min(hours_behind, 24), -24):+d}"}
        second = self.workshop.build_whole(self.recipe, {}, other_day)
        return {name for name, _ in self.first.outputs.items() ^ second.outputs.items()}

    def launch(self, texts: Texts) -> Launch:
        """How to start the engine whose files have these texts. It is built now, if it has not been."""
        build = self._build_of(texts) if texts else self.first
        first_root = str(self.first.tree.root)
        root = str(build.tree.root)
        command = tuple(word.replace(first_root, root) for word in self._launch.command)
        folder = Path(str(self._launch.folder).replace(first_root, root))
        environment = making.environment_in(build.tree, self.workshop.environment)
        return Launch(command, folder, environment, needs=(build, self.workshop))

    def _build_of(self, texts: Texts) -> Build:
        key = digest(texts)
        with self._locks[key]:
            build = self._kept.pop(key, None)
            if build is None:
                self._check_outside_files()
                build = self._build(texts)
                self._check_outside_files()
            self._kept[key] = build
            if len(self._kept) > self._room:
                self._kept.popitem(last=False)  # its tree is deleted once no engine runs there
            return build

    @functools.cached_property
    def _room(self) -> int:
        size = sum(stamp.size for stamp in self.first.tree.stamps().values())
        return min(max(MAX_BYTES // max(size, 1), LEAST_TREES), MOST_TREES)

    def _build(self, texts: Texts) -> Build:
        with self._checking:
            if self._can_derive and not texts.keys() <= self._proven_files:
                return self._build_both_ways(texts)
        return self._derive(texts) if self._can_derive else self.workshop.build_whole(self.recipe, texts)

    def _build_both_ways(self, texts: Texts) -> Build:
        whole = self.workshop.build_whole(self.recipe, texts)
        if whole.outputs == self.first.outputs:  # a change with no effect proves nothing
            return whole
        try:
            self._can_derive = self._derive(texts).outputs == whole.outputs
        except InputError:
            self._can_derive = False
        self._proven_files.update(texts)
        return whole

    def _derive(self, texts: Texts) -> Build:
        with writing(self.workshop.scratch.path):
            tree = self.first.tree.derived(self.workshop.new_root(), self.first.names, texts)
        return self.workshop.build(tree, self.recipe, self._deriving_environment, self.first.made)

    @functools.cached_property
    def _deriving_environment(self) -> Mapping[str, str]:
        keeps_objects = any(name.endswith(OBJECTS) for name in self.first.made)
        c_files = [name for name in self.source.hashes if name.endswith(C_FILES)]
        if keeps_objects or len(c_files) < 2 or os.name == "nt":
            return self.workshop.environment
        return making.with_compiler_cache(self.workshop.environment, self.workshop.scratch.path / "compilers")

    def _check_outside_files(self) -> None:
        with self._checking:
            changed = self._outside.changed()
            if changed and self.workshop.build_whole(self.recipe, {}).outputs != self.first.outputs:
                cause = f"its build reads {listed(map(str, changed))}, which changed while this command ran"
                raise InputError(f"{self.source.origin}: {cause}. Undo that change, or start again.")
            self._outside.accept(changed)

    @functools.cached_property
    def _variables_hash(self) -> str:
        return self.workshop.variables_hash(self.recipe)

    def __reduce__(self) -> tuple[Any, ...]:
        parcel = _Parcel(
            platform.node(), self.workshop.asked, self.recipe, self.first, self.source_hash, self._variables_hash
        )
        return _arrived, (parcel,)


@dataclass(frozen=True)
class _Parcel:
    """A builder on its way to a worker. The variables stay behind, since they may hold passwords."""

    machine: str
    asked: str
    recipe: Recipe
    first: Build
    source_hash: str
    variables_hash: str


_builders = weakref.WeakValueDictionary[str, Builder]()  # by the root of their first tree
_guests = OrderedDict[str, Builder]()  # those that a worker keeps for its clients, likewise
_arriving = threading.Lock()
MOST_GUESTS = 16


def _unpack(parcel: _Parcel) -> Builder:
    source = parcel.first.tree.source
    if parcel.machine == platform.node() and parcel.first.tree.root.exists():
        workshop = Workshop(source.origin, parcel.asked, source)
        has_same_variables = workshop.variables_hash(parcel.recipe) == parcel.variables_hash
        return Builder(workshop, parcel.recipe, parcel.first if has_same_variables else None)
    builder = Builder(Workshop(source.origin, parcel.asked), parcel.recipe)
    if builder.source_hash != parcel.source_hash:
        raise InputError(f"{source.origin}: a worker's copy of the source differs from the one this command began with")
    return builder


def _arrived(parcel: _Parcel) -> Builder:
    key = str(parcel.first.tree.root)
    with _arriving:
        builder = _guests.get(key) or _builders.get(key)
        if builder is None or not builder.first.tree.root.exists():
            builder = _guests[key] = _unpack(parcel)
            if len(_guests) > MOST_GUESTS:
                _guests.popitem(last=False)
        return builder
