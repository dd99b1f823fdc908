"""What is said of a match: on its own, and where it checks a comparison or a study."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from workbench.decisions.decision import Decision
from workbench.decisions.evidence import Games
from workbench.matches.findings import MatchFindings
from workbench.matches.record import score_in
from workbench.matches.score import Score
from workbench.reports.page import Answer, Block, Chart, Listing, Page, Table, chart, plural, table
from workbench.rows import Row
from workbench.runs import layout

SIDES = {
    "side": ("", ""),
    "limit": ("limit", ""),
    "depth": ("depth", ".1f"),
    "nodes": ("nodes", ",.0f"),
    "ms": ("ms", ",.2f"),
}
LADDER = {"limit": ("limit", ""), "games": ("games", ",d"), "gain": ("Elo (95% interval)", "s"), "llr": ("LLR", ".2f")}
LADDER |= {"odds": ("share of nodes", ".3f")}
ENDINGS = {"ending": ("how it ended", ""), "1": ("won", ",d"), "0.5": ("drawn", ",d"), "0": ("lost", ",d")}
MOST_FAULTS = 10


def held_out_text(title: str, match: MatchFindings | None) -> str:
    if not match:
        return ""
    sentences = [
        f"{title}: {match.evidence}.",
        f"{match.games:,} games: {match.wins:,} won, {match.draws:,} drawn, {match.losses:,} lost.",
        f"Pairs that scored 0, 0.5, 1, 1.5 and 2: {match.pair_scores}.",
    ]
    if test := match.sprt:
        low, high = test.bounds
        sentences.append(
            f"The SPRT of {test.elo0:+g} against {test.elo1:+g} {test.model} Elo is "
            f"{match.outcome}: LLR {test.llr:.2f}, bounds {low:.2f} and {high:.2f}."
        )
        if match.outcome != "undecided":
            sentences.append("A match that an SPRT stops tends to exaggerate the Elo difference.")
    if match.openings:
        sentences.append(
            f"The games are in {match.folder}. "
            f"The openings {match.openings.name} have been used for a verdict {plural(match.looks, 'time')} so far."
        )
    return " ".join(sentences)


def _block(score: Score) -> Listing:
    """As OpenBench prints it, and as authors paste it into commit messages."""
    gain, low, high = score.estimate
    test = score.terms.test
    elo = score.evidence.elo_cell if score.evidence.is_spoiled else f"{gain:.2f} +- {(high - low) / 2:.2f} (95%)"
    lines = {"Elo": elo, "SPRT" if test else "Conf": score.terms.limit}
    if test:
        bounds = "({:.2f}, {:.2f})".format(*test.bounds)
        lines["LLR"] = f"{score.llr:.2f} {bounds} [{test.elo0:.2f}, {test.elo1:.2f}] {test.model}"
    lines["Games"] = f"N: {len(score.games)} W: {score.results(1)} L: {score.results(0)} D: {score.results(0.5)}"
    lines["Penta"] = str(score.tally.counts)
    return Listing("", "\n".join(f"{name:<5} | {text}" for name, text in lines.items()))


def _notes(score: Score) -> Iterator[str]:
    if by_faults := score.losses_sentence("by a crash, a hang or an illegal move", score.faults):
        yield by_faults
    if score.caveat:
        yield score.caveat


def _odds_note(score: Score) -> str:
    if not (score.odds and score.terms.equal_time):
        return ""
    share = "{:.3f} ({:.3f} to {:.3f})".format(*score.odds)
    return f"{score.names[0]} runs at {share} of its opponent's speed, so it gets that share of the opponent's nodes."


def _pairs(score: Score) -> list[int]:
    return [pair.half_points for pair in score.pairs]


def elo_chart(score: Score) -> Chart:
    caption = "The Elo estimate as the games were played, with its 95% confidence interval."
    if score.evidence.is_spoiled:
        caption = "Forfeited games count as losses here, so the chart says more about faults than about strength."
    return chart("Elo over the games", caption, "elo_over_games", _pairs(score), weight=score.tally.weight)


def size_chart(matches: Mapping[str, Games]) -> Chart | None:
    sound = {name: games for name, games in matches.items() if not games.is_spoiled}
    rows = [{"name": name, "gain": games.elo, "low": games.low, "high": games.high} for name, games in sound.items()]
    caption = "The Elo of each match, with its 95% confidence interval."
    if sound != matches:
        caption += " Matches with many forfeits are left out."
    return chart("Elo in games", caption, "gains", rows) if rows else None


def _charts(score: Score) -> list[Chart]:
    pairs = _pairs(score)
    charts = []
    if test := score.terms.test:
        caption = "The log-likelihood ratio as the games were played. The match ends when it reaches a dashed line."
        charts.append(chart("The SPRT", caption, "llr_over_games", pairs, test, weight=score.tally.weight))
    caption = f"Each opening is played once with each colour. The bars count these pairs by {score.names[0]}'s points."
    return [*charts, chart("The pairs", caption, "pair_scores", pairs)]


def _endings(score: Score) -> Table:
    ended = Counter((game.ending, f"{game.points:g}") for game in score.games)
    rows = []
    for ending, _ in Counter(game.ending for game in score.games).most_common():
        rows.append({"ending": ending, **{points: ended[ending, points] for points in ("1", "0.5", "0")}})
    return table(rows, ENDINGS, "endings", f"The games of {score.names[0]}, by how they ended.")


def _moves(score: Score) -> Table:
    rows = [
        {
            "side": name,
            "limit": score.terms.limit,
            "depth": score.mean("depths", side),
            "nodes": score.mean("nodes", side),
            "ms": 1000 * score.mean("seconds", side),
        }
        for side, name in enumerate(score.names)
    ]
    return table(rows, SIDES, "sides", "Each side's mean depth, nodes and time for one move.")


def _game_blocks(score: Score, *first_charts: Chart) -> list[Block]:
    """All that one match's games show."""
    faults = [game.fault for game in score.games if game.fault]
    return [
        [*first_charts, *_charts(score)],
        _endings(score),
        _moves(score),
        f"{plural(len(faults), 'game')} ended by a crash, a hang or an illegal move.",
        *(Listing(f"Fault {number}", fault) for number, fault in enumerate(faults[:MOST_FAULTS], 1)),
    ]


