"""The probe: one file that a user's engine takes in, to count its cutoffs and audit itself. `uci.probe` reads it."""

from pathlib import Path

FILES = {"c": "probe.h", "cpp": "probe.h", "rust": "probe.rs"}


def source(language: str) -> str:
    return Path(__file__).with_name(FILES[language]).read_text(encoding="utf-8")
