"""The match rules, through every engine."""

import random
import unicodedata
from unittest.mock import patch

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

import fastsearch
import oracle
from fastsearch.kernels.words import automaton, tails
from fastsearch.model.letters import PLAIN
from fastsearch.search import tiles
from fastsearch.search.engines import compiled, lines
from strategies import directions, grids, word_lists
from support import ENGINES, as_tuples, crowded, rows, write

pytestmark = pytest.mark.kernels
every_engine = pytest.mark.parametrize("engine", ENGINES)
STAR = ["t.t.t", ".aaa.", "tacat", ".aaa.", "t.t.t"]
NFD = unicodedata.normalize("NFD", "AÑO")

# (grid, words, options, the matches as "word row col direction")
CASES = {
    "eight directions": (STAR, ["cat"], {}, "|".join(f"cat 2 2 {d}" for d in oracle.ALL)),
    "forward": (
        STAR,
        ["cat"],
        {"directions": "forward"},
        "cat 2 2 E|cat 2 2 SE|cat 2 2 S|cat 2 2 NE",
    ),
    "listed directions": (STAR, ["cat"], {"directions": "n, Sw"}, "cat 2 2 SW|cat 2 2 N"),
    "no wrapping": (["xxc", "atx"], ["cat"], {}, ""),
    "holes": (["ca.t", "c#at", "ca_t"], ["ca.t", "c#at", "ca_t"], {"directions": "E"}, ""),
    "shorter first": (["cats"], ["cats", "at", "cat"], {}, "cat 0 0 E|cats 0 0 E|at 0 1 E"),
    "reversed pair": (["stop"], ["pots", "stop"], {}, "stop 0 0 E|pots 0 3 W"),
    "palindrome": (["noon"], ["noon"], {}, "noon 0 0 E"),
    "palindrome twice": (["noon"], ["noon"], {"palindromes": "twice"}, "noon 0 0 E|noon 0 3 W"),
    "palindrome backwards": (["noon"], ["noon"], {"directions": "W,N"}, "noon 0 3 W"),
    "one letter": (["ax"], ["a"], {"directions": "N,SW", "palindromes": "twice"}, "a 0 0 SW"),
    "phrase": (["DISKDRIVE"], ["Disk drive"], {}, "Disk drive 0 0 E"),
    "punctuation": (["ONEILJR"], ["O’Neil-Jr."], {}, "O’Neil-Jr. 0 0 E"),
    "case repeats": (["ITS"], ["Its", "ITS", "it's", "its"], {}, "its 0 0 E|it's 0 0 E"),
    "no small letters": (["ITS"], ["Its", "ITS"], {}, "Its 0 0 E"),
    "closing marks": (["WHYME", "A!B.."], ["Why, me?!", "a!b!"], {}, "Why, me?! 0 0 E|a!b! 1 0 E"),
    "kana": (["ぱんダ"], ["パンだ", "ﾊﾟﾝ"], {}, "ﾊﾟﾝ 0 0 E|パンだ 0 0 E"),
    "jamo": (["한글"], [unicodedata.normalize("NFD", "한")], {}, "\u1112\u1161\u11ab 0 0 E"),
    "conjunct": (["क्षमा"], ["क्षमा", "क्"], {}, "क्षमा 0 0 E"),
    "exact": (["Cat"], ["cat", "Cat", "C-at"], {"exact": True}, "Cat 0 0 E"),
    "min length": (["cat"], ["at", "cat", "a-t"], {"min_length": 3}, "cat 0 0 E"),
    "nothing to seek": (["cat"], ["--", "at"], {"min_length": 3}, ""),
    "empty grid": ([], ["cat"], {}, ""),
    "digits": (["r2d2"], ["R2-D2"], {}, "R2-D2 0 0 E"),
    "full width": (["ＣＡＴ"], ["cat"], {}, "cat 0 0 E"),
    "final sigma": (["ΦΩΣ"], ["φως"], {}, "φως 0 0 E"),
    "sharp s": (["FUSS", "FUß."], ["Fuß", "FUSS"], {"directions": "E"}, "Fuß 0 0 E|Fuß 1 0 E"),
    "not only case": (["MASSE"], ["Maße", "Masse"], {}, "Maße 0 0 E|Masse 0 0 E"),
    "capitals join no words": (["MASSE"], ["Maße", "MASSE", "Masse"], {}, "Maße 0 0 E|Masse 0 0 E"),
    "ligature palindrome": (["Sß"], ["sss", "ss"], {}, "sss 0 0 E|ss 0 1 E"),
    "half a ligature": (["FUß"], ["fus"], {}, ""),
    "turkish": (["İKİ", "KIZ"], ["iki", "kız", "İKİ"], {"directions": "E"}, "iki 0 0 E|kız 1 0 E"),
    "decomposed grid": ([NFD], ["año", "ano"], {}, "año 0 0 E"),
    "decomposed word": (["AÑO"], [NFD, "AÑO"], {}, f"{NFD} 0 0 E"),
    "accents ignored": (["ETEØ"], ["étéo"], {"ignore_accents": True}, "étéo 0 0 E"),
    "vowel signs stay": (["किताब"], ["कताब", "ताब"], {"ignore_accents": True}, "ताब 0 1 E"),
    "no part of a letter": (["किताब"], ["कि", "क"], {}, "कि 0 0 E"),
    "clusters backwards": (["बताकि"], ["किताब"], {}, "किताब 0 2 W"),
    "cells of two letters": (
        [["QU", "I", "Z"], ["X", "X", "X"]],
        ["quiz", "uiz"],
        {},
        "quiz 0 0 E",
    ),
    "half such a cell": (["X CH A T", "X X X X"], ["hat", "xc", "ch"], {}, "ch 0 1 E"),
    "hebrew finals": (["שלומ"], ["שלום"], {}, "שלום 0 0 E"),
    "max length": (["cats"], ["cats", "cat"], {"max_length": 3}, "cat 0 0 E"),
    "longest": (
        ["cats", "xxat"],
        ["cats", "at"],
        {"longest": True},
        "cats 0 0 E|at 1 2 E|at 1 2 N",
    ),
    "wrap": (["tca", "xxx", "xxx"], ["cat", "catc"], {"wrap": True}, "cat 0 1 E"),
    "emoji": (["🇫🇷👩‍🚀🐈"], ["👩‍🚀🐈", "🚀🐈"], {}, "👩‍🚀🐈 0 1 E"),
}


