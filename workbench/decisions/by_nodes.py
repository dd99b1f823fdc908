"""What counts of nodes decide. A gain must pass each check in turn before it is called "use it"."""

from workbench.decisions.evidence import Evidence
from workbench.decisions.rulings import Action, Ruling
from workbench.decisions.wording import cut_off_sentence, depths_text, scores_sentence
from workbench.measure.depths import has_odd_and_even

PRUNES = "A search that prunes can save nodes by overlooking moves, so only games can say which side is stronger."
GO_DEEPER = "try it at greater depths, on more positions"


def _only_games_can_say(evidence: Evidence) -> Ruling:
    scores = scores_sentence(evidence.searches)
    if evidence.can_play:
        return Ruling(Action.PLAY, False, f"{scores} {PRUNES}".strip())
    if not evidence.declared_exact:
        trust = (
            "Node counts can decide only if the search returns the same score under every move order. "
            "If this search does, declare the search exact."
        )
        advice = "declare it exact, or make it a UCI engine and play a match"
        return Ruling(Action.PLAY, False, f"{scores} {trust}".strip(), advice)
    if evidence.searches.scored:
        trust = f"{scores} Each search is exact, but they solve different problems, so node counts cannot decide."
        return Ruling(Action.PLAY, False, trust, "give both the same evaluation and horizon, or play a match")
    trust = "Each search is exact, but without scores nothing shows that both solve the same problem."
    return Ruling(Action.PLAY, False, trust, "make both searches return a Count with a score")


def _unproven(evidence: Evidence) -> Ruling:
    trust = f"It gains at the depths that it was tuned at, but no gain is shown at {depths_text(evidence.unproven_at)}."
    return Ruling(Action.DEEPEN, False, trust, GO_DEEPER)


def _against_the_candidate(evidence: Evidence) -> Ruling | None:
    """Return a ruling if no gain is shown, or if a check speaks against the gain."""
    is_worse = evidence.verdict == "worse" or bool(evidence.dearer_at)
    if not (is_worse or evidence.objection or evidence.verdict == "inconclusive"):
        return None
    if evidence.searches.baseline_cut_off or (evidence.searches.cut_off and not is_worse):
        return Ruling(Action.FINISH, False, cut_off_sentence(evidence))
    if not evidence.baseline_held_out:
        trust = f"These positions were used to choose {evidence.baseline}, so the result is biased in its favour."
        return Ruling(Action.TEST, False, trust)
    worse = evidence.exact and is_worse
    if evidence.objection or evidence.verdict == "worse":
        return Ruling(Action.KEEP, worse, evidence.objection or cut_off_sentence(evidence))
    if evidence.dearer_at:
        return Ruling(Action.KEEP, worse, f"It is clearly worse at {depths_text(evidence.dearer_at)}.")
    if evidence.unproven_at:
        return _unproven(evidence)
    has_interval = evidence.cost and evidence.cost.low
    return Ruling(
        Action.KEEP,
        False,
        "No gain is shown."
        if has_interval
        else "A sample of only one position, or of positions from one game, gives no interval.",
    )


def _doubt_about_depth(evidence: Evidence) -> Ruling | None:
    depths = evidence.depths
    if not has_odd_and_even(depths):
        trust = "One depth is not enough" if len(depths) == 1 else "Only odd or only even depths are not enough"
        neighbour = depths[-1] - 1 or 2
        advice = f"try it at depth {neighbour} too"
        return Ruling(Action.DEEPEN, False, f"{trust}, since odd and even depths can disagree.", advice)
    if evidence.fading and evidence.fading.deep.verdict != "better":
        return Ruling(
            Action.DEEPEN, False, "A gain that shrinks like this can become a loss at greater depths.", GO_DEEPER
        )
    return _unproven(evidence) if evidence.unproven_at else None


def ruling_by_nodes(evidence: Evidence) -> Ruling:
    searches = evidence.searches
    if evidence.idle and not evidence.exact:
        larger = (
            "That does not show that the change is worthless. It may act only in a larger search, "
            "or when the search keeps its memory from move to move."
        )
        return Ruling(Action.PLAY, False, larger) if evidence.can_play else _only_games_can_say(evidence)
    if not (evidence.exact or evidence.tuned):
        is_cut_off = searches.cut_off or searches.baseline_cut_off
        return Ruling(Action.FINISH, False, cut_off_sentence(evidence)) if is_cut_off else _only_games_can_say(evidence)
    if ruling := _against_the_candidate(evidence):
        return ruling
    if searches.cut_off:
        return Ruling(Action.FINISH, False, cut_off_sentence(evidence))
    if not evidence.held_out:
        return Ruling(
            Action.TEST, False, "These positions were used to choose it, so the result is biased in its favour."
        )
    if not evidence.exact:
        return _only_games_can_say(evidence)
    if evidence.slower and evidence.can_play:
        return Ruling(
            Action.PLAY, False, "Games at equal time can say whether the saved nodes are worth the extra time."
        )
    if evidence.slower:
        return Ruling(
            Action.KEEP, False, "It is slower despite the saving, and when the scores are equal only time counts."
        )
    same_scores = "Both sides reach the same scores, so the saving costs no strength at these depths."
    return _doubt_about_depth(evidence) or Ruling(
        Action.USE, False, f"{cut_off_sentence(evidence)} {same_scores}".strip()
    )
