"""What is said of a match: on its own, and where it checks a comparison or a study."""

from collections.abc import Mapping
from typing import Any

from workbench.judging.decision import Decision
from workbench.judging.evidence import Games
from workbench.matches.score import MatchFigures
from workbench.reports.page import Answer, Page, table

SIDES = {"side": ("a move of", ""), "depth": ("depth", ".1f"), "nodes": ("nodes", ",.0f"), "ms": ("ms", ",.2f")}


def _games(match: MatchFigures) -> list[str]:
    lines = [
        f"{match['games']:,} games: {match['wins']:,} won, {match['draws']:,} drawn, {match['losses']:,} lost. "
        f"Pairs that scored 0, 0.5, 1, 1.5 and 2: {match['pair_scores']}."
    ]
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


def match_page(row: Mapping[str, Any], match: MatchFigures, decision: Decision) -> Page:
    sides = [
        {"side": row[it], "depth": row[f"depth_{it}"], "nodes": row[f"nodes_{it}"], "ms": 1000 * row[f"seconds_{it}"]}
        for it in "ab"
    ]
    notes = [*_games(match), row["caveat"]]
    if row["limit"].endswith(" s"):
        notes.append(f"Losses on time: {row['time_losses_a']:,} by {row['a']}, {row['time_losses_b']:,} by {row['b']}.")
    title = f"{row['a']} against {row['b']}"
    return Page(title, Answer([f"{title}, at {row['limit']}.", table(sides, SIDES, "sides"), *notes], decision))
