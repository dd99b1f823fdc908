"""The options that only the command line has: what to load first, and what to print."""

from collections.abc import Sequence
from dataclasses import dataclass

from workbench.errors import InputError
from workbench.specs import kinds
from workbench.specs.kinds import Form, Kind
from workbench.specs.spec import ARGUMENT, Spec, option


@dataclass(frozen=True, eq=False)
class Plugins(Spec):
    plugin: Sequence[str] = option(
        (),
        Kind("FILE", form=Form.REPEATED),
        "load the terms, rules and evaluations that this Python file defines; may be repeated",
    )


@dataclass(frozen=True, eq=False)
class RowsOut(Spec):
    csv: str | None = option(None, kinds.FILE, "write the result's rows to this file as CSV; - means standard output")
    json: str | None = option(None, kinds.FILE, "write the result's rows to this file as JSON; - means standard output")

    def validate(self) -> None:
        if self.csv and self.csv == self.json:
            raise InputError(f"--csv and --json cannot both write to {self.csv}")


@dataclass(frozen=True, eq=False)
class Listing(RowsOut, Plugins):
    pass


@dataclass(frozen=True, eq=False)
class Answering(Listing):
    details: bool = option(False, kinds.SWITCH, "print every table of the report, as well as the usual summary")


@dataclass(frozen=True, eq=False)
class Deciding(Answering):
    fail_if_worse: bool = option(
        False, kinds.SWITCH, "exit with status 1 if the result shows that a candidate is worse than its baseline"
    )


@dataclass(frozen=True, eq=False)
class Saving(Listing):
    out: str | None = option(None, kinds.FILE, "save the named orderer or search as a TOML file that you can edit")


@dataclass(frozen=True, eq=False)
class TextOut(Plugins):
    out: str | None = option(None, kinds.FILE, "write to this file instead of standard output", is_usual=True)


@dataclass(frozen=True, eq=False)
class Serving(Plugins):
    bench: str | None = option(
        None,
        kinds.one_of(["bench"], "bench"),
        "add the word bench to run a benchmark, which prints a node count and the speed, and exits",
        flag=ARGUMENT,
    )
