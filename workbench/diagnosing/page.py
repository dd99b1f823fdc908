"""What a diagnosis says at a glance, and its report."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING

from workbench.diagnosing.findings import CheckResult, Cutoffs, DiagnosisFindings, Example, Order
from workbench.diagnosing.order import broken_checks, changes_text, order_text
from workbench.reports.page import Answer, Block, Diagram, Facts, Listing, Page, Table, chart, plural, table
from workbench.reports.recipes import description, what_it_is
from workbench.rows import Row, listed

if TYPE_CHECKING:
    from pandas import DataFrame

CHECKS = {
    "check": ("check", ""),
    "before": ("before", "s"),
    "result": ("verdict", ""),
    "share": ("share", ".0%"),
    "cases": ("cases", ",d"),
    "waste": ("waste", ".1%"),
}
CUTOFFS = {
    "orderer": ("", ""),
    "part": ("", ""),
    "cutoffs": ("cutoffs", ",d"),
    "first_move_rate": ("by the first move", ".1%"),
    "waste": ("waste", ".1%"),
}
UPPER_BOUND = (
    "A check's waste is the share of all nodes that were spent on moves wrongly tried before the move that cut off. "
    "It is an upper bound on what trying those moves later would save, and it ignores the time that a fix costs. "
    "A fix can also save nodes in other ways, so measure it with `compare`."
)
MAY_BE_MEANT = "Strong engines often blend several scores on purpose, so this is not called a fault."
MEANING_OF_WASTE = "Here, waste is the share of all nodes under the moves that were tried before the one that cut off."
MOST_TRIED = 8  # moves that an example lists


def _check_table(findings: DiagnosisFindings) -> Table:
    """It is of the last side. With two sides, a column has the first side's verdicts."""
    *earlier, order = findings.orders
    rows = []
    for result in order.checks:
        verdict = f"{result.verdict}: a fault" if result.is_fault else result.verdict
        row: Row = {"check": result.check, "result": verdict, "share": result.share, "cases": result.cases}
        row["waste"] = result.waste if result.is_finding else None
        if before := earlier and earlier[0].result_of(result.check):
            row["before"] = before.verdict if before.share is None else f"{before.verdict}, {before.share:.0%}"
        rows.append(row)
    return table(rows, CHECKS, "checks")


def cutoff_rows(findings: DiagnosisFindings, pick: Callable[[Order], Sequence[Cutoffs]]) -> list[Row]:
    rows = []
    for order in findings.orders:
        for part in pick(order):
            figures = {
                "cutoffs": part.cutoffs,
                "first_move_rate": part.by_first_move / part.cutoffs,
                "waste": part.waste,
            }
            rows.append({"orderer": order.name, "part": part.name} | figures)
    return rows


def _cutoff_sentence(order: Order) -> str:
    rates = [f"{part.by_first_move / part.cutoffs:.0%} of the cutoffs in the {part.name}" for part in order.parts]
    return f"The first move makes {listed(rates)}." if rates else ""


def _tried_text(example: Example) -> str:
    *before, last = example.tried
    if len(before) > MOST_TRIED:
        before[MOST_TRIED - 1 :] = [f"{len(before) - MOST_TRIED + 1} more"]
    ending = f", which cut off after {plural(example.wasted, 'wasted node')}" if example.has_cut else ""
    return f"tried {', '.join(before)}, and only then {last}{ending}"


def _sentences(result: CheckResult) -> Iterator[str]:
    kind = "a fault" if result.is_fault else result.verdict
    yield f"{result.check} ({kind})."
    yield f"We expect that {result.expects}. That is so in {result.share:.0%} of {plural(result.cases, 'case')}."
    if decline := result.decline:
        falls = f"from {decline.early:.0%} at first to {decline.late:.0%} after {decline.late_from:,} nodes"
        yield f"It gets worse as the search grows: {falls}."
    yield result.remark
    if result.waste is not None:
        waste = "under 0.1%" if result.waste < 0.001 else f"up to {result.waste:.1%}"
        yield f"The other cases waste {waste} of the nodes."
    if result.saving is not None:
        yield f"For comparison, this heuristic saves {result.saving:z.1%} of the nodes in the workbench's search."
    if result.verdict == "partly" and not result.is_fault and result.waste is not None:
        yield MAY_BE_MEANT
    yield f"The usual causes: {result.causes[0].lower()}{result.causes[1:]}"


