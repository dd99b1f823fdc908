"""An order in a few sentences, and what has changed between two orders."""

from collections.abc import Iterator

from workbench.diagnosing.checks.captures import LOSING
from workbench.diagnosing.checks.killers import SECOND
from workbench.diagnosing.findings import CheckResult, Order
from workbench.rows import listed

LEAST_CHANGE = 0.1  # in a share, that is worth naming if the verdict is the same
# The share of the second killer. Between these lies an engine whose two slots often hold the same move.
ONE_KILLER_BELOW = 0.4
TWO_KILLERS_FROM = 0.7
# What is said after the list, by the check and its verdict.
ASIDES = {
    ("hash-move", "absent"): "No hash move is put first.",
    ("captures", "partly"): "Quiet moves come before some captures that lose nothing.",
    ("captures", "absent"): "Captures come among the quiet moves.",
    ("captures", "reversed"): "Captures come last.",
    ("promotions", "partly"): "Some promotions come among the quiet moves.",
    ("promotions", "absent"): "Promotions come among the quiet moves.",
    ("promotions", "reversed"): "Promotions come last.",
    ("en-passant", "partly"): "En passant sometimes comes among the quiet moves.",
    ("en-passant", "absent"): "En passant comes among the quiet moves.",
    ("en-passant", "reversed"): "En passant comes last.",
    ("killers", "partly"): "A killer often comes early, but a history alone could cause that.",
    ("history", "reversed"): "The quiet moves that cut off most come last.",
    ("quiescence", "absent"): "The quiescence search is not sorted by victim.",
    ("quiescence", "reversed"): "The quiescence search takes the smallest victim first.",
    ("new-game", "partly"): "Some state survives `ucinewgame`.",
    ("new-game", "absent"): "Some state survives `ucinewgame`.",
}
VICTIMS = {
    "holds": "captures by victim",
    "partly": "captures mostly by victim",
    "absent": "captures not sorted by victim",
    "reversed": "captures by the smallest victim",
}
ATTACKERS = {"holds": "attacker", "partly": "mostly attacker", "reversed": "the largest attacker"}


def _verdict(order: Order, check: str) -> str:
    result = order.result_of(check)
    return result.verdict if result else "unseen"


def _group(order: Order, check: str, group: str) -> float | None:
    result = order.result_of(check)
    return result.groups.get(group) if result else None


def _captures(order: Order) -> str:
    victims = _verdict(order, "victims")
    attackers = ATTACKERS.get(_verdict(order, "attackers"))
    if victims in ("absent", "unseen"):
        return f"captures by {attackers}" if attackers else VICTIMS.get(victims, "captures")
    return f"{VICTIMS[victims]} and then {attackers}" if attackers else VICTIMS[victims]


def _killers(order: Order) -> str | None:
    if _verdict(order, "killers") != "holds":
        return None
    second = _group(order, "killers", SECOND)
    if second is None or ONE_KILLER_BELOW <= second < TWO_KILLERS_FROM:
        return "killers"
    return "two killers" if second >= TWO_KILLERS_FROM else "one killer"


def _stages(order: Order) -> Iterator[str | None]:
    yield {"holds": "the hash move", "partly": "often the hash move"}.get(_verdict(order, "hash-move"))
    yield _captures(order)
    yield _killers(order)
    yield {"holds": "history", "partly": "partly history"}.get(_verdict(order, "history"))
    losing_first = _group(order, "captures", LOSING)
    if losing_first is not None and losing_first < 0.5 and _verdict(order, "captures") == "holds":
        yield "losing captures late"


def order_text(order: Order) -> str:
    sentences = [f"{', '.join(filter(None, _stages(order)))}."]
    sentences += [ASIDES[key] for result in order.checks if (key := (result.check, result.verdict)) in ASIDES]
    lacking = [name for name in ("killers", "history") if _verdict(order, name) == "absent"]
    if lacking:
        sentences.append(f"No effect of {' or '.join(lacking)} is seen.")
    return " ".join(sentences)


def _has_changed(before: CheckResult, after: CheckResult) -> bool:
    """A share that only slips over the edge of a verdict is no change."""
    if "unseen" in (before.verdict, after.verdict):
        return False
    change = abs((before.share or 0) - (after.share or 0))
    return change >= LEAST_CHANGE or (before.verdict != after.verdict and change >= LEAST_CHANGE / 2)


def broken_checks(first: Order, second: Order) -> list[str]:
    """The checks that held in the first order, and clearly do not in the second."""
    pairs = [(first.result_of(after.check), after) for after in second.findings]
    return [after.check for before, after in pairs if before and not before.is_finding and _has_changed(before, after)]


def changes_text(first: Order, second: Order) -> str:
    changes = []
    for before in first.checks:
        after = second.result_of(before.check)
        if after and _has_changed(before, after):
            changes.append(
                f"{before.check} from {before.verdict} ({before.share:.0%}) to {after.verdict} ({after.share:.0%})"
            )
    if changes:
        return f"From {first.name} to {second.name}, these checks changed: {listed(changes, len(changes))}."
    if order_text(first) != order_text(second):
        return (
            f"No check changed much from {first.name} to {second.name}, but the two orders are described differently."
        )
    return f"No check shows a change in the order from {first.name} to {second.name}."
