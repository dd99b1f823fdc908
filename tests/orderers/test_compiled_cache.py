import pytest

from workbench.kernel.compiler import compile_lazily

DAMAGE = {
    "emptied": lambda content: b"",
    "cut short": lambda content: content[: len(content) // 2],
    "one byte changed": lambda content: content[:200] + bytes([content[200] ^ 1]) + content[201:],
}


def doubled(number):
    return 2 * number


@pytest.mark.parametrize("damage", DAMAGE)
@pytest.mark.parametrize("kind", ["nbi", "nbc"])
def test_a_damaged_file_of_compiled_code_is_rebuilt(tmp_path, kind, damage):
    def comes_from_disk():
        dispatcher = compile_lazily(doubled, tmp_path)
        assert dispatcher(21) == 42
        return bool(dispatcher.stats.cache_hits)

    assert not comes_from_disk()
    (path,) = tmp_path.rglob(f"*.{kind}")
    path.write_bytes(DAMAGE[damage](path.read_bytes()))
    assert [comes_from_disk(), comes_from_disk()] == [False, True]
