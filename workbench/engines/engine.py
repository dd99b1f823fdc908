"""A user's UCI engine as a `Searcher`."""

import copy
import platform
import re
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import chess
import tomli_w

from workbench import documents
from workbench.engines import pool
from workbench.engines.budgets import limit_words, under_budget
from workbench.engines.client import Answer, Client, Value, find_name, nodes_in
from workbench.engines.habits import Ask, Habits, Reply, restart_note
from workbench.engines.process import Launch
from workbench.errors import InputError, concerning, warn
from workbench.files import digest, file_hash, stamp_of, write_whole
from workbench.kernel.constants import MATE, MATE_BOUND
from workbench.measure.searcher import Count, Searcher, SearchOne, Stop
from workbench.measure.spot_check import DEPTH_IN_GAMES, SpotCheck
from workbench.parameters import Parameter
from workbench.rows import with_values
from workbench.suites import Position
from workbench.suites.position import by_game

FORMAT = 5  # which only a winner, or an engine that is built, needs
TIMEOUT = 60  # seconds
SETTINGS = ("memory", "max_nodes")  # of a search, that an engine can follow too
SPOT_TIMEOUT = 5  # seconds: an engine that only plays games may ignore `go depth`
THREADS = re.compile(r"(number of |max )?(threads|cpus|cores)", re.IGNORECASE)
DECIMAL = re.compile(r"-?(\d{1,9}(\.\d*)?|\.\d+)")  # the default of a text option that is a number, as for OpenBench
# A switch that turns a book on, such as OwnBook or "Use Opening Book". "Best Book Move" and "No Book" are none.
BOOK = re.compile(r"((own|use|enable|internal|opening|poly(glot)?)[ _-]?)*books?([ _-]?(enabled?|on))?", re.IGNORECASE)
TRIAL = "r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/1PN1PN2/PB2BPPP/R2QK2R w KQ - 4 12"
OTHER_TRIAL = "2rq1rk1/1b2bppp/p2ppn2/1p2n3/3NPP2/1BN1B3/PPP3PP/R2Q1RK1 b - - 0 14"
ENDING_TRIAL = "8/5pk1/6p1/3R4/7P/r5P1/5PK1/8 w - - 0 40"

_last_depths: dict[tuple[str, int], int] = {}
_checking = threading.Lock()
_vouched: set[tuple[str, SpotCheck]] = set()  # on a worker, the settings that have passed their spot check
_habits: dict[str, Habits] = {}  # of each family of engines


class CommandFiles:
    """The files that an engine's command names. They cannot be copied, since a program looks for others beside it."""

    def __init__(self, command: Sequence[str]) -> None:
        self.machine = platform.node()
        self.stamps = {word: stamp_of(Path(word)) for word in command}
        self.hashes = {word: found[:16] for word in command if (found := file_hash(Path(word)))}

    def changed(self) -> list[str]:
        """A worker on another machine has files of its own, and is asked for a spot check instead."""
        if self.machine != platform.node():
            return []
        touched = [word for word in self.hashes if stamp_of(Path(word)) != self.stamps[word]]
        return [word for word in touched if not (file_hash(Path(word)) or "").startswith(self.hashes[word])]


def timeout_in(values: Mapping[str, Any], place: str) -> float:
    """Of an engine's options, the one that is needed before it starts."""
    return documents.number(values.get("uci.timeout", TIMEOUT), f"{place}: uci.timeout", 0.01, 10**6)


class _Listener:
    """Sees that one search's nodes are a running total."""

    def __init__(self, name: str, fen: str) -> None:
        self.name = name
        self.fen = fen
        self.nodes = 0

    def take(self, text: str) -> None:
        for found in filter(None, map(nodes_in, text.splitlines())):
            before = self.nodes
            self.nodes = int(found[1])
            if self.nodes < before:
                raise InputError(
                    f"{self.name}: its `nodes` fell from {before:,} to {self.nodes:,} during the search of "
                    f"{self.fen}. It must be the running total since `go`, not the count of one iteration or move"
                )