def _ladder_row(score: Score) -> Row:
    row: Row = {"limit": score.terms.limit, "games": len(score.games), "gain": score.evidence.elo_cell}
    return row | {"llr": score.llr, "odds": score.odds.share if score.odds else None}


def match_page(scores: Sequence[Score], decision: Decision) -> Page:
    score = scores[0]
    first, second = score.names
    title = f"Is {first} stronger than {second}?"
    size = score.terms.limit if len(scores) == 1 else f"{len(scores)} sizes"
    setup = ", ".join(filter(None, [f"{first} against {second}", f"at {size}", score.setting])) + "."
    if len(scores) == 1:
        answer = Answer(setup, [_block(score), _odds_note(score), *_notes(score)], decision)
        return Page(title, answer, sections={"The games": _game_blocks(score)}, figure=elo_chart(score))
    rows = [_ladder_row(score) for score in scores]
    notes = [f"At {score.terms.limit}: {note}" for score in scores for note in _notes(score)]
    return Page(
        title,
        Answer(setup, [table(rows, LADDER, "ladder"), *notes], decision),
        sections={
            f"At {score.terms.limit}": [_block(score), *_game_blocks(score, elo_chart(score))] for score in scores
        },
        figure=size_chart({score.terms.limit: score.evidence for score in scores}),
    )


def with_held_out_games(page: Page, folder: Path) -> Page:
    """Add the games of the matches that a comparison or a study has played in its folder."""
    journals = sorted(folder.glob(f"{layout.HELD_OUT}/{layout.MATCH_JOURNAL}"), key=lambda path: path.stat().st_mtime)
    scores = list(filter(None, (score_in(path.parent) for path in journals)))
    sections: dict[str, list[Block]] = {}
    for score in scores:
        heading = f"The games of {score.names[0]} against {score.names[1]}, at {score.terms.limit}"
        sections[heading] = [str(score), *_game_blocks(score, elo_chart(score))]
    is_at_play = page.state == "running" and scores and not scores[-1].is_over
    return replace(page, sections=sections | page.sections, figure=elo_chart(scores[-1]) if is_at_play else page.figure)
