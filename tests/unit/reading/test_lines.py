from hypothesis import given, settings
from hypothesis import strategies as st

from tiltgrid.document.page import Box, Word
from tiltgrid.reading.lines import group_lines, split_phrase


def word(text, x, y, height=0.02):
    return Word(text, Box(x, y, x + 0.08, y + height))


def texts(words):
    return [" ".join(word.text for word in line) for line in group_lines(words)]


def test_a_phrase_is_cut_by_its_letters():
    words = split_phrase("ab  ab", Box(0, 0, 0.75, 1))
    assert words == [Word("ab", Box(0, 0, 0.25, 1)), Word("ab", Box(0.5, 0, 0.75, 1))]


def test_a_caption_and_its_distant_amount_are_one_line():
    words = [word("5.00", 0.9, 0.5), word("Tax", 0, 0.47), word("TOTAL", 0, 0.495, 0.035)]
    assert texts(words) == ["Tax", "TOTAL 5.00"]


def test_lines_may_bend_by_more_than_their_spacing():
    words = [
        word(name, x / 10, y + x * x * 0.0005)
        for name, y in (("a", 0.1), ("b", 0.125))
        for x in range(9)
    ]
    assert texts(words) == [" ".join("a" * 9), " ".join("b" * 9)]


def test_words_out_of_line_do_not_lead_it_astray():
    words = [word("Toner", 0, 0.1), word("x", 0.3, 0.108), word("y", 0.5, 0.116)]
    assert texts([*words, word("9.00", 0.9, 0.1)]) == ["Toner x y 9.00"]


def test_tall_boxes_of_stacked_words_stay_apart():
    assert texts([word("one", 0, 0.1, 0.04), word("two", 0, 0.118, 0.04)]) == ["one", "two"]


@settings(derandomize=True, database=None, deadline=None, max_examples=50)
@given(st.lists(st.tuples(st.floats(0, 0.9), st.floats(0, 0.9), st.floats(0, 0.1)), max_size=30))
def test_every_word_is_in_one_line_from_left_to_right(places):
    lines = group_lines(word(str(n), *place) for n, place in enumerate(places))
    assert sorted(int(w.text) for line in lines for w in line) == list(range(len(places)))
    assert all(list(line) == sorted(line, key=lambda w: w.box.x0) for line in lines)
