"""What makes a run the same run: a hash of each of the parts that it must keep to its end."""

from collections.abc import Callable, Mapping
from operator import attrgetter
from typing import Any

from workbench.files import digest
from workbench.rows import listed
from workbench.sides.side import Side
from workbench.suites import Suite

Parts = Mapping[str, Any]  # by the names that a message gives them: sides, lists of sides, suites, or plain values
Identity = dict[str, str]
Files = dict[str, dict[str, str]]  # for each side that is built, by its name: the hash of each of its files


def _is_list_of_sides(part: object) -> bool:
    return isinstance(part, list) and all(isinstance(item, Side) for item in part)


def sides_in(parts: Parts) -> dict[str, Side]:
    """By the names that a message gives them."""
    sides = {}
    for name, part in parts.items():
        if isinstance(part, Side):
            sides[name] = part
        elif _is_list_of_sides(part):
            sides |= {f"side {number}": side for number, side in enumerate(part, 1)}
    return sides


def identity_of(parts: Parts, of_side: Callable[[Side], str] = attrgetter("identity")) -> Identity:
    identity = {}
    for name, part in parts.items():
        if isinstance(part, Side):
            identity[name] = of_side(part)
        elif isinstance(part, Suite):
            identity[name] = part.identity
        elif _is_list_of_sides(part):
            identity[name] = digest(list(map(of_side, part)))
        elif part is not None:  # so that a later option, at its default, makes no difference
            identity[name] = digest(part)
    return identity


def files_of(parts: Parts) -> Files:
    return {name: side.built.builder.files for name, side in sides_in(parts).items() if side.built}


def differences(stored: Mapping[str, object], wanted: Mapping[str, object]) -> list[str]:
    """The keys whose values differ."""
    return [name for name in {**wanted, **stored} if stored.get(name) != wanted.get(name)]


def changed_parts(stored: Identity, stored_files: Files, parts: Parts) -> list[str]:
    """The names of the parts that differ from the stored ones, and of the files that do.

    A file that differs in every build, as a program with a date in it does, is no difference. A spot check must tell.
    """
    as_stored: dict[Side, str] = {}
    changed_files: list[str] = []
    for name, side in sides_in(parts).items():
        if not (side.built and name in stored_files):
            continue
        builder = side.built.builder
        changed = differences(stored_files[name], builder.files)
        in_source = [file for file in changed if file not in builder.first.made]
        if changed and not in_source and set(changed) <= builder.stamped_files:
            as_stored[side] = digest(side.built.key_with(stored_files[name]))
        elif changed:
            changed_files += in_source or [f"{file}, as it is built" for file in changed]
    names = differences(stored, identity_of(parts, lambda side: as_stored.get(side, side.identity)))
    return names + ([f"in the engine's files: {listed(dict.fromkeys(changed_files))}"] if changed_files else [])
