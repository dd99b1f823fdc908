import json
import runpy
import subprocess
from pathlib import Path

import chess
import numpy as np
import pandas as pd
import pytest

import workbench
from tests.support import need
from workbench.orderers.reading import preset_names
from workbench.orderers.weights import Weights
from workbench.porting import exporting, held_out
from workbench.porting.vectors import POSITIONS

FORMATS = Path(__file__).parents[1] / "formats"
AWKWARD = 'a "name" */ \\\n#error ??/ coding: x \u202e'


@pytest.fixture(scope="module")
def orderer():
    """With tables, a network, a fixed orderer past the horizon, and names that could break out of a comment."""
    random = np.random.default_rng(0)
    shapes = {"scales": (2,), "hidden_weights": (2, 4), "hidden_bias": (4,), "output_weights": (4,)}
    arrays = {
        key: np.float32(random.normal(size=shape) * 10.0 ** random.integers(-6, 2, shape))
        for key, shape in shapes.items()
    }
    arrays["scales"] = np.float32([100, 3])
    rules = [
        {"name": AWKWARD, "when": ["capture"], "add": {"mvv_lva": {"weight": -7, "divide": 3}}},
        {"name": "deep one", "when": ["depth >= 3"], "base": 77},
        {"name": "deep-one", "base": -5, "add": {"network": 1}},
    ]
    terms = {"network": {"weights": Weights(arrays, ("see", "piece"))}}
    document = {"name": AWKWARD, "description": AWKWARD, "rule": rules, "terms": terms, "horizon": "rank"}
    return workbench.orderer(document)


@pytest.fixture(scope="module")
def document(orderer):
    return json.loads(workbench.export(orderer, "json").text)


def whole(orderer):
    return str(orderer.without_history_sum()), [term.weights.digest for term in orderer.terms.values() if term.weights]


def run(*words):
    need(words[0])
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout.splitlines()


def cells(document):
    """An expression for every number, with its value."""
    for name, value in document["constants"].items():
        for index in np.ndindex(np.shape(value)):
            yield name + "".join(f"[{at}]" for at in index), np.asarray(value)[index]


def check_printed(lines, document):
    expected = [value for _, value in cells(document)]
    assert np.float32(lines[: len(expected)]).tolist() == np.float32(expected).tolist()
    assert lines[len(expected) :] == [f"{it['fen']} {it['move']} {it['score']}" for it in document["vectors"]]


def test_the_constants_are_the_orderers(orderer, document):
    constants = document["constants"]
    assert constants["MVV_LVA_TABLE"] == [[8 * victim - piece for piece in range(1, 7)] for victim in range(1, 6)]
    assert (constants["RULE_DEEP_ONE_BASE"], constants["RULE_DEEP_ONE_BASE_2"]) == (77, -5)
    assert constants["HORIZON_PROMOTION_PIECE_TABLE"] == [25, -250, -200, 50]
    weights = orderer.terms["network"].weights.arrays["hidden_weights"]
    assert (np.float32(constants["NETWORK_HIDDEN_WEIGHTS"]) == weights).all()


@pytest.mark.parametrize("compiler", [["gcc", "-std=c99"], ["g++", "-x", "c++", "-std=c++17"]])
def test_c_compiles_to_the_same_numbers(orderer, document, tmp_path, compiler):
    workbench.export(orderer, "c").save(tmp_path / "order.h")
    prints = "".join(f'printf("%.9g\\n", (double) {cell});\n' for cell, _ in cells(document))
    (tmp_path / "main.c").write_text(
        f'#include <stdio.h>\n#include "order.h"\nint main(void) {{ {prints}'
        "for (size_t i = 0; i < sizeof TEST_VECTORS / sizeof *TEST_VECTORS; i++)\n"
        'printf("%s %s %d\\n", TEST_VECTORS[i].fen, TEST_VECTORS[i].move, TEST_VECTORS[i].score); }'
    )
    run(*compiler, "-Wall", "-pedantic", "-Werror", tmp_path / "main.c", "-o", tmp_path / "main")
    check_printed(run(tmp_path / "main"), document)


def test_rust_compiles_to_the_same_numbers(orderer, document, tmp_path):
    workbench.export(orderer, "rust").save(tmp_path / "order.rs")
    prints = "".join(f'println!("{{}}", {cell});\n' for cell, _ in cells(document))
    (tmp_path / "main.rs").write_text(
        f"mod order; use order::*; fn main() {{ {prints}"
        'for it in TEST_VECTORS.iter() { println!("{} {} {}", it.0, it.1, it.2); } }'
    )
    run("rustc", tmp_path / "main.rs", "-o", tmp_path / "main")
    check_printed(run(tmp_path / "main"), document)


def test_python_runs_to_the_same_numbers(orderer, document, tmp_path):
    workbench.export(orderer, "python", prefix="my").save(tmp_path / "order.py")
    names = {name[3:]: value for name, value in runpy.run_path(tmp_path / "order.py").items() if name[:3] == "MY_"}
    assert [vector[:3] for vector in names.pop("TEST_VECTORS")] == [
        tuple(it.values())[:3] for it in document["vectors"]
    ]
    assert len(names.pop("INNER_VECTORS")) == len(document["inner_vectors"])
    assert names == document["constants"]


