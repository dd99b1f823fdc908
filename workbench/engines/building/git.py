"""All that the workbench asks of Git. The user's repository is only read."""

import functools
import os
import re
import shutil
import subprocess
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from workbench.errors import InputError
from workbench.files import file_hash

POINTER = re.compile(rb"version https://git-lfs\S+\n.*?oid sha256:(\w{64})", re.DOTALL)
OPTIONS = (
    "protocol.version=2",
    "protocol.file.allow=always",
    f"core.hooksPath={os.devnull}",
    f"core.attributesFile={os.devnull}",
)
# All that counts of a user's settings.
ACCESS = r"^(credential|url|http|safe|lfs|ssh)\.|^core\.(sshcommand|askpass|longpaths)$"
NO_LFS = ("filter.lfs.smudge=", "filter.lfs.process=", "filter.lfs.required=false")  # its files are put in afterwards
SECRET = re.compile(
    r"\b(?:(https?|ftps?)://[^/\s]*@|(\w[\w+.-]*)://[^/:@\s]*:[^/\s]*@)"
)  # a token may stand as the user


def without_secrets(text: str) -> str:
    """Without the user and the password of any address in it."""
    return SECRET.sub(lambda found: f"{found[1] or found[2]}://", text)


def _secrets(addresses: Iterable[str]) -> dict[str, str]:
    """Settings by which git puts the passwords back into these addresses, so that no file or command holds them."""
    starts = [found[0] for address in addresses if (found := re.match(SECRET.pattern + "[^/]*", address))]
    return {f"url.{start}/.insteadOf": f"{without_secrets(start)}/" for start in starts}


@functools.cache
def _repository_variables() -> list[str]:
    try:
        return subprocess.check_output(["git", "rev-parse", "--local-env-vars"], text=True).split()
    except (OSError, subprocess.CalledProcessError):  # a folder is built without git
        return []


def environment() -> dict[str, str]:
    """In a git hook, GIT_DIR and its like would turn a checkout on the user's own tree."""
    return {name: value for name, value in os.environ.items() if name not in _repository_variables()}


@functools.cache
def _access(_places: tuple[str | None, ...]) -> list[tuple[str, str]]:
    """The settings by which the user reaches repositories."""
    settings = []
    for scope in ("--system", "--global"):
        command = ["git", "config", scope, "--includes", "--null", "--get-regexp", ACCESS]
        listed = os.fsdecode(subprocess.run(command, capture_output=True, env=environment(), check=False).stdout)
        settings += [entry.partition("\n")[::2] for entry in listed.split("\0")[:-1]]
    return settings


def _apart(secrets: Mapping[str, str]) -> dict[str, str]:
    """Variables that keep the user's other settings from changing what is read."""
    places = tuple(map(os.environ.get, ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "HOME", "XDG_CONFIG_HOME")))
    settings = [*_access(places), *secrets.items()]
    variables = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CONFIG_COUNT": str(len(settings))}
    for number, (key, value) in enumerate(settings):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables


def git(
    folder: Path,
    *words: str | Path,
    fault: str = "",
    options: tuple[str, ...] = (),
    secrets: Mapping[str, str] = {},
    as_user: bool = False,
) -> str:
    """Its output. `fault` is the message if it fails, with {} for git's own."""
    if not shutil.which("git"):
        raise InputError("building a revision needs git, which is not on the PATH")
    settings = [word for option in (*OPTIONS, *options) for word in ("-c", option)]
    command: list[str | Path] = ["git", "--no-optional-locks", *settings, "-C", folder, *words]
    variables = environment() | ({} if as_user else _apart(secrets))
    done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, env=variables, check=False)
    if done.returncode:
        said = " ".join(without_secrets(done.stderr.decode(errors="replace")).split()).removeprefix("fatal: ")[:300]
        raise InputError(fault.replace("{}", said) or f"{folder}: {said}")
    return os.fsdecode(done.stdout).removesuffix("\n")


def _maybe(folder: Path, *words: str | Path, secrets: Mapping[str, str] = {}) -> str:
    with suppress(InputError):
        return git(folder, *words, secrets=secrets)
    return ""


def _listed(tree: Path, *words: str) -> list[str]:
    return git(tree, "ls-files", "-z", *words).split("\0")[:-1]


def top_of(folder: Path) -> Path:
    """The top of the repository that holds the folder; or the folder itself, if there is none."""
    return Path(_maybe(folder, "rev-parse", "--show-toplevel") or folder)


def tracked_files(folder: Path) -> set[Path]:
    """Empty where the folder is in no repository."""
    with suppress(InputError):
        return {folder / name for name in _listed(folder, "--recurse-submodules")}
    return set()


