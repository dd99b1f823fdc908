"""All that a command asks of a side. No other code needs to know which kind of side it is."""

import copy
import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import tomli_w

from workbench.chosen import ChosenOn
from workbench.engines.engine import UciEngine
from workbench.errors import InputError
from workbench.files import digest, write_whole
from workbench.measure.kernel_searcher import KernelSearcher
from workbench.measure.searcher import Adopted, Searcher, lasting_key
from workbench.orderers import plugins
from workbench.orderers.term import Term
from workbench.searches.search import Search

if TYPE_CHECKING:
    from workbench.engines.built import BuiltEngine

Playing: TypeAlias = KernelSearcher | UciEngine


@dataclass(frozen=True, eq=False)
class Side:
    searcher: Searcher
    name: str
    source: object = None  # as the user gave it

    @cached_property
    def identity(self) -> str:
        """The hash of all that was frozen of it. It is the same under any name, any timeout and any release."""
        return digest(lasting_key(self.searcher))

    @property
    def is_compiled(self) -> bool:
        """Whether it is our own search, with nothing in it but compiled code, which reads no file and no global."""
        return isinstance(self.searcher, KernelSearcher) and self.searcher.is_compiled_whole

    @property
    def is_pinned(self) -> bool:
        """Whether it has the same identity each time that it is made. One that holds a Python object may not."""
        return self.is_engine or (self.kernel is not None and all(map(plugins.is_pinned, self.plugins)))

    @property
    def is_seen_whole(self) -> bool:
        """Whether its identity covers all its code and data. If not, no figure of an earlier command is reused."""
        if self.built:
            return not self.built.has_outside_files
        return self.is_compiled if self.kernel else self.searcher.fingerprint is not None

    @property
    def original(self) -> Any:
        """The searcher itself, without the defaults that a user's own may have been given."""
        return self.searcher.inner if isinstance(self.searcher, Adopted) else self.searcher

    @property
    def kernel(self) -> KernelSearcher | None:
        """Our search with an orderer. The oracle is none."""
        return self.searcher if type(self.searcher) is KernelSearcher else None

    @property
    def built(self) -> "BuiltEngine | None":
        """An engine that is built from its source."""
        if not self.is_engine:
            return None
        from workbench.engines.built import BuiltEngine  # late, since it loads the builder

        return self.searcher if isinstance(self.searcher, BuiltEngine) else None

    @property
    def is_engine(self) -> bool:
        return isinstance(self.searcher, UciEngine)

    @property
    def is_restarted_unasked(self) -> bool:
        """Whether it is an engine that was found to remember, and so gets a new process for each position."""
        return isinstance(self.searcher, UciEngine) and self.searcher.is_restarted_unasked

    @property
    def build_seconds(self) -> float:
        """That a change of its values takes, where that needs a build."""
        return self.built.build_seconds if self.built else 0

    @property
    def can_play(self) -> bool:
        return self.is_engine or (self.kernel is not None and not self.search.own)

    @property
    def search(self) -> Search:
        """An engine, or a search of the user's own, has one with no settings and no rules."""
        return self.kernel.definition if self.kernel else Search()

    @property
    def chosen_on(self) -> ChosenOn:
        return self.searcher.chosen_on

    @property
    def plugins(self) -> list[Term]:
        return self.kernel.plugged if self.kernel else []

    @property
    def player(self) -> Playing:
        if isinstance(self.searcher, UciEngine):
            return self.searcher.named(self.name)
        if not (self.kernel and self.can_play):
            raise InputError(
                f"{self.name}: only an orderer or a UCI engine can play a match; "
                "the oracle and searches written in Python cannot"
            )
        return self.kernel

    def scores_like(self, other: "Side") -> bool:
        """Whether both are the same exact search, so that they must reach the same scores."""
        return self.searcher.exact_search is not None and self.searcher.exact_search == other.searcher.exact_search

    def named(self, name: str) -> "Side":
        return Side(self.searcher, name, self.source)

    def with_parameters(self, values: Mapping[str, Any]) -> "Side":
        return Side(self.searcher.with_parameters(values), self.name)

    def with_defaults(self, settings: Mapping[str, Any]) -> "Side":
        """With these settings of our search, wherever none was given."""
        if not (self.kernel and settings):
            return self
        return Side(KernelSearcher(self.kernel.orderer, self.search.with_defaults(settings)), self.name, self.source)

    def also_chosen_on(self, positions: ChosenOn, with_search: bool = False) -> "Side":
        """The same side, which now knows that these positions chose it. `with_search` tells its search too."""
        if self.kernel:
            search = self.search.also_chosen_on(positions) if with_search else self.search
            return Side(KernelSearcher(self.kernel.orderer.also_chosen_on(positions), search), self.name, self.source)
        twin = copy.copy(self.original)
        getattr(twin, "__dict__", {})["chosen_on"] = self.chosen_on | positions  # this serves a frozen dataclass too
        return Side(Adopted(twin, self.searcher.name) if self.original is not self.searcher else twin, self.name)

    def for_play(self) -> "Side":
        """With its memory kept through a game. A side that cannot play is refused."""
        player = self.player
        if isinstance(player, UciEngine):
            return self
        return Side(player.with_settings(memory="game"), self.name, self.source)

    def for_trials(self) -> "Side":
        """It counts the same, and compiles nothing where a weight becomes 0. Its times may be longer."""
        return Side(self.kernel.with_all_terms(), self.name) if self.kernel and not self.kernel.all_terms else self

    def as_given(self, name: str | None = None) -> Any:
        """In the kind that a user passes: an orderer, under `name` if there is one; or else the searcher."""
        if self.kernel:
            return self.kernel.orderer.named(name or self.kernel.orderer.name)
        return self.original

    def save(self, path: Path, name: str | None = None) -> None:
        """As an orderer file, in the searcher's own way, or else as its parameters."""
        given = self.as_given(name)
        if hasattr(given, "save"):
            given.save(path)
            return
        values = json.loads(json.dumps(dict(self.searcher.parameters), default=str))
        known = {key: value for key, value in values.items() if value is not None}
        write_whole(path, tomli_w.dumps({"format": 1, "name": self.name, "parameters": known}))
