"""What each heuristic saves in our exact search, which `diagnose` quotes: python benchmarks/savings.py

The orderer `history` is the textbook's: the table's move, MVV-LVA, two killers and a history. Each figure is the share
of the nodes that it saves over a copy without one of its heuristics, at depths 4 and 5 on 300 validation positions.
"""

from pathlib import Path

import workbench

SAVINGS = Path(__file__).parents[1] / "workbench/diagnosing/savings.toml"
HEAD = "# The share of the nodes that each heuristic saves. `python benchmarks/savings.py` writes this file.\n"
WHOLE = workbench.orderer("history")
SIZE = {"positions": "validation", "depth": [4, 5], "limit": 300}


@workbench.term
def en_passant(node, move):
    return move.victim != 0 and node.piece_at(move.target) == 0


def table(score):
    return {"mvv_lva.table": [[score(victim, attacker) for attacker in range(6)] for victim in range(5)]}


def as_quiet_moves(when, **terms):
    rule = {"name": "as-quiet", "before": "captures", "when": when, "add": {"history": 1}}
    return WHOLE.extended({"rule": [rule], "terms": {name: {"use": term} for name, term in terms.items()}})


WITHOUT = {
    "hash-move": lambda: WHOLE.with_parameters({"hash_move": False}),
    "captures": lambda: WHOLE.with_parameters({"rule.captures.base": 0}),
    "victims": lambda: WHOLE.with_parameters(table(lambda victim, attacker: 6 - attacker)),
    "attackers": lambda: WHOLE.with_parameters(table(lambda victim, attacker: 8 * victim)),
    "promotions": lambda: as_quiet_moves(["promotion", "not capture"]),
    "en-passant": lambda: as_quiet_moves(["en_passant"], en_passant=en_passant),
    "killers": lambda: WHOLE.without("rule.killers"),
    "history": lambda: WHOLE.without("rule.quiets"),
    "quiescence": lambda: WHOLE.extended({"horizon": []}),
}


def saving(check, **size):
    """Return the share, with the ends of its interval."""
    row = workbench.compare(WITHOUT[check]().named(check), WHOLE, **SIZE | size).pooled.iloc[0]
    return 1 - row.ratio, 1 - row.high, 1 - row.low


if __name__ == "__main__":
    lines = []
    for check in WITHOUT:
        share, low, high = saving(check)
        lines.append(f"{check} = {share:.3f}  # {low:.3f} to {high:.3f}\n")
        print(lines[-1], end="", flush=True)
    SAVINGS.write_text(HEAD + "".join(lines))
