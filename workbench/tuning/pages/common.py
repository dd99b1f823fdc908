"""The parts of the report that both kinds of study have."""

import shlex
import tomllib
from dataclasses import replace
from typing import Any

import numpy as np

from workbench.decisions.evidence import spelled
from workbench.matches.page import held_out_text
from workbench.reports.page import Answer, Block, Chart, Facts, Listing, Page, Table, chart, plural
from workbench.reports.recipes import About, description, search_listing, search_name, settings_text
from workbench.tuning.findings import Change, Findings, FindingsByCounts
from workbench.tuning.verdict.conclusion import METHOD_OPTIONS
from workbench.tuning.verdict.deciding import decide_study

CAPTURE_TABLE = (5, 6)  # its victims and its attackers


def answer_of(findings: Findings, method: str, blocks: list[Block]) -> Answer:
    """`method` says in a few words what the values were tuned by."""
    is_grown = isinstance(findings, FindingsByCounts) and findings.growth
    work = "grown" if is_grown else f"{plural(len(findings.parameters), 'value')} tuned"
    setup = f"{findings.name}: {work} by {method}, in {search_name(findings.provenance.start)}."
    caveat = findings.confirmation.caveat if findings.confirmation else ""
    return Answer(setup, [*blocks, caveat], decide_study(findings))


def _capture_tables(about: About) -> dict[str, Any]:
    """Find the capture tables in a searcher's description, by their terms' names."""
    terms = tomllib.loads(about.get("orderer", "")).get("terms", {})
    return {name: term["table"] for name, term in terms.items() if np.shape(term.get("table")) == CAPTURE_TABLE}


def _change_table(changes: list[Change], has_words: bool) -> Table:
    rows = []
    for change in changes:
        ends = "" if change.low is None else f"{change.low} to {change.high}"
        rows.append((change.name, spelled(change.start), spelled(change.best), ends))
    kind = "name" if has_words else "number"
    header = ("parameter", "start", "winner", "range")
    return Table(header, rows, ("name", kind, kind, "number"), "parameters", "The values that changed.")


def change_blocks(findings: Findings, further_charts: list[Chart]) -> list[Block]:
    """Show what the winner changes. A capture table is drawn, and the other values are listed."""
    before = _capture_tables(findings.provenance.start)
    after = _capture_tables(findings.provenance.best)
    drawn = [term for term in before if term in after and before[term] != after[term]]
    charts = []
    for term in drawn:
        old, new = before[term], after[term]
        charts.append(
            chart(
                f"{term} before",
                "The start's table. A capture with a higher score is tried earlier.",
                "capture_table",
                old,
                other=new,
            )
        )
        charts.append(
            chart(
                f"{term} after",
                "The winner's table, with the change in each cell.",
                "capture_table",
                new,
                other=old,
                changes=True,
            )
        )
    changes = findings.changes
    drawn_cells = tuple(f"{term}.table." for term in drawn)
    undrawn = [change for change in changes if not change.name.startswith(drawn_cells)]
    blocks: list[Block] = [f"The winner changes {len(changes)} of {plural(len(findings.parameters), 'parameter')}."]
    if undrawn:
        blocks.append(_change_table(undrawn, has_words=any(isinstance(change.best, str) for change in changes)))
    return [*blocks, charts + further_charts]


def _command_blocks(findings: Findings, experiment: str) -> list[Block]:
    setup = findings.provenance
    if setup.space == "function":
        return ["No command repeats it, since this study's candidates were made by Python code."]
    command = "workbench tune experiment.toml --out again"
    for path in setup.plugins.load if setup.plugins else ():
        command += f" --plugin {shlex.quote(path)}"
    if not experiment:
        return [Listing("", command), "This command needs the study's experiment.toml, which was not kept."]
    return [Listing("", command), "Run this command in the study's folder."]


def _recipe(findings: Findings, experiment: str) -> list[Block]:
    setup = findings.provenance
    options = {name: getattr(setup, name) for name in METHOD_OPTIONS}
    facts = {part: str(label) for part, label in setup.positions.items()}
    facts["method"] = ", ".join(f"{name} {value}".lower() for name, value in options.items() if value is not None)
    facts["search"] = settings_text(setup.start) if "search" in setup.start else "the side's own search"
    facts["version"] = f"move-ordering-workbench {setup.version}"
    return [
        *_command_blocks(findings, experiment),
        *(setup.plugins.remarks if setup.plugins else ()),
        Facts(facts),
        Listing("experiment.toml", experiment) if experiment else "",
        Listing("start.toml", description(setup.start)),
        Listing("best.toml", description(setup.best)),
        search_listing("start-search.toml", setup.start),
        search_listing("best-search.toml", setup.best) if findings.best_search else "",
    ]


def completed(findings: Findings, page: Page, experiment: str) -> Page:
    """Add the description, the confirming match, the warnings and how to repeat the study.

    `experiment` is the text of experiment.toml, or is empty if that file is gone.
    """
    summary = [findings.description, *page.summary, held_out_text("The confirming match", findings.confirmation)]
    summary += [f"Warning: {warning}" for warning in findings.warnings]
    sections = page.sections | {"To repeat it": _recipe(findings, experiment)}
    return replace(page, summary=summary, sections=sections)


def title_of(findings: Findings) -> str:
    if isinstance(findings, FindingsByCounts) and findings.growth:
        return f"What does {findings.provenance.start_name} lack?"
    return f"Does tuning improve {findings.provenance.start_name}?"
