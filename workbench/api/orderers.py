"""What there is to choose from: presets, an orderer's parameters, and terms."""

from typing import Any

from workbench.api.resolving import orderer
from workbench.api.result import Result
from workbench.orderers.reading import preset_names
from workbench.orderers.term import known_terms
from workbench.reports.rows import as_text


class Listing(Result):
    def __str__(self) -> str:
        return as_text(self.frame)


def _listing(rows: list[Any], columns: list[str]) -> Listing:
    import pandas as pd

    return Listing(pd.DataFrame(rows, columns=columns))


def list_orderers(source: Any = None) -> Listing:
    """The presets; or, given an orderer, its parameters by their dotted names."""
    if source is not None:
        values = orderer(source).parameters | {"order": ",".join(orderer(source).parameters["order"])}
        return _listing(list(values.items()), ["parameter", "value"])
    presets = [orderer(name) for name in preset_names()]
    return _listing([(preset.name, preset.description) for preset in presets], ["orderer", "description"])


def list_terms() -> Listing:
    """The terms that rules can use, plug-ins included."""
    rows = [(name, term.summary, " ".join(term.parameters)) for name, term in sorted(known_terms().items())]
    return _listing(rows, ["term", "value", "parameters"])