@pytest.mark.parametrize("engine", [*ENGINES, "auto"])  # `auto` may take the short way.
@pytest.mark.parametrize("name", CASES)
def test_cases(name, engine):
    grid, words, options, expected = CASES[name]
    solution = fastsearch.solve(grid, words, engine=engine, **options)
    assert "|".join(f"{m.word} {m.row} {m.col} {m.direction}" for m in solution) == expected


@every_engine
@given(
    grids("aabbA."),
    word_lists("aabbB -"),
    directions,
    st.booleans(),
    st.booleans(),
    st.integers(1, 3),
    st.fixed_dictionaries(
        {},
        optional={"max_length": st.integers(3, 4), "longest": st.just(True), "wrap": st.just(True)},
    ),
)
def test_any_rules(engine, grid, words, directions, twice, exact, min_length, more):
    rules = {"directions": directions, "exact": exact, "min_length": min_length, **more}
    palindromes = "twice" if twice else "once"
    solution = fastsearch.solve(grid, words, engine=engine, palindromes=palindromes, **rules)
    assert as_tuples(solution) == oracle.matches(grid, words, twice=twice, **rules)
    expected = oracle.occurrences(grid, words, twice=twice, **rules)
    assert [match.cells for match in solution] == [cells for _, _, cells in expected]


@pytest.mark.parametrize(
    ("cells", "letters"), [("aabbA.", "aabbB -"), ("aab", "ab"), ("ééÉeßsİ", "éeÉsßi-")]
)
@given(
    data=st.data(),
    directions=directions,
    palindromes=st.sampled_from(["once", "twice"]),
    switches=st.sets(st.sampled_from(["exact", "wrap", "longest", "ignore_accents"])),
)
def test_the_short_way_gives_the_same_solution(
    cells, letters, data, directions, palindromes, switches
):
    def told(solution):
        cells = [match.cells for match in solution]
        return list(solution), cells, str(solution), solution.found, solution.missing

    grid, words = data.draw(grids(cells)), data.draw(word_lists(letters))
    options = dict.fromkeys(switches, True) | {"directions": directions, "palindromes": palindromes}
    general = fastsearch.solve(grid, words, engine="naive", **options)
    for form in list(map("".join, grid)), fastsearch.Puzzle("", grid):
        assert told(fastsearch.solve(form, words, **options)) == told(general)


@every_engine
@given(grids(["a", "n", "n", "n", "n", "an"]), word_lists(["a", "n"]), st.booleans())
def test_cells_of_two_letters(engine, grid, words, wrap):
    assume(2 * sum(row.count("an") for row in grid) < len(grid) * len(grid[0]))
    solution = fastsearch.solve(grid, words, engine=engine, wrap=wrap)
    assert as_tuples(solution) == oracle.matches(grid, words, wrap=wrap)


