"""A command's own folder for builds, under `builds/` in the cache. It is deleted when nothing needs it any longer."""

import re
import shutil
import tempfile
import weakref
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.files import cache_folder, is_locked, sole_writer, writing

if TYPE_CHECKING:
    from filelock import BaseFileLock

PREFIX = "work-"
FAILED_LOG = "failed-build.log"
KEEPERS = ("builds", "sources", "clones")  # the cache's folders in which any release has kept builds
OURS = re.compile(rf"{PREFIX}\w{{8}}|[0-9a-f]{{12}}-[0-9a-f]{{8}}|[0-9a-f]{{16}}(\.lock)?")


def _sweep(cache: Path) -> None:
    """Delete the builds that no command is using. A killed command leaves some, and earlier releases kept all."""
    (cache / "builds" / FAILED_LOG).unlink(missing_ok=True)
    for keeper in KEEPERS:
        for folder in (cache / keeper).glob("*/"):
            if OURS.fullmatch(folder.name) and not is_locked(folder):
                shutil.rmtree(folder, ignore_errors=True)


def _remove(folder: Path, lock: "BaseFileLock") -> None:
    lock.release()
    shutil.rmtree(folder, ignore_errors=True)


class Scratch:
    def __init__(self) -> None:
        from filelock import FileLock

        cache = cache_folder().resolve()
        builds = cache / "builds"
        with sole_writer(builds, wait=True), writing(builds):
            _sweep(cache)
            self.path = Path(tempfile.mkdtemp(prefix=PREFIX, dir=builds))
            lock = FileLock(self.path / ".lock", thread_local=False)
            lock.acquire()
        weakref.finalize(self, _remove, self.path, lock)

    @property
    def failed_log(self) -> Path:
        """Where the output of a failed build stays, until the next command that builds."""
        return self.path.with_name(FAILED_LOG)
