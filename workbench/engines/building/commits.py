"""`git:REVISION` names the engine that is built from one commit of a Git repository.

The commit and its submodules are checked out into a private folder. Your repository is only read, and uncommitted
changes are not included.

Git LFS files and submodules are taken from your own checkout where it has them. If the build command or an environment
variable names a file that is not in the commit, such as a neural network, that file is copied from your checkout too.
"""

import os
import shutil
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from workbench import documents
from workbench.engines.building import mentions
from workbench.engines.building.folders import existing_folder
from workbench.engines.building.git import check_out, fetch, git, top_of, without_secrets
from workbench.errors import InputError, warn


def _has_uncommitted_changes(folder: Path, commit: str) -> bool:
    if git(folder, "rev-parse", "--is-bare-repository") == "true":
        return False
    status = git(folder, "status", "--porcelain=2", "--branch", "--untracked-files=no", ".", as_user=True)
    is_checked_out = f"# branch.oid {commit}" in status
    return is_checked_out and any(not line.startswith("#") for line in status.splitlines())


@dataclass(frozen=True)
class Commit:
    path: Path  # the repository, or the engine's folder within it
    hash: str
    inner: str  # from the top of the repository to `path`
    copied_folder: Path  # that top
    address: str  # of the repository's `origin`, without any password, since it travels to workers

    @classmethod
    def of(cls, revision: str, repo: str | Path) -> Self:
        folder = existing_folder(repo)
        inner = git(folder, "rev-parse", "--show-prefix")
        fault = f"{folder}: has no commit {revision!r}; a shallow clone may need to fetch it"
        if not revision.isprintable():
            raise InputError(fault)
        commit = git(folder, "rev-parse", "--verify", "--end-of-options", f"{revision}^{{commit}}", fault=fault)
        if _has_uncommitted_changes(folder, commit):
            warn(f"{folder}: has changes that are not committed, and {revision} is built without them")
        address = without_secrets(git(folder, "config", "--default", "", "remote.origin.url"))
        return cls(folder, commit, inner, top_of(folder), address)

    def __str__(self) -> str:
        return f"{self.path}: commit {self.name}"

    @property
    def name(self) -> str:
        return self.hash[:7]

    def copy_to(self, root: Path, asked: str, environment: Mapping[str, str]) -> Path:
        """Check the commit out, and return the engine's folder within `root`. `asked` has the commands and options."""
        repository = self.path
        if not documents.exists(repository):  # this is a worker of a cluster
            repository = root.with_name("clone")
            remote = self.address or "a remote, since the repository has no `origin`"
            fault = f"{self.path} does not exist on this worker, and commit {self.name} cannot be fetched from {remote}"
            fetch(self.address, self.hash, repository, fault)
        check_out(repository, self.hash, root)
        folder = root / self.inner
        if not folder.is_dir():
            raise InputError(f"{self} has no folder {self.inner}")
        self._add_untracked(root, asked, environment)
        return folder

    def _add_untracked(self, root: Path, asked: str, environment: Mapping[str, str]) -> None:
        texts = [mentions.text_of(path) for path in root.rglob("*") if ".git" not in path.relative_to(root).parts]
        text = "\n".join([asked, *texts])
        values = mentions.with_variables(text, environment).removeprefix(text)
        words = {word for line in (asked + values).split("\n") for word in mentions.words_in(line)}
        for name in words | mentions.absolute_paths(text, environment):
            path = Path(os.path.normpath(self.path / name))
            if not (path.is_relative_to(self.copied_folder) and mentions.is_file(path)):
                continue
            target = root / path.relative_to(self.copied_folder)
            if not target.exists() and target.resolve().is_relative_to(root):
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(path, target)
