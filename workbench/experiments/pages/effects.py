"""The part of a grid's report that says what each factor does."""

from collections.abc import Sequence

import pandas as pd

from workbench.decisions.wording import depths_text
from workbench.experiments.ranking import Ranking
from workbench.measure.effects import SETTINGS
from workbench.measure.estimates import Estimate
from workbench.reports.page import Block, Chart, Table, chart, interval, plural, table
from workbench.rows import Row, listed, rows_of

MOST_IN_WORDS = 4  # effects
MOST_AT_A_GLANCE = 8  # effects, in the answer's table and in a figure
MOST_INTERACTIONS = 20
MOST_SERIES = 6  # depths or suites, in a figure
PANEL_NOUNS = {"depth": "depth", "suite": "suite", "limit": "limit", "grid.nodes": "node budget"}
SETTING_WORDS = {"alone": "alone", "last": "when added last"}
INTERACTION_WORDS = {
    "overlap": "together they do less than their separate effects suggest",
    "strengthen each other": "together they do more than their separate effects suggest",
    "interact": "the effect of each depends on the other",
}
MEANING_OF_INTERACTIONS = (
    "An interaction is the effect of the first value when the second is set, divided by its effect when the second is "
    "not set. At 1 the two are independent. Between two values that save nodes, a ratio above 1 is an overlap."
)
MEANING_OF_TESTS = (
    "Whether each effect differs between the depths or the suites, by t tests on each pair of them. A row shows the "
    "pair with the smallest p-value. The p-values are Bonferroni-corrected, and one below 0.05 counts as a difference."
)
METHOD = (
    "An effect is a geometric mean of ratios, taken position by position. Its 95% confidence interval treats the "
    "positions of one game as one sample, and is widened so that the intervals of a table hold at once. The mean is "
    "over every combination of the other factors. The table at the top averages over the depths and the suites too. "
    "These are effects on nodes, and the command compare shows what a value costs in time."
)


def _estimate(row: Row, setting: str) -> Estimate:
    return Estimate(row["positions"], row[setting], row[f"{setting}_low"], row[f"{setting}_high"])


def _is_relative(ranking: Ranking) -> bool:
    return ranking.designs[0].command == "compare"


def _unit(ranking: Ranking) -> str:
    return "nodes relative to the baseline" if _is_relative(ranking) else "nodes"


def _change_in_words(found: Estimate) -> str:
    if found.verdict == "inconclusive":
        return "makes no clear difference"
    size = f"{abs(found.ratio - 1):.1%}"
    return f"costs {size} more nodes" if found.ratio > 1 else f"saves {size} of the nodes"


def _effect_in_words(row: Row, has_several_factors: bool) -> str:
    alone, last = (_change_in_words(_estimate(row, setting)) for setting in SETTINGS)
    if has_several_factors:
        return f"Using {row['effect']} alone {alone}; added last, it {last.removesuffix(' of the nodes')}."
    return f"Using {row['effect']} {alone}."


def _effects_in_words(ranking: Ranking) -> list[str]:
    clear = []
    unclear = []
    for row in rows_of(ranking.effects):
        if any(_estimate(row, setting).verdict != "inconclusive" for setting in SETTINGS):
            clear.append(_effect_in_words(row, ranking.has_several_factors))
        else:
            unclear.append(row["effect"])
    if unclear and len(clear) < MOST_IN_WORDS:
        return [*clear, f"No clear effect is shown for {listed(unclear)}."]
    return clear[:MOST_IN_WORDS]


def _interaction_in_words(ranking: Ranking) -> str:
    clear = rows_of(ranking.interactions.query("verdict != 'inconclusive'"))
    if not clear:
        return ""
    largest = clear[0]
    pair = f"{largest['effect']} and {largest['with']}"
    kind = "overlap" if largest["verdict"] == "overlap" else "interaction"
    return f"The largest {kind} is between {pair}: {INTERACTION_WORDS[largest['verdict']]}."


