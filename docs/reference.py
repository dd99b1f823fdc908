"""Writes the pages of docs/reference from the code: `python docs/reference.py`. A test fails if they are stale."""

import dataclasses
import importlib
import inspect
import re
from pathlib import Path

import workbench
from workbench.cli.commands import COMMANDS
from workbench.cli.parser import STATUS
from workbench.diagnosing.checks import all_checks
from workbench.kernel.settings import Settings
from workbench.orderers import reading
from workbench.orderers.term import known_terms
from workbench.reports import figures
from workbench.searches import rule, search
from workbench.specs.spec import ARGUMENT, NO_FLAG, REQUIRED
from workbench.specs.words import flag_of
from workbench.tuning.findings import FindingsByCounts, FindingsByGames, StudyFindings
from workbench.tuning.growing.catalogue import built_in_documents

FOLDER = Path(__file__).with_name("reference")
PRESETS = Path(reading.__file__).with_name("presets")
VIEWS = ("Node", "Move", "SearchNode", "SearchMove")
FORMATS = {
    "Runs": "runs.run",
    "An experiment's folder": "experiments.run",
    "Outputs": "runs.outputs",
    "Positions": "suites.reader",
    "Built sets": "suites.builder",
    "Engine files": "engines.naming",
    "The positions that chose a winner": "chosen",
    "A count's or a comparison's folder": "comparing.saving",
    "A study's folder": "tuning.folder",
    "Values for SPSA": "tuning.spaces.openbench",
    "Steps of --grow": "tuning.growing.step",
    "A training's folder": "learning.train",
    "A match's folder": "matches.record",
    "A trace": "engines.traces",
    "A diagnosis's folder": "diagnosing.result",
    "Exported constants": "porting.exporting",
    "Imported tables": "porting.importing",
    "Replay scripts": "porting.replay",
}
SUMMARY = (
    "A study's `summary.json` has the version of its `format`, the test set's `verdict`, the decision as a `sentence`, "
    "and the keys below. Each estimate in the file has the keys `positions, ratio, low, high, verdict, "
    "positions_needed`."
)
LIMITS = {
    "a TOML or JSON file": ("documents", "MAX_BYTES", "MB"),
    "levels of nested tables and lists in a TOML or JSON file": ("documents", "MAX_NESTING"),
    "a file of positions, unpacked": ("suites.reader", "MAX_SIZE", "MB"),
    "a line of a file of positions": ("suites.streams", "MAX_LINE", "characters"),
    "consecutive lines without a position, in a file of positions": ("suites.streams", "MAX_GAP"),
    "levels of archives within archives": ("suites.streams", "MAX_NESTING"),
    "the text after the position in an EPD line": ("suites.epd", "MAX_OPERATIONS", "characters"),
    "a game in PGN": ("suites.pgn", "MAX_GAME_LINES", "lines"),
    "a suite": ("suites.reader", "MAX_POSITIONS", "positions"),
    "a built set": ("suites.recipe", "MAX_DRAWN", "positions"),
    "a saved result, unpacked": ("comparing.saving", "MAX_BYTES", "MB"),
    "an orderer's terms": ("orderers.reading", "MAX_TERMS"),
    "an orderer's or a search's rules": ("kernel.constants", "MAX_RULES"),
    "files in a chain of `extends`": ("orderers.reading", "MAX_NESTING"),
    "a term's memory": ("orderers.term", "MAX_MEMORY", "cells"),
    "a file of weights": ("orderers.weights", "MAX_BYTES", "MB"),
    "a study's parameters": ("tuning.spaces.space", "MAX_AXES"),
    "an experiment": ("experiments.grid", "MAX_CELLS", "cells"),
    "a source folder": ("engines.building.selection", "MAX_FILES", "files"),
    "the size of a source folder": ("engines.building.selection", "MAX_BYTES", "MB"),
    "a model's features": ("learning.sampling", "MAX_FEATURES"),
    "an imported table": ("porting.literals", "MAX_CELLS", "cells"),
}
METHODS = {
    "Ratios and intervals": "measure.estimates",
    "Ratios over several depths": "measure.depths",
    "Noise in times": "measure.noise",
    "An engine's habits": "engines.habits",
    "The tree": "inside.tree",
    "The verdicts of a diagnosis": "diagnosing.check",
    "The positions of a diagnosis": "diagnosing.positions",
    "Effects": "measure.effects",
    "Differences between depths and suites": "measure.differences",
    "Times of cached counts": "measure.timing",
    "Looks at a test set": "suites.looks",
    "The audit": "measure.audit",
    "The selective search": "kernel.search.selective",
    "Histories": "orderers.terms._memory",
    "Elo and the SPRT": "measure.elo",
    "Time in matches": "matches.speeds",
    "A clock in place of nodes": "matches.clocks",
    "A patch's games": "comparing.confirmation",
    "The default sampler": "tuning.methods.climb.climbing",
    "Growing an order": "tuning.methods.growth",
    "Fitting a step": "tuning.growing.fitting",
    "Budgets": "tuning.methods.allowance",
    "The trials of our own methods": "tuning.methods.leaders",
    "Trials": "tuning.methods.trials",
    "Optuna's parts": "tuning.planning.optuna_parts",
    "SPSA": "tuning.methods.spsa",
    "Importance": "reports.importance",
    "Training": "learning.trainer",
    "The MoveMap": "learning.movemap",
    "The oracle": "measure.oracle",
    "Frozen inputs": "once",
    "Spot checks": "measure.spot_check",
    "Reusing a grid's cells": "experiments.reuse",
    "Finding the build": "engines.building.recipes",
    "Builds": "engines.building.builder",
    "What is copied from a folder": "engines.building.selection",
    "What is copied from a revision": "engines.building.commits",
    "Numbers in a source": "engines.numbers.finding",
    "Our UCI engine": "serving.server",
    "Time management": "matches.move_time",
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
    if hasattr(function, "spec"):
        arguments = [it for it in inspect.signature(function).parameters.values() if it.kind != it.KEYWORD_ONLY]
        words = [str(it.replace(annotation=it.empty)) for it in arguments]
        return f"{name}({', '.join([*words, '**keys'])})"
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
    return table(["member", "meaning"], rows) if rows else ""


def option_row(name, declared, has_key):
    flag = flag_of(name, declared)
    words = declared.kind.metavar if flag == ARGUMENT else f"{flag} {declared.kind.metavar}".strip()
    has_default = declared.default is not REQUIRED and declared.default not in (None, (), "", False)
    return (
        "" if flag == NO_FLAG else f"`{words}`",
        f"`{name}`" if has_key else "",
        declared.sentence,
        f"`{declared.default}`" if has_default else "",
        declared.kind.limits,
    )


def commands():
    yield (
        "This page lists every command with all its options. The column *flag* shows how to write an option on the "
        "command line. The column *key* shows its name in Python and in an experiment file. An option without a flag "
        "cannot be given on the command line, and an option without a key can be given only there."
    )
    yield STATUS
    for verb, command in COMMANDS.items():
        rows = [option_row(*entry, True) for entry in command.spec.options().items()]
        rows += [option_row(*entry, False) for entry in command.extras.options().items()]
        yield f"## {verb}"
        yield f"{said(command.spec)} In Python it is `workbench.{command.call}`."
        yield table(["flag", "key", "meaning", "default", "limits"], rows)


def api():
    things = {name: getattr(workbench, name) for name in workbench.__all__}
    yield (
        "This page lists everything that `import workbench` provides: functions, then classes, then figures. "
        "If a function's signature ends in `**keys`, it takes the options of [its command](commands.md) as keywords. "
        "The constants are for writing terms and rules. They name the piece types, the colours and the bounds of a "
        "transposition table entry, and a score beyond ±`MATE_BOUND` is a mate score."
    )
    yield "Constants: " + ", ".join(f"`{name}` = {it}" for name, it in things.items() if isinstance(it, int)) + "."
    for name, thing in sorted(things.items(), key=lambda it: (inspect.isclass(it[1]), it[0])):
        if inspect.isclass(thing):
            yield from (f"## The class {name}", thing.__doc__ and said(thing), members(thing))
        elif callable(thing):
            yield from (f"## {name}", f"`{signature(name, getattr(thing, 'py_func', thing))}`", said(thing))
    yield "## Figures"
    yield f"They are in `workbench.reports.figures`. {said(figures)}"
    yield table(
        ["function", "what it draws"],
        [(f"`{signature(it, getattr(figures, it))}`", said(getattr(figures, it))) for it in figures.__all__],
    )


def constants(term):
    return ", ".join(f"`{name}`" if it.shape else f"`{name}` = {it.default}" for name, it in term.parameters.items())


def preset_in_words(name):
    """A preset's `description` is part of some stored runs' identity, so a plainer sentence may head its file."""
    first_line = (PRESETS / f"{name}.toml").read_text(encoding="utf-8").partition("\n")[0]
    return first_line.removeprefix("# ") if first_line.startswith("# ") else workbench.orderer(name).description


def in_full(term):
    return said(term.functions["value"])


def parts():
    terms, rules = (
        {name: it for name, it in sorted(known().items()) if it.is_built_in}
        for known in (known_terms, rule.known_rules)
    )
    yield "This page lists the parts that come with the workbench, under the names that commands and files take."
    yield "## Presets"
    yield "A preset is a bundled [orderer](../orderers.md). `workbench orderers NAME` shows a preset's parameters."
    yield table(["orderer", "its order"], [(f"`{name}`", preset_in_words(name)) for name in reading.preset_names()])
    yield "## Terms"
    yield (
        "A term gives each move a number. An orderer's rules test terms, and add them up to a score. The section "
        "[Histories](methods.md#histories) explains the parameters that several terms share: `update`, `limit`, "
        "`bonus_square`, `bonus_linear`, `bonus_constant`, `penalty`, `ageing` and `admit`."
    )
    yield table(
        ["term", "meaning", "parameters"], [(f"`{name}`", in_full(it), constants(it)) for name, it in terms.items()]
    )
    yield "## Steps of --grow"
    yield "A step is a change that [`tune --grow`](../growing.md) tries on an orderer."
    yield table(
        ["step", "what it does"], [(f"`{name}`", step["description"]) for name, step in built_in_documents().items()]
    )
    yield "## Searches"
    yield "`--search` takes these names, or [a search file](../engine-search.md). The search `exact` has no rules."
    searches = map(search.load, search.search_names())
    yield table(
        ["search", "what it is", "rules"],
        [(f"`{it.name}`", it.description, ", ".join(f"`{name}`" for name in it.rules)) for it in searches],
    )
    yield "## Rules"
    yield "A rule of a search prunes, reduces or extends. Each rule is called at one of [the moments](#moments)."
    yield table(
        ["rule", "moment", "what it does", "constants"],
        [(f"`{name}`", f"`{rule.moment_of(it)}`", in_full(it), constants(it)) for name, it in rules.items()],
    )
    yield "## Moments"
    yield (
        "A moment is a point in the search of a node at which rules are called. The argument `own` holds the rule's "
        "constants and memory."
    )
    rows = [
        (f"`{name}`", "`node, move, own`" if it.of_move else "`node, own`", it.answer, it.when)
        for name, it in rule.MOMENTS.items()
    ]
    yield table(["moment", "arguments", "returns", "when"], rows)


def files():
    yield "This page describes the files that the workbench reads and writes, and the limits on their sizes."
    for heading, keys in {"Orderer files": reading.KEYS, "Search files": search.OWN_KEYS}.items():
        yield from (f"## {heading}", table(["key", "meaning"], [(f"`{key}`", it) for key, it in keys.items()]))
        yield (
            said(reading).partition("\n\n")[2]
            if keys is reading.KEYS
            else "A search file may also set any setting in the next table."
        )
    yield from ("## Search settings", table(["setting", "default", "meaning"], commented(Settings)))
    yield (
        "The algorithm `selective` is the one that calls [pruning rules](../engine-search.md). With `ties` at `auto`, "
        "it breaks ties at random, and the other algorithms break them by square. Each thread has a transposition "
        "table of its own. `root_order` orders the moves at the root, and its `scores` and `nodes` are those of the "
        "previous iteration."
    )
    yield "## Experiment files"
    yield f"{about('experiments.grid')} A relative path starts at the experiment file's folder."
    yield "[The page of commands](commands.md) lists the keys of each command."
    yield about("tuning.spaces.space").partition("\n\n")[2]
    for heading, module in FORMATS.items():
        yield from (f"## {heading}", about(module))
    yield "## A study's summary"
    yield SUMMARY
    for kind in (StudyFindings, FindingsByCounts, FindingsByGames):
        yield said(kind)
        yield table(["key", "meaning"], [(key, comment) for key, _, comment in commented(kind)])
    yield "## Limits"
    yield "Input past a limit is refused. The limits of options are listed with [their commands](commands.md)."
    yield table(["what", "at most"], [(what, limit(*where)) for what, where in LIMITS.items()])


def limit(module, name, unit=""):
    value = getattr(importlib.import_module(f"workbench.{module}"), name)
    return f"{value // 2**20:,} MB" if unit == "MB" else f"{value:,} {unit}"


def methods():
    yield "This page says how the workbench arrives at its figures. Each section can be read alone."
    for heading, module in METHODS.items():
        yield from (f"## {heading}", about(module))
    yield "## The checks of a diagnosis"
    rows = [(f"`{check.name}`", check.expects, said(type(check)), check.causes) for check in all_checks()]
    yield table(["check", "what it expects", "its cases", "usual causes of a failure"], rows)
    yield (
        "The check `new-game` holds only if every case agrees. The verdict of any other check depends on the share of "
        "its cases that agree. A share between the two limits below gives `partly`."
    )
    shares = [
        (f"`{check.name}`", f"{check.holds_from:.0%}", f"{check.absent_below:.0%}")
        for check in all_checks()
        if check.name != "new-game"
    ]
    yield table(["check", "`holds` at this share or more", "`absent` below this share"], shares)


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
