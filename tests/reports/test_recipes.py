"""How a report describes a search. No search is run."""

import tomllib

import workbench
from workbench.comparing.findings.setup import Setup
from workbench.comparing.pages.recipe import recipe
from workbench.orderers import term
from workbench.reports.page import Facts
from workbench.suites import SetLabel


def recipe_of(**searches):
    searchers = {name: workbench.searcher("hash", search).describe() for name, search in searches.items()}
    blocks = recipe(Setup("", SetLabel("train", 1, ""), [1], searchers))
    return next(block.values for block in blocks if isinstance(block, Facts)), blocks


def test_the_exact_search_is_told_by_its_changes():
    facts, _ = recipe_of(a=None, b=None, c={"quiescence": False})
    assert (facts["search"], facts["other searches"]) == (
        "the default settings",
        "For c: the same, but quiescence=false.",
    )


def test_an_engines_search_is_named_with_its_rules_and_the_others_by_their_differences():
    engine = workbench.search("engine")
    changed = engine.with_parameters({"search.futility.base": 7, "search.table_bits": 9}).without("razoring")
    facts, blocks = recipe_of(a=engine, b=changed, c=None, d=engine.named("copy"))
    assert facts["search"].startswith("engine: algorithm=selective, evaluation=tapered; ")
    assert facts["search"].endswith(f"{len(engine.rules)} rules: {', '.join(engine.rules)}")
    assert facts["other searches"] == (
        "For b: the same, but table_bits=9, futility.base=7, without razoring. For c: the default settings."
    )
    assert workbench.search(tomllib.loads(blocks[-1].text)).parameters == engine.parameters


def test_an_evaluations_parameters_are_told(monkeypatch):
    monkeypatch.setattr(term, "EVALUATIONS", {})

    @workbench.evaluation(parameters={"tempo": 5})
    def eager(node, own):
        return node.evaluation + own.tempo

    search = workbench.search({"evaluation": eager})
    facts, _ = recipe_of(a=search, b=search.with_parameters({"search.evaluation.tempo": 9}))
    assert facts["search"] == "evaluation=eager, evaluation.tempo=5, otherwise the defaults"
    assert facts["other searches"] == "For b: the same, but evaluation.tempo=9."
