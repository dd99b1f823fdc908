"""`match`: two orderers or engines at play, at one size or up a ladder."""

from collections.abc import Sequence
from functools import partial

from workbench import suites
from workbench.engines import spelling
from workbench.errors import InputError, concerning
from workbench.matches.book import Book, openings_that_chose
from workbench.matches.clocks import playable
from workbench.matches.playing import play, play_in
from workbench.matches.record import MatchNotes, parts_of
from workbench.matches.result import Match
from workbench.matches.score import Score
from workbench.matches.spec import MatchSpec, Terms
from workbench.matches.thinker import AT_PLAY
from workbench.measure.runner import Runner
from workbench.measure.spot_check import DEPTH_IN_GAMES
from workbench.once import reading_once
from workbench.runs.cards import write_report
from workbench.runs.defaults import Defaults
from workbench.runs.following import followed
from workbench.runs.identity import Parts
from workbench.runs.job import Job
from workbench.runs.run import Run, defaults_of
from workbench.sides.names import told_apart
from workbench.sides.resolving import NO_CHANGES, Setting
from workbench.sides.side import Side
from workbench.specs.spec import command


def _sides(spec: MatchSpec, defaults: Defaults) -> list[Side]:
    setting = Setting.of(spec.search, [spec.a, spec.b], spec)
    sides = []
    for key, source, changes in (("a", spec.a, spec), ("b", spec.b, NO_CHANGES)):
        at_play = setting if spelling.is_engine(source) else setting.with_defaults(AT_PLAY)
        with concerning(key):
            side = at_play.side(source, changes)
            is_set_up = side.kernel and side.searcher is not source  # it may have asked for no memory
            if not is_set_up:
                side = side.for_play()
        sides.append(side.with_defaults(defaults.search))
    return told_apart(sides)


def _climb(run: Run, sides: Sequence[Side], ladder: Sequence[Terms], book: Book, runner: Runner) -> list[Score]:
    run.remember(MatchNotes(sizes=[terms.size for terms in ladder]))
    run.watch_sides(book.suite.positions, DEPTH_IN_GAMES)
    scores: list[Score] = []
    try:
        for terms in ladder:
            odds = scores[-1].odds if scores else None
            scores.append(play(run.path(f"nodes-{terms.size}"), sides, terms, book, runner, odds))
    except BaseException as error:
        for score in scores:
            error.add_note(f"At {score.terms.limit}: {score}.")
        raise
    run.check_sides()
    return scores


def _play(
    spec: MatchSpec, sides: Sequence[Side], ladder: Sequence[Terms], book: Book, parts: Parts, defaults: Defaults
) -> Match:
    with (
        Runner(spec.jobs, spec.scheduler, cache=False, progress=spec.progress) as runner,
        Run.opened(spec.out, "match", spec.changes(), parts) as run,
    ):
        run.keep(defaults)
        with followed(run.folder):
            if len(ladder) > 1:
                played = Match(_climb(run, sides, ladder, book, runner))
            else:
                played = Match([play_in(run, sides, ladder[0], book, runner)])
        if run.folder:
            write_report(played._page(), run.folder)
    return played


@reading_once()
def prepare(spec: MatchSpec) -> Job[Match]:
    defaults = defaults_of(spec.out)
    ladder = [terms.under(defaults) for terms in spec.ladder()]
    sides = _sides(spec, defaults)
    on_clock, defaults = playable(sides, ladder[0], defaults)
    if on_clock is not ladder[0] and len(ladder) > 1:
        raise InputError("nodes: several sizes can be played only by engines that obey `go nodes`; use tc instead")
    ladder[0] = on_clock
    with concerning("positions"):
        openings = suites.load(spec.positions, limit=spec.limit, skip_invalid=spec.skip_invalid)
        book = Book(openings, openings_that_chose(sides, openings) if defaults.skips_choosers else ())
    book.check(ladder[0].games or 2)
    parts = parts_of(sides, ladder[0])
    if len(ladder) > 1:
        parts |= {"limit": "ladder", "odds": ladder[0].odds, "equal_time": ladder[0].equal_time or None}
    run = partial(_play, spec, sides, ladder, book, parts, defaults)
    return Job("match", parts, sides, [book.suite], DEPTH_IN_GAMES, run)


@command(MatchSpec)
def match(spec: MatchSpec) -> Match:
    """Play a match between two orderers or UCI engines, and return a `Match` with the Elo of `a` against `b`.

    Games are played in pairs: each opening is played once with each colour. `set` and `drop` change only `a`.
    """
    return prepare(spec).run()
