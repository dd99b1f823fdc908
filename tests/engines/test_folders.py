"""`src:FOLDER`, on a small engine in C whose nodes follow from its numbers."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

import workbench
from tests.engines.test_external import eventually
from tests.support import faulty, flat, need
from workbench import InputError, InputWarning
from workbench.comparing.compare import prepare
from workbench.comparing.spec import CompareSpec
from workbench.engines.building import scratch
from workbench.engines.building.recipes import Recipe, find_recipes

ENGINE = """#include <stdio.h>
#include <string.h>
#include "order.h"
int main(void) {
    char line[9999];
    unsigned luck = 0;
    while (fgets(line, sizeof line, stdin) && strncmp(line, "quit", 4)) {
        if (!strncmp(line, "uci\\n", 4)) puts("uciok");
        if (!strncmp(line, "isready", 7)) puts("readyok");
        if (!strncmp(line, "position", 8)) luck = strlen(line);
        if (!strncmp(line, "go", 2)) printf("info nodes %u\\nbestmove a1b1\\n", luck + (killer() > 12 ? 900 : 1000));
        fflush(stdout);
    }
}
"""
HEADER = "#define UNUSED 3\r\nstatic int killer(void) {\r\n    return  9; // the killer\r\n}\r\n"
pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")


@pytest.fixture
def source(tmp_path, monkeypatch):
    """Its Makefile is in a subfolder, has no EXE, and forgets the header."""
    need("cc")
    monkeypatch.setenv("WORKBENCH_CACHE", str(tmp_path / "cache"))
    folder = tmp_path / "my engine"
    (folder / "src").mkdir(parents=True)
    (folder / "src/main.c").write_text(ENGINE)
    (folder / "src/order.h").write_bytes(HEADER.encode())
    (folder / "src/Makefile").write_text(f"mine: main.c\n\tcc main.c -o mine\n\techo >> '{tmp_path}/builds'\n")
    return folder


def boards(size):
    """In each, the rook can go from a1 to b1."""
    kings = [
        f"{king}/8/8/8/8/8/{pawns}/R6K w - - 0 1" for king in ("7k", "6k1", "5k2", "4k3", "3k4") for pawns in PAWNS
    ]
    return kings[:size]


PAWNS = [f"{left or ''}P{gap or ''}P{6 - left - gap or ''}" for left in range(7) for gap in range(7 - left)]
KEYS = {
    "parameters": ["order.h:3", "src/order.h:UNUSED"],
    "depth": 1,
    "searches": 3000,
    "transfer": [],
    "report": False,
}


def contents(folder):
    return {path: (path.read_bytes(), path.stat().st_mtime_ns) for path in folder.rglob("*") if path.is_file()}


def test_the_patch_has_only_what_carries_the_gain_and_gives_the_reported_counts(source, tmp_path, capsys):
    before = contents(source)
    tuning = workbench.tune(start=f"src:{source}", positions=boards(140), out=tmp_path / "study", **KEYS)
    said = capsys.readouterr().err
    assert "`cd src && make`" in said and "src/order.h:3" in said and "0 to 18" in said
    assert contents(source) == before and tuning.summary["idle"] == ["src/order.h:UNUSED"]
    tried = tuning.frame[["order.h:3", "src/order.h:UNUSED"]].drop_duplicates()
    assert len((tmp_path / "builds").read_text()) <= len(tried) + 2  # and the tries of a trimmed winner

    assert workbench.tune(tuning.folder / "experiment.toml", out=tuning.folder, report=False).summary == json.loads(
        (tuning.folder / "summary.json").read_text()
    )
    subprocess.run([need("git"), "apply", "--whitespace=nowarn", tuning.folder / "best.patch"], cwd=source, check=True)
    assert (source / "src/order.h").read_bytes().decode() == HEADER.replace(
        "9", str(tuning.best.parameters["order.h:3"])
    )
    subprocess.run(["make", "-C", source / "src"], check=True, capture_output=True)
    reported = tuning._test_rows()
    assert workbench.count(f"uci:{source / 'src/mine'}", list(reported.fen), 1).frame.nodes.equals(reported.best_nodes)
    assert tuning.summary["test"]["ratio"] < 0.92


def test_the_sample_file_of_a_source_folder_opens(source):
    engine = workbench.searcher(shutil.copy(Path(__file__).parents[1] / "formats/engine-4.toml", source.parent))
    assert (engine.name, engine.timeout) == ("mine", 30)
    assert 1000 < workbench.count(engine, boards(1), 1).frame.nodes.item() < 1100


def test_a_kill_leaves_the_folder_as_it_was_and_the_study_goes_on(source, tmp_path):
    (tmp_path / "boards.fen").write_text("\n".join(boards(140)))
    keys = KEYS | {"start": f"src:{source}", "positions": str(tmp_path / "boards.fen"), "out": str(tmp_path / "study")}
    program = f"import workbench; workbench.tune(**{keys!r})"
    before = contents(source)
    journal = tmp_path / "study/study.log"
    with subprocess.Popen([sys.executable, "-c", program], stderr=subprocess.DEVNULL) as run:
        eventually(lambda: journal.exists() and journal.read_text().count("\n") > 8)
        run.kill()
    stored = journal.read_bytes().rpartition(b"\n")[0]
    assert contents(source) == before
    assert workbench.tune(**keys).summary["patch"] and journal.read_bytes().startswith(stored)


def test_uncommitted_changes_are_built_and_a_failed_build_shows_its_first_error(source):
    git = [need("git"), "-C", source, "-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for words in (["init"], ["add", "."], ["commit", "-m", "First"]):
        subprocess.run([*git, *words], check=True, capture_output=True)
    (source / "src/order.h").write_text(HEADER.replace("9", "13"))
    with pytest.warns(InputWarning, match="not committed"):
        assert (
            workbench.compare("git:HEAD", f"src:{source}", repo=source, positions=boards(3), depth=1).frame.ratio[0]
            < 0.92
        )
    (source / "src/order.h").write_text("int killer(void) { return first; }\n" + "int x = later;\n" * 40)
    with pytest.raises(InputError, match=r"failed with status.*\n(.*\n){1,4}.*order\.h:1:.*error.*first"):
        workbench.searcher(f"src:{source}")


def test_a_python_script_runs_from_a_copy(tmp_path, monkeypatch):
    monkeypatch.setattr(scratch, "cache_folder", lambda: tmp_path / "cache")
    (tmp_path / "mine").mkdir()
    text = (shutil.copy(faulty("sound").split()[-2], tmp_path / "mine/engine.py")).read_text()
    text = text.replace("sys.argv[1]", '"sound"').replace("[10, 30, 60]", "[10, 30, LAST]")
    (tmp_path / "mine/engine.py").write_text(f"LAST = 60  # tune 40..90\n{text}")
    comparison = workbench.compare(f"src:{tmp_path / 'mine'}", set={"engine.py:1": 90}, depth=3, limit=2)
    assert comparison.frame.ratio[0] == pytest.approx(1.5)


@pytest.mark.parametrize(
    ("files", "command"),
    [
        ({"Makefile": "$(EXE)", "src/Makefile": ""}, "make EXE={exe}"),
        ({"src/makefile": "", "docs/Makefile": ""}, "cd src && make"),
        ({"Cargo.toml": "", "src/main.rs": ""}, "cargo build --release"),
        ({"CMakeLists.txt": ""}, "cmake -S . -B built"),
        ({"go.mod": "", "cmd/mine/main.go": "func main() {}"}, "go build -trimpath -o {exe} ./cmd/mine"),
        ({"mine.cpp": "int main() {}", "board.cpp": ""}, "./mine.cpp -o {exe}"),
        ({"Bench.java": "void main() Uci", "Play.java": "void main() Uci System.in"}, "java -cp built:. Play"),
        ({"src/main.py": "", "src/uci.py": "uciok"}, "python src/main.py"),
    ],
)
def test_the_build_is_found(files, command):
    assert command in str(find_recipes(Recipe(), list(files), files.get, "here")[0])


def test_two_builds_are_not_guessed_between():
    with pytest.raises(InputError, match="several things to build, a/Makefile, b/Makefile"):
        find_recipes(Recipe(), ["a/Makefile", "b/Makefile"], lambda _name: "", "here")


def test_a_search_that_ends_short_is_never_paired():
    with pytest.warns(InputWarning, match=r"no result for the requested depth in \d+ of 20 positions"):
        comparison = workbench.compare(faulty("sound"), faulty("skips-last-line"), depth=3, limit=20)
    assert comparison.frame.ratio[0] == 1 and 10 < comparison.frame.positions[0] < 20
    assert "ended short" in flat(comparison)


def test_an_engine_that_never_reports_the_depth_keeps_its_counts():
    with pytest.warns(InputWarning, match="no depth beyond 3"):
        assert workbench.count(faulty("sound"), "startpos", 6).frame.nodes[0] == 1200


def test_an_engine_that_ignores_its_nodes_plays_on_a_clock():
    with pytest.warns(InputWarning, match="ignores `go nodes`"):
        played = workbench.match(faulty("ignores-nodes"), faulty("sound"), games=2, draw="1,4,10")
    assert played.frame.limit[0] == "2+0.02 s"


def test_the_minutes_bound_the_speeds_too_and_those_are_measured_once(monkeypatch):
    from workbench.matches import speeds

    allowed = []
    monkeypatch.setattr(speeds, "odds", lambda *given: allowed.append(given[-1]) or speeds.Odds(1, 0.9, 1.1))
    workbench.compare(
        faulty("sound"), depth=3, limit=2, set={"Margin": 9}, confirm={"games": 2, "draw": "1,4,10"}, minutes=1
    )
    assert len(allowed) == 1 and allowed[0] < 60


def test_the_minutes_are_for_the_games_however_long_the_counts_took(monkeypatch):
    from workbench.comparing import confirmation

    clock = SimpleNamespace(now=0)
    monkeypatch.setattr(confirmation, "time", SimpleNamespace(monotonic=lambda: clock.now))
    terms = {"games": 20, "nodes": 100}
    job = prepare(CompareSpec(baseline="classical", others="hash", depth=2, limit=2, confirm=terms, minutes=10))
    clock.now += 3600
    assert job.run().frame.match_games[0] == 20


def test_nor_in_a_study(tmp_path):
    sets = {"positions": "train", "limit": 80, "depth": 3, "transfer": [], "report": False}
    tuning = workbench.tune(start=faulty("skips-last-line"), parameters="Margin", trials=2, out=tmp_path, **sets)
    assert 8 < tuning.summary["test"]["positions"] < 20 and "ended short" in tuning.summary["warnings"][-1]
