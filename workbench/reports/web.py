"""The HTML templates."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from workbench.reports import pictures
from workbench.reports.markup import tidy

if TYPE_CHECKING:
    from jinja2 import Environment


def kind_of(block: object) -> str:
    """Such as "Table", or "Charts" for a list of them."""
    return f"{type(block[0]).__name__}s" if isinstance(block, list) else type(block).__name__


@cache
def _environment() -> "Environment":
    import jinja2

    loader = jinja2.FileSystemLoader(Path(__file__).with_name("templates"))
    environment = jinja2.Environment(loader=loader, autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.globals |= {"kind_of": kind_of, "pictures": pictures, "zip": zip}
    return environment


def rendered(template: str, **values: object) -> str:
    return tidy(_environment().get_template(template).render(**values))
