"""What is said of a match: on its own, and where it checks a comparison or a study."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from workbench.judging.decision import Decision
from workbench.judging.evidence import Games, elo_text
from workbench.matches.score import MatchFigures, Score
from workbench.reports.page import Answer, Block, Chart, Listing, Page, chart, plural, table

SIDES = {
    "side": ("", ""),
    "limit": ("at", ""),
    "depth": ("depth", ".1f"),
    "nodes": ("nodes", ",.0f"),
    "ms": ("ms", ",.2f"),
}
LADDER = {"limit": ("a move", ""), "games": ("games", ",d"), "gain": ("Elo (95% interval)", "s"), "llr": ("LLR", ".2f")}
LADDER |= {"odds": ("share of nodes", ".3f")}
ENDINGS = {"ending": ("how it ended", ""), "1": ("won", ",d"), "0.5": ("drawn", ",d"), "0": ("lost", ",d")}
MOST_FAULTS = 10


def _games(match: MatchFigures) -> list[str]:
    lines = [
        f"{match['games']:,} games: {match['wins']:,} won, {match['draws']:,} drawn, {match['losses']:,} lost. "
        f"Pairs that scored 0, 0.5, 1, 1.5 and 2: {match['pair_scores']}."
    ]
    if match.get("faults_a") or match.get("faults_b"):
        lines.append(f"Faults lost it {match['faults_a']:,} games, and won it {match['faults_b']:,}.")
    if test := match.get("sprt"):
        lines.append(
            f"The SPRT of {test['elo0']:+g} against {test['elo1']:+g} {test['model']} Elo is {match['outcome']}: "
            f"LLR {test['llr']:.2f}, bounds {test['bounds'][0]:.2f} and {test['bounds'][1]:.2f}."
        )
        lines += ["A match that stops so tends to exaggerate its Elo."] if match["outcome"] != "undecided" else []
    return lines


def held_out_lines(title: str, match: MatchFigures | None) -> list[str]:
    if not match:
        return []
    where = f"Its games are in {match['folder']}. Looks at {match['openings']['name']} so far: {match['looks']}."
    return [" ".join([f"{title}: {Games.of(match)}.", *_games(match), where])]


def _block(score: Score) -> Listing:
    """As OpenBench prints it, and as authors paste it into commit messages."""
    row, sprt = score.row, score.arena.conditions.sprt
    margin = (row["high"] - row["low"]) / 2
    lines = {"Elo": f"{row['elo']:.2f} +- {margin:.2f} (95%)", "SPRT" if sprt else "Conf": row["limit"]}
    if sprt:
        low, high = sprt.bounds
        lines["LLR"] = f"{row['llr']:.2f} ({low:.2f}, {high:.2f}) [{sprt.elo0:.2f}, {sprt.elo1:.2f}] {sprt.model}"
    lines |= {"Games": "N: {games} W: {wins} L: {losses} D: {draws}".format_map(row), "Penta": str(score.tally.counts)}
    return Listing("", "\n".join(f"{name:<5} | {text}" for name, text in lines.items()))


def _notes(row: Mapping[str, Any]) -> Iterator[str]:
    for key, what in (("time_losses", "on time"), ("faults", "by a crash, a hang or an illegal move")):
        if row[f"{key}_a"] or row[f"{key}_b"]:
            yield f"Losses {what}: {row[f'{key}_a']:,} by {row['a']}, {row[f'{key}_b']:,} by {row['b']}."
    if row.get("odds_low") != row.get("odds_high"):
        share = "{odds:.3f} ({odds_low:.3f} to {odds_high:.3f})".format_map(row)
        yield f"{row['a']} has {share} of the other's speed, and so of its nodes."
    yield row["caveat"]


def _pairs(score: Score) -> list[int]:
    return [pair.half_points for pair in score.pairs]


def elo_chart(score: Score) -> Chart:
    return chart(
        "Elo over the games", "With its 95% interval.", "elo_over_games", _pairs(score), weight=score.tally.weight
    )


def size_chart(matches: Mapping[str, Games]) -> Chart:
    rows = [{"name": name, "gain": it.elo, "low": it.low, "high": it.high} for name, it in matches.items()]
    return chart("Elo in games", "With 95% intervals.", "gains", rows)


def game_blocks(score: Score, with_elo: bool = True) -> list[Block]:
    """All that one match's games show."""
    row, sprt = score.row, score.arena.conditions.sprt
    charts = [elo_chart(score)] if with_elo else []
    if sprt:
        charts.append(
            chart(
                "The SPRT",
                "It ends at either dashed line.",
                "llr_over_games",
                _pairs(score),
                sprt,
                weight=score.tally.weight,
            )
        )
    charts.append(
        chart(
            "The pairs",
            f"Each opening is played with both colours. The points are {row['a']}'s.",
            "pair_scores",
            _pairs(score),
        )
    )
    ended = Counter((game.ending, f"{game.points:g}") for game in score.games)
    endings = [
        {"ending": ending} | {points: ended[ending, points] for points in ("1", "0.5", "0")}
        for ending, _ in Counter(game.ending for game in score.games).most_common()
    ]
    sides = [
        {"side": row[it], "limit": row["limit"], "depth": row[f"depth_{it}"], "nodes": row[f"nodes_{it}"]}
        | {"ms": 1000 * row[f"seconds_{it}"]}
        for it in "ab"
    ]
    faults = [game.fault for game in score.games if game.fault]
    return [
        charts,
        table(endings, ENDINGS, "endings", f"The games of {row['a']}, by how they ended."),
        table(sides, SIDES, "sides", "The mean of a move."),
        f"{plural(len(faults), 'game')} ended by a crash, a hang or an illegal move.",
        *(Listing(f"Fault {number}", fault) for number, fault in enumerate(faults[:MOST_FAULTS], 1)),
    ]


def match_page(scores: Sequence[Score], decision: Decision) -> Page:
    rows = [score.row for score in scores]
    title, sides = "Is {a} stronger than {b}?".format_map(rows[0]), "{a} against {b}".format_map(rows[0])
    setting = scores[0].setting and f", {scores[0].setting}"
    if len(scores) == 1:
        answer = Answer(f"{sides}, at {rows[0]['limit']}{setting}.", [_block(scores[0]), *_notes(rows[0])], decision)
        return Page(title, answer, sections={"The games": game_blocks(scores[0], False)}, figure=elo_chart(scores[0]))
    ladder = table(
        [row | {"gain": elo_text(row["elo"], row["low"], row["high"], "")} for row in rows], LADDER, "ladder"
    )
    notes = [
        f"At {row['limit']}: {note}"
        for row in rows
        for note in _notes(row | {"odds_low": row.get("odds_high")})
        if note
    ]
    return Page(
        title,
        Answer(f"{sides}, at {len(rows)} sizes{setting}.", [ladder, *notes], decision),
        sections={f"At {it.row['limit']}": [_block(it), *game_blocks(it)] for it in scores},
        figure=size_chart({it.row["limit"]: Games.of(it.figures) for it in scores}),
    )