def _large_files(source: Path, store: Path, tree: Path, secrets: Mapping[str, str]) -> None:
    """Put each file of Git LFS in the place of its pointer: from the user's store or checkout, or else its server."""
    for name in _listed(tree, ":(attr:filter=lfs)"):
        path = tree / name
        if path.is_file() and path.stat().st_size < 1024 and (pointer := POINTER.match(path.read_bytes())):
            oid = pointer[1].decode()
            stored = store / (_maybe(source, "config", "lfs.storage") or "lfs") / "objects" / oid[:2] / oid[2:4] / oid
            if found := next((file for file in (stored, source / name) if file_hash(file) == oid), None):
                shutil.copyfile(found, path)
            elif _maybe(tree, "lfs", "install", "--local", "--skip-repo"):
                _maybe(tree, "lfs", "pull", "--include", name, secrets=secrets)
            if file_hash(path) != oid:
                raise InputError(f"{source}: {name} is kept in Git LFS, and is not here; run `git lfs fetch --all`")


def _submodules(source: Path, store: Path, tree: Path, secrets: Mapping[str, str]) -> None:
    """From the user's own copy of each where that has the commit, pushed or not; else from its address."""
    paths = _maybe(tree, "config", "--file", ".gitmodules", "--null", "--get-regexp", r"^submodule\..*\.path$")
    for key, _, path in (entry.partition("\n") for entry in paths.split("\0")[:-1]):
        if not (entry := git(tree, "ls-tree", "HEAD", path)).startswith("160000"):
            continue
        commit = entry.split()[2]
        name = key.removeprefix("submodule.").removesuffix(".path")
        copies = [
            folder
            for folder in (source / path, store / "modules" / name)
            if (folder / ".git").exists() or (folder / "HEAD").exists()
        ]
        if own := next((copy for copy in copies if _maybe(copy, "cat-file", "-t", commit)), None):
            check_out(own, commit, tree / path)
        else:
            fault = f"{source}: the submodule {path} needs commit {commit[:7]}, "
            fault += "which is neither in your checkout nor at the submodule's URL ({})"
            git(
                tree,
                "submodule",
                "update",
                "--quiet",
                "--init",
                "--recursive",
                "--",
                path,
                fault=fault,
                secrets=secrets,
            )


def _borrow_objects(source: Path, tree: Path) -> Path:
    """Make `tree` a repository with the history and the tags of `source`, and return the folder that stores those.

    Many builds ask Git for their version. A worktree would serve too, but would leave a trace in the user's repository.
    """
    store = (source / git(source, "rev-parse", "--git-common-dir")).resolve()
    tree.mkdir(parents=True, exist_ok=True)
    git(tree, "init", "--quiet", "--template=", f"--object-format={git(source, 'rev-parse', '--show-object-format')}")
    (tree / ".git/objects/info/alternates").write_bytes(os.fsencode(store / "objects"))
    if (store / "shallow").exists():
        shutil.copyfile(store / "shallow", tree / ".git/shallow")
    if tags := git(source, "for-each-ref", "--format=%(objectname) %(refname)", "refs/tags"):
        (tree / ".git/packed-refs").write_bytes(os.fsencode(f"{tags}\n"))
    return store


def lend_history(source: Path, tree: Path) -> None:
    """Let Git work in a copy of a repository's files. If that fails, a build that needs Git will say so."""
    with suppress(InputError):
        _borrow_objects(source, tree)
        if branch := _maybe(source, "symbolic-ref", "HEAD"):
            git(tree, "symbolic-ref", "HEAD", branch)
        git(tree, "update-ref", "HEAD", git(source, "rev-parse", "HEAD"))
        git(tree, "read-tree", "HEAD")


def check_out(source: Path, commit: str, tree: Path) -> None:
    source = top_of(source)
    store = _borrow_objects(source, tree)
    git(tree, "config", "remote.origin.url", source)  # which a submodule's address may be relative to
    # A partial clone gets the files that it lacks from its remote.
    shared = _maybe(source, "config", "--local", "--null", "--get-regexp", r"^(remote\.|submodule\..*\.url$|lfs\.url$)")
    settings = [entry.partition("\n")[::2] for entry in shared.split("\0")[:-1]]
    for key, value in settings:
        git(tree, "config", without_secrets(key), without_secrets(value))
    secrets = _secrets(value for _, value in settings)
    fault = f"{source}: lacks files of commit {commit[:7]}, as a partial clone may, and cannot fetch them ({{}})"
    git(tree, "checkout", "--quiet", "--detach", commit, fault=fault, options=NO_LFS, secrets=secrets)
    _large_files(source, store, tree, secrets)
    _submodules(source, store, tree, secrets)


def fetch(address: str, commit: str, clone: Path, fault: str) -> None:
    """Make a clone that has this commit, for a machine that lacks the user's repository."""
    clone.mkdir(parents=True, exist_ok=True)
    git(clone, "init", "--quiet", f"--object-format={'sha1' if len(commit) == 40 else 'sha256'}")
    git(clone, "config", "remote.origin.url", address)
    git(clone, "fetch", "--quiet", "--depth=1", "origin", commit, fault=f"{fault}; push the commit ({{}})")
    git(clone, "checkout", "--quiet", "--detach", commit, options=NO_LFS)
