"""What there is to choose from: bundled searches, a search's constants, and rules."""

from workbench.api.arguments import SearchSource
from workbench.api.orderers import Choices, choices
from workbench.searches import search as searches
from workbench.searches.rule import known_rules, moment_of


def list_searches(source: SearchSource | None = None, *, rules: bool = False) -> Choices:
    """The bundled searches; given a search, its constants by their dotted names; or the rules, plug-ins included."""
    if rules:
        rows = [(name, moment_of(rule), rule.summary) for name, rule in sorted(known_rules().items())]
        return choices(rows, ["rule", "moment", "description"])
    if source is None:
        bundled = map(searches.load, searches.search_names())
        return choices([(search.name, search.description) for search in bundled], ["search", "description"])
    search = searches.load(source)
    constants = [
        (name, search.parameters[name], *(("", "") if isinstance(kind.default, bool | str) else (kind.low, kind.high)))
        for name, kind in search.declarations.items()
    ]
    return choices(constants, ["parameter", "value", "low", "high"])
