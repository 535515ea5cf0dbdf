import numpy as np
import pytest

from hebbpad.app.model.typed_matrix import parse_entries, parse_matrix
from hebbpad.app.teaching.questions.numeric import parse_numbers

ROOT_HALF = 0.5**0.5


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("1/sqrt(2) 1/sqrt(2)", [[ROOT_HALF, ROOT_HALF]]),
        ("(1/sqrt(2), -1 / √2)", [[ROOT_HALF, -ROOT_HALF]]),
        ("(1, 2); (3, 4)", [[1, 2], [3, 4]]),
        ("(1, sqrt(4)) (3, 4)", [[1, 2], [3, 4]]),
        ("1, 2,\n3, 4", [[1, 2], [3, 4]]),
        ("[[1,2],[3,4]]", [[1, 2], [3, 4]]),
        ("[[1 2]\n [3 4]]", [[1, 2], [3, 4]]),
        ("[0,5 1,5; −2 3;]", [[0.5, 1.5], [-2, 3]]),
    ],
)
def test_a_lesson_and_a_page_read_the_same_numbers(text, rows):
    assert np.allclose(parse_matrix(text), rows)
    assert np.allclose(parse_numbers(text, np.shape(rows)), rows)


def test_the_count_decides_what_a_comma_is():
    assert parse_entries("1,2;3,4", 2) == [1.2, 3.4]
    assert parse_entries("1,2;3,4", 4) == [1, 2, 3, 4]
    assert parse_entries("- 1,5", 1) == [-1.5]


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="equally many"):
        parse_matrix("1 2; 3")
    with pytest.raises(ValueError, match="give 2 numbers, not 3"):
        parse_entries("1 2 3", 2)
    with pytest.raises(ValueError, match="“x” is not a number"):
        parse_matrix("1 x")
