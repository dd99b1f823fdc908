"""What terms of weight 0 cost: python -m benchmarks.idle_terms"""

import workbench

GROUPS = {
    "without memory": ("piece_square", "safe_check", "threat_left"),
    "with memory": ("continuation", "capture_history", "pawn_history"),
}

if __name__ == "__main__":
    sides = []
    for name, terms in GROUPS.items():
        idle = {f"rule.quiets.add.{term}": 0 for term in terms}
        sides.append(workbench.orderer("classical", set=idle).named(name))
    comparison = workbench.compare("classical", *sides, depth=[4, 5], limit=1000, cache=False, jobs=1)
    print(comparison.frame[["orderer", "depth", "ratio", "time_ratio", "time_low", "time_high"]].round(3))
