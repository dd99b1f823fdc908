"""Exported code, held against the kernel. `python -m benchmarks.porting check` does so for every preset."""

from pathlib import Path

import numpy as np
import pytest

import workbench
from benchmarks.porting import LINTERS, warnings_of
from tests.support import BENCH, need
from workbench import InputError, ScoreMismatch
from workbench.kernel.constants import EVENTS
from workbench.orderers.reading import preset_names
from workbench.orderers.term import known_terms
from workbench.orderers.weights import Weights
from workbench.porting.code.language import infix
from workbench.porting.code.parts import INT, WORDS
from workbench.porting.code.writing import LANGUAGES, Writer


@pytest.fixture(scope="module")
def awkward():
    """With a network whose output shows every rounding, random ties, and another orderer at the horizon."""
    workbench.load_plugin(Path(__file__).with_name("awkward_terms.py"))
    random = np.random.default_rng(0)
    shapes = {"hidden_weights": (2, 12), "hidden_bias": (12,), "output_weights": (12,)}
    arrays = {key: np.float32(100 * random.normal(size=shape)) for key, shape in shapes.items()}
    weights = Weights(arrays | {"scales": np.float32([100, 3])}, ("see", "piece_square"))
    rules = [
        {"name": 'a "name" */ \\', "when": ["see <= -100"], "add": {"network": 1}},
        {
            "name": "rest",
            "add": {"double": {"weight": -7, "divide": 3, "min": -4000, "max": 4000}, "views": 1, "overflows": 50},
        },
    ]
    document = {"rule": rules, "terms": {"network": {"weights": weights}}, "horizon": "mvv-lva", "tie_seed": 5}
    return workbench.orderer(document)


@pytest.mark.parametrize("language", LANGUAGES)
def test_awkward_terms_mean_the_same_in_each_language(awkward, language, needs):
    needs(language)
    verdict = workbench.export(awkward, language, check=True, positions=BENCH[:3], depth=3, prefix="my").verdict
    assert f"the same {workbench.count(awkward, BENCH[:3], 3).frame.nodes.sum():,} nodes" in verdict


@pytest.mark.parametrize(
    ("name", "language"),
    [("classical", "c"), ("modern", "rust"), ("champion-fast", "cpp"), ("tournament", "c"), ("tournament", "rust")],
)
def test_a_preset_passes_the_check(cli, name, language, needs, tmp_path):
    needs(language)
    words = "--check", "--limit", 5, "--depth", 4, "--out", tmp_path / "order"
    status, said, errors = cli("export", name, "--to", language, *words)
    assert (status, errors) == (0, "")
    assert f"the same {workbench.count(name, limit=5, depth=4).frame.nodes.sum():,} nodes" in said
    assert (tmp_path / "order").read_text() == workbench.export(name, language, code=True).text


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_built_in_term_compiles_without_a_warning(language, tmp_path):
    need(LINTERS[language][0])
    names = [name for name, term in known_terms().items() if term.is_built_in and not term.layout]
    names = [name for name in names if not known_terms()[name].functions.keys() & EVENTS]
    everything = workbench.orderer("champion").extended({"rule": [{"name": "quiets", "add": dict.fromkeys(names, 1)}]})
    for orderer in (everything, workbench.orderer("none"), workbench.orderer("tournament")):
        assert warnings_of(orderer, language, tmp_path) == ""


def test_the_seam_holds_only_what_the_orderer_uses():
    frame = workbench.export("mvv-lva", "rust", code=True).frame
    assert set(frame[~frame.has_default].view) == {"pieces", "origin", "target", "promotion"}
    assert "see" not in set(frame.view) and "see" in set(workbench.export("see", "c", code=True).frame.view)
    assert "PIECE_SQUARES[7][64]" in workbench.export("champion-fast", "cpp", code=True).text


def test_a_wrong_export_fails_the_check_and_is_not_written(cli, needs, tmp_path, monkeypatch):
    needs("c")
    right = Writer.text
    monkeypatch.setattr(Writer, "text", lambda *given: right(*given).replace("KILLERS_BASE 2", "KILLERS_BASE -2"))
    words = "export", "classical", "--to", "c", "--check", "--limit", 2, "--depth", 3, "--out", tmp_path / "order.h"
    status, _, errors = cli(*words)
    assert status == 3 and "# killers" in errors and not (tmp_path / "order.h").exists()
    monkeypatch.setattr("workbench.porting.checking.replay", lambda *_: "")
    with pytest.raises(ScoreMismatch, match=r"nodes is \d+, and the workbench's is \d+, at depth 3"):
        workbench.export("classical", "c", check=True, limit=2, depth=3)