@every_engine
@given(grids(["S", "s", "ß", "É", "ж", "कि", "猫", ""]), word_lists(["s", "é", "Ж", "कि", "猫"]))
def test_any_script(engine, grid, words):
    assert as_tuples(fastsearch.solve(grid, words, engine=engine)) == oracle.matches(grid, words)


@every_engine
@given(
    grids("ab"),
    word_lists("ab"),
    st.integers(1, 20),
    st.integers(1, 4),
    st.integers(1, 60),
    st.booleans(),
    st.booleans(),
)
def test_cutting_the_work_changes_nothing(
    engine, grid, words, cells, batch, entries, longest, wrap
):
    """Bands, single rows, full buffers and states with no row of the table, all at a tiny size."""
    rules = {"longest": longest, "wrap": wrap}
    with (
        patch.object(tiles, "TILE_CELLS", cells),
        patch.object(tiles, "_HELD_MATCHES", entries),
        patch.object(compiled, "BATCH", batch),
        patch.object(lines, "BATCH", batch),
        patch.object(automaton, "TABLE_ENTRIES", entries),
    ):
        found = fastsearch.Solver(words, engine=engine, **rules).solve_many([grid, grid])
    assert as_tuples(found) == oracle.matches(grid, words, **rules) * 2


@every_engine
@pytest.mark.parametrize("rules", [{}, {"wrap": True}, {"longest": True}], ids=str)
@pytest.mark.parametrize("held", [40, 10_000])
def test_a_wide_grid_is_cut_both_ways(engine, rules, held):
    chance, words = random.Random(1), ["ab", "cab", "abca", "bb"]
    grid = ["".join(chance.choices("abc", k=27)) for _ in range(9)]
    with patch.object(tiles, "TILE_CELLS", 20), patch.object(tiles, "_HELD_MATCHES", held):
        found = fastsearch.Solver(words, engine=engine, **rules).solve_many([grid])
    assert as_tuples(found) == oracle.matches(grid, words, **rules)


@every_engine
@pytest.mark.parametrize("shape", [(16, 3), (17, 40), (50, 2), (1, 70), (70, 1)])
def test_grids_of_several_strips(engine, shape):
    chance, words = random.Random(1), crowded(1, 0)[1]
    grid = ["".join(chance.choices("abc", k=shape[1])) for _ in range(shape[0])]
    assert as_tuples(fastsearch.solve(grid, words, engine=engine)) == oracle.matches(grid, words)


@every_engine
def test_each_puzzle_with_its_own_words(engine, table):
    expected = []
    for number in range(40):
        [grid], words = crowded(number, 1, "ass")
        grid = [row.replace("a", "ß", number % 2) for row in grid]
        words = words[: number + 2]
        name = write(f"{number}.txt", rows(" ", grid=grid) + "\n" + "\n".join(words))
        expected += [(name, *match) for match in oracle.matches(grid, words)]
    assert table("solve", *(f"{n}.txt" for n in range(40)), "--engine", engine) == expected


@every_engine
def test_one_letter_against_every_run_of_it(engine):
    side = 30
    solver = fastsearch.Solver(["a" * n for n in range(1, 1001)], engine=engine)
    straight = [2 * side * (side - n + 1) + 2 * (side - n + 1) ** 2 for n in range(2, side + 1)]
    assert solver.count([["a" * side] * side]).tolist() == [side**2, *straight] + [0] * 970
    assert len(solver.solve_many([["a" * 1000]])) == 1000 * 1001 // 2


@every_engine
def test_thousands_of_letters(engine):
    chance, letters = random.Random(2), [chr(0x4E00 + n) for n in range(5000)]
    grid = ["".join(chance.choices(letters, k=12)) for _ in range(12)]
    words = ["".join(chance.choices(letters, k=3)) for _ in range(6000)]
    words += [row[start : start + 4] for row in grid for start in (0, 1, 8)]
    assert as_tuples(fastsearch.solve(grid, words, engine=engine)) == oracle.matches(grid, words)


@given(
    grids("aab."),
    word_lists(["a", "a", "b", "ab", "'"]),
    directions,
    st.booleans(),
    st.integers(1, 20),
)
def test_words_that_are_cut_into_stems_and_tails(grid, words, directions, wrap, tile):
    rules = {"directions": directions, "wrap": wrap}
    with (
        patch.multiple(tails, FEWEST_STARTS=3, STARTS_PER_WORD=0),
        patch.object(tiles, "TILE_CELLS", tile),
        patch.object(compiled, "BATCH", 3),
    ):
        solution = fastsearch.solve(grid, words, engine="numba", **rules)
    assert as_tuples(solution) == oracle.matches(grid, words, **rules)


