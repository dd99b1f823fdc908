"""The add-on: an orderer's `patterns` alone, written by hand for speed, as a bonus to an engine's own history."""

import re
import textwrap
from pathlib import Path
from string import Template

from workbench.errors import InputError
from workbench.orderers.orderer import Orderer
from workbench.orderers.rules import Instance
from workbench.orderers.terms._vectors import OUTPUT_UNIT
from workbench.orderers.terms.patterns import SHAPES
from workbench.porting.code.c import C
from workbench.porting.exporting import WIDTH, inert

FILES = {"c": "add_on.h", "cpp": "add_on.h", "rust": "add_on.rs"}


def _tables(instance: Instance, is_rust: bool) -> str:
    cells, lines = list[int](), []
    for name in SHAPES:
        start = name.upper(), len(cells)
        lines.append(("const {}: usize = {};" if is_rust else "#define MO_{} {}").format(*start))
        cells += instance.arrays[name].ravel().tolist()
    opening = (
        f"static CELLS: [i16; {len(cells)}] = [" if is_rust else f"static const int16_t MO_CELLS[{len(cells)}] = {{"
    )
    numbers = textwrap.wrap(", ".join(map(str, cells)), WIDTH, initial_indent="    ", subsequent_indent="    ")
    return "\n".join([*lines, opening, *numbers, "];" if is_rust else "};"])


def _parts(orderer: Orderer) -> tuple[Instance, str]:
    """Its term `patterns`, and the name of the rule that adds it to `history`."""
    instance = orderer.terms.get("patterns")
    rules = [rule.name for rule in orderer.rules if {"patterns", "history"} <= rule.add.keys()]
    if not (instance and instance.term.name == "patterns" and rules):
        raise InputError(
            f"{orderer.name}: an add-on needs a rule that adds `patterns` to `history`, as `tournament` has"
        )
    return instance, rules[0]


def source(orderer: Orderer, language: str, prefix: str) -> str:
    instance, name = _parts(orderer)
    ours, history = (next(it for it in orderer.rules if it.name == name).add[term] for term in ("patterns", "history"))
    worth = [it["weight"] / it.get("divide", 1) for it in (ours, history)]
    scale = round(OUTPUT_UNIT * worth[0] / (worth[1] or 1))
    template = Template(Path(__file__).with_name(FILES[language]).read_text(encoding="utf-8"))
    tables = _tables(instance, language == "rust")
    text = template.safe_substitute(tables=tables, scale=scale, bias=instance.values["bias"])
    text = re.sub(r"\b(?:MO_|mo_|Mo(?=[A-Z]))(\w+)", lambda it: C(prefix).global_name(it[1]), text)
    return text.replace("$title", inert(f"The learned tables of {orderer.name}, from the move-ordering workbench."))
