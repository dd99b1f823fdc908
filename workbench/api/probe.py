"""`probe`: the file that lets a user's engine tell its cutoffs."""

from workbench import documents
from workbench.porting.probe import FILES, source


def probe(to: str) -> str:
    """The probe's source in `c` or `cpp`, which are one header, or in `rust`. Its first lines say what to call."""
    return source(documents.choice(to, "to", FILES))
