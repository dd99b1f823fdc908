"""An orderer as a TOML file, and as a table for notebooks."""

import html
import json
import re
from pathlib import Path
from typing import Any

from workbench.files import write_whole
from workbench.orderers.definition import FORMAT, SWITCHES, WINNERS_FORMAT, Definition
from workbench.orderers.rules import Sum
from workbench.orderers.weights import Weights


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _value(name)


def _value(value: object) -> str:
    """Laid out as people write these files: a rule's sum on one line, a table one row a line."""
    if isinstance(value, dict):
        return "{ " + ", ".join(f"{_key(key)} = {_value(item)}" for key, item in value.items()) + " }"
    if isinstance(value, list) and value and isinstance(value[0], list):
        return "[\n" + "".join(f"    {_value(row)},\n" for row in value) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _lines(values: dict[str, Any]) -> list[str]:
    return [f"{_key(key)} = {_value(value)}" for key, value in values.items()]


def _short(add: Sum) -> dict[str, int | dict[str, int]]:
    return {term: how["weight"] if len(how) == 1 else how for term, how in add.items()}


def _sections(orderer: Definition, stem: str, prefix: str, files: dict[str, Weights]) -> list[str]:
    document = orderer.document()
    keys = ("format", "name", "description", *SWITCHES, "at_once")
    lines = _lines({key: document[key] for key in keys if document[key] not in ("", [])})
    lines += ["horizon = []"] if orderer.horizon == () else []
    lines += [] if orderer.history is None else _lines({"history": _short(orderer.history)})
    for key in orderer.rule_lists:
        for rule in document[key]:
            rule["add"] = _short(rule["add"])
            shown = {part: value for part, value in rule.items() if value not in ([], {}) and value is not True}
            lines += ["", f"[[{prefix}{key}]]", *_lines(shown)]
    for name, instance in orderer.all_terms.items():
        values = ({} if name == instance.term.name else {"use": instance.term.name}) | instance.values
        if instance.weights:
            values["weights"] = f"{stem}.{prefix}{name}.npz"
            files[values["weights"]] = instance.weights
        if values:
            lines += ["", f"[{prefix}terms.{_key(name)}]", *_lines(values)]
    if isinstance(orderer.horizon, Definition):
        lines += ["", f"[{prefix}horizon]", *_sections(orderer.horizon, stem, f"{prefix}horizon.", files)]
    return lines


def as_toml(orderer: Definition, stem: str) -> tuple[str, dict[str, Weights]]:
    """The file's text, and the weights files that it names."""
    files: dict[str, Weights] = {}
    return "\n".join(_sections(orderer, stem, "", files)) + "\n", files


def save(orderer: Definition, path: Path) -> None:
    text, files = as_toml(orderer, path.stem)
    for name, weights in files.items():
        weights.save(path.with_name(name))
    if orderer.chosen_on:
        text = text.replace(f"format = {FORMAT}", f"format = {WINNERS_FORMAT}", 1) + orderer.chosen_on.as_toml()
    write_whole(path, text)


def formula(base: int, add: Sum) -> str:
    """A rule's score, such as `3000 + min(history / 10, 3000)`."""
    parts = [str(base)] if base or not add else []
    for term, how in add.items():
        part = ("" if how["weight"] == 1 else f"{how['weight']} * ") + term
        part += f" / {how['divide']}" if "divide" in how else ""
        part = f"max({part}, {how['min']})" if "min" in how else part
        parts.append(f"min({part}, {how['max']})" if "max" in how else part)
    return " + ".join(parts)


def as_html(orderer: Definition) -> str:
    rows = [("hash move", "", "searched first")] if orderer.switches["hash_move"] else []
    for key, rules in orderer.rule_lists.items():
        where = " (past the horizon)" if key == "horizon" else ""
        rows += [
            (rule.name + where, " and ".join(map(str, rule.when)), formula(rule.base, rule.add))
            for rule in rules
            if rule.enabled
        ]
    if orderer.history:
        rows.append(("history, for pruning rules", "", formula(0, orderer.history)))
    cell = "<td style='text-align: left'>{}</td>".format
    body = "".join("<tr>" + "".join(cell(html.escape(text)) for text in row) + "</tr>" for row in rows)
    title = f"<p><b>{html.escape(orderer.name)}</b> {html.escape(orderer.description)}</p>"
    return f"{title}<table><tr><th>rule</th><th>when</th><th>score</th></tr>{body}</table>"
