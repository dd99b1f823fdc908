"""A result holds its plug-ins' source, which repeats it and is never run by opening it."""

import gzip
import json
import linecache
import shlex
import shutil

import chess
import numpy as np
import pytest
from numba import njit

import workbench
from workbench import KNIGHT, Parameter
from workbench.browsing.report import render
from workbench.orderers import plugins
from workbench.orderers.term import EVALUATIONS, TERMS, known_terms
from workbench.runs.plugins import Sources
from workbench.searches.rule import RULES, known_rules
from workbench.sides.side import Side

PLUGIN = """
from pathlib import Path
from workbench import term
from kept_tables.values import BONUS

Path("ran").touch()

@term
def kept(node, move):
    return BONUS * (move.target % 5)  # </pre><script>
"""
TABLE, UNWRITABLE = np.arange(64, dtype=np.int32) % 7, object()


@pytest.fixture(autouse=True)
def _forget_plug_ins():
    before = [(registry, dict(registry)) for registry in (known_terms(), known_rules(), EVALUATIONS)]
    yield
    for registry, entries in before:
        registry.clear()
        registry.update(entries)


def test_someone_else_repeats_it_from_the_folder_alone(cli, tmp_path, monkeypatch):
    home, run = tmp_path / "home", tmp_path / "run"
    (home / "kept_tables").mkdir(parents=True)
    (home / "kept_tables" / "values.py").write_text("BONUS = 9000\n")
    (home / "unrelated.py").write_text("SECRET = 1\n")
    (home / "mine.py").write_text(PLUGIN)
    monkeypatch.chdir(home)
    workbench.load_plugin("mine.py")
    (home / "kept_tables" / "values.py").write_text("BONUS = 0\n")  # too late to count
    first = workbench.count(workbench.orderer("hash").with_term("kept"), limit=4, depth=3, jobs=1)
    first.save(run)
    monkeypatch.chdir(run)
    shutil.rmtree(home)
    del TERMS["kept"]

    saved = workbench.load_result(run)
    assert saved.inputs == first.inputs
    assert [name for name in saved.inputs if name.endswith(".py")] == [
        "plugins/1/mine.py",
        "plugins/1/kept_tables/values.py",
    ]
    html = render(saved, "html")
    assert "BONUS = 9000" not in html
    assert "<script>" not in html
    assert str(tmp_path) not in html
    assert "kept" not in TERMS
    assert not (run / "ran").exists()

    status, rows, _ = cli(*shlex.split(saved.provenance["command"])[1:], "--json", "-", "--no-cache", "--jobs", 1)
    assert status == 0
    assert [row["nodes"] for row in json.loads(rows)] == first.frame.nodes.tolist()
    assert (run / "ran").exists()


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
def test_a_study_holds_its_plug_in(tmp_path):
    text = "import workbench\n@workbench.term(parameters={'bonus': 3})\ndef tuned(node, move, own): return own.bonus\n"
    (tmp_path / "tuned.py").write_text(text)
    workbench.load_plugin(tmp_path / "tuned.py")
    start, few = workbench.orderer("hash").with_term("tuned"), {"from": "train", "limit": 8}
    options = {"trials": 2, "depth": 1, "transfer": [], "ties": 0, "jobs": 1, "report": False}
    workbench.tune(start=start, parameters={"tuned.bonus": [0, 9]}, positions=few, out=tmp_path / "study", **options)
    assert (tmp_path / "study/inputs/plugins/1/tuned.py").read_text() == text
    markdown = render(workbench.load_result(tmp_path / "study"), "markdown")
    assert "--out again --plugin inputs/plugins/1/tuned.py\n" in markdown
    assert "own.bonus" not in markdown


def test_a_result_cannot_name_files_outside_its_folder(comparison, tmp_path):
    comparison.save(tmp_path / "run")
    (tmp_path / "private").write_text("text")
    (tmp_path / "run" / "inputs").mkdir()
    (tmp_path / "run" / "inputs" / "link").symlink_to(tmp_path / "private")
    path = tmp_path / "run" / "result.json.gz"
    packed = json.loads(gzip.decompress(path.read_bytes()))
    packed["comparison"]["counts"]["setup"]["files"] = ["../../private", str(tmp_path / "private"), "link"]
    path.write_bytes(gzip.compress(json.dumps(packed).encode()))
    assert workbench.load_result(path).counts.inputs == {}


@njit
def looked_up(square):
    return TABLE[square]


def sources_of(*orderers, search=None):
    return Sources.of([Side(workbench.searcher(orderer, search), "") for orderer in orderers])


