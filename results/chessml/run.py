"""ChessML's open points: each variant against the preset `chessml`, at an even and an odd depth."""

from pathlib import Path

import pandas as pd

import workbench

chessml = workbench.orderer("chessml")
CONTINUATION = {
    "rule": [{"name": "quiets", "add": {"continuation": {"divide": 10, "max": 3000}}}],
    "terms": {"continuation": {"update": "capped", "limit": 10000, "bonus_square": 1, "bonus_linear": 0, "penalty": 0}},
}
CAPTURES_ADMITTED = {f"{term}.admit": "all" for term in ("killer", "countermove", "history")}
VARIANTS = {
    "checks not on top": chessml.without("rule.checks"),
    "castling not on top": chessml.without("rule.castling"),
    "idea: pick in stages": chessml.with_parameters({"staged": True, "stage_floor": 7000}),
    "idea: penalty for failed quiets": chessml.with_parameters({"history.penalty": 100}),
    "idea: history by piece": chessml.with_parameters({"history.index": "piece-to"}),
    "idea: continuation history": chessml.extended(CONTINUATION),
    "pitfall: captures in the quiet tables": chessml.with_parameters(CAPTURES_ADMITTED),
    "pitfall: losing captures among the winning": chessml.with_parameters({"rule.losing-captures.base": 8000}),
}
ONLY_GROWS = chessml.with_parameters({"history.ageing": 100, "history.limit": 10**9}).named(
    "pitfall: history only grows"
)

DEPTHS = [4, 5]

if __name__ == "__main__":
    variants = [variant.named(name) for name, variant in VARIANTS.items()]
    alone = workbench.compare(chessml, *variants, depth=DEPTHS, limit=400, cache=False)
    along_games = workbench.compare(chessml, ONLY_GROWS, positions="games", depth=DEPTHS, search={"memory": "game"})
    rows = pd.concat([alone.frame, along_games.frame])[
        ["orderer", "depth", "positions", "ratio", "low", "high", "time_ratio", "verdict"]
    ]
    rows.round(4).to_csv(Path(__file__).with_name("chessml.csv"), index=False)
    print(rows.round(3).to_string(index=False))