def test_words_on_both_sides_of_the_longest_tail():
    row = "".join(random.Random(1).choices("abcdefghijklmnopqrstuvwxyz", k=50))
    words = [row[:length] for length in range(50, 0, -1)]
    solution = fastsearch.solve([row], words, engine="numba")
    assert as_tuples(solution) == oracle.matches([row], words)


def test_a_word_may_have_any_number_of_spellings():
    assert as_tuples(fastsearch.solve(["ß" * 20], ["s" * 40])) == [("s" * 40, 0, 0, "E", 0, 19)]


@every_engine
@given(st.randoms(use_true_random=True), directions, st.booleans(), st.booleans(), st.booleans())
def test_cells_of_two_letters_among_other_puzzles(engine, chance, directions, twice, wrap, own):
    def puzzle(name):
        cells = chance.choices("ab", k=20)
        for cell in chance.sample(range(20), chance.randint(0, 6)):
            cells[cell] = "".join(chance.choices("ab", k=chance.randint(2, 3)))
        width = chance.choice([1, 4, 5, 20])
        words = ["".join(chance.choices("ab", k=chance.randint(1, 6))) for _ in range(8)]
        return fastsearch.Puzzle(
            name, [cells[at : at + width] for at in range(0, 20, width)], words
        )

    puzzles, rules = list(map(puzzle, "xyz")), {"directions": directions, "wrap": wrap}
    shared, palindromes = None if own else puzzles[0].words, "twice" if twice else "once"
    with patch.object(tiles, "TILE_CELLS", chance.choice([6, 1000])):
        batch = fastsearch.solve_files(
            puzzles, shared, engine=engine, palindromes=palindromes, **rules
        )
        found = [match for matches in batch for match in as_tuples(matches)]
    assert found == [
        match
        for each in puzzles
        for match in oracle.matches(each.grid, shared or each.words, twice=twice, **rules)
    ]


@every_engine
def test_a_word_inside_another_is_found(engine):
    solution = fastsearch.solve(["cats"], ["cow", "cat", "cats"], longest=True, engine=engine)
    assert (len(solution), solution.found, solution.missing) == (1, ["cat", "cats"], ["cow"])
    [row] = fastsearch.summarize([["cats"]], ["cow", "cat", "cats"], longest=True, engine=engine)
    assert (row.found, row.matches, row.missing) == (2, 1, "cow")


def test_a_word_keeps_its_first_place_and_takes_the_small_spelling():
    solver = fastsearch.Solver(["Tree", "oak", "tree"])
    assert solver.solve(["oaktree"]).found == ["tree", "oak"]
    assert solver.solve_many([["oaktree"]]).word_index.tolist() == [1, 2]
    assert solver.count([["oaktree"]]).tolist() == [1, 1, 1]


def test_plain_letters_never_join_or_change():
    import regex

    for first, last in PLAIN:
        for letter in map(chr, range(first, last + 1)):
            text = f"a{letter}{letter}a"
            assert letter.isalpha() and unicodedata.normalize("NFC", text) == text
            assert len(regex.findall(r"\X", text)) == 4


@pytest.mark.parametrize(
    "letters",
    [
        ["क्षि", "त्रि"],
        ["ந", "ன்", "றி"],
        ["ก", "น้ำ"],
        ["한", "글"],
        ["👨‍👩‍👧", "🇫🇷", "🇩🇪", "👍🏽", "1️⃣"],
    ],
    ids=["conjuncts", "Tamil", "Thai", "Hangul", "emoji"],
)
def test_what_counts_as_one_letter(letters):
    """These depend on the Unicode version of `regex`, and set its minimum version."""
    [match] = fastsearch.solve(["".join(letters)], ["".join(letters)])
    assert len(match.cells) == len(letters)


@pytest.mark.parametrize("wrap", [False, True])
def test_banks_of_every_size(wrap):
    """Small banks are sieved and others get an automaton, in one scan."""
    chance = random.Random(5)

    def text(length):
        return "".join(chance.choices("aab", k=length))

    puzzles = []
    for number, size in enumerate([1, 2, 20, 31, 32, 33, 63, 64, 65, 90] * 2):
        words = {}
        while len(words) < size:
            words[chance.choice(["", "", "'"]) + text(chance.randint(1, 7))] = None
        height, width = chance.choice([(1, 9), (9, 1), (5, 6), (2, 70)])
        grid = [text(width) for _ in range(height)]
        puzzles.append(fastsearch.Puzzle(str(number), grid, list(words)))
    found = [m for batch in fastsearch.solve_files(puzzles, wrap=wrap) for m in as_tuples(batch)]
    assert found == [
        m for each in puzzles for m in oracle.matches(each.grid, each.words, wrap=wrap)
    ]
