"""The SPRT's error rates and the interval's coverage, on simulated pairs of games of a known Elo."""

import numpy as np

from workbench.measure.elo import Sprt, estimate

OPENING_EDGE = 0.15  # points that an opening gives one colour, so that a pair's games differ


def pair_chances(elo, draws):
    def game(score):
        return [1 - score - draws / 2, draws, score - draws / 2]

    score = 1 / (1 + 10 ** (-elo / 400))
    return np.convolve(game(score + OPENING_EDGE), game(score - OPENING_EDGE))


def sprt_runs(sprt, elo, draws, runs):
    """Each run's decision, and the pairs it took."""
    random, chances = np.random.default_rng([int(elo), runs]), pair_chances(elo, draws)
    for _ in range(runs):
        tally, decision = [0] * 5, None
        while not decision:
            for outcome in random.choice(5, 64, p=chances):
                tally[outcome] += 1
                if decision := sprt.decision(tally):
                    break
        yield decision, sum(tally)


def coverage(elo, draws, pairs, runs):
    tallies = np.random.default_rng(pairs).multinomial(pairs, pair_chances(elo, draws), runs)
    return np.mean([low <= elo <= high for _, low, high in map(estimate, tallies.tolist())])


if __name__ == "__main__":
    print("elo0,elo1,draws,true_elo,runs,wrong,mean_games")
    sprt = Sprt(0, 30, model="logistic")
    for draws in (0.2, 0.6):
        for truth, wrong in ((sprt.elo0, "H1"), (sprt.elo1, "H0")):
            decisions, lengths = zip(*sprt_runs(sprt, truth, draws, 2000), strict=True)
            share = decisions.count(wrong) / len(decisions)
            print(f"{sprt.elo0},{sprt.elo1},{draws},{truth},{len(decisions)},{share:.3f},{2 * np.mean(lengths):.0f}")
    for pairs in (10, 100, 1000):
        print(f"# coverage of the 95% interval at {pairs} pairs: {coverage(30, 0.3, pairs, 2000):.3f}")
