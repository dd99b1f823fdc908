"""The variants of an orderer that each lack one thing."""

from workbench.errors import InputError
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Searcher
from workbench.orderers.orderer import Orderer


def _variants(orderer: Orderer) -> dict[str, Orderer]:
    rules = {f"{key}.{rule.name}": rule for key, rules in orderer.rule_lists.items() for rule in rules if rule.enabled}
    added = dict.fromkeys(f"term.{term}" for rule in rules.values() for term in rule.add)
    variants = {
        name: orderer.with_parameters({name: False}) for name in ("hash_move", "staged") if orderer.switches[name]
    }
    variants |= {name: orderer.without(name) for name in (*rules, *added)}
    return variants


def ablations(searcher: Searcher) -> list[Searcher]:
    """Without the hash move, the stages, each rule, and each term that a rule adds."""
    if not isinstance(searcher, KernelSearcher):
        raise InputError(f"{searcher.name}: only an orderer can be ablated")
    variants = _variants(searcher.orderer)
    return [KernelSearcher(variant.named(f"without {name}"), searcher.settings) for name, variant in variants.items()]
