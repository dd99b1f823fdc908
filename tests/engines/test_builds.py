"""What a build of `src:` copies, what it builds again, and what it leaves behind."""

import os
import pickle
import shutil
import subprocess
import sys

import pytest

import workbench
from tests.engines.test_folders import ENGINE, boards, contents
from tests.engines.test_revisions import git
from tests.support import CASES, need
from workbench import InputError, InputWarning
from workbench.engines.building import builder
from workbench.sides.side import Side

pytestmark = pytest.mark.filterwarnings("ignore::workbench.InputWarning")

HEADER = "static int killer(void) {\n    return 9;\n}\n"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    need("cc")
    monkeypatch.setattr("workbench.engines.building.scratch.cache_folder", lambda: tmp_path / "cache")
    folder = tmp_path / "mine"
    folder.mkdir()
    (folder / "main.c").write_text(ENGINE)
    (folder / "order.h").write_text(HEADER)
    return folder


def nodes(engine, values=None):
    """1,000, or 900 where the number is over 12."""
    engine = engine.with_parameters(values or {})
    return workbench.count(engine, boards(1), 1).frame.nodes.item() // 100 * 100


def use_the_real_engine(folder):
    shutil.copy(CASES / "sources/engine.c", folder / "main.c")
    shutil.copy(CASES / "sources/marked.h", folder / "order.h")


def identity(folder):
    return Side(workbench.searcher(f"src:{folder}"), "mine").identity


def test_a_folder_in_which_cmake_ran_is_only_read(folder):
    (folder / "CMakeLists.txt").write_text("project(mine C)\nadd_executable(mine main.c)\n")
    subprocess.run(f"{need('cmake')} . && make", shell=True, cwd=folder, check=True, capture_output=True)
    before = contents(folder)
    assert nodes(workbench.searcher(f"src:{folder}"), {"order.h:2": 13}) == 900
    assert contents(folder) == before


def test_a_makefile_may_call_git_and_its_failure_is_shown(folder):
    (folder / "Makefile").write_text("mine:\n\tgit describe --tags | grep v1.2\n\tcc main.c -o mine\n")
    with pytest.raises(InputError, match="fatal: not a git repository"):
        workbench.searcher(f"src:{folder}")
    for words in (["init"], ["add", "."], ["commit", "-m", "First"], ["tag", "v1.2"]):
        git(folder, *words)
    assert nodes(workbench.searcher(f"src:{folder}")) == 1000


def test_files_that_the_engine_does_not_read_neither_stop_it_nor_change_it(folder):
    git(folder, "init")
    (folder / ".gitignore").write_text("*.bin\n")
    git(folder, "add", ".")
    before = identity(folder)
    with (folder / "training.bin").open("wb") as file:
        file.truncate(5 * 2**30)
    (folder / "NOTES.md").write_text("To do")
    with subprocess.Popen("while :; do echo 1. e4; done > games.pgn", shell=True, cwd=folder) as writer:
        try:
            assert identity(folder) == before
        finally:
            writer.kill()
    (folder / "order.h").write_text(HEADER.replace("9", "10"))
    assert identity(folder) != before


def test_no_build_outlives_its_command_and_those_of_earlier_releases_are_deleted(folder, tmp_path):
    cache = tmp_path / "cache"
    for old in ("builds/0123456789ab-01234567", "sources/0123456789abcdef", "builds/work-abcd1234", "builds/theirs"):
        (cache / old).mkdir(parents=True)
        (cache / old / "config").write_text("password")
    use_the_real_engine(folder)
    command = [
        sys.executable,
        "-m",
        "workbench",
        "compare",
        "src:.",
        "--set",
        "order.h:KILLER=1",
        "--depth=1",
        "--limit=2",
    ]
    subprocess.run(command, cwd=folder, env=os.environ | {"WORKBENCH_CACHE": str(cache)}, check=True)
    left = [path.name for keeper in ("builds", "sources") for path in (cache / keeper).glob("*/")]
    assert left == ["theirs"]


@pytest.fixture
def compiled(folder, tmp_path, monkeypatch):
    """The engine has a second file, which is slow to compile. This returns how often it has been compiled."""
    (folder / "slow.c").write_text("int slow(void) { return 1; }\n")
    (tmp_path / "bin").mkdir()
    log = tmp_path / "compiled"
    script = f'#!/bin/sh\ncase " $* " in *" -E "*) ;; *slow.c*) echo >> {log};; esac\nexec {need("cc")} "$@"\n'
    (tmp_path / "bin/cc").write_text(script)
    (tmp_path / "bin/cc").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path / 'bin'}{os.pathsep}{os.environ['PATH']}")
    return lambda: len(log.read_text())


