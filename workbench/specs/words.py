"""Options as the words of a command line, and back."""

import shlex
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any

from workbench import documents
from workbench.errors import InputError
from workbench.specs.kinds import Form
from workbench.specs.spec import ARGUMENT, NO_FLAG, Option, Spec


def flag_of(name: str, declared: Option) -> str:
    negation = "no-" if declared.default is True and declared.kind.form is Form.SWITCH else ""
    return declared.flag or f"--{negation}{name.replace('_', '-')}"


def pairs(words: Sequence[str], flag: str) -> dict[str, Any]:
    """KEY=VALUE words. A value in brackets is a TOML list; any other stays text, for its reader to check."""
    found: dict[str, Any] = {}
    for word in words:
        key, equals, value = (part.strip() for part in word.partition("="))
        if not key or not equals:
            raise InputError(f"{flag} {word}: expected NAME=VALUE")
        if key in found:
            advice = "to try several values, list them under [grid] in a file for `workbench run`"
            raise InputError(f"{flag}: {key} is given twice; {advice}")
        try:
            found[key] = tomllib.loads(f"value = {value}")["value"] if value.startswith("[") else value
        except tomllib.TOMLDecodeError:
            raise InputError(f"{flag} {key}: {value!r} is not a list such as [1, 2]") from None
    return found


def _search(words: Sequence[str]) -> dict[str, Any]:
    """As a search file would have it."""
    names = [word.strip() for word in words if "=" not in word]
    if len(names) > 1:
        raise InputError(
            f"--search: {names[0]} and {names[1]} are two searches, but only one can be named; "
            f"to give the candidate a different search, use --set search={names[1]}"
        )
    settings = pairs([word for word in words if "=" in word], "--search")
    return {"extends": names[0]} | settings if names else settings


def value_of(words: Any, flag: str, form: Form) -> Any:
    """An option's value, from what argparse has gathered for its flag."""
    if form is Form.PAIRS:
        return pairs(words, flag)
    if form is Form.SEARCH:
        return _search(words)
    if form is Form.PHRASE:
        return " ".join(words)
    if form is Form.WORDS and len(words) == 1:
        return words[0]
    return words


def _spelled(value: Any) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple):
        return ",".join(map(_spelled, value))
    return str(value)


def _pair(key: str, value: Any, form: Form) -> str:
    if form is Form.SEARCH and key == "extends":
        return str(value)
    return f"{key}={_spelled(value)}"


def _words(flag: str, form: Form, value: Any) -> list[str]:
    if form is Form.SWITCH:
        return [flag]
    if form is Form.WORD:
        return [flag, _spelled(value)]
    if form is Form.WORDS:
        return [flag, *map(str, documents.listed(value))]
    if isinstance(value, Mapping):
        value = [_pair(key, item, form) for key, item in value.items()]
    return [word for item in documents.listed(value) for word in (flag, str(item))]


def command_line(verb: str, spec: type[Spec], keys: Mapping[str, Any], plugins: Sequence[str] = ()) -> str:
    """The command that gives these keys."""
    arguments: list[str] = []
    flags: list[str] = []
    for name, declared in spec.options().items():
        flag = flag_of(name, declared)
        if name not in keys or flag == NO_FLAG:
            continue
        if flag == ARGUMENT:
            arguments += map(str, documents.listed(keys[name]))
        else:
            flags += _words(flag, declared.kind.form, keys[name])
    return shlex.join(["workbench", verb, *arguments, *flags, *_words("--plugin", Form.REPEATED, list(plugins))])