def _p_text(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


def _place(row: Row, which: str) -> str:
    """Spell one of the two effects that a test compared, such as `-4.0% at depth 5`."""
    where = f"on {row[which]}" if row["between"] == "suite" else f"at {PANEL_NOUNS[row['between']]} {row[which]}"
    return f"{row[f'{which}_ratio'] - 1:+z.1%} {where}"


def _difference_in_words(ranking: Ranking, panel: str) -> str:
    nouns = f"{PANEL_NOUNS[panel]}s"
    tests = ranking.differences[ranking.differences.between == panel]
    if tests.empty:
        return f"There are too few positions to compare the {nouns}."
    clear = tests[tests.differs].sort_values("p", kind="stable")
    if clear.empty:
        return f"No effect differs clearly between the {nouns}."
    surest = rows_of(clear)[0]
    name = f"{surest['effect']} {SETTING_WORDS[surest['setting']]}" if ranking.has_several_factors else surest["effect"]
    p = "p < 0.001" if surest["p"] < 0.001 else f"p = {surest['p']:.3f}"
    figures = f"{_place(surest, 'first')} and {_place(surest, 'second')} ({p})"
    names = listed(clear.effect.unique())
    subject = f"The effect of {names} differs" if clear.effect.nunique() == 1 else f"The effects of {names} differ"
    return f"{subject} between the {nouns}. The clearest case is {name}: {figures}."


def paragraphs(ranking: Ranking) -> list[str]:
    """Say what the largest effects are, which two overlap, and whether the depths and the suites agree."""
    parts = _effects_in_words(ranking)
    if _is_relative(ranking):
        parts[0] += " The effects are on the ratio to the baseline."
    parts.append(_interaction_in_words(ranking))
    parts += [_difference_in_words(ranking, panel) for panel in ranking.varied_panels]
    return list(filter(None, parts))


def _depths(ranking: Ranking) -> list[int]:
    return sorted(ranking.rows.depth.unique().tolist())


def _caption(ranking: Ranking) -> str:
    positions = plural(ranking.positions, "position")
    if "suite" in ranking.varied_panels:
        positions += f" of {listed(ranking.rows.suite.unique())}"
    caption = f"The change in {_unit(ranking)}, with 95% intervals, on {positions} at {depths_text(_depths(ranking))}."
    if first_values := [f"{name}={value}" for name, value in ranking.first_values.items()]:
        caption += f" The other values are compared with {listed(first_values)}."
    if ranking.has_several_factors and first_values:
        caption += ' For "alone" the other factors have their first values, and for "last" their last values.'
    elif ranking.has_several_factors:
        caption += ' For "alone" the other factors are all off, and for "last" they are all on.'
    return caption


def _effects_table(ranking: Ranking, frame: pd.DataFrame, name: str, caption: str, panel: str = "") -> Table:
    rows = rows_of(frame)
    for row in rows:
        row |= {setting: str(_estimate(row, setting)) for setting in SETTINGS}
        row["mean"] = row["ratio"] - 1
    columns = {"effect": ("factor", "")}
    if panel:
        columns[panel] = (PANEL_NOUNS[panel], "")
    if ranking.has_several_factors:
        columns |= {"alone": ("alone", "s"), "last": ("last", "s"), "mean": ("mean", "+z.1%")}
    else:
        columns["alone"] = ("change", "s")
    return table(rows, columns | {"differs": ("differs by", "")}, name, caption)


def _with_differences(ranking: Ranking) -> pd.DataFrame:
    """Add a column that names what each effect differs by, if anything was tested."""
    tests = ranking.differences
    if tests.empty:
        return ranking.effects
    clear = tests[tests.differs]
    panels = [clear.between[clear.effect == effect].unique() for effect in ranking.effects.effect]
    return ranking.effects.assign(differs=[", ".join(PANEL_NOUNS[name] for name in names) or "-" for names in panels])


def _caveats(ranking: Ranking) -> list[Block]:
    caveats: list[Block] = []
    if ranking.budget_hits:
        caveats.append(f"The node budget cut off {ranking.budget_hits:,} of the searches, which distorts the effects.")
    if ranking.changed_scores:
        caveats.append(
            f"The cells reach different scores in {plural(ranking.changed_scores, 'position')}. "
            "A search can save nodes by seeing less, so only games can say which value is stronger."
        )
    if len({depth % 2 for depth in _depths(ranking)}) == 1:
        caveats.append("Odd and even depths can disagree, so run both before you rely on an effect.")
    return caveats


def answer_blocks(ranking: Ranking) -> list[Block]:
    largest = _with_differences(ranking).head(MOST_AT_A_GLANCE)
    caption = _caption(ranking)
    if len(ranking.effects) > len(largest):
        caption += f" These are the {len(largest)} largest of {len(ranking.effects):,} effects."
    return [_effects_table(ranking, largest, "effects", caption), *_caveats(ranking)]


def _chart(ranking: Ranking, frame: pd.DataFrame, panel: str) -> Chart:
    largest = ranking.effects.effect.head(MOST_AT_A_GLANCE)
    levels = frame[panel].unique()[-MOST_SERIES:]
    shown = frame[frame.effect.isin(largest) & frame[panel].isin(levels)]
    caption = "The largest effect is on top, and the lines are 95% intervals."
    if len(shown) < len(frame):
        caption += " The tables below also have what does not fit here."
    options = {"by": panel, "unit": _unit(ranking)}
    return chart(f"The effects by {PANEL_NOUNS[panel]}", caption, "effects", shown, **options)


def figure(ranking: Ranking) -> Chart:
    return _chart(ranking, ranking.effects_by("depth"), "depth")


def _by_panel(ranking: Ranking, panel: str) -> list[Block]:
    noun = PANEL_NOUNS[panel]
    frame = ranking.effects_by(panel)
    caption = f"The change in {_unit(ranking)} for each {noun}, with 95% intervals."
    made = _effects_table(ranking, frame, f"effects-by-{noun.replace(' ', '-')}", caption, panel)
    return [made] if panel == "depth" else [[_chart(ranking, frame, panel)], made]


def _tests_table(ranking: Ranking) -> Table:
    rows = rows_of(ranking.differences.sort_values("p", kind="stable"))
    for row in rows:
        row |= {"first": _place(row, "first"), "second": _place(row, "second"), "p": _p_text(row["p"])}
        row["differs"] = "yes" if row["differs"] else "not shown"
    columns = {"effect": ("factor", "")}
    if ranking.has_several_factors:
        columns["setting"] = ("added", "")
    columns |= {"first": ("effect", "s"), "second": ("against", "s"), "p": ("p", "s"), "differs": ("differs", "")}
    return table(rows, columns, "differences", MEANING_OF_TESTS)


def _interactions_table(ranking: Ranking) -> Table:
    rows = rows_of(ranking.interactions.head(MOST_INTERACTIONS))
    for row in rows:
        row["interval"] = interval(row["low"], row["high"])
    caption = MEANING_OF_INTERACTIONS
    if len(ranking.interactions) > len(rows):
        caption += f" These are the {len(rows)} largest, and effects.csv has them all."
    columns = {"effect": ("first", ""), "with": ("second", ""), "ratio": ("ratio", ".3f")}
    columns |= {"interval": ("95% interval", "s"), "verdict": ("verdict", "")}
    return table(rows, columns, "interactions", caption)


def _key_blocks(ranking: Ranking) -> Sequence[Block]:
    keys = [f"{name} is {key}" for key, name in ranking.names.items() if name and name != key]
    return [f"In the experiment file, {listed(keys, len(keys))}."] if keys else []


def sections(ranking: Ranking) -> dict[str, list[Block]]:
    found: dict[str, list[Block]] = {}
    if len(ranking.effects) > MOST_AT_A_GLANCE:
        everything = _effects_table(ranking, _with_differences(ranking), "all-effects", _caption(ranking))
        found["All the effects"] = [everything]
    for panel in ranking.varied_panels:
        found[f"By {PANEL_NOUNS[panel]}"] = _by_panel(ranking, panel)
    if len(ranking.differences):
        found["Do the effects differ?"] = [_tests_table(ranking)]
    if len(ranking.interactions):
        found["Which factors overlap?"] = [_interactions_table(ranking)]
    return found | {"Method": [METHOD, *_key_blocks(ranking)]}