def load(sources, folder):
    for name, content in sources.files.items():
        (folder / name).parent.mkdir(parents=True)
        (folder / name).write_bytes(content)
        workbench.load_plugin(folder / name)


def test_a_scripts_term_rule_and_evaluation_are_gathered_with_what_they_read(tmp_path):
    scale = (0.5, np.int16(3))

    @workbench.term(parameters={"bonus": Parameter(50, low=0), "row": [1, 2]}, memory={"seen": 64})
    def gathered(node, move: workbench.Move, own):
        return own.bonus * (move.piece == KNIGHT) + looked_up(move.target) * scale[0]

    @gathered.on_cutoff
    def remember(node, move, own):
        own.seen[move.target] += np.sign(node.depth)

    @workbench.search_rule("skip", parameters={"after": 9})
    def gathered_rule(node, move, own):
        return node.depth > own.after

    @workbench.evaluation(parameters={"tempo": 5})
    def gathered_evaluation(node, own):
        return node.evaluation // scale[1] + own.tempo

    search = workbench.search({"algorithm": "selective", "evaluation": "gathered_evaluation"}).with_rule(gathered_rule)
    sources = sources_of(workbench.orderer("hash").with_term(gathered), search=search)
    assert len(sources.remarks) == 1
    assert b"UNWRITABLE" not in b"".join(sources.files.values())
    load(sources, tmp_path)
    for old, registry in ((gathered, TERMS), (gathered_rule, RULES), (gathered_evaluation, EVALUATIONS)):
        new = registry[old.name]
        assert new is not old
        assert (new.parameters, new.memory, list(new.functions)) == (old.parameters, old.memory, list(old.functions))
    again = TERMS["gathered"].functions["value"].__globals__
    assert (again["scale"], type(again["scale"][1]), again["KNIGHT"]) == (scale, np.int16, KNIGHT)
    assert (again["TABLE"].dtype, again["TABLE"].tolist()) == (TABLE.dtype, TABLE.tolist())
    assert plugins.fingerprint(RULES["gathered_rule"]) == plugins.fingerprint(gathered_rule)


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
def test_a_notebooks_sketch_is_gathered_from_its_cells(tmp_path, monkeypatch):
    cells = [
        "import chess\nCENTRE = {chess.E4: 7}\nTOKEN = 'x'",
        "def central(board, move):\n\treturn CENTRE.get(move.to_square, 0)",
    ]
    scope = {"__name__": "__main__"}
    for number, cell in enumerate(cells):  # as IPython runs them
        name = f"<cell-{number}>"
        monkeypatch.setitem(linecache.cache, name, (len(cell), None, cell.splitlines(keepends=True), name))
        exec(compile(cell, name, "exec"), scope)
    sources = sources_of(scope["central"])
    assert b"TOKEN" not in sources.files["plugins/1/central.py"]
    load(sources, tmp_path)
    again = TERMS["central"].functions["value"]
    assert again is not scope["central"]
    assert [again(chess.Board(), chess.Move.from_uci(move)) for move in ("e2e4", "e2e3")] == [7, 0]


@pytest.mark.filterwarnings("ignore::workbench.InputWarning")
def test_what_cannot_be_kept_is_named():
    def partly(board, move):
        return id(UNWRITABLE)

    assert "partly.py is not whole: it also needs UNWRITABLE" in sources_of(partly).remarks[-1]
    unread = sources_of(lambda board, move: 0)
    assert (unread.files, unread.load) == ({}, ["plugin.py"])
    assert "could not be read" in unread.remarks[0]


@pytest.mark.filterwarnings("ignore:.*defined again")
def test_two_versions_of_one_term_are_both_kept(tmp_path):
    orderers = []
    for value in (1, 2):
        (tmp_path / "twin.py").write_text(f"import workbench\n@workbench.term\ndef twin(node):\n    return {value}\n")
        workbench.load_plugin(tmp_path / "twin.py")
        orderers.append(workbench.orderer("hash").with_term("twin"))
    sources = sources_of(*orderers)
    assert [content[-2:] for content in sources.files.values()] == [b"1\n", b"2\n"]
    assert "2 plug-ins are named twin" in sources.remarks[-1]


def test_a_module_that_was_edited_since_its_import_is_not_passed_off(tmp_path):
    path, scope = tmp_path / "stale.py", {"__name__": "stale"}
    path.write_text("import workbench\n@workbench.term\ndef stale(node):\n    return node.depth + 1\n")
    exec(compile(path.read_text(), str(path), "exec"), scope)
    orderer = workbench.orderer("hash").with_term("stale")
    assert sources_of(orderer).files
    path.write_text(path.read_text().replace("+ 1", "- 10"))
    assert not sources_of(orderer).files
