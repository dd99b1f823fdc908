"""Revisions of a repository whose engine is the mock, with a Width that each commit sets."""

import os
import pickle
import shlex
import shutil
import signal
import subprocess
import sys
import zlib
from pathlib import Path

import chess
import pytest

import workbench
from tests.engines.test_external import eventually, is_running
from tests.support import need
from workbench import InputError, InputWarning
from workbench.engines.building import scratch

MOCK = Path(__file__).with_name("mock_engine.py").read_text()
MAKEFILE = "all:\n\techo $(EXE) >> $$BUILD_LOG\n\tcp engine.sh $(EXE)\n\tchmod +x $(EXE)\n"


def git(repo, *words):
    command = ["git", "-C", repo, "-c", "user.name=Test", "-c", "user.email=test@example.org", *words]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


def commit(repo, width):
    (repo / "src/mock.py").write_text(MOCK.replace('"Width": "10"', f'"Width": "{width}"'))
    git(repo, "add", ".")
    git(repo, "commit", "-m", f"Width {width}")


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.is_file() and path.read_bytes()) for path in folder.rglob("*")}


def built():
    return Path(os.environ["BUILD_LOG"]).read_text().split()


def nodes(engine):
    return workbench.count(engine, "startpos", 1, jobs=1).frame.nodes[0]


@pytest.fixture
def repo(tmp_path, monkeypatch):
    """The branch `patch`, which is checked out, needs half the nodes of `main`."""
    monkeypatch.setattr(scratch, "cache_folder", lambda: tmp_path / "the cache")
    monkeypatch.setenv("BUILD_LOG", str(tmp_path / "built"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    repo = tmp_path / "my engine"
    (repo / "src").mkdir(parents=True)
    (repo / "src/Makefile").write_text(MAKEFILE)
    (repo / "src/engine.sh").write_text(f"#!/bin/sh\nexec {shlex.quote(sys.executable)} mock.py good .\n")
    git(repo, "init", "-b", "main")
    commit(repo, 4)
    git(repo, "checkout", "-b", "patch")
    commit(repo, 3)
    return repo


def test_two_revisions_are_compared_and_the_result_repeats(repo, cli, tmp_path, monkeypatch):
    old, new = (git(repo, "rev-parse", name) for name in ("main", "patch"))
    words = ["--repo", repo / "src", "--depth", 1, "--limit", 4, "--jobs", 1, "--out", tmp_path / "first"]
    assert cli("compare", "git:patch", "git:main,Style=Wild", *words, "--fail-if-worse")[0] == 0
    first = workbench.load_result(tmp_path / "first")
    assert (first.baseline, first.frame.orderer[0]) == (f"patch@{new[:7]}", f"main@{old[:7]} Style=Wild")
    assert first.frame.ratio[0] == pytest.approx(2)

    commit(repo, 9)
    monkeypatch.chdir(tmp_path / "first")
    _, *command = shlex.split(first.counts.provenance["command"])
    assert cli(*command, "--jobs", 1, "--out", tmp_path / "again")[0] == 0
    assert workbench.load_result(tmp_path / "again").frame.nodes.equals(first.frame.nodes)


def test_two_revisions_play_a_match(repo, cli, monkeypatch):
    monkeypatch.chdir(repo / "src")
    status, out, _ = cli("match", "git:HEAD", "git:HEAD~1", "--games", 2, "--nodes", 100, "--jobs", 1)
    assert status == 0
    assert f"against HEAD~1@{git(repo, 'rev-parse', 'main')[:7]}" in out


def test_the_repository_is_only_read_even_from_a_hook(repo, monkeypatch):
    (repo / "src/mock.py").write_text("half an edit")
    (repo / "src/Makefile").touch()  # `git status` would refresh the index
    before = snapshot(repo)
    for name, path in {"GIT_DIR": ".git", "GIT_WORK_TREE": "", "GIT_INDEX_FILE": ".git/index"}.items():
        monkeypatch.setenv(name, str(repo / path))
    old = workbench.revision("main", repo=repo / "src", build="git reset --hard && make EXE={exe}")
    with pytest.warns(InputWarning, match="not committed, and patch is built without them"):
        new = workbench.revision("patch", repo=repo / "src")
    assert nodes(old) == 2 * nodes(new)
    assert snapshot(repo) == before


def test_a_shallow_clone_with_a_submodule_and_a_makefile_further_down(repo, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    git(tmp_path, "init", "outer")
    git(tmp_path / "outer", "submodule", "add", "../my engine", "inner")
    for _ in range(2):
        git(tmp_path / "outer", "commit", "--allow-empty", "-m", "Take the engine in")
    git(tmp_path, "clone", "--depth=1", (tmp_path / "outer").as_uri(), "shallow")
    build = "make -C inner/src EXE={exe} && cp inner/src/mock.py ."
    engine = workbench.revision("HEAD", repo=tmp_path / "shallow", build=build, options={"Width": 4})
    assert nodes(engine) == nodes(f"git:main,git.repo={repo / 'src'}")
    with pytest.raises(InputError, match="has no commit 'HEAD~1'; a shallow clone"):
        workbench.revision("HEAD~1", repo=tmp_path / "shallow")


def test_a_failed_build_shows_its_output_and_is_not_kept(repo, monkeypatch):
    build = 'make EXE={exe} && echo "no network" && test "$MENDED"'
    with pytest.raises(InputError, match=r"(?s)failed with status 1; its output is in .*build\.log.*\nno network$"):
        workbench.revision("main", repo=repo / "src", build=build)
    monkeypatch.setenv("MENDED", "yes")
    workbench.revision("main", repo=repo / "src", build=build)
    assert len(built()) == 2


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["git:mian"], "has no commit 'mian'"),
        (["git:--all"], "has no commit '--all'"),
        (["git:"], "has no commit ''"),
        (["git:main", "--repo", "nowhere"], "nowhere: no such folder"),
        (["git:main", "--repo", "../.."], "not a git repository"),
        (["git:main", "--repo", "../new"], "has no folder new/"),
        (["git:main", "--build", "make"], "failed with status"),
        (["git:main", "--build", "echo {exe}"], "made no file named engine-"),
        (["git:main,Depth=3"], "unknown option 'Depth'"),
        (["classical", "--repo", "."], "are for revisions"),
    ],
)
def test_bad_input_is_refused(repo, cli, monkeypatch, words, message):
    (repo / "new").mkdir()
    monkeypatch.chdir(repo / "src")
    status, _, errors = cli("count", *words, "--limit", 1)
    assert status == 2
    assert message in errors


