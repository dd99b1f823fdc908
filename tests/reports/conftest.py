import warnings
from dataclasses import replace

import pytest

import workbench
from workbench import suites

ODD = ["<script>", "=1+1", "$x^$", "_a|b", "NA", "007", "é \"中\", 'q'"]
QUICK = {"jobs": 1, "cache": False}


@pytest.fixture(scope="session")
def comparison():
    return workbench.compare("classical", "hash", "chessml", limit=30, depth=[2, 3], **QUICK)


@pytest.fixture(scope="session")
def odd():
    """Orderers and positions whose names could pass for markup, formulas, numbers or missing values."""
    positions = suites.load("train", limit=len(ODD)).positions
    orderers = [workbench.orderer("classical").with_parameters({"tie_seed": seed}) for seed in range(4)]
    return workbench.compare(
        *(orderer.named(name) for orderer, name in zip(orderers, ["base", *ODD], strict=False)),
        positions=[replace(position, id=name) for position, name in zip(positions, ODD, strict=True)],
        depth=3,
        **QUICK,
    )


@pytest.fixture(scope="session")
def limited():
    """`classical` stands in for the oracle: the arithmetic is the same, and it is quick."""
    with pytest.MonkeyPatch.context() as patch:
        stand_in = workbench.searcher(workbench.orderer("classical").named("oracle"))
        patch.setattr("workbench.measure.oracle.Oracle", lambda _search: stand_in)
        return workbench.compare("mvv-lva", "hash", limit=12, depth=3, oracle=6, **QUICK)


@pytest.fixture(scope="session")
def study(tmp_path_factory):
    """The start takes the cheapest victim first, so that almost any trial beats it."""
    table = [[100 * (6 - victim) + 10 * attacker for attacker in range(6)] for victim in range(5)]
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings():
        patch.setenv("WORKBENCH_DATA", str(tmp_path_factory.mktemp("data")))
        warnings.simplefilter("ignore", workbench.InputWarning)
        return workbench.tune(
            start="vipermate",
            set={"mvv_lva.table": table},
            search={"quiescence": False},
            parameters={"mvv_lva.table.*": [1, 999]},
            sampler="random",
            positions={"from": "train", "limit": 40},
            depth=3,
            trials=25,
            select="train",
            transfer=[5],
            out=tmp_path_factory.mktemp("study"),
            **QUICK,
        )
