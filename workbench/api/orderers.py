"""What there is to choose from: presets, an orderer's parameters, and terms."""

from collections.abc import Sequence

from workbench.api.arguments import OrdererSource
from workbench.api.resolving import orderer
from workbench.orderers.reading import preset_names
from workbench.orderers.term import known_terms
from workbench.results.result import Result
from workbench.rows import as_text


class Choices(Result):
    """Printed whole, however long."""

    def __str__(self) -> str:
        return as_text(self.frame)


def choices(rows: Sequence[tuple[object, ...]], columns: list[str]) -> Choices:
    import pandas as pd

    return Choices(pd.DataFrame(rows, columns=columns))


def list_orderers(source: OrdererSource | None = None) -> Choices:
    """The presets; or, given an orderer, its parameters by their dotted names."""
    if source is not None:
        values = orderer(source).parameters | {"order": ",".join(orderer(source).parameters["order"])}
        return choices(list(values.items()), ["parameter", "value"])
    presets = [orderer(name) for name in preset_names()]
    return choices([(preset.name, preset.description) for preset in presets], ["orderer", "description"])


def list_terms() -> Choices:
    """The terms that rules can use, plug-ins included."""
    rows = [(name, term.summary, " ".join(term.parameters)) for name, term in sorted(known_terms().items())]
    return choices(rows, ["term", "value", "parameters"])
