"""The short names that a report gives to a grid's keys."""

from collections import Counter
from collections.abc import Collection, Mapping

from workbench import documents
from workbench.errors import InputError, unknown


def checked_names(table: object, keys: Collection[str]) -> dict[str, str]:
    """Read a file's `[names]`. `keys` are all the keys of its grids."""
    names: dict[str, str] = {}
    for key, name in documents.flattened(documents.table(table, "names")):
        if key not in keys:
            raise InputError(f"names: {unknown('key of the grid', key, keys)}", key=key)
        if not (isinstance(name, str) and name.strip()):
            raise InputError(f"names: {key} needs a name in quotes, not {name!r}", key=key)
        if name in names.values() or (name in keys and name != key):
            raise InputError(f"names: two keys cannot both have the name {name!r}", key=key)
        names[key] = name
    return names


def _shortened(key: str) -> str:
    """Turn `rule.killers.enabled` into `killers`, and `rule.quiets.add.history` into `history`."""
    name = key.rpartition(".add.")[2]
    return name.removeprefix("grid.").removeprefix("search.").removeprefix("rule.").removesuffix(".enabled")


def short_names(columns: Collection[str], given: Mapping[str, str]) -> dict[str, str]:
    """Name each column as the file does, or else by a short form of its key that no other column has."""
    given = {"suite" if key == "positions" else key: name for key, name in given.items()}
    chosen = {column: given.get(column.removeprefix("grid.")) for column in columns}
    names = {column: name or _shortened(column) for column, name in chosen.items()}
    uses = Counter(names.values())
    return {column: name if chosen[column] or uses[name] == 1 else column for column, name in names.items()}