@pytest.mark.parametrize("makefile", ["mine: main.o slow.o\n\tcc $^ -o mine\n", "all:\n\tcc main.c slow.c -o mine\n"])
def test_a_later_value_compiles_only_the_files_that_it_changes(folder, compiled, makefile):
    """Neither Makefile lists the header."""
    (folder / "Makefile").write_text(makefile)
    engine = workbench.searcher(f"src:{folder}")
    assert nodes(engine, {"order.h:2": 13}) == 900
    before = compiled()
    assert [nodes(engine, {"order.h:2": value}) for value in (3, 14, 12)] == [1000, 900, 1000]
    assert compiled() == before


def test_a_build_that_would_miss_a_change_is_made_from_nothing(folder):
    """Its header is made from another file, once and for all."""
    (folder / "order.h").rename(folder / "order.c")
    (folder / "Makefile").write_text("mine: order.h\n\tcc main.c -o mine\norder.h:\n\tcat order.c > order.h\n")
    engine = workbench.searcher(f"src:{folder}")
    assert [nodes(engine, {"order.c:2": value}) for value in (13, 3, 14)] == [900, 1000, 900]


def test_a_study_of_a_program_that_notes_when_it_was_built_goes_on(folder, tmp_path, monkeypatch):
    monkeypatch.setattr(builder, "PAUSE_SECONDS", 0)
    (folder / "main.c").write_text(f"{ENGINE}long built = WHEN;\n")
    (folder / "Makefile").write_text("mine:\n\tcc -DWHEN=1`date +%N` main.c -o mine\n")
    keys = {"start": f"src:{folder}", "parameters": "order.h:2", "positions": boards(60), "depth": 1, "transfer": []}
    keys |= {"sampler": "random", "report": False, "out": tmp_path / "study"}
    workbench.tune(**keys, trials=2)
    assert len(workbench.tune(**keys, trials=3).frame) == 3
    (folder / "order.h").write_text(f"{HEADER}int more;\n")
    with pytest.raises(InputError, match=r"order\.h"):
        workbench.tune(**keys, trials=4)


def test_a_worker_runs_the_frozen_source_and_is_sent_no_variables(folder, monkeypatch):
    monkeypatch.setenv("MY_TOKEN", "hunter2")
    engine = workbench.searcher(f"src:{folder}")
    parcel = pickle.dumps(engine)
    assert b"hunter2" not in parcel
    shutil.rmtree(folder)
    monkeypatch.setattr(builder, "_builders", {})  # as in another process
    monkeypatch.setattr(builder, "_guests", builder.OrderedDict())
    assert nodes(pickle.loads(parcel), {"order.h:2": 13}) == 900


def test_a_saved_number_is_found_after_its_line_has_moved(folder, tmp_path):
    (folder / "order.h").write_text(f"int other = 0;\n{HEADER}")
    workbench.searcher(f"src:{folder},order.h:3=13").save(tmp_path / "best.toml")
    (folder / "order.h").write_text(f"// A comment\n\nint other = 0;\n{HEADER}")
    with pytest.warns(InputWarning, match="order.h:3: this number has moved to line 5"):
        assert nodes(workbench.searcher(tmp_path / "best.toml")) == 900
    (folder / "order.h").write_text("static int killer(void) {\n    int x = 9;\n    int y = 0;\n    return x; }\n")
    with pytest.raises(
        InputError, match=r"order.h:3: when this file was saved, .* 'return <this>;', but that code is gone"
    ):
        workbench.searcher(tmp_path / "best.toml")


def test_the_patch_of_a_linked_file_applies_to_its_target(folder):
    (folder / "shared").mkdir()
    (folder / "order.h").rename(folder / "shared/values.h")
    (folder / "order.h").symlink_to("shared/values.h")
    engine = workbench.searcher(f"src:{folder},order.h:2=13")
    assert nodes(engine) == 900
    subprocess.run([need("git"), "apply"], input=engine.patch(), cwd=folder, check=True)
    assert (folder / "order.h").is_symlink() and (folder / "order.h").read_text() == HEADER.replace("9", "13")


def test_a_mark_after_a_cyrillic_letter_stays_on_its_line(folder):
    use_the_real_engine(folder)
    assert list(workbench.searcher(f"src:{folder}").parameters.values()) == [9000]
