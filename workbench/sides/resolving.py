"""From whatever a user names to an orderer, a search, a searcher or a side."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import chess

from workbench import documents
from workbench.engines import spelling
from workbench.engines.engine import SETTINGS
from workbench.errors import InputError, concerning
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Adopted, Searcher
from workbench.once import once
from workbench.orderers.orderer import Orderer, build, load
from workbench.orderers.term import Term, sketch
from workbench.rows import with_values
from workbench.searches import search as searches
from workbench.searches.ordering import Ordering
from workbench.searches.search import Search
from workbench.sides.arguments import OrdererSource, SearcherSource, SearchSource
from workbench.sides.side import Side
from workbench.specs.shared import Building, Changes

NO_CHANGES = Changes()


def _names(drop: str | Iterable[str]) -> list[str]:
    return [drop] if isinstance(drop, str) else list(drop)


def _plain_orderer(source: OrdererSource) -> Orderer:
    if isinstance(source, Orderer):
        return source
    if spelling.is_engine(source):
        raise InputError(f"{getattr(source, 'name', source)}: this needs an orderer, not a UCI engine")
    if isinstance(source, str | Path):
        return once(("orderer", source), lambda: load(source))
    if isinstance(source, Mapping):
        return build(source, str(source.get("name", "orderer")))
    if isinstance(source, Term) or hasattr(source, "__code__"):
        term = source if isinstance(source, Term) else sketch(source)
        return build({"hash_move": True}, term.name).with_term(term).named(term.name)
    raise InputError(f"expected an orderer, its name or its path, not {source!r}")


def _with_values(base: Orderer, values: Mapping[str, Any]) -> Orderer:
    """Set the values. If they are refused, the error's `key` is the value without which the others fit."""
    try:
        return base.with_parameters(values)
    except InputError as error:
        for name in () if error.key in values else values:
            with suppress(InputError):
                base.with_parameters({other: value for other, value in values.items() if other != name})
                error.key = name
        raise


def orderer(source: OrdererSource, *, set: Mapping[str, Any] | None = None, drop: str | Iterable[str] = ()) -> Orderer:
    """Load an `Orderer` from a preset's name, the path of an orderer file, or a dictionary laid out like such a file.

    `source` may also be a term, or a plain function of a `chess.Board` and a `chess.Move` that returns a score. The
    orderer then tries the hash move first, and sorts all other moves by that score.

    `set` is a dictionary of new values for parameters, by their dotted names. `drop` names rules and terms to remove.
    """
    for name in filter(_is_of_search, [*(set or ()), *_names(drop)]):
        raise InputError(f"{name}: no search is run here, so only the orderer can be changed")
    found = _plain_orderer(source)
    if drop:
        with concerning("drop"):
            found = found.without(*_names(drop))
    if set:
        found = _with_values(found, set).named(with_values(found.name, set))
    return found


def search(
    source: SearchSource = "exact", *, set: Mapping[str, Any] | None = None, drop: str | Iterable[str] = ()
) -> Search:
    """Load a `Search` from a bundled name, the path of a search file, or a dictionary laid out like such a file.

    `set` is a dictionary of new values for the search's settings and its rules' constants, by their dotted names.
    `drop` names rules to turn off.
    """
    found = searches.load(source)
    if drop:
        found = found.without(*_names(drop))
    if set:
        found = found.with_parameters(set).named(with_values(found.name, set))
    return found


def searcher(source: SearcherSource, search: SearchSource | None = None) -> Searcher:
    """Make a `Searcher`, the object that searches positions and counts their nodes, from an orderer or an engine.

    For an orderer, the result runs the workbench's own search with that orderer, and `search` chooses which search.
    `source` may also be `"oracle"`, a UCI engine, or any `Searcher`, which is used as it is.

    An engine is named as `uci:COMMAND`, `git:REVISION` or `src:FOLDER`, optionally followed by one or more
    `,OPTION=VALUE`. The path of an engine file also names an engine.
    """
    return Setting.of(search, [source]).side(source).searcher


def ordering(source: OrdererSource, board: chess.Board, search: SearchSource | None = None) -> Ordering:
    """Make an `Ordering`, which lets a search that you write in Python get its moves in an orderer's order.

    `board` is the root of your search. The orderer's memory, such as its killers and histories, starts empty.
    """
    player = kernel_searcher(source, search).new_player()
    player.set_up(board.root().fen(), tuple(move.uci() for move in board.move_stack))
    return Ordering(player, board)


