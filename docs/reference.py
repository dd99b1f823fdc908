"""Writes the pages of docs/reference from the code: `python docs/reference.py`. A test fails if they are stale."""

import argparse
import dataclasses
import importlib
import inspect
import re
from pathlib import Path

import workbench
from workbench.cli import make_parser
from workbench.judging.studies import StudySummary
from workbench.kernel.settings import Settings
from workbench.orderers import reading
from workbench.orderers.term import known_terms
from workbench.reports import figures
from workbench.searches import rule, search
from workbench.tuning.experiment import Experiment

FOLDER = Path(__file__).with_name("reference")
VIEWS = ("Node", "Move", "SearchNode", "SearchMove")
FORMATS = {
    "Positions": "suites.reader",
    "Built sets": "suites.builder",
    "Engine files": "uci.naming",
    "A count's or a comparison's folder": "results.saving",
    "A study's folder": "tuning.folder",
    "A training's folder": "learning.folder",
    "A match's folder": "matches.record",
    "The probe's report": "uci.probe",
    "Exported constants": "porting.exporting",
    "Imported tables": "porting.importing",
    "Replay scripts": "porting.replay",
}
METHODS = {
    "Ratios and intervals": "measure.paired",
    "Times of cached counts": "measure.timing",
    "Looks at a test set": "suites.looks",
    "The audit": "measure.audit",
    "The selective search": "kernel.search.selective",
    "Histories": "orderers.terms._memory",
    "Elo and the SPRT": "matches.elo",
    "Time in matches": "matches.speeds",
    "A patch's games": "judging.confirmation",
    "Samplers": "tuning.samplers",
    "SPSA": "tuning.spsa",
    "Importance": "reports.importance",
    "Training": "learning.trainer",
    "The MoveMap": "learning.movemap",
    "The oracle": "learning.oracle",
    "Builds": "uci.builds",
    "Our UCI engine": "uci.server",
    "Time management": "uci.limits",
    "Translation": "porting.code.functions",
}


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join(
        "| " + " | ".join(" ".join(str(it).split()).replace("|", "\\|") for it in row) + " |" for row in lines
    )


def said(thing):
    return inspect.getdoc(thing) or ""


def about(module):
    return said(importlib.import_module(f"workbench.{module}"))


def signature(name, function):
    """Without the annotations, which an editor shows."""
    given = [
        it.replace(annotation=it.empty) for key, it in inspect.signature(function).parameters.items() if key != "self"
    ]
    return f"{name}{inspect.Signature(given)}"


def commented(kind):
    """A row for each field with a comment: its name, its default, and the comment."""
    defaults = {it.name: it.default for it in dataclasses.fields(kind)} if dataclasses.is_dataclass(kind) else {}
    for name, comment in re.findall(r"^    ([a-z]\w*): .*  # (?!type:)(.*)", inspect.getsource(kind), re.MULTILINE):
        default = defaults.get(name)
        yield f"`{name}`", "" if default in (None, "", (), dataclasses.MISSING) else f"`{default}`", comment


def members(kind):
    rows = [(name, comment) for name, _, comment in commented(kind)]
    for owner in (it for it in kind.__mro__ if it.__module__.startswith("workbench")):
        for name, member in vars(owner).items():
            is_new = owner is kind or (kind.__name__ not in VIEWS and name not in vars(kind))
            if is_new and name[0] != "_" and hasattr(member, "__get__") and not inspect.ismemberdescriptor(member):
                rows += [(f"`{signature(name, member) if inspect.isfunction(member) else name}`", said(member))]
    return table(["member", ""], rows) if rows else ""


def commands(parser=None, name=""):
    parser = parser or make_parser()
    yield from (f"## {name}", parser.description or "", parser.epilog or "") if name else (parser.epilog,)
    inner = [it for it in parser._actions if isinstance(it, argparse._SubParsersAction)]
    flags = [
        it for group in parser._action_groups for it in group._group_actions if it not in inner and it.dest != "help"
    ]
    if name and flags:
        spelled = [
            [*it.option_strings, *([] if it.nargs == 0 else [it.metavar or "|".join(it.choices or ())])] for it in flags
        ]
        yield table(
            ["argument", ""],
            [(f"`{' '.join(words)}`", it.help or "") for words, it in zip(spelled, flags, strict=True)],
        )
    for action in inner:
        for choice in action._choices_actions:
            action.choices[choice.dest].description = f"{choice.help[0].upper()}{choice.help[1:]}."
            yield from commands(action.choices[choice.dest], f"{name} {choice.dest}".strip())