NETWORK = """make EXE={exe} && sed -i "s/\\"Width\\": \\"[0-9]*\\"/\\"Width\\": \\"$(%s)\\"/" mock.py"""


def width(repo, reads, revision="HEAD"):
    """Of the engine whose build takes it from the shell command `reads`."""
    return nodes(workbench.revision(revision, repo=repo / "src", build=NETWORK % reads)) // UNIT + 2


UNIT = 100 + zlib.crc32(chess.STARTING_BOARD_FEN.encode()) % 50  # the mock's nodes at a Width of 3


def test_another_variable_or_another_file_is_another_build(repo, tmp_path, monkeypatch):
    (repo / "src/read.sh").write_text('cat "$EVALFILE"')
    commit(repo, 3)
    for name, text in {"a.nnue": "5", "b.nnue": "6"}.items():
        (tmp_path / name).write_text(text)
    found = []
    for name in ("a.nnue", "b.nnue", "a.nnue"):
        monkeypatch.setenv("EVALFILE", str(tmp_path / name))
        found.append(width(repo, "sh read.sh"))
    assert found == [5, 6, 5]
    (tmp_path / "a.nnue").write_text("7")
    assert width(repo, "sh read.sh") == 7


def test_a_file_that_the_command_names_and_the_commit_lacks_is_taken_from_the_checkout(repo):
    for value in (5, 6):
        (repo / "src/untracked.nnue").write_text(str(value))
        assert width(repo, "cat untracked.nnue") == value


def test_git_lfs_gives_the_file_and_never_its_pointer(repo):
    need("git-lfs")
    git(repo, "lfs", "install", "--local")
    git(repo, "lfs", "track", "*.nnue")
    for value in (5, 6, 7):
        (repo / "src/net.nnue").write_text(str(value))
        commit(repo, 3)
    assert [width(repo, "cat net.nnue", it) for it in ("HEAD", "HEAD~1")] == [7, 6]
    shutil.rmtree(repo / ".git/lfs/objects")
    with pytest.raises(InputError, match=r"src/net\.nnue is kept in Git LFS, and is not here"):
        width(repo, "cat net.nnue", "HEAD~2")


def test_a_submodule_at_a_local_path_with_a_commit_that_is_not_pushed(repo, tmp_path):
    git(tmp_path, "init", "nets")
    git(tmp_path / "nets", "commit", "--allow-empty", "-m", "Begin")
    git(repo, "-c", "protocol.file.allow=always", "submodule", "add", tmp_path / "nets", "src/nets")
    (repo / "src/nets/net").write_text("5")
    git(repo / "src/nets", "add", ".")
    git(repo / "src/nets", "commit", "-m", "Not pushed")
    commit(repo, 3)
    assert width(repo, "cat nets/net") == 5
    git(tmp_path, "clone", repo, "clone")
    with pytest.raises(
        InputError, match=r"the submodule src/nets needs commit .* neither in your checkout nor at the submodule's URL"
    ):
        width(tmp_path / "clone", "cat  nets/net")


