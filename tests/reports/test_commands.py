import pytest

from workbench.measure.runner import Runner

SMALL = ("--limit", 20, "--depth", 3, "--jobs", 1)


def test_report_needs_no_search(cli, tmp_path, monkeypatch):
    status, rows, _ = cli("count", "classical", *SMALL, "--out", tmp_path, "--csv", "-")
    first = (tmp_path / "report.html").read_bytes()
    (tmp_path / "report.html").unlink()
    monkeypatch.delattr(Runner, "run_all")
    assert status == 0
    status, again, _ = cli("report", tmp_path, "--markdown", tmp_path / "report.md", "--csv", "-")
    assert status == 0
    assert [line.split(",")[:11] for line in again.splitlines()] == [line.split(",")[:11] for line in rows.splitlines()]
    assert (tmp_path / "report.html").read_bytes().count(b"<svg") == first.count(b"<svg") == 6
    assert (tmp_path / "report.md").read_text().startswith("### How many nodes does classical need?")


@pytest.mark.parametrize(("pair", "status"), [("classical mvv-lva", 1), ("mvv-lva classical", 0), ("hash hash", 0)])
def test_fail_if_worse(cli, pair, status):
    assert cli("compare", *pair.split(), *SMALL, "--fail-if-worse")[0] == status
    assert cli("compare", *pair.split(), *SMALL)[0] == 0


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("report nowhere", "nowhere: no such file"),
        ("report empty", "holds no saved result"),
        ("report notes.txt", "not the CSV of a count"),
        ("report rows.csv --out a --markdown a", "named twice"),
        ("report rows.csv --csv - --markdown -", "only one"),
        ("report rows.csv --latex - --table ratios", "has no 'ratios'; it has totals"),
        ("report rows.csv --figure-format svg", "needs --figures"),
        ("report rows.csv --figures notes.txt", "a file is in its path"),
        ("count classical --title Mine", "needs --out"),
        ("count classical --out notes.txt/run", "a file is in its path"),
        ("compare classical hash --out study", "holds a study"),
    ],
)
def test_bad_input_is_refused_before_any_work(cli, tmp_path, monkeypatch, words, cause):
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path)
    cli("count", "classical", "--limit", 1, "--depth", 1, "--csv", "rows.csv")
    (tmp_path / "notes.txt").write_text("some words\n")
    (tmp_path / "study").mkdir()
    (tmp_path / "study" / "summary.json").write_text('{"kind": "tuning"}')
    before = set(tmp_path.rglob("*"))
    monkeypatch.delattr(Runner, "run_all")
    status, _, errors = cli(*words.split())
    assert status == 2
    assert cause in errors
    assert set(tmp_path.rglob("*")) == before
