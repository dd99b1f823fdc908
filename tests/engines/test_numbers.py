"""A patch changes the named numbers and nothing else, in each language, as `git apply` makes it."""
# ruff: noqa: E501

import random
import subprocess

import pytest

from tests.support import need
from workbench import InputError
from workbench.engines.numbers.finding import SourceFile
from workbench.engines.numbers.patches import patch_of, rewritten

# Each @ is a number. The first is `bonus`, the next four are `table`, and the last stands on the last line.
TEMPLATES = {
    "a.c": '// bonus = 7;\n#define bonus @ /* 8 */\nconst char *s = "table = {1}";\nint table[2][2] = {\n\t{@, @}, // 9 \xe9\n\t{@, @}};\n'
    "int f(int *k) { return k[0] + @; }",
    "a.cpp": 'auto r = R"(bonus = 1)";\nconstexpr long bonus = @L;\nconstexpr std::array<int, 4> table{{@, @,\n @, @}};\nint g = @;',
    "a.rs": "/* bonus = 2 */\nfn f<'a>(x: &'a u8) {}\npub const bonus: i32 = @;\nconst table: [[i32; 2]; 2] = [[@i32, @],\n [@, @]];\n"
    "fn g() -> i32 { @ }",
    "a.go": "package a\nvar s = `bonus = 3`\nconst bonus int16 = @\nvar table [2][2]int16 = [2][2]int16{\n\t{@, @},\n\t{@, @}, // 4\n}\n"
    "func f() int { return @ }",
    "A.java": "class A {\n  static final long bonus = @L; // table = 5\n  int[][] table = new int[][] {{@, @}, {@, @}};\n"
    "  int f() { return @; } }",
    "A.cs": 'class A {\n  const int bonus = @;\n  string s = "bonus = 6";\n  static readonly int[] table =\n  [ @, /* 1 */ @, @, @ ];\n'
    "  int F() => @; }",
    "a.js": "const s = 'bonus = 1', t = /bonus = 2/;\nlet bonus = @;\nconst table = new Int16Array([@, @, @, @]);\nconst f = () => @;",
    "a.py": '"""bonus = 1"""\nbonus: int = @  # 2\ntable = np.array([\n    (@, @),\n    (@, @),\n])\ndef f(k): return k[1] * @',
}


def filled(template, values, ending):
    first, *rest = template.replace("\n", ending).split("@")
    return first + "".join(f"{value}{text}" for value, text in zip(values, rest, strict=True))


@pytest.mark.parametrize("name", TEMPLATES)
def test_a_patch_changes_nothing_but_the_named_numbers(name, tmp_path):
    chance = random.Random(name)
    for _ in range(8):
        ending = chance.choice(["\n", "\r\n"])
        template = chance.choice(["", "\xef\xbb\xbf"]) + TEMPLATES[name]
        old = [chance.randint(-9999, 9999) for _ in range(6)]
        new = [chance.choice([value, chance.randint(-99, 99)]) for value in old[:-1]] + [old[-1] + 1]
        text = filled(template, old, ending)
        file = SourceFile(name, text)
        numbers = [
            *file.named("bonus").values(),
            *file.named("table").values(),
            file.at_line(text.count("\n") + 1, None),
        ]
        assert [number.value for number in numbers] == old
        changed = rewritten(text, [(number.spots[0], value) for number, value in zip(numbers, new, strict=True)])
        (tmp_path / name).write_bytes(text.encode("latin-1"))
        patch = patch_of(name, text, changed).encode("latin-1")
        subprocess.run([need("git"), "apply", "--whitespace=nowarn"], input=patch, cwd=tmp_path, check=True)
        assert (tmp_path / name).read_bytes() == filled(template, new, ending).encode("latin-1")


def test_two_colours_move_together_and_padding_stays():
    rows = [[0] * 13] + [
        [0] + [100 * (victim % 6 + 1) - attacker % 6 for victim in range(12)] for attacker in range(12)
    ]
    cells = SourceFile("a.c", f"int t[13][13] = {{{', '.join(str(cell) for row in rows for cell in row)}}};").named("t")
    assert len(cells) == 36 and {len(number.spots) for number in cells.values()} == {4}
    assert cells["[1][2]"].value == 200


def test_a_comment_or_a_small_type_gives_the_range():
    file = SourceFile(
        "a.rs", "const A: i16 = 30_000;\nconst B: [i32; 2] = [1, 2]; // tune -5..9\nreturn 0x10; // tune 1..99\n"
    )
    assert list(file.marked()) == ["B", "3"]
    found = [file.named("A")[""], file.named("B")["[1]"], file.at_line(3, None)]
    assert [(number.low, number.high) for number in found] == [(0, 32_767), (-5, 9), (1, 99)]


@pytest.mark.parametrize(
    ("name", "message"),
    [("bonsu", "did you mean 'bonus'"), ("twice", "more than once, on the lines 2, 3"), ("sum", "no number or array")],
)
def test_a_wrong_name_says_why(name, message):
    with pytest.raises(InputError, match=message):
        SourceFile("a.c", "int bonus = 1;\nint twice = 2;\nint twice = 3;\nint sum = bonus + 1;").named(name)