def test_a_port_from_the_constants_gets_the_vectors():
    document = json.loads(workbench.export("vipermate-tuned", "json").text)
    seen = set()
    for vector in document["vectors"]:
        board, move, score = chess.Board(vector["fen"]), chess.Move.from_uci(vector["move"]), 0
        if board.is_capture(move):
            victim, attacker = board.piece_type_at(move.to_square) or chess.PAWN, board.piece_type_at(move.from_square)
            score = document["constants"]["MVV_LVA_TABLE"][victim - 1][attacker - 1]
            seen.add((victim, attacker))
        assert vector["score"] == score
    assert len(seen) == 30


def test_the_vectors_are_what_explain_shows_and_reach_inner_rules(orderer, document):
    explained = {
        (fen, row.move): row.score for fen in POSITIONS for row in workbench.explain(orderer, fen).frame.itertuples()
    }
    assert all(explained[it["fen"], it["move"]] == it["score"] for it in document["vectors"])
    assert {(it["rule"], it["score"], it["depth"]) for it in document["inner_vectors"]} == {("deep one", 77, 4)}


@pytest.mark.parametrize("target", exporting.TARGETS)
def test_import_undoes_export(orderer, target):
    assert whole(workbench.import_table(workbench.export(orderer, target).text).orderer) == whole(orderer)


@pytest.mark.parametrize(("name", "target"), list(zip(preset_names(), exporting.TARGETS * 20, strict=False)))
def test_import_undoes_the_export_of_every_preset(name, target):
    preset = workbench.orderer(name)
    text = exporting.write(preset, target, "", ([], []), "")  # without the vectors, which would compile each one
    assert whole(workbench.import_table(text).orderer) == whole(preset)


def test_an_edited_constant_comes_back_and_a_missing_one_is_named(cli, tmp_path):
    source, back = tmp_path / "order.h", tmp_path / "back.toml"
    assert cli("export", "classical", "--to", "c", "--out", source)[0] == 0
    source.write_text(source.read_text().replace("KILLER_SLOTS = 2", "KILLER_SLOTS = 3"))
    assert cli("import", source, "--out", back)[0] == 0
    assert workbench.orderer(back).parameters == workbench.orderer("classical").parameters | {"killer.slots": 3}
    source.write_text(source.read_text().replace("int KILLER_SLOTS", "int SLOTS"))
    assert "the constant KILLER_SLOTS is missing" in cli("import", source)[2]


def test_the_held_out_figure_is_that_of_the_orderers_own_study(tmp_path):
    sets = {part: {"from": part, "limit": 20} for part in ("train", "validation", "test")}
    with pytest.warns(workbench.InputWarning):
        tuning = workbench.tune(start="vipermate", parameters=["hash_move"], trials=2, depth=2, out=tmp_path, **sets)
    stated = json.loads(workbench.export(tmp_path / "best.toml", "json").text)["held_out"]
    assert stated.startswith(f"{tuning.summary['test']['ratio'] - 1:+.1%}") and "20 test positions" in stated
    assert stated.endswith(str(tuning.decision))
    tuning.best.with_parameters({"mvv_lva.queening": 9}).save(tmp_path / "best.toml")
    with pytest.warns(workbench.InputWarning, match="not the study"):
        assert "no figure was measured" in workbench.export(tmp_path / "best.toml", "c").text
    assert "// Held out: -3% nodes\n" in workbench.export("vipermate", "c", held_out="-3% nodes").text


@pytest.mark.parametrize("name", ["export-1.json", "export-1.h"])
def test_the_samples_open(name):
    imported = workbench.import_table(FORMATS / name).orderer
    assert (imported.name, imported.parameters["mvv_lva.table.queen.pawn"]) == ("vipermate", 1600)


@pytest.mark.parametrize(("name", "target"), [("export-1.json", "json"), ("export-1.h", "c")])
def test_the_samples_are_still_written_byte_for_byte(name, target):
    text = workbench.export("vipermate", target).text.replace(workbench.__version__, "0.1.0")
    assert text == (FORMATS / name).read_text()


def test_the_published_figures_are_those_of_the_results():
    results = Path(__file__).parents[2] / "results"
    measured = {path.relative_to(results).as_posix(): pd.read_csv(path) for path in results.glob("*/*test.csv")}
    of_presets = {
        path for path, frame in measured.items() if {*frame.get("orderer", ())} & {*preset_names()} and "ratio" in frame
    }
    assert of_presets == {figures["file"] for figures in held_out.PUBLISHED.values()}
    for name, figures in held_out.PUBLISHED.items():
        frame = measured[figures["file"]]
        assert frame[frame.orderer == name][list(figures["rows"][0])].round(4).to_dict("records") == figures["rows"]


def test_only_an_unchanged_preset_states_its_figure():
    figure = "-22.0% (-24.9 to -19.1) on 300 test positions at depth 7"
    assert figure in held_out.figure("champion-fast", workbench.orderer("champion-fast"))
    assert "// Held out: nodes against classical" in workbench.export("modern", "cpp", code=True).text
    changed = workbench.orderer("modern").with_parameters({"killer.slots": 3})
    assert changed.name == "modern" and held_out.figure(changed, changed) == held_out.UNMEASURED
