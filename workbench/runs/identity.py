"""What makes a run the same run: a hash of each of the parts that it must keep to its end."""

from collections.abc import Mapping
from typing import Any

from workbench.files import digest
from workbench.measure.estimates import clusters
from workbench.sides.side import Side
from workbench.suites import Suite

Parts = Mapping[str, Any]  # by the names that a message gives them: sides, suites, or plain values
Identity = dict[str, str | None]  # None stands for a part that cannot be told

BEHAVIOUR = "what {} computes"


def identity_of(parts: Parts) -> Identity:
    identity: Identity = {}
    for name, part in parts.items():
        if isinstance(part, Side):
            identity[name] = part.identity
        elif isinstance(part, Suite):
            identity[name] = digest(part.digest, clusters(part.positions))
        elif part is not None:  # so that a later option, at its default, makes no difference
            identity[name] = digest(part)
    for name, part in parts.items():
        if isinstance(part, Side):
            identity[BEHAVIOUR.format(name)] = part.behaviour
    return identity


def differences(stored: Identity, wanted: Identity) -> list[str]:
    """The names of the parts that differ."""
    pairs = {name: (stored.get(name, ""), wanted.get(name, "")) for name in wanted | stored}
    return [name for name, (old, new) in pairs.items() if old != new and None not in (old, new)]
