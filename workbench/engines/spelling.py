"""Whether what a user wrote names an engine. A command that has no engine loads none of the code that builds one."""

from contextlib import suppress
from pathlib import Path

from workbench import documents
from workbench.engines.engine import UciEngine
from workbench.errors import InputError

PROGRAM = "uci:"
REVISION = "git:"
SOURCE = "src:"


def is_engine(source: object) -> bool:
    """Whether this is an engine, or names one. An engine file is told from an orderer's by its `[uci]` table."""
    if not isinstance(source, str | Path):
        return isinstance(source, UciEngine)
    if isinstance(source, str) and source.startswith((PROGRAM, REVISION, SOURCE)):
        return True
    path = Path(source)
    with suppress(InputError):  # whoever reads it next says what is wrong with it
        return documents.exists(path) and path.is_file() and "uci" in documents.read_toml(path)
    return False


def is_built(source: object) -> bool:
    """Whether this names an engine that is built from its source."""
    return isinstance(source, str) and source.startswith((REVISION, SOURCE))
