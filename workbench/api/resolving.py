"""From whatever a user names to an orderer or a searcher."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from workbench import documents
from workbench.errors import InputError
from workbench.kernel.settings import Settings
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Adopted, Searcher
from workbench.orderers.orderer import Orderer, build, load
from workbench.orderers.term import Term, sketch
from workbench.uci import naming


def orderer(source: Any, *, set: Mapping[str, Any] | None = None, drop: str | Iterable[str] = ()) -> Orderer:
    """An orderer from a preset's name, a path, or a dictionary laid out like a file.

    A term, or a plain function of a `chess.Board` and a `chess.Move`, scores every move after the hash move.
    `set` changes parameters by their dotted names, and `drop` removes rules and terms.
    """
    if isinstance(source, Orderer):
        found = source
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


def variant_name(name: str, values: Mapping[str, Any]) -> str:
    return " ".join([name, *(f"{key}={value}" for key, value in values.items())])


def variant(source: Any, values: Mapping[str, Any], drop: Iterable[str]) -> Any:
    """`source` with the command line's `--set` and `--drop` applied."""
    if not (values or drop):
        return source
    if not naming.is_engine(source):
        return orderer(source, set=values, drop=drop)
    if drop:
        raise InputError("--drop: a UCI engine has no rules or terms; change its options with --set")
    engine = naming.load(source)
    return engine.with_parameters(values).named(variant_name(engine.name, values))


def searcher(source: Any, search: Mapping[str, Any] | None = None) -> Searcher:
    """The kernel with an orderer and these search settings; or the oracle, an engine or any `Searcher`, as it is.

    An engine is `uci:COMMAND`, perhaps followed by `,OPTION=VALUE`s, or the path of an engine file.
    """
    settings = Settings.parse(search or {})
    if naming.is_engine(source):
        if search:
            raise InputError(
                f"search.{next(iter(search))}: a UCI engine has its own search; set its options instead, "
                "as in uci:stockfish,Hash=64"
            )
        return naming.load(source)
    if hasattr(source, "search"):
        return source if Searcher in type(source).__mro__ else Adopted(source)
    if isinstance(source, str) and source == "oracle":
        from workbench.learning.oracle import Oracle

        return Oracle(settings)
    return KernelSearcher(orderer(source), settings)


def searchers(sources: Iterable[Any], search: Mapping[str, Any] | None) -> list[Searcher]:
    """Each with a name of its own, since results are keyed by name."""
    found: dict[str, Searcher] = {}
    listed = [item for given in sources for item in documents.listed(given)]
    mixed = not all(map(naming.is_engine, listed))  # then the search settings are for the orderers
    for source in listed:
        made, copies = searcher(source, None if mixed and naming.is_engine(source) else search), 1
        name = made.name
        while name in found:
            copies += 1
            name = f"{made.name} ({copies})"
        found[name] = made if name == made.name else Adopted(made, name)
    return list(found.values())
