"""A copy of an orderer whose rules can be moved and stretched. Such a change makes room, and keeps the order."""

import math
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from workbench.orderers.orderer import Orderer
from workbench.orderers.rules import Rule
from workbench.tuning.growing.scale import Band

LEAST_RAISE = 1_000_000


class Draft:
    def __init__(self, orderer: Orderer, bands: list[Band]) -> None:
        self.orderer = orderer
        self.rules = list(orderer.rules)
        self.bands = list(bands)
        self.stage_floor = orderer.switches["stage_floor"]

    def built(self, terms: dict[str, Any]) -> Orderer:
        """`terms` declares terms that the orderer may lack."""
        declared = terms | self.orderer.document()["terms"]
        floor = self.stage_floor if self.orderer.switches["staged"] else self.orderer.switches["stage_floor"]
        rules = [rule.document() for rule in self.rules]
        return self.orderer.rebuilt(rule=rules, terms=declared, stage_floor=floor, description="")

    def rule(self, name: str) -> Rule:
        return next(rule for rule in self.rules if rule.name == name)

    def put(self, changed: Rule) -> None:
        self.rules = [changed if rule.name == changed.name else rule for rule in self.rules]

    def insert(self, place: int, rule: Rule) -> str:
        """Add a rule at this place in the list. Return its name, which is made unlike the others'."""
        taken = {other.name for other in self.rules}
        numbered = (f"{rule.name}-{number}" for number in range(2, len(taken) + 3))
        name = next(name for name in (rule.name, *numbered) if name not in taken)
        self.rules.insert(place, replace(rule, name=name))
        return name

    def place_of(self, name: str) -> int:
        return self.rules.index(self.rule(name))

    def band_of(self, name: str) -> int:
        """The place of a rule's band, from the lowest up."""
        return next(place for place, band in enumerate(self.bands) if name in band.rules)

    def rules_from(self, band: int) -> list[str]:
        """The rules of this band, and of all those above it."""
        return [name for higher in self.bands[band:] for name in higher.rules]

    def make_room(self, band: int, needed: float) -> None:
        """See that the gap below this band is at least so wide. If it is not, raise that band and those above it."""
        if not 0 < band < len(self.bands):
            return
        below = self.bands[band - 1]
        missing = needed - (self.bands[band].low - below.high)
        if missing <= 0:
            return
        amount = math.ceil(missing / LEAST_RAISE) * LEAST_RAISE
        for name in self.rules_from(band):
            self.put(replace(self.rule(name), base=self.rule(name).base + amount))
        self.bands[band:] = [Band(old.rules, old.low + amount, old.high + amount) for old in self.bands[band:]]
        if self.stage_floor > below.high:
            self.stage_floor += amount

    def stretch(self, names: Collection[str], origin: int, factor: int) -> None:
        """Multiply the distances of these rules' scores from `origin`. That lets a term weigh less than 1."""
        for name in names:
            rule = self.rule(name)
            add = {}
            for term, scaling in rule.add.items():
                add[term] = {key: value if key == "divide" else value * factor for key, value in scaling.items()}
            self.put(replace(rule, base=origin + (rule.base - origin) * factor, add=add))
