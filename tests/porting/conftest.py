import pytest

from workbench import InputError
from workbench.porting import checking


@pytest.fixture
def needs():
    """Skip unless this language can be built."""

    def require(language):
        try:
            checking.require_compilers(language)
        except InputError as error:
            pytest.skip(str(error))

    return require
