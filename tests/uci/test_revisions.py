"""Revisions of a repository whose engine is the mock, with a Width that each commit sets."""

import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

import workbench
from workbench import InputError, InputWarning
from workbench.uci import builds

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
    monkeypatch.setattr(builds, "cache_folder", lambda: tmp_path / "the cache")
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


def test_two_revisions_are_compared_and_the_result_repeats_with_no_new_build(repo, cli, tmp_path):
    old, new = (git(repo, "rev-parse", name) for name in ("main", "patch"))
    words = ["--repo", repo / "src", "--depth", 1, "--limit", 4, "--jobs", 1, "--out", tmp_path / "first"]
    assert cli("compare", "git:patch", "git:main,Style=Wild", *words, "--fail-if-worse")[0] == 1
    first = workbench.load_result(tmp_path / "first")
    assert (first.baseline, first.frame.orderer[0]) == (f"patch@{new[:7]}", f"main@{old[:7]} Style=Wild")
    assert first.frame.ratio[0] == pytest.approx(2)

    commit(repo, 9)
    _, *command = shlex.split(first.counts.provenance["command"])
    assert cli(*command, "--jobs", 1, "--out", tmp_path / "again")[0] == 0
    assert workbench.load_result(tmp_path / "again").frame.nodes.equals(first.frame.nodes)
    assert built() == [f"engine-{new[:8]}", f"engine-{old[:8]}"]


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
        (["git:main", "--build", "make"], "must name the program that it makes as {exe}"),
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
