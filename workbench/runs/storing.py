"""The one serializer: msgspec turns dataclasses into documents of JSON values, and checks them on the way back."""

import json
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

from workbench import documents
from workbench.errors import InputError

Document = dict[str, Any]
Stored = TypeVar("Stored")
DAMAGE = (OSError, EOFError, zlib.error, ValueError, LookupError, TypeError, AttributeError, ArithmeticError)


def _as_builtin(value: Any) -> Any:
    """Convert what msgspec does not know: NumPy's values, and any object in a user's description of a searcher."""
    return value.tolist() if hasattr(value, "tolist") else str(value)


def as_document(value: object) -> Any:
    import msgspec

    return msgspec.to_builtins(value, enc_hook=_as_builtin)


def from_document(kind: type[Stored], document: object) -> Stored:
    """Make a `kind` of a document. One that does not fit raises `ValueError`, which says where."""
    import msgspec

    return msgspec.convert(document, kind)


def as_json(value: object, version: int, indent: int | None = 1) -> str:
    """The text of a file that holds a dataclass, with the version of its format."""
    document = {"format": version, **as_document(value)}
    return json.dumps(document, indent=indent, separators=None if indent else (",", ":")) + "\n"


def upgraded_document(content: bytes, path: Path, version: int, upgrade: Callable[[Document], Document]) -> Document:
    """Parse a file's content. A newer format than `version` is refused, and an older one is upgraded."""
    document = json.loads(content)
    if documents.check_format(document, str(path), version) < version:
        return upgrade(document)
    return document


@contextmanager
def reading(what: str) -> Iterator[None]:
    """Turn any fault in a stored file into bad input, whose message begins with `what`."""
    try:
        yield
    except InputError:
        raise
    except KeyError as error:
        raise InputError(f"{what}: it lacks {error}") from None
    except DAMAGE as error:
        raise InputError(f"{what}: {getattr(error, 'strerror', None) or error}") from None
