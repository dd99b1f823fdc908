"""What a reading refused and what it repaired, each told once at the end."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from workbench.errors import InputError, warn

MAX_FAULTS = 20
EXAMPLES = 3


class Fault(ValueError):
    """The cause for which one line or game is refused. Whoever catches it knows the place."""


def brief(text: str) -> str:
    """A user's text, quoted and short enough for a message."""
    return repr(text if len(text) <= 40 else text[:37] + "...")


@dataclass
class Log:
    skip_invalid: bool = False
    counts: Counter[str] = field(default_factory=Counter)
    examples: dict[str, list[str]] = field(default_factory=dict)
    faults: list[str] = field(default_factory=list)
    refused: int = 0

    def note(self, kind: str, place: str, what: str) -> None:
        """Something that was repaired or ignored. `kind` heads its count in the warning."""
        self.counts[kind] += 1
        if self.counts[kind] <= EXAMPLES:
            self.examples.setdefault(kind, []).append(f"{place}: {what}")

    def refuse(self, place: str, cause: object) -> None:
        self.refused += 1
        if len(self.faults) < MAX_FAULTS:
            self.faults.append(f"{place}: {cause}")
        elif not self.skip_invalid:
            raise InputError(f"stopped after {MAX_FAULTS} faults; there are more")
        if self.skip_invalid:
            self.note("invalid, and skipped", place, str(cause))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """An error that ends the reading is told together with the faults before it."""
        try:
            yield
        except InputError as error:
            raise InputError("\n".join([*(() if self.skip_invalid else self.faults), str(error)])) from None

    def close(self, *, empty: bool = False) -> None:
        """Raise all the faults as one error, or give all the notes as one warning."""
        if self.faults and (empty or not self.skip_invalid):
            advice = [] if empty else ["(use --skip-invalid to skip the invalid positions and continue)"]
            raise InputError("\n".join(self.faults + advice))
        if self.counts and not empty:
            warn("\n".join(map(self._summary, self.counts)))

    def _summary(self, kind: str) -> str:
        more = self.counts[kind] - EXAMPLES
        ending = f"; and {more:,} more" if more > 0 else ""
        return f"{self.counts[kind]:,} {kind}: {'; '.join(self.examples[kind])}{ending}"