def revision(
    name: str,
    *,
    repo: str | Path = ".",
    build: str | None = None,
    run: str | None = None,
    options: Mapping[str, Any] | None = None,
) -> Searcher:
    """Build the UCI engine of a Git branch, tag or commit, and return it for use in `count`, `compare` or `match`.

    `build` is a shell command that runs in a copy of the folder `repo`. In it, `{exe}` stands for the name of the
    program to make. `run` is the command that starts the engine, and is needed only if the engine is not a single
    executable. By default, both are worked out from the files in the commit. `options` has values for the engine's UCI
    options. The repository is only read.
    """
    from workbench.engines import naming  # late, since it loads the builder

    return naming.revision(name, options or {}, Building(repo=repo, build=build, run=run))


def _is_of_search(name: str) -> bool:
    return name.partition(".")[0] == "search"


def replacing(before: Search, source: SearchSource) -> Search:
    """Another search, which goes through the positions as the one before it did."""
    kept = {key: before.chosen[key] for key in SETTINGS if key in before.chosen}
    return searches.load(source).with_defaults(kept)


def kernel_searcher(
    source: OrdererSource, within: SearchSource | None, changes: Changes = NO_CHANGES
) -> KernelSearcher:
    """Names that begin with `search.` change the search, and the name `search` alone replaces it."""
    values = dict(changes.set or {})
    search_values = {name: values.pop(name) for name in list(values) if _is_of_search(name)}
    search_drops = [name for name in changes.drop if _is_of_search(name)]
    changed = orderer(source, set=values, drop=[name for name in changes.drop if name not in search_drops])
    name = " ".join([with_values(changed.name, search_values), *(f"-{name}" for name in search_drops)])
    base = searches.load(within)
    if "search" in search_values:
        base = replacing(base, search_values.pop("search"))
    return KernelSearcher(changed.named(name), search(base, set=search_values, drop=search_drops))


def flat(sources: Iterable[Any]) -> list[Any]:
    """A list among the sources stands for its items."""
    return [source for given in sources for source in documents.listed(given)]


@dataclass(frozen=True)
class Setting:
    """What a command's sides share: the search of its orderers, and how its revisions are built."""

    search: Search
    building: Building

    @classmethod
    def of(cls, search: SearchSource | None, sources: Sequence[Any], building: Building | None = None) -> "Setting":
        """Options that none of the `sources` has a use for are refused."""
        loaded = searches.load(search)
        building = building or Building()
        if all(map(spelling.is_engine, sources)):
            for key in sorted(loaded.chosen.keys() - set(SETTINGS)):
                advice = "set its options instead, as in uci:stockfish,Hash=64"
                raise InputError(f"search.{key}: a UCI engine has its own search; {advice}")
        if building.changes(Building) and not any(map(spelling.is_built, sources)):
            raise InputError(
                "repo, build and run are for revisions and source folders, but no engine is named as git:REVISION "
                "or src:FOLDER"
            )
        return cls(loaded, building)

    def side(self, source: Any, changes: Changes = NO_CHANGES, numbers: Iterable[str] = ()) -> Side:
        """`numbers` may name some in an engine's source, which then become its parameters."""
        made = self._searcher(source, changes, numbers)
        return Side(made, made.name, source)

    def with_defaults(self, settings: Mapping[str, Any]) -> "Setting":
        return replace(self, search=self.search.with_defaults(settings))

    def _searcher(self, source: Any, changes: Changes, numbers: Iterable[str]) -> Searcher:
        if spelling.is_engine(source):
            from workbench.engines import naming  # late, since it loads the builder

            if changes.drop:
                raise InputError("drop: a UCI engine has no rules or terms; change its options with --set")
            names = [*(changes.set or ()), *numbers]
            engine = naming.load(source, self.building, names).with_settings(self.search.chosen)
            return engine.with_options(changes.set or {})
        if isinstance(source, str) and source == "oracle":
            from workbench.measure.oracle import Oracle  # late, since it loads more of the compiler

            if self.search.own:
                raise InputError("oracle: runs only in the workbench's search, not in a search written in Python")
            return Oracle(self.search)
        is_changed = changes.set or changes.drop
        if type(source) is KernelSearcher and is_changed:
            return kernel_searcher(source.orderer, source.definition, changes)
        if not hasattr(source, "search"):
            return kernel_searcher(source, self.search, changes)
        given = source if Searcher in type(source).__mro__ else Adopted(source)
        if changes.drop:
            raise InputError(f"drop: {given.name} has no rules or terms")
        if not changes.set:
            return given
        return Adopted(given.with_parameters(changes.set), with_values(given.name, changes.set))
