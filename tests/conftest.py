from pathlib import Path

import pytest

from workbench.cli import main
from workbench.measure import cache


@pytest.fixture(autouse=True)
def _private_records(tmp_path, monkeypatch):
    """Keep counts and looks at test sets out of the user's own folders. Compiled code stays shared."""
    monkeypatch.setenv("WORKBENCH_DATA", str(tmp_path / "workbench-data"))
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path / "workbench-cache")


@pytest.fixture(autouse=True)
def _no_drawing(request, monkeypatch):
    """Figures are slow, so only tests/reports draws those of a report, or follows a run."""
    if request.path.parent.name != "reports":
        monkeypatch.setattr("workbench.reports.pictures.figure_svg", lambda draw: "")
        monkeypatch.setattr("workbench.runs.following.FIRST_SECONDS", 3600)


@pytest.fixture
def cli(capsys):
    """Run a command in this process, for its exit status, output and errors."""

    def run(*words):
        status = main([str(word) for word in words])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def public():
    folder = Path(__file__).resolve().parents[2] / "shared" / "public"
    if not folder.is_dir():
        pytest.skip("the public suites are not beside the checkout, in ../shared/public")
    return folder


@pytest.fixture(autouse=True)
def no_steps_from_earlier_tests(monkeypatch):
    """`--grow` tries the terms of every plug-in that the process has loaded, and other tests load some."""
    from workbench.orderers.term import known_terms

    earlier = [term for term in known_terms().values() if not term.is_built_in]

    def terms_of_this_test():
        return {name: term for name, term in known_terms().items() if term not in earlier}

    monkeypatch.setattr("workbench.tuning.growing.catalogue.known_terms", terms_of_this_test)
