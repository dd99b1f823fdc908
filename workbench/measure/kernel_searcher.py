"""The kernel with an orderer, as a `Searcher`."""

import threading
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from functools import cached_property
from typing import Any

import numpy as np

from workbench.files import digest
from workbench.kernel.constants import QUIESCENCE_NODE
from workbench.kernel.moves import decode
from workbench.kernel.settings import Settings
from workbench.kernel.tally import BudgetSpent
from workbench.measure.clock import thread_clock
from workbench.measure.searcher import Count, Profile, Searcher, Stop
from workbench.orderers import plugins
from workbench.orderers.compile.program import Program
from workbench.orderers.compile.source import Source
from workbench.orderers.orderer import Orderer, load
from workbench.searches.player import Player, evaluation_plugin
from workbench.suites import Position

_this_thread = threading.local()
clock = thread_clock()


class KernelSearcher(Searcher):
    def __init__(self, orderer: Orderer, settings: Settings | None = None) -> None:
        self.orderer, self.settings, self.name = orderer, settings or Settings(), orderer.name
        self.evaluation = evaluation_plugin(self.settings)
        counted = orderer.without_history_sum()  # all that this search reads of it
        self.parameters, self.declarations = counted.parameters, counted.declarations
        self.carries_memory = self.settings.memory == "game"
        evaluation = self._evaluation_key()
        if self.settings.exact:
            self.exact_search = digest(self.settings.quiescence, self.settings.evaluation, evaluation)
        if self.program.fingerprint:
            self.fingerprint = digest(self.program.fingerprint, asdict(self.settings), evaluation)

    def _evaluation_key(self) -> str | None:
        return None if self.evaluation is None else plugins.fingerprint(self.evaluation)

    @cached_property
    def program(self) -> Program:
        return Program(self.orderer)

    @property
    def lasting_key(self) -> str:
        """Like `fingerprint`, but without the product's own code, which changes from release to release."""
        counted = self.orderer.without_history_sum()
        instances = Source(counted).instances
        code = [(plugins.lasting_fingerprint(it.term), it.weights and it.weights.digest) for it in instances]
        unnamed = counted.rebuilt(name="start", description="")
        evaluation = self.evaluation and plugins.lasting_fingerprint(self.evaluation)
        return digest(str(unnamed), code, asdict(self.settings), evaluation)

    def __getstate__(self) -> dict[str, Any]:
        state = {name: value for name, value in vars(self).items() if name != "program"}
        return state | {"orderer": self.program.frozen}  # another machine must run what the fingerprint stands for

    def with_parameters(self, values: Mapping[str, Any]) -> "KernelSearcher":
        return KernelSearcher(self.orderer.with_parameters(values), self.settings)

    def reference(self) -> "KernelSearcher":
        return KernelSearcher(load("classical"), replace(self.settings, null_move=False, lmr=False, memory="position"))

    def describe(self) -> dict[str, Any]:
        plugged = sorted({term.name for term in self.program.terms if not term.is_built_in})
        return {"orderer": str(self.orderer), "search": asdict(self.settings), "plugins": plugged}

    def with_settings(self, **changes: object) -> "KernelSearcher":
        return KernelSearcher(self.orderer, Settings.parse(asdict(self.settings) | changes))

    def new_player(self) -> Player:
        """A player of the caller's own, set up for this searcher."""
        player = Player(self.settings)
        player.install(self.program, self.evaluation)
        return player

    def player(self, stop: Stop) -> Player:
        """This thread's player, set up for this searcher."""
        player = getattr(_this_thread, "player", None)
        if player is None or player.settings != self.settings:
            player = _this_thread.player = Player(self.settings)
        player.install(self.program, self.evaluation)
        player.watch(stop.flag)
        return player

    def search(self, positions: Sequence[Position], depth: int, stop: Stop) -> list[Count]:
        player, counts, game = self.player(stop), [], ""
        for position in positions:
            player.set_up(position.fen, position.moves)
            start = clock()
            if self.carries_memory and game and position.game == game:
                player.clear_table()
                player.age()
            else:
                player.forget()
            try:
                player.deepen(1 if self.settings.deepening else depth, depth)
                finished = True
            except BudgetSpent:
                finished = False
            counts.append(read_count(player, finished, clock() - start))
            game = position.game
        return counts


def read_count(player: Player, finished: bool, seconds: float) -> Count:
    state = player.state
    by_ply, by_rule, move = state["nodes_by_ply"], state["cutoffs_by_rule"], int(state["best_move"])
    rules = {player.rule_name(index): int(by_rule[index]) for index in np.flatnonzero(by_rule).tolist()}
    plies = np.count_nonzero(by_ply.any(axis=1))
    return Count(
        nodes=int(state["nodes"]),
        score=int(state["best_score"]) if finished or move else None,
        best_move=decode(move).uci() if move else "",
        quiescence_nodes=int(by_ply[:, QUIESCENCE_NODE:].sum()),
        path_draws=int(state["path_draws"]),
        budget_hit=not finished,
        seconds=seconds,
        profile=Profile(by_ply[:plies].tolist(), state["cutoffs_by_index"].tolist(), rules),
    )