def _finding_blocks(order: Order) -> Iterator[Block]:
    for number, result in enumerate(order.findings, 1):
        yield " ".join(filter(None, [f"{number}.", *_sentences(result)]))
        example = result.example
        yield Listing("", f"    {example.fen}\n    {_tried_text(example)}" if example else "")


def _conclusion(order: Order, broken: Sequence[str]) -> str:
    """`broken` are the checks that held in an earlier version."""
    faults = [result.check for result in order.findings if result.is_fault]
    lacking = [result.check for result in order.findings if result.verdict == "absent" and not result.is_fault]
    lacking = [check for check in lacking if check not in broken]
    unseen = [result.check for result in order.checks if result.verdict == "unseen"]
    sentences = [f"No fault was found in the order of {order.name}."]
    if faults:
        sentences = [f"{order.name} has {plural(len(faults), 'fault')} in its order: {listed(faults, len(faults))}."]
    elif broken:
        sentences = [f"Unless you meant it, the change has broken {listed(broken, len(broken))}."]
    if len(faults) > 1:
        sentences.append("One bug can cause several faults, so fix the first and diagnose again.")
    if lacking:
        sentences.append(f"These checks found no effect: {listed(lacking, len(lacking))}.")
        sentences.append("If the engine is meant to have such a feature, then that code is broken.")
    if unseen:
        sentences.append(f"These checks could not decide: {listed(unseen, len(unseen))}.")
    return " ".join(sentences)


def answer(findings: DiagnosisFindings) -> Answer:
    *earlier, order = findings.orders
    size = f"{order.nodes:,} nodes in {plural(findings.positions.count, 'position')} of {findings.positions.name}"
    setup = f"{order.name} against {earlier[0].name}: {size}." if earlier else f"{order.name}: {size}."
    blocks: list[Block] = [f"The order of {side.name}: {order_text(side)}" for side in findings.orders]
    blocks += [_check_table(findings), *_finding_blocks(order)]
    if order.findings:
        blocks.append(UPPER_BOUND)
    blocks.append(_cutoff_sentence(order))
    blocks += [f"{side.name}: {note}" if earlier else note for side in findings.orders for note in side.notes]
    changes = [changes_text(earlier[0], order)] if earlier else []
    broken = broken_checks(earlier[0], order) if earlier else []
    return Answer(setup, blocks, " ".join([*changes, _conclusion(order, broken)]))


def _diagrams(order: Order) -> list[Diagram]:
    examples = {result.check: result.example for result in order.findings if result.example}
    return [
        Diagram(check, [f"The search {_tried_text(example)}."], example.fen, example.move)
        for check, example in examples.items()
    ]


def _cutoff_blocks(findings: DiagnosisFindings) -> list[Block]:
    parts = cutoff_rows(findings, lambda order: order.parts)
    stages = cutoff_rows(findings, lambda order: order.stages)
    if not parts:
        return []
    by_stage = "The main search, by the kind of move that cut off. One wasted node can count in several rows."
    return [MEANING_OF_WASTE, table(parts, CUTOFFS, "cutoffs"), table(stages, CUTOFFS, "cutoffs-by-stage", by_stage)]


def _recipe(findings: DiagnosisFindings) -> list[Block]:
    facts = {order.name: what_it_is(order.about) for order in findings.orders}
    facts |= {"positions": str(findings.positions)} | {name: str(value) for name, value in findings.options.items()}
    facts["version"] = f"move-ordering-workbench {findings.version}"
    return [Facts(facts), *(Listing(order.name, description(order.about)) for order in findings.orders)]


def page(findings: DiagnosisFindings, tree: "DataFrame") -> Page:
    *earlier, order = findings.orders
    title = f"What changed in the order of {order.name}?" if earlier else f"What order does {order.name} have?"
    diagrams = _diagrams(order)
    seen = "Each board is seen from the side to move. The move that should have come earlier is highlighted."
    expected = {result.check: f"{result.expects[0].upper()}{result.expects[1:]}." for result in order.checks}
    sections: dict[str, list[Block]] = {
        "The positions": [seen, diagrams] if diagrams else [],
        **{f"The findings in {side.name}": list(_finding_blocks(side)) for side in earlier},
        "Cutoffs": _cutoff_blocks(findings),
        "What each check expects": [Facts(expected)],
        "What was diagnosed": _recipe(findings),
    }
    caption = f"The largest complete iteration in {findings.tree_fen}. Each bar is a root move, split by reply."
    if earlier:
        caption += " Both versions searched to the same depth."
    return Page(title, answer(findings), sections=sections, figure=chart("Where the nodes went", caption, "tree", tree))