class UciEngine(Searcher):
    """It has no fingerprint, so its counts are never cached: a rebuilt library or network would go unseen."""

    search_settings: Mapping[str, Any] = {}  # those of `SETTINGS` that were given

    def __init__(
        self,
        command: Sequence[str],
        name: str,
        timeout: float = TIMEOUT,
        restart: bool = False,
        folder: Path | None = None,
    ) -> None:
        """It runs in `folder`, or else in the caller's."""
        self.command = tuple(command)
        self.name = name
        self.timeout = timeout
        self.restart = restart
        self.folder = folder
        self._first_name = name  # its copies may have others
        self._said = set[str]()  # the warnings, which its copies share
        self.command_files = CommandFiles(command)
        with Client(self.launch(), name, {}, timeout, Stop()) as client:
            self.own_name = client.own_name
            self.options = client.options
        spins = [option for option in self.options.values() if option.kind == "spin"]
        self.declarations = {spin.name: Parameter(spin.default, spin.low, spin.high) for spin in spins}
        for option in self.options.values():
            if option.kind == "string" and DECIMAL.fullmatch(str(option.default)):
                self.declarations[option.name] = Parameter(float(option.default), option.low, option.high)
        self._vouchers: dict[str, tuple[dict[str, Value], SpotCheck]] = {}  # shared with its copies
        # What is sent to it. Unless the user says otherwise: one thread and no book.
        self.values: dict[str, Value] = {spin.name: 1 for spin in spins if THREADS.fullmatch(spin.name)}
        self.values |= {
            key: False for key, option in self.options.items() if option.kind == "check" and BOOK.fullmatch(key)
        }
        self._read_parameters()

    def _read_parameters(self) -> None:
        values = {name: self.values.get(name, kind.default) for name, kind in self.declarations.items()}
        self.parameters = {
            name: float(documents.number(value, name)) if isinstance(value, str) else value
            for name, value in values.items()
        }

    def __copy__(self) -> Self:
        vars(twin := object.__new__(type(self))).update(vars(self))
        return twin

    def __getstate__(self) -> dict[str, Any]:
        """It travels with a spot check, of itself or of a copy that differs only in numbers, as those of a study do."""
        key = digest({name: value for name, value in self.values.items() if name not in self.parameters})
        if key not in self._vouchers:
            positions = [Position(fen) for fen in (TRIAL, OTHER_TRIAL, ENDING_TRIAL)]
            self._vouchers[key] = self.values, SpotCheck.take(self._voucher(self.values), positions, DEPTH_IN_GAMES)
        return vars(self) | {"_vouchers": {key: self._vouchers[key]}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        """A worker finds the engine on its own machine, and makes sure, once, that it counts the same."""
        vars(self).update(state)
        for values, check in self._vouchers.values():
            voucher = self._voucher(values)
            with _checking:
                if (key := (voucher._key, check)) not in _vouched:
                    if not check.holds_for(voucher):
                        raise InputError(f"{self.name}: counts other nodes there than here; is it the same build?")
                    _vouched.add(key)

    def _voucher(self, values: dict[str, Value]) -> Self:
        """The copy that stands for this engine in a worker's spot check."""
        voucher = copy.copy(self)
        voucher.values = values
        return voucher

    def read_again(self) -> Self:
        """For a new command. The program may have been built again since this object was made."""
        if not self.command_files.changed():
            return self
        renewed = copy.copy(self)
        renewed.command_files = CommandFiles(self.command)
        renewed._vouchers = {}
        return renewed

    def with_parameters(self, values: Mapping[str, object], place: str | None = None) -> Self:
        """Change any of the engine's options, `uci.timeout` or `uci.restart`."""
        changed = copy.copy(self)
        place = place or self.name
        changed.values = dict(self.values)
        for key, value in values.items():
            with concerning(key):
                changed._set(key, value, place)
        changed._read_parameters()
        return changed

    def _set(self, key: str, value: object, place: str) -> None:
        if key == "uci.timeout":
            self.timeout = documents.number(value, f"{place}: {key}", 0.01, 10**6)
        elif key == "uci.restart":
            self.restart = documents.switch(value, f"{place}: {key}")
        else:
            option = self.options[find_name("option", key, list(self.options), place)]
            self.values[option.name] = option.check(value, f"{place}: {option.name}")

    def with_options(self, values: Mapping[str, object]) -> Self:
        """Like `with_parameters`, and named for them. How long we wait for an engine is no part of what it is."""
        named = {key: value for key, value in values.items() if key != "uci.timeout"}
        return self.with_parameters(values).named(with_values(self.name, named))

    def with_settings(self, settings: Mapping[str, Any]) -> Self:
        """Others than `SETTINGS` are not for an engine, and are passed over."""
        changed = copy.copy(self)
        changed.search_settings = {
            **self.search_settings,
            **{key: settings[key] for key in SETTINGS if key in settings},
        }
        changed.carries_memory = changed.search_settings.get("memory") == "game"
        return changed

    def named(self, name: str) -> Self:
        changed = copy.copy(self)
        changed.name = name
        return changed

    def _how(self) -> dict[str, object]:
        return {"command": list(self.command), "timeout": self.timeout, "restart": self.restart}

    def describe(self) -> dict[str, Any]:
        hashes = list(self.command_files.hashes.values())
        about = {"engine": self.own_name, "files": hashes, "uci": self._how(), "options": self.values}
        return about | ({"search": dict(self.search_settings)} if self.search_settings else {})

    @property
    def lasting_key(self) -> object:
        """What a study or a match knows it by. It may go on with another timeout."""
        return self.describe() | {"uci": self._how() | {"timeout": TIMEOUT}}

    @contextmanager
    def spot_searches(self, stop: Stop, is_first: bool) -> Iterator[SearchOne]:
        """In a new process, which reads the engine's files as they are now."""
        with self.start(stop) as client:

            def search(position: Position, depth: int) -> Count:
                board = position.board()
                if board.is_game_over():
                    return Count(0)
                client.new_game(stop)
                timeout = min(self.timeout, SPOT_TIMEOUT) if is_first else self.timeout
                answer = client.go(board.fen(), f"depth {depth}", stop, timeout, _Listener(self.name, board.fen()).take)
                return Count(answer.nodes, answer.score, answer.move, seconds=answer.seconds)

            yield search

    def _file(self) -> dict[str, object]:
        return {"format": 2, "name": self.name, "uci": self._how() | {"folder": str(self.folder or Path.cwd())}}

    def save(self, path: str | Path) -> None:
        document = self._file() | {"options": self.describe()["options"]}
        if self.chosen_on:
            document["format"] = FORMAT
        write_whole(Path(path), tomli_w.dumps(document) + self.chosen_on.as_toml())

    def _refuse_changed_files(self) -> None:
        for word in self.command_files.changed():
            raise InputError(f"{self.name}: {word} changed while this command ran. Undo that change, or start again.")

    def launch(self) -> Launch:
        self._refuse_changed_files()
        return Launch(self.command, self.folder)

    def start(self, stop: Stop, timeout: float | None = None) -> Client:
        launch = self.launch()
        try:
            return Client(launch, self.name, self.values, timeout or self.timeout, stop)
        except InputError:
            self._refuse_changed_files()  # a linker may be writing the program at this moment
            raise

    @property
    def _family(self) -> str:
        """Engines that share this are checked only once for counts that repeat."""
        return self._key

    @property
    def _key(self) -> str:
        return digest(self.describe(), str(self.folder or Path.cwd()))

    @property
    def _habits(self) -> Habits:
        return _habits.setdefault(self._family, Habits())

    @property
    def is_restarted_unasked(self) -> bool:
        """Whether it was found to remember, so that each position gets a new process."""
        return self._habits.remembers and not self.restart

    def _say_once(self, message: str) -> None:
        if message not in self._said:
            self._said.add(message)
            warn(message)

    @contextmanager
    def running(self, stop: Stop, is_new: bool = False) -> Iterator[Client]:
        """A process with these options. None is reused under others: some engines read theirs only once."""
        is_new = is_new or self.restart
        with self.start(stop) if is_new else pool.borrowed((self.name, self._key), self.start, stop) as client:
            yield client
            if client.complaint:
                self._say_once(f"{self.name}: printed what looks like an error: {client.complaint!r}")

    @contextmanager
    def _new_process(self, depth: int, stop: Stop) -> Iterator[Ask]:
        """Start a process that searches each position as a new game."""
        with self.running(stop, is_new=True) as client:

            def ask(board: chess.Board) -> Reply:
                client.new_game(stop)
                return self._ask(client, board, depth, stop)

            yield ask

    def _ask(self, client: Client, board: chess.Board, depth: int, stop: Stop) -> Reply:
        if not any(board.legal_moves):
            return Reply(Answer("", -MATE if board.is_check() else 0, 0, 0, 0.0, ""), 0.0)
        heard = _Listener(self.name, board.fen())
        moves = [move.uci() for move in board.move_stack]
        position = " ".join([board.root().fen(), *(["moves"] if moves else []), *moves])
        limit = limit_words(depth, self.search_settings.get("max_nodes"))
        before = client.own_seconds() or 0
        answer = client.go(position, limit, stop, self.timeout, heard.take)
        return Reply(answer, (client.own_seconds() or before) - before)

    def warm_up(self, position: Position, depth: int, stop: Stop) -> None:
        self._get_ready(depth, stop)

    def _get_ready(self, depth: int, stop: Stop) -> None:
        """Build it, and check once that its counts at this depth repeat."""
        self.launch()  # any build comes before the lock
        habits = self._habits
        with _checking:
            if depth not in habits.works_here:
                self._check_repeats(depth, stop)
            if self.is_restarted_unasked:
                self._say_once(restart_note(self._first_name))

    def search(self, positions: Sequence[Position], depth: int, stop: Stop) -> list[Count]:
        habits = self._habits
        self._get_ready(depth, stop)
        counts = []
        for turns in by_game(positions, self.carries_memory):
            is_new = self.restart or habits.remembers
            boards = [position.board() for position in turns]
            with self.running(stop, is_new) as client:
                client.new_game(stop)
                replies = []
                for board in boards:
                    replies.append(self._ask(client, board, depth, stop))
                    counts.append(self._count(client, board, replies[-1], depth, stop))
            if not is_new:
                habits.follow(self.name, partial(self._new_process, depth, stop), boards[0], replies[0])
        return counts

    def _count(self, client: Client, board: chess.Board, reply: Reply, depth: int, stop: Stop) -> Count:
        answer = reply.answer
        choices = board.legal_moves.count()
        if not choices:
            return Count(0, answer.score, quiescence_nodes=None)
        budget = self.search_settings.get("max_nodes")
        move = client.legal(answer, board)
        needs_no_search = choices == 1
        if not (answer.nodes or needs_no_search or (budget and self._last_depth(1, stop))):
            raise InputError(
                f"{self.name}: reported no nodes in {board.fen()}. It must print `info nodes N` before `bestmove`; "
                "turn off any opening book or endgame table of its own"
            )
        seconds = reply.processor_seconds if self._habits.works_here.get(depth) else answer.seconds
        count = Count(answer.nodes, answer.score, move.uci(), None, seconds=seconds)
        may_end_early = needs_no_search or abs(answer.score or 0) >= MATE_BOUND
        if budget:
            return under_budget(count, answer, depth, budget, may_end_early)
        may_be_short = 0 < answer.counted_depth < depth and not may_end_early
        return replace(count, is_short=may_be_short and answer.counted_depth < self._last_depth(depth, stop))

    def _last_depth(self, depth: int, stop: Stop) -> int:
        """That it reports in a whole search to this depth. Some engines number their depths in a way of their own."""
        if (key := (self._family, depth)) not in _last_depths:
            with self.start(stop) as client:
                answers = []
                for fen in (TRIAL, OTHER_TRIAL, ENDING_TRIAL):
                    client.new_game(stop)
                    answers.append(client.go(fen, f"depth {depth}", stop, self.timeout))
            _last_depths[key] = last = max(answer.counted_depth for answer in answers)
            if last < depth:
                warn(f"{self.name}: reports no depth beyond {last} when it is asked for {depth}")
        return _last_depths[key]

    def _check_repeats(self, depth: int, stop: Stop) -> None:
        advice = "Give it one thread, fixed random seeds, and no limit or decision that reads the clock."
        if many := [name for name, value in self.parameters.items() if THREADS.fullmatch(name) and value != 1]:
            advice = f"Set {many[0]}=1."
        self._habits.check(self.name, partial(self._new_process, depth, stop), depth, advice)