def test_without_a_compiler_the_check_says_so(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.delenv("RUSTC", raising=False)
    status, said, errors = cli("export", "classical", "--to", "rust", "--check")
    assert (status, said) == (2, "") and "no compiler: rustc is not on the PATH" in errors


@pytest.mark.parametrize(
    ("body", "line", "cause"),
    [
        ("x = 1\n    return sum([x, 2])", 6, "a call of sum"),
        ("return (1 +\n        math.log(move.piece))", 6, "a call of math.log"),
        ("for x in (1, 2):\n        pass\n    return 0", 5, r"`for x in \(1, 2\):`"),
        ("return 2 ** move.piece", 5, "a power"),
        ("return move.piece * 0.5 // 2", 5, "// on a float"),
        ("return move.colour", 5, "a move has no colour"),
        ("return node.pieces", 5, "pieces is given the wrong arguments"),
        ("return own.cells[-1]", 5, "an index that is a float, or negative"),
        ("return 1 << 64", 5, "a shift by"),
        ("if move.victim:\n        return 1", 6, "does not return a value on every path"),
        ("for at in range(3):\n        x = 1\n    return at", 5, "the loop's counter at"),
        ("return 1 + bump(own.cells)\ndef bump(cells):\n    cells[0] = 1\n    return 1", 5, "a line of its own"),
        ("return again(1)\ndef again(x):\n    return again(x)", 6, "calls itself"),
        ("return inner(1)\ndef inner(x):\n    return str(x)", 7, "a call of str"),
    ],
)
def test_what_cannot_be_translated_is_refused_with_its_line(body, line, cause, tmp_path):
    path = tmp_path / "mine.py"
    head = "import math\nfrom workbench import term\n@term(memory={'cells': 4})\ndef refused(node, move, own):\n"
    path.write_text(f"{head}    {body}\n")
    workbench.load_plugin(path)
    with pytest.raises(InputError, match=rf"mine\.py:{line}: cannot be exported: .*{cause}"):
        workbench.export(workbench.orderer("none").with_term("refused"), "c", code=True)


def test_a_sketch_and_a_language_without_code_are_refused():
    with pytest.warns(workbench.InputWarning), pytest.raises(InputError, match=r"test_code\.py:\d+: .* is a sketch"):
        workbench.export(lambda board, move: 1, "c", code=True)
    with pytest.raises(InputError, match="choose from c, cpp, rust"):
        workbench.export("classical", "python", code=True)


@pytest.mark.parametrize(
    "name", [name for name in preset_names() if name not in ("movemap", "champion", "modern-2026")]
)
def test_every_preset_is_translated(name):
    assert "fn score<N: Node>" in workbench.export(name, "rust", code=True).text


@pytest.mark.parametrize("language", ["c", "rust"])
def test_the_check_stops_at_an_overflow(awkward, language, needs, monkeypatch):
    needs(language)
    signs = {"add": "+", "sub": "-", "mul": "*"}
    safe = LANGUAGES[language].overflowing

    def plain(self, name, given):
        is_signed = name in signs and given[0].kind is INT
        return infix(given[0], signs[name], given[1], INT) if is_signed else safe(self, name, given)

    monkeypatch.setattr(LANGUAGES[language], "overflowing", plain)
    with pytest.raises(ScoreMismatch, match="undefined" if language == "c" else "overflow"):
        workbench.export(awkward, language, check=True, positions=BENCH[:1], depth=2)


@pytest.mark.parametrize("prefix", ["class", "static_cast", "time", "std", "size_t"])
def test_a_prefix_that_cpp_has_a_use_for_is_refused(prefix):
    with pytest.raises(InputError, match=f"prefix: C.. already uses '{prefix}'"):
        workbench.export("classical", "cpp", code=True, prefix=prefix)


def test_no_term_returns_an_unsigned_number(awkward):
    for orderer in (awkward, workbench.orderer("tournament"), workbench.orderer("champion-fast")):
        terms = Writer(orderer, LANGUAGES["c"]("")).terms
        assert not {it.functions["value"].result for it in terms} & {*WORDS}
    assert "int64_t mo_patterns(" in workbench.export("tournament", "c", code=True).text.replace("uint64_t", "")
