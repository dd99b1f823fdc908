"""What is finished before a confirming match is kept, however that match ends."""

import pytest

import workbench
from workbench.matches.games import Arena


@pytest.fixture(autouse=True)
def _interrupted_games(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(Arena, "play", interrupt)


def test_a_comparison_is_saved_and_told(tmp_path):
    with pytest.raises(KeyboardInterrupt) as stopped:
        workbench.compare("none", "hash", limit=5, depth=2, confirm=True, out=tmp_path)
    saved = workbench.load_result(tmp_path)
    assert saved.frame.verdict[0] == "better" and (tmp_path / "report.html").exists()
    assert saved.decision.measured[:30] in stopped.value.__notes__[-1]


@pytest.mark.filterwarnings("ignore:the training set")
def test_a_study_has_its_report(tmp_path):
    keys = {"parameters": {"rule.captures.add.mvv_lva": [-2, 2]}, "set": {"rule.captures.add.mvv_lva": -1}}
    keys |= {"positions": {"from": "train", "limit": 40}, "depth": 2, "trials": 6, "sampler": "random"}
    with pytest.raises(KeyboardInterrupt):
        workbench.tune(start="mvv-lva", confirm=True, out=tmp_path, **keys)
    assert workbench.load_result(tmp_path).summary["winner"] and (tmp_path / "report.html").exists()
