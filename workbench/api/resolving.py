"""From whatever a user names to an orderer, a search or a searcher."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from workbench import documents
from workbench.api.arguments import Depths, OrdererSource, SearcherSource, SearcherSources, SearchSource
from workbench.errors import InputError
from workbench.kernel.constants import MAX_DEPTH
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.runner import check_depths
from workbench.measure.searcher import Adopted, Searcher
from workbench.orderers.orderer import Orderer, build, load
from workbench.orderers.term import Term, sketch
from workbench.searches import search as searches
from workbench.searches.search import Search
from workbench.uci import naming
from workbench.uci.external import SETTINGS


def orderer(source: OrdererSource, *, set: Mapping[str, Any] | None = None, drop: str | Iterable[str] = ()) -> Orderer:
    """An orderer from a preset's name, a path, or a dictionary laid out like a file.

    A term, or a plain function of a `chess.Board` and a `chess.Move`, scores every move after the hash move.
    `set` changes parameters by their dotted names, and `drop` removes rules and terms.
    """
    if isinstance(source, Orderer):
        found = source
    elif isinstance(source, Variant):
        raise InputError(f"{[*source.values, *source.dropped][0]}: this needs an orderer alone, and runs no search")
    elif naming.is_engine(source):
        raise InputError(f"{getattr(source, 'name', source)}: this needs an orderer, not a UCI engine")
    elif isinstance(source, str | Path):
        found = load(source)
    elif isinstance(source, Mapping):
        found = build(source, str(source.get("name", "orderer")))
    elif isinstance(source, Term) or hasattr(source, "__code__"):
        term = source if isinstance(source, Term) else sketch(source)
        found = build({"hash_move": True}, term.name).with_term(term).named(term.name)
    else:
        raise InputError(f"expected an orderer, its name or its path, not {source!r}")
    if drop:
        found = found.without(*([drop] if isinstance(drop, str) else drop))
    return found.with_parameters(set).named(variant_name(found.name, set)) if set else found


def search(
    source: SearchSource = "exact", *, set: Mapping[str, Any] | None = None, drop: str | Iterable[str] = ()
) -> Search:
    """A search from a bundled name, a path, or a dictionary laid out like a file.

    `set` changes its rules' constants and its settings by their dotted names, and `drop` turns rules off.
    """
    found = searches.load(source)
    if drop:
        found = found.without(*([drop] if isinstance(drop, str) else drop))
    return found.with_parameters(set).named(variant_name(found.name, set)) if set else found


def variant_name(name: str, values: Mapping[str, Any]) -> str:
    return " ".join([name, *(f"{key}={value}" for key, value in values.items())])


@dataclass(frozen=True)
class Variant:
    """An orderer, with changes to whichever search it will run in. The name `search` alone replaces that."""

    orderer: Orderer
    values: Mapping[str, Any]
    dropped: Sequence[str]

    def searcher(self, base: Search) -> KernelSearcher:
        values = dict(self.values)
        if "search" in values:
            base = searches.load(values.pop("search")).with_defaults(
                {key: base.chosen[key] for key in ("memory", "max_nodes") if key in base.chosen}
            )
        name = " ".join([variant_name(self.orderer.name, self.values), *(f"-{name}" for name in self.dropped)])
        return KernelSearcher(self.orderer.named(name), search(base, set=values, drop=self.dropped))


def variant(source: Any, values: Mapping[str, Any], drop: Sequence[str]) -> Any:
    """`source` with the command line's `--set` and `--drop` applied."""
    if not (values or drop):
        return source
    if naming.is_engine(source):
        if drop:
            raise InputError("--drop: a UCI engine has no rules or terms; change its options with --set")
        engine = naming.load(source)
        return engine.with_parameters(values).named(variant_name(engine.name, values))
    of_search = {name for name in (*values, *drop) if name.partition(".")[0] == "search"}
    own = {name: value for name, value in values.items() if name not in of_search}
    changed = orderer(source, set=own, drop=[name for name in drop if name not in of_search])
    rest = {name: value for name, value in values.items() if name in of_search}
    return Variant(changed, rest, [name for name in drop if name in of_search]) if of_search else changed


def kernel_searcher(source: Any, search: SearchSource | None) -> KernelSearcher:
    if isinstance(source, Variant):
        return source.searcher(searches.load(search))
    return KernelSearcher(orderer(source), search)


def searcher(source: SearcherSource, search: SearchSource | None = None) -> Searcher:
    """The kernel with an orderer and this search; or the oracle, an engine or any `Searcher`, as it is.

    An engine is `uci:COMMAND` or `git:REVISION`, perhaps followed by `,OPTION=VALUE`s, or the path of an engine file.
    """
    return _searcher(source, searches.load(search))


def _searcher(source: Any, search: Search, among_orderers: bool = False) -> Searcher:
    if naming.is_engine(source):
        for key in (it for it in search.chosen if it not in SETTINGS and not among_orderers):
            raise InputError(
                f"search.{key}: a UCI engine has its own search; set its options instead, as in uci:stockfish,Hash=64"
            )
        return naming.load(source).with_settings(search.chosen)
    if hasattr(source, "search"):
        return source if Searcher in type(source).__mro__ else Adopted(source)
    if isinstance(source, str) and source == "oracle":
        from workbench.learning.oracle import Oracle

        return Oracle(search)
    return kernel_searcher(source, search)


def sized(depth: Depths, nodes: int | None, search: SearchSource | None) -> tuple[list[int], Search]:
    """A number of nodes stands in place of the depths: the search then deepens until it has spent them."""
    if nodes is None:
        return check_depths(depth), searches.load(search)
    return [MAX_DEPTH], searches.load(search).extended({"max_nodes": documents.integer(nodes, "nodes", 1, 10**12)})


def searchers(sources: Iterable[SearcherSources], search: SearchSource | None) -> list[Searcher]:
    """Each with a name of its own, since results are keyed by name."""
    found: dict[str, Searcher] = {}
    listed = [item for given in sources for item in documents.listed(given)]
    mixed, loaded = not all(map(naming.is_engine, listed)), searches.load(search)
    for source in listed:
        made, copies = _searcher(source, loaded, mixed), 1
        name, twin = made.name, found.get(made.name)
        if isinstance(made, KernelSearcher) and isinstance(twin, KernelSearcher):
            name += f" in {made.definition.name}" * (made.definition.name != twin.definition.name)
        while name in found:
            copies += 1
            name = f"{made.name} ({copies})"
        found[name] = made if name == made.name else Adopted(made, name)
    return list(found.values())
