import shlex
from pathlib import Path

import pytest

from tests.support import need
from workbench.porting.host import build

PATIENT = Path(__file__).parents[2] / "benchmarks/patient.cpp"


@pytest.fixture(scope="session")
def patient(tmp_path_factory):
    """Names the engine of benchmarks/patient.cpp, with one of its faults or with none."""
    need("c++")
    program = tmp_path_factory.mktemp("patient") / "patient"
    build(PATIENT, program, ["-O1"])
    return lambda fault="sound": "uci:" + shlex.join([str(program), fault])