def test_a_partial_clone_and_a_sha_256_repository(repo, tmp_path):
    git(repo, "config", "uploadpack.allowFilter", "true")
    git(tmp_path, "clone", "--filter=blob:none", repo.as_uri(), "partial")
    before = snapshot(tmp_path / "partial")
    assert [nodes(workbench.revision(it, repo=tmp_path / "partial/src")) for it in ("HEAD", "HEAD~1")] == [
        UNIT,
        2 * UNIT,
    ]
    assert snapshot(tmp_path / "partial") == before
    shutil.rmtree(repo / ".git")
    with pytest.raises(InputError, match="as a partial clone may, and cannot fetch them"):
        workbench.revision("HEAD~1", repo=tmp_path / "partial/src", build="make -s EXE={exe}")
    git(repo, "init", "--object-format=sha256")
    commit(repo, 5)
    assert nodes(workbench.revision("HEAD", repo=repo / "src")) == 3 * UNIT


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGKILL])
def test_a_build_ends_with_the_workbench(repo, tmp_path, how):
    build, noted = f"sleep 60 & echo $! > '{tmp_path}/pid'; wait; make EXE={{exe}}", tmp_path / "pid"
    words = [sys.executable, "-m", "workbench", "count", "git:main", "--repo", repo / "src", "--build", build]
    with subprocess.Popen(words, env=os.environ | {"WORKBENCH_CACHE": str(tmp_path / "own")}) as command:
        assert eventually(lambda: noted.exists() and noted.read_text().strip())
        command.send_signal(how)
    assert eventually(lambda: not is_running(noted.read_text().strip()))


@pytest.mark.filterwarnings("ignore:the training set")
def test_a_study_names_its_commit_and_outlives_the_cache(repo, cli, tmp_path):
    words = ["--parameters", "Width", "--positions", "train", "--limit", 8, "--depth", 1, "--out", tmp_path / "study"]
    words += [
        "--from",
        "git:main",
        "--repo",
        repo / "src",
        "--build",
        "date +%N > stamp; make EXE={exe}; cat stamp >> {exe}",
    ]
    assert cli("tune", *words, "--trials", 2, "--sampler", "cma-es", "--jobs", 1)[0] == 0
    assert "the cache" not in (tmp_path / "study/best.toml").read_text() + (tmp_path / "study/start.toml").read_text()
    shutil.rmtree(tmp_path / "the cache")
    longer = workbench.tune(tmp_path / "study/experiment.toml", out=tmp_path / "study", trials=3, report=False, jobs=1)
    assert len(longer.frame) == 3 and workbench.searcher(tmp_path / "study/best.toml").origin.hash == git(
        repo, "rev-parse", "main"
    )


def test_the_sample_file_of_a_revision_opens(repo):
    git(repo, "tag", "v1.0", "main")
    engine = workbench.searcher(shutil.copy(Path(__file__).parents[1] / "formats/engine-3.toml", repo))
    assert (engine.name, engine.timeout, nodes(engine)) == ("mine-1.0", 30, 3 * UNIT)


@pytest.mark.parametrize("has_the_path", [True, False])
def test_another_machine_builds_a_revision_for_itself(repo, tmp_path, monkeypatch, has_the_path):
    git(tmp_path, "clone", repo, tmp_path / "clone")
    engine = workbench.searcher(f"git:HEAD,git.repo={tmp_path / 'clone/src'}")
    sent, wanted = pickle.dumps(engine), nodes(engine)
    shutil.rmtree(tmp_path / "the cache")
    if not has_the_path:
        shutil.rmtree(tmp_path / "clone")
    monkeypatch.setattr(scratch, "cache_folder", lambda: tmp_path / "its cache")
    assert (nodes(pickle.loads(sent)), len(built())) == (wanted, 2)


def test_a_match_does_not_go_on_after_its_build_has_changed(repo, cli, tmp_path):
    (repo / "src/net.bin").write_text("one")
    build = "cat net.bin && make EXE={exe}"
    words = [
        "match",
        "git:patch",
        "git:main",
        "--repo",
        repo / "src",
        "--build",
        build,
        "--nodes",
        50,
        "--out",
        tmp_path / "m",
    ]
    assert cli(*words, "--games", 2)[0] == 0
    (repo / "src/net.bin").write_text("two")
    status, _, error = cli(*words, "--games", 4)
    assert status == 2 and "holds another match" in error


def test_secrets_and_paths_stay_off_the_page_and_a_password_goes_nowhere(repo, cli, tmp_path):
    git(repo, "remote", "add", "origin", "https://me:hunter2@example.invalid/engine.git")
    build = "TOKEN=t0ken make EXE={exe}"
    words = ["--repo", repo / "src", "--build", build, "--depth", 1, "--limit", 2, "--out", tmp_path / "run"]
    assert cli("compare", "git:patch", "git:main", *words)[0] == 0
    page = (tmp_path / "run/report.html").read_text()
    assert "t0ken" not in page and str(tmp_path) not in page
    written = [path for folder in ("run", "the cache") for path in (tmp_path / folder).rglob("*") if path.is_file()]
    assert not [path for path in written if b"hunter2" in path.read_bytes()]
    assert b"hunter2" not in pickle.dumps(workbench.revision("main", repo=repo))
