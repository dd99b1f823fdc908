"""A step of `--grow` says what to add, but not with which scores or weight. Fitting works those out for one orderer.

The orderer's scores are first sampled in a few real searches. Rules whose scores overlap form a *band*. Fitting then
makes a few variants of the step, which are compared on training positions to pick the best.

- A new rule is tried in each gap between two bands, and also above and below all the bands.
- A new term is tried with several weights. Fitting first finds the weight at which the term varies as much as the
  scores that it is added to, and then also tries smaller and larger weights.

If a gap is too narrow for the new rule or term, the `base` of every rule above the gap is raised by a million or more.
That makes room, and keeps the order of the existing rules.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from workbench.errors import InputError
from workbench.orderers.orderer import Orderer
from workbench.orderers.rules import Condition, Rule
from workbench.rows import listed
from workbench.suites import Position
from workbench.tuning.growing.draft import LEAST_RAISE, Draft
from workbench.tuning.growing.scale import Band, Scale
from workbench.tuning.growing.step import MOST_CHOICES, Step

WEIGHTS = (1 / 16, 1 / 4, 1, 4, 16)  # as multiples of the weight at which a term varies as much as the scores do
MOST_STRETCH = 256
ROOM_FOR_RULES = 200_000  # the least gap into which a step's rules are put
HEADROOM = 20  # times a band's width, kept free around it, since a history grows in a deeper search
CATCH_ALL = Rule("quiets", when=(), base=0, add={}, enabled=True)


class Variant(NamedTuple):
    orderer: Orderer
    fit: str  # in words: the place, the weight or the values that this variant has


class DoesNotApply(Exception):
    """The orderer has this step already, or lacks what the step changes. The message says which."""


def _with_catch_all(orderer: Orderer) -> Orderer:
    """Give the moves that match no rule a rule of their own, so that their scores can be changed."""
    if any(rule.enabled and not rule.when for rule in orderer.rules):
        return orderer
    draft = Draft(orderer, [])
    draft.insert(len(draft.rules), CATCH_ALL)
    return draft.built({})


def _kind_of_move(rule: Rule) -> set[Condition]:
    """Its conditions, but for those on the depth."""
    return {condition for condition in rule.when if condition.term != "depth"}


def _round_number_between(low: int, high: int) -> int:
    """A number near the middle, with as few digits other than 0 as leave it well inside."""
    unit = 10 ** int(math.log10(max((high - low) / 2, 1)))
    return max(round((low + high) / 2 / unit) * unit, low + 1)


def _spelled_place(bands: Sequence[Band], gap: int) -> str:
    """Gap 0 is below the lowest band."""
    if gap == len(bands):
        return "first"
    return f"after {listed(bands[gap].rules)}" if gap else "last"


class Fitter:
    def __init__(self, orderer: Orderer, positions: Sequence[Position], depth: int) -> None:
        """Its scores are sampled in searches of these positions."""
        self.orderer = orderer
        self.positions = positions
        self.depth = depth

    @cached_property
    def scale(self) -> Scale:
        return Scale(_with_catch_all(self.orderer), self.positions, self.depth)

    def _draft(self) -> Draft:
        return Draft(self.scale.orderer, self.scale.bands)

    def variants(self, step: Step) -> list[Variant]:
        """Raise `DoesNotApply` if there is none."""
        has = {*self.orderer.terms, *(name for name, value in self.orderer.switches.items() if value)}
        if missing := [name for name in step.needs if name not in has]:
            raise DoesNotApply(f"it needs {listed(missing)} first")
        if known := [term for term in step.unless if term in self.orderer.terms]:
            raise DoesNotApply(f"the orderer already uses {listed(known)}")
        try:
            drafts = list(self._drafts(step))
        except InputError as error:  # as when a plug-in's term fails while it is sampled
            raise DoesNotApply(str(error)) from None
        variants = []
        cause = "the orderer already has this step"
        for draft, fit in drafts:
            for values in product(*step.choices.values()):
                try:
                    variant = self._finished(step, draft, fit, dict(zip(step.choices, values, strict=True)))
                except InputError as error:  # a name that this orderer lacks, or a score that is too large
                    cause = str(error).removeprefix(f"{self.orderer.name}: ")
                    continue
                if variant.orderer.described("") != self.orderer.described(""):
                    variants.append(variant)
        if not variants:
            raise DoesNotApply(cause)
        return variants[:MOST_CHOICES]

    def _finished(self, step: Step, draft: Draft | None, fit: str, values: dict[str, object]) -> Variant:
        orderer = draft.built(step.terms) if draft else self.orderer
        changes = dict(step.changes)
        if not draft:
            changes["terms"] = step.terms
        elif step.staged:
            changes |= {"staged": True, "stage_floor": draft.stage_floor}
        words = [fit, *(f"{name} = {value}" for name, value in values.items())]
        return Variant(orderer.extended(changes | {"set": values}), ", ".join(filter(None, words)))

    def _drafts(self, step: Step) -> Iterator[tuple[Draft | None, str]]:
        if step.rules:
            yield from self._with_rules(step)
        elif step.term:
            yield from self._with_term(step)
        elif step.staged:
            yield from self._with_floors()
        else:
            yield None, ""

    def _with_floors(self) -> Iterator[tuple[Draft, str]]:
        if self.orderer.switches["staged"]:
            return
        bands = self.scale.bands
        for gap in range(1, len(bands)):
            draft = self._draft()
            if any(move.is_tactical and move.score >= bands[gap].low for move in self.scale.moves):
                draft.stage_floor = _round_number_between(bands[gap - 1].high, bands[gap].low)
                yield draft, f"quiet moves {_spelled_place(bands, gap)}"

    # New rules

    def _with_rules(self, step: Step) -> Iterator[tuple[Draft, str]]:
        if _kind_of_move(step.rules[0]) in [_kind_of_move(rule) for rule in self.orderer.rules if rule.enabled]:
            return
        bands = self.scale.bands
        for gap in range(len(bands) + 1):
            draft = self._draft()
            place = self._place_in_list(draft, gap, step.demotes)
            if any(rule.enabled and not rule.when for rule in draft.rules[:place]):
                continue  # no move would reach the new rules
            base = self._base_in_gap(draft, gap)
            for rule in reversed(step.rules):
                draft.insert(place, replace(rule, base=base + rule.base))
            yield draft, _spelled_place(bands, gap)

    def _place_in_list(self, draft: Draft, gap: int, demotes: bool) -> int:
        """The first rule that matches scores a move. So a rule that only lifts moves stands after the higher rules."""
        if demotes:
            ahead = [rule.name for rule in draft.rules if "is_hash_move" in rule.terms and rule.when]
        else:
            ahead = draft.rules_from(gap)
        return max((draft.place_of(name) + 1 for name in ahead), default=0)

    def _base_in_gap(self, draft: Draft, gap: int) -> int:
        if gap == 0:
            return (math.floor(min(draft.bands[0].low, 0) / LEAST_RAISE + 0.5) - 1) * LEAST_RAISE
        if gap == len(draft.bands):
            return (math.floor(draft.bands[-1].high / LEAST_RAISE + 0.5) + 1) * LEAST_RAISE
        below = draft.bands[gap - 1]
        draft.make_room(gap, max(ROOM_FOR_RULES, HEADROOM * (below.high - below.low)))
        return _round_number_between(below.high, draft.bands[gap].low)

    # A new term

    def _rules_to_add_to(self, draft: Draft, step: Step) -> list[str]:
        """Name the rules that get the term. For `from_depth`, a rule is first split in two by the depth."""
        names = self.scale.main_rules(step.to_tactical)
        if step.to_tactical and set(names) & set(self.scale.main_rules(tactical=False)):
            raise DoesNotApply("the orderer has no rule for tactical moves")
        if any(step.term in draft.rule(name).add for name in names):
            return []
        if not step.from_depth:
            return names
        is_deep = Condition("depth", ">=", step.from_depth)
        if deep := [name for name in names if is_deep in draft.rule(name).when]:
            return deep
        for name in names:
            rule = draft.rule(name)
            copy = draft.insert(draft.place_of(name), replace(rule, name=f"deep-{name}", when=(is_deep, *rule.when)))
            band = draft.bands[draft.band_of(name)]
            draft.bands[draft.band_of(name)] = replace(band, rules=(*band.rules, copy))
            deep.append(copy)
        return deep

    def _values_of_term(self, step: Step) -> list[int]:
        """Sample the term, on the moves that will get it."""
        draft = self._draft()
        names = self._rules_to_add_to(draft, step)
        for name in names:
            rule = draft.rule(name)
            silent = {term: scaling | {"weight": 0} for term, scaling in rule.add.items()}
            draft.put(replace(rule, add=silent | {step.term: {"weight": 1}}))
        scale = Scale(draft.built(step.terms), self.positions, self.depth)
        return [score - draft.rule(name).base for name in names for score in scale.scores([name])]

    def _weights(self, step: Step, values: list[int]) -> list[float]:
        """Each is a power of 2. Where the scores do not vary at all, any weight gives the same order."""
        spreads = [np.std(self.scale.scores([name])) for name in self.scale.main_rules(step.to_tactical)]
        if not (max(spreads) and np.std(values)):
            return [1]
        usual = 2.0 ** round(math.log2(max(spreads) / np.std(values)))
        return sorted({max(usual * multiple, 1 / MOST_STRETCH) for multiple in WEIGHTS})

    def _with_term(self, step: Step) -> Iterator[tuple[Draft, str]]:
        if not self._rules_to_add_to(self._draft(), step):
            return
        values = self._values_of_term(step) or [0]
        for sign, weight in product(step.signs, self._weights(step, values)):
            draft = self._draft()
            names = self._rules_to_add_to(draft, step)
            stretch = max(round(1 / weight), 1)
            whole_weight = sign * max(round(weight), 1)
            for band in sorted({draft.band_of(name) for name in names}):
                self._widen(draft, band, stretch, abs(whole_weight) * max(map(abs, values)))
            for name in names:
                rule = draft.rule(name)
                draft.put(replace(rule, add=rule.add | {step.term: {"weight": whole_weight}}))
            spelled = f"{sign}/{stretch}" if stretch > 1 else f"{whole_weight:,}"
            yield draft, f"weight {spelled} in {listed(names)}"

    def _widen(self, draft: Draft, place: int, stretch: int, added: int) -> None:
        """Stretch a band, and make room on both sides for that, and for a term that adds so much."""
        band = draft.bands[place]
        room = HEADROOM * ((band.high - band.low) * stretch + added)
        draft.make_room(place + 1, room)
        draft.make_room(place, room)
        draft.stretch(band.rules, draft.rule(band.rules[0]).base, stretch)
