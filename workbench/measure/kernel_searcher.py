"""The kernel with an orderer, as a `Searcher`."""

import copy
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

from workbench.errors import InputError
from workbench.files import digest
from workbench.kernel.constants import MAX_DEPTH, QUIESCENCE_NODE
from workbench.kernel.moves import decode
from workbench.kernel.settings import Settings
from workbench.kernel.tally import BudgetSpent, Stopped
from workbench.measure.clock import thread_clock
from workbench.measure.packed import PackedRows
from workbench.measure.searcher import Count, Profile, Searcher, SearchOne, Stop
from workbench.orderers import plugins
from workbench.orderers.compile.program import Program
from workbench.orderers.compile.source import Source
from workbench.orderers.orderer import Orderer, load
from workbench.orderers.term import Evaluation, Term
from workbench.parameters import Parameter
from workbench.searches import search as searches
from workbench.searches.ordering import Ordering, compile_steps
from workbench.searches.own import OwnSearch
from workbench.searches.player import Player, evaluation_plugin
from workbench.searches.rulebook import Rulebook
from workbench.searches.search import SearchSource
from workbench.suites import Position

SPOT_NODES = 10_000  # a position: enough for the rules of deep nodes to act
UNPRUNED: dict[str, Any] = {"null_move": False, "lmr": False, "key_bits": 64}
_this_thread = threading.local()
clock = thread_clock()


class KernelSearcher(Searcher):
    def __init__(self, orderer: Orderer, search: SearchSource | Settings = None, all_terms: bool = False) -> None:
        """With `all_terms`, the terms of weight 0 are computed too. That changes no count."""
        self.all_terms = all_terms
        self.orderer = orderer
        self.name = orderer.name
        self.definition = searches.load(search)
        self.chosen_on = orderer.chosen_on | self.definition.chosen_on
        self.settings = settings = self.definition.settings
        self.evaluation = evaluation_plugin(self.definition)
        self.carries_memory = settings.memory == "game"
        evaluation = self.evaluation and plugins.fingerprint(self.evaluation)
        is_pinned = self.evaluation is None or plugins.is_pinned(self.evaluation)
        own = [self.definition.own.key] if self.definition.own else []
        if self.definition.exact:
            values = self.definition.parameters.items()  # the evaluation's
            self.exact_search = digest(settings.quiescence, settings.evaluation, evaluation, *values, *own)
        if self.program.fingerprint and self.rulebook.fingerprint and is_pinned and not own:
            self.fingerprint = digest(self.program.fingerprint, self.rulebook.fingerprint, asdict(settings), evaluation)

    @cached_property
    def parameters(self) -> Mapping[str, Any]:  # type: ignore[override]
        return self._counted.parameters | self.definition.parameters

    @cached_property
    def declarations(self) -> Mapping[str, Parameter]:  # type: ignore[override]
        return self._counted.declarations | self.definition.declarations

    @cached_property
    def _counted(self) -> Orderer:
        """All that this search reads of the orderer."""
        return self.orderer if self.settings.selective else self.orderer.without_history_sum()

    @cached_property
    def program(self) -> Program:
        return Program(self.orderer if self.all_terms else self.orderer.lean())

    @cached_property
    def rulebook(self) -> Rulebook:
        return Rulebook(self.definition)

    @property
    def lasting_key(self) -> str:
        """Like `fingerprint`, but without the product's own code, which changes from release to release."""
        return self.key_with(plugins.lasting_fingerprint)

    def key_with(self, fingerprint: Callable[[Term], str]) -> str:
        counted = self._counted
        instances = Source(counted).instances
        code = [(fingerprint(instance.term), instance.weights and instance.weights.digest) for instance in instances]
        unnamed = counted.rebuilt(name="start", description="")
        evaluation = self.evaluation and fingerprint(self.evaluation)
        return digest(str(unnamed), code, self.definition.identity, evaluation)

    @property
    def is_compiled_whole(self) -> bool:
        """Whether all that it runs was frozen and compiled. A function in plain Python reads whatever it likes."""
        return bool(self.fingerprint) and not any(term.is_sketch for term in self.plugged)

    @contextmanager
    def spot_searches(self, stop: Stop, is_first: bool) -> Iterator[SearchOne]:
        """Compiled code searches to a number of nodes, whatever depth is asked."""
        if not self.is_compiled_whole:
            yield lambda position, depth: self.search([position], depth, stop)[0]
            return
        short = self.with_settings(max_nodes=SPOT_NODES)
        yield lambda position, _: short.search([position], MAX_DEPTH if self.settings.deepening else 4, stop)[0]

    def __getstate__(self) -> dict[str, Any]:
        """Another machine must run what the fingerprint stands for, so plug-ins travel frozen."""
        state = {name: value for name, value in vars(self).items() if name not in ("program", "rulebook", "_counted")}
        return state | {"orderer": self.program.frozen, "definition": self.rulebook.search}

    def with_parameters(self, values: Mapping[str, Any]) -> "KernelSearcher":
        """The names that begin with `search.` are the search's, and the rest the orderer's."""
        ours = {name: value for name, value in values.items() if not name.startswith(searches.PREFIX)}
        theirs = {name: value for name, value in values.items() if name not in ours}
        orderer = self.orderer.with_parameters(ours) if ours else self.orderer
        return KernelSearcher(orderer, self.definition.with_parameters(theirs), self.all_terms)

    def with_settings(self, **changes: object) -> "KernelSearcher":
        return KernelSearcher(self.orderer, self.definition.extended(changes))

    def with_all_terms(self) -> "KernelSearcher":
        """To look at the terms, or to try many weights: none of them then compiles anything."""
        return KernelSearcher(self.orderer, self.definition, all_terms=True)

    def unpruned(self) -> "KernelSearcher":
        """It finds every mate within its depth."""
        return KernelSearcher(self.orderer, self.definition.without(*self.definition.rules).extended(UNPRUNED))

    def reference(self) -> "KernelSearcher":
        if self.settings.selective or self.definition.own:  # no exact search reaches the depths of the first
            return self
        exact = replace(self.settings, memory="position", **UNPRUNED)
        return KernelSearcher(load("classical"), replace(self.definition, chosen=exact.changes))

    @property
    def plugged(self) -> list[Term]:
        """The user's own terms, rules and evaluation, as they were declared."""
        terms = [instance.term for instance in self.orderer.all_terms.values()]
        terms += [use.rule for use in self.definition.rules.values()]
        terms += [self.definition.evaluation.rule] if self.definition.evaluation else []
        return [term for term in terms if not term.is_built_in]

    def describe(self) -> dict[str, Any]:
        plugged = sorted({term.name for term in self.plugged if not isinstance(term, Evaluation)})
        about: dict[str, Any] = {"orderer": str(self.orderer), "search": asdict(self.settings), "plugins": plugged}
        if (evaluation := self.definition.evaluation) and evaluation.values:
            about["evaluation"] = evaluation.values
        if self.settings.selective:
            about |= {"rules": self.definition.document()}
        if self.definition.own:
            about["own_search"] = self.definition.own.name
        return about

    def new_player(self) -> Player:
        """A player of the caller's own, set up for this searcher."""
        player = Player(self.settings)
        player.install(self.program, self.evaluation, self.rulebook)
        return player

    def player(self, stop: Stop) -> Player:
        """This thread's player, set up for this searcher."""
        player = getattr(_this_thread, "player", None)
        if player is None or player.settings != self.settings:
            player = _this_thread.player = Player(self.settings)
        player.install(self.program, self.evaluation, self.rulebook)
        player.watch(stop.flag)
        return player

    def warm_up(self, position: Position, depth: int, stop: Stop) -> None:
        """Our own search loads its compiled code before its clock runs. The rest is compiled at its first call."""
        if self.definition.own:
            compile_steps()
        if self.carries_memory:
            player = self.player(stop)
            player.set_up(position.fen, position.moves)
            player.next_turn()
        if not self.is_compiled_whole:
            super().warm_up(position, depth, stop)

    def search(self, positions: Sequence[Position], depth: int, stop: Stop) -> list[Count]:
        player = self.player(stop)
        counts = []
        game = ""
        for position in positions:
            player.set_up(position.fen, position.moves)
            start = clock()
            if self.carries_memory and game and position.game == game:
                if not self.settings.selective:
                    player.clear_table()
                player.next_turn()
            else:
                player.forget()
            own = self.definition.own
            counts.append(_own_count(own, player, position, depth) if own else self.count(player, depth, start))
            game = position.game
        return counts

    def count(self, player: Player, depth: int, start: float) -> Count:
        """Search the position that is set up. Its time runs from `start`."""
        try:
            player.deepen(1 if self.settings.deepening else depth, depth)
        except BudgetSpent:
            return read_count(player, False, clock() - start)
        return read_count(player, True, clock() - start)


