import numpy as np
import pytest

from workbench.kernel.compiler import compile_lazily

LARGE = np.zeros(10**6)  # Numba copies smaller arrays into the code
DAMAGE = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "one byte changed": lambda content: content[:200] + bytes([content[200] ^ 1]) + content[201:],
}


def looked_up(index):
    return LARGE[index]


def doubled(number):
    return 2 * number


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_of_compiled_code_is_rebuilt(tmp_path, damage):
    def comes_from_disk():
        dispatcher = compile_lazily(doubled, tmp_path)
        assert dispatcher(21) == 42
        return bool(dispatcher.stats.cache_hits)

    assert not comes_from_disk()
    (path,) = tmp_path.iterdir()
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert [comes_from_disk(), comes_from_disk()] == [False, True]


def test_a_folder_that_cannot_be_written_costs_only_time(tmp_path):
    (tmp_path / "file").touch()
    assert compile_lazily(doubled, tmp_path / "file" / "cache")(21) == 42


def test_code_that_holds_an_address_is_never_stored(tmp_path):
    with pytest.raises(ValueError, match="holds an address"):
        compile_lazily(looked_up, tmp_path)(3)
    assert not list(tmp_path.iterdir())