def api():
    things = {name: getattr(workbench, name) for name in workbench.__all__}
    yield "Constants: " + ", ".join(f"`{name}` = {it}" for name, it in things.items() if isinstance(it, int)) + "."
    for name, thing in sorted(things.items(), key=lambda it: (inspect.isclass(it[1]), it[0])):
        if inspect.isclass(thing):
            yield from (f"## The class {name}", thing.__doc__ and said(thing), members(thing))
        elif callable(thing):
            yield from (f"## {name}", f"`{signature(name, getattr(thing, 'py_func', thing))}`", said(thing))
    yield "## Figures"
    yield f"They are in `workbench.reports.figures`. {said(figures)}"
    yield table(
        ["function", ""],
        [(f"`{signature(it, getattr(figures, it))}`", said(getattr(figures, it))) for it in figures.__all__],
    )


def constants(term):
    return ", ".join(f"`{name}`" if it.shape else f"`{name}` = {it.default}" for name, it in term.parameters.items())


def parts():
    terms, rules = (
        {name: it for name, it in sorted(known().items()) if it.is_built_in}
        for known in (known_terms, rule.known_rules)
    )
    yield "## Presets"
    yield table(
        ["orderer", ""], [(f"`{name}`", workbench.orderer(name).description) for name in reading.preset_names()]
    )
    yield "## Terms"
    yield table(["term", "", "parameters"], [(f"`{name}`", it.summary, constants(it)) for name, it in terms.items()])
    yield "## Searches"
    searches = map(search.load, search.search_names())
    yield table(
        ["search", "", "rules"],
        [(f"`{it.name}`", it.description, ", ".join(f"`{name}`" for name in it.rules)) for it in searches],
    )
    yield "## Rules"
    yield table(
        ["rule", "moment", "", "constants"],
        [(f"`{name}`", f"`{rule.moment_of(it)}`", it.summary, constants(it)) for name, it in rules.items()],
    )
    yield "## Moments"
    rows = [
        (f"`{name}`", "`node, move, own`" if it.of_move else "`node, own`", it.answer, it.when)
        for name, it in rule.MOMENTS.items()
    ]
    yield table(["moment", "arguments", "returns", ""], rows)


def files():
    for heading, keys in {"Orderer files": reading.KEYS, "Search files": search.OWN_KEYS}.items():
        yield from (f"## {heading}", table(["key", ""], [(f"`{key}`", it) for key, it in keys.items()]))
        yield said(reading).partition("\n\n")[2] if keys is reading.KEYS else "Any of the settings is a key too."
    yield from ("## Search settings", table(["setting", "default", ""], commented(Settings)))
    yield from ("## Experiment files", table(["key", "default", ""], commented(Experiment)))
    yield about("tuning.space").partition("\n\n")[2]
    for heading, module in FORMATS.items():
        yield from (f"## {heading}", about(module))
    yield from (
        "## A study's summary",
        said(StudySummary),
        table(["key", ""], [it[::2] for it in commented(StudySummary)]),
    )


def methods():
    for heading, module in METHODS.items():
        yield from (f"## {heading}", about(module))


def pages():
    titles = {
        commands: "Commands",
        api: "The Python API",
        parts: "Presets, terms and rules",
        files: "Files",
        methods: "Methods",
    }
    note = "<!-- docs/reference.py writes this page from the code. -->"
    return {
        FOLDER / f"{it.__name__}.md": "\n\n".join(filter(None, [f"# {title}", note, *it()])) + "\n"
        for it, title in titles.items()
    }


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    for path, text in pages().items():
        path.write_text(text, encoding="utf-8")
