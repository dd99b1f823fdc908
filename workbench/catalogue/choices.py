"""What there is to choose from: orderers, terms, searches and rules."""

from typing import Any

from workbench.catalogue.spec import OrderersSpec, SearchesSpec
from workbench.orderers.reading import preset_names
from workbench.orderers.term import known_terms
from workbench.reports.result import Rows
from workbench.rows import as_text, frame_of
from workbench.searches import search as searches
from workbench.searches.rule import known_rules, moment_of
from workbench.sides.resolving import orderer, search
from workbench.specs.spec import command


class Choices(Rows):
    """Printed whole, however long."""

    def __str__(self) -> str:
        return as_text(self.frame)


def list_terms() -> Choices:
    """List the terms that an orderer's rules can use, including those of loaded plug-ins."""
    rows = [(name, term.summary, " ".join(term.parameters)) for name, term in sorted(known_terms().items())]
    return Choices(frame_of(rows, ["term", "value", "parameters"]))


@command(OrderersSpec)
def list_orderers(spec: OrderersSpec) -> Choices:
    """List the preset orderers, with their descriptions.

    Given an orderer as `source`, list its parameters by their dotted names instead. With `terms=True`, list the terms.
    """
    if spec.terms:
        return list_terms()
    if spec.source is None:
        return Choices(
            frame_of([(name, orderer(name).description) for name in preset_names()], ["orderer", "description"])
        )
    values = orderer(spec.source, set=spec.set, drop=spec.drop).parameters
    return Choices(frame_of((values | {"order": ",".join(values["order"])}).items(), ["parameter", "value"]))


@command(SearchesSpec)
def list_searches(spec: SearchesSpec) -> Choices:
    """List the bundled searches, with their descriptions.

    Given a search as `source`, list its constants by their dotted names instead, with their ranges. With `rules=True`,
    list the rules that a search can use, including those of loaded plug-ins.
    """
    rows: list[tuple[Any, ...]]
    if spec.rules:
        rows = [(name, moment_of(rule), rule.summary) for name, rule in sorted(known_rules().items())]
        return Choices(frame_of(rows, ["rule", "moment", "description"]))
    if spec.source is None:
        rows = [(name, searches.load(name).description) for name in searches.search_names()]
        return Choices(frame_of(rows, ["search", "description"]))
    found = search(spec.source, set=spec.set, drop=spec.drop)
    rows = []
    for name, declared in found.declarations.items():
        ends = ("", "") if isinstance(declared.default, bool | str) else (declared.low, declared.high)
        rows.append((name, found.parameters[name], *ends))
    return Choices(frame_of(rows, ["parameter", "value", "low", "high"]))
