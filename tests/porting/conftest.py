import pytest

from tests.support import need


@pytest.fixture
def needs():
    """Skip unless this language can be built."""

    def require(language):
        need({"c": "cc", "cpp": "c++", "rust": "rustc"}[language])
        need("c++")

    return require
