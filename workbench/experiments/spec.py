"""What can be asked of `run`."""

from dataclasses import dataclass
from pathlib import Path

from workbench.specs import kinds
from workbench.specs.shared import Workers
from workbench.specs.spec import ARGUMENT, REQUIRED, option


@dataclass(frozen=True, eq=False)
class RunSpec(Workers):
    """Run an experiment file: one command over a grid of settings. Finished cells are not run again."""

    experiment: str | Path = option(
        REQUIRED, kinds.Kind("EXPERIMENT"), "an experiment file, or the name of a bundled experiment", flag=ARGUMENT
    )
    out: str | Path | None = option(
        None, kinds.FOLDER, "the folder for the results (default: runs/NAME)", is_usual=True
    )