def _own_count(own: OwnSearch, player: Player, position: Position, depth: int) -> Count:
    board = position.board()
    start = clock()
    try:
        found = own(board, depth, Ordering(player, board))
    except (InputError, Stopped):
        raise
    except Exception as error:
        raise InputError(f"{plugins.fault(error, own.function.__code__.co_filename)}, in {position.root_fen}") from None
    if not isinstance(found, Count | int):
        raise InputError(f"{own.name}: must return a Count or a number of nodes, not {found!r}")
    count = found if isinstance(found, Count) else Count(found, quiescence_nodes=None)
    counters = copy.copy(count.counters)  # the search may fill the same dictionary again for the next position
    return replace(count, seconds=clock() - start, counters=counters)


def read_count(player: Player, finished: bool, seconds: float) -> Count:
    state = player.state
    by_ply = state["nodes_by_ply"]
    by_rule = state["cutoffs_by_rule"]
    (move, score) = player.choice()
    rules = {player.rule_name(index): int(by_rule[index]) for index in by_rule.nonzero()[0].tolist()}
    used_cells = by_ply.ravel().nonzero()[0]
    height = used_cells[-1] // by_ply.shape[1] + 1 if len(used_cells) else 0
    plies = by_ply[:height].tolist()  # NumPy is slower on so few cells
    return Count(
        nodes=int(state["nodes"]),
        score=score if finished or move else None,
        best_move=decode(move).uci() if move else "",
        quiescence_nodes=sum(sum(ply[QUIESCENCE_NODE:]) for ply in plies),
        path_draws=int(state["path_draws"]),
        budget_hit=not finished,
        seconds=seconds,
        profile=Profile(PackedRows(plies), state["cutoffs_by_index"].tolist(), rules, player.counters()),
        reached=None if finished else int(state["reached"]),
    )
