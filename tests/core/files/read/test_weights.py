import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from openpyxl import Workbook
from scipy.io import savemat

from hebbpad.core import Memory, random_set
from hebbpad.core.files import ReadError, parse_weights, read_weights, weights_text, write_weights

RANDOM = np.random.default_rng(0)
W = RANDOM.normal(size=(5, 5)) * 10.0 ** RANDOM.integers(-12, 12, (5, 5))
BIAS = RANDOM.normal(size=5)


@pytest.mark.parametrize("suffix", ["csv", "npy", "npz", "mat"])
@pytest.mark.parametrize("rule", ["hebb", "pseudoinverse"])
def test_a_memorys_weights_read_back_exactly(tmp_path, suffix, rule):
    memory = Memory(random_set(4, (2, 2)).grids, rule)
    write_weights(memory, tmp_path / f"w.{suffix}")
    weights, bias = read_weights(tmp_path / f"w.{suffix}")
    assert_array_equal(weights, memory.weights)
    assert bias is None


@pytest.mark.parametrize("suffix", ["csv", "npy"])
def test_a_last_column_too_many_is_the_bias(tmp_path, suffix):
    write_weights(np.c_[W, BIAS], tmp_path / f"w.{suffix}")
    assert_array_equal(np.column_stack(read_weights(tmp_path / f"w.{suffix}")), np.c_[W, BIAS])


@pytest.mark.parametrize("names", [("weights", "bias"), ("W", "b"), ("J", "b")])
def test_archives(tmp_path, names):
    arrays = {"P": np.ones((3, 5)), "n": 5, names[1]: BIAS, names[0]: W}
    np.savez(tmp_path / "w.npz", **arrays)
    savemat(tmp_path / "w.mat", arrays)
    for name in ("w.npz", "w.mat"):
        assert_array_equal(np.column_stack(read_weights(tmp_path / name)), np.c_[W, BIAS])


@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.parametrize("separator", "\t;")
def test_the_clipboard_and_spreadsheets(decimal, separator):
    assert_array_equal(parse_weights(weights_text(W, decimal).replace("\t", separator))[0], W)


def test_a_workbook(tmp_path):
    book = Workbook()
    for row in [["Weights"], [None, 0, 0.125], [None, -2.5e-7, 3]]:
        book.active.append(row)
    book.save(tmp_path / "w.xlsx")
    assert read_weights(tmp_path / "w.xlsx")[0].tolist() == [[0, 0.125], [-2.5e-7, 3]]


def test_latex_to_its_four_digits(tmp_path):
    write_weights(W, path := tmp_path / "w.tex")
    assert_allclose(read_weights(path)[0], W, rtol=5e-4)
    bias = (
        r"$b = \left[\begin{array}{r} 1 \\ -2 \\ 0 \\ 0.5 \\ 1 \cdot 10^{-9} \\ \end{array}\right]$"
    )
    assert parse_weights(path.read_text() + bias)[1].tolist() == [1, -2, 0, 0.5, 1e-9]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (",0,1\n0,5,6\n1,7,8", [[5, 6], [7, 8]]),
        ("cell,a,b\na,5,6\nb,7,8", [[5, 6], [7, 8]]),
        ("W = [0 -1; -1 0];", [[0, -1], [-1, 0]]),
        ("0,1,2\n1,0,3\n2,3,0", [[0, 1, 2], [1, 0, 3], [2, 3, 0]]),
        (
            "0,1,2,3\n1,0,3,1\n2,3,0,1\n3,1,1,0",
            [[0, 1, 2, 3], [1, 0, 3, 1], [2, 3, 0, 1], [3, 1, 1, 0]],
        ),
        ("0,1,2\n5,6,7\n8,9,1\n2,4,4", [[5, 6, 7], [8, 9, 1], [2, 4, 4]]),
    ],
)
def test_headers_and_row_numbers_are_no_weights(text, expected):
    weights, bias = parse_weights(text)
    assert (weights.tolist(), bias) == (expected, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("1,2\n3,4\n5,6", "3x2, but must be square"),
        ("1,2\n3,nan", "line 2: “nan” is not a number"),
        ("#DIV/0!,1,2\n1,0,3\n2,3,0", "line 1: “#DIV/0!” is not a number"),
        ("1,234;2\n3;4", "may mean 1234 or 1.234"),
        ('{"A": [[1,2],[3,4]], "C": [[1,2],[3,4]]}', "give just one of them the name weights"),
        ('{"W": [[1,2],[3,4]], "b": [1,2,3]}', "the bias has 3 values"),
        ('{"W": [[1,2],[3,Infinity]]}', "must be finite"),
        ("1," * 4200 + "1", "the limits are"),
        ("", "empty"),
    ],
    ids=lambda value: value[:20],
)
def test_faults_are_named(text, message):
    with pytest.raises(ReadError, match=message):
        parse_weights(text)


@pytest.mark.parametrize(
    ("separator", "decimal"), [(",", "."), (";", ","), ("\t", ","), (" ", ".")]
)
def test_a_large_table(separator, decimal):
    weights = np.random.default_rng(0).normal(size=(1001, 1001))
    text = weights_text(weights, decimal).replace("\t", separator)
    assert_array_equal(parse_weights(f"My weights\n\n{text}")[0], weights)
    with pytest.raises(ReadError, match="does not have 1,001 values"):
        parse_weights(f"{text[:-1]}{separator}1")
