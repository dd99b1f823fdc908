"""Our own linking and caching use private parts of Numba. Without them the counts are the same."""

import subprocess
import sys

from tests.support import BENCH, search_one

PLAIN = """
import sys
import numba
from workbench.kernel import compiler

compiler.compile_lazily = lambda function, _cache, **options: numba.njit(**compiler.OPTIONS | options)(function)
del compiler.PART_OPTIONS["pipeline_class"]

from tests.support import BENCH, search_one
from workbench.kernel import entries

assert type(entries.deepen) is numba.core.registry.CPUDispatcher
print([search_one("classical", fen, 4).nodes for fen in BENCH[:10]])
"""


def test_plain_numba_counts_the_same():
    said = subprocess.run([sys.executable, "-c", PLAIN], stdout=subprocess.PIPE, text=True, check=True).stdout
    assert said.strip() == str([search_one("classical", fen, 4).nodes for fen in BENCH[:10]])
