"""Ordinary files that are easy to misread, or to refuse for the wrong cause."""

import io
import pickle
import struct
import zipfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from openpyxl import Workbook
from PIL import Image
from samples import DATA, LAYOUTS
from scipy.io import savemat

from hebbpad.core.base.grids import to_art
from hebbpad.core.files import (
    ReadError,
    UnsaidError,
    parse_patterns,
    parse_weights,
    read_patterns,
    read_sample_table,
    read_samples,
    read_weights,
)
from hebbpad.core.files.read.brightness import from_brightness

FOLDER = DATA / "misreads"


def arts(patterns):
    return [to_art(grid) for grid in patterns.grids]


@pytest.fixture
def saved(tmp_path):
    def saved(text, name="a.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return saved


@pytest.fixture
def workbook(tmp_path):
    def workbook(rows, merged=None):
        book = Workbook()
        for row in rows:
            book.active.append(row)
        if merged:
            book.active.merge_cells(merged)
        book.save(tmp_path / "a.xlsx")
        return tmp_path / "a.xlsx"

    return workbook


def test_samples_in_columns_are_asked_about():
    path = FOLDER / "samples-in-columns.csv"
    table = np.loadtxt(path, delimiter=",")
    with pytest.raises(UnsaidError, match=r"2x30 .* give the layout \(columns or rows\)") as asked:
        read_samples(path)
    assert pickle.loads(pickle.dumps(asked.value)).needs == "layout"
    assert_array_equal(read_samples(path, layout="columns"), table.T)
    assert_array_equal(read_samples(path, layout="rows"), table)
    with pytest.raises(ValueError, match="unknown layout 'stacked'"):
        read_samples(path, layout="stacked")


@pytest.mark.parametrize("suffix", ["csv", "npy", "mat"])
def test_there_may_be_more_samples_in_columns_than_the_limit_of_inputs(tmp_path, suffix):
    table = np.random.default_rng(0).integers(2, 99, (2, 5000))
    np.savetxt(tmp_path / "a.csv", table, "%d", ",")
    np.save(tmp_path / "a.npy", table)
    savemat(tmp_path / "a.mat", {"P": table})
    with pytest.raises(UnsaidError, match="layout"):
        read_samples(tmp_path / f"a.{suffix}")
    assert_array_equal(read_samples(tmp_path / f"a.{suffix}", layout="columns"), table.T)


def test_labels_before_rows_are_the_titles_of_samples_in_columns(saved):
    path = saved("Plants\nid,7,8,9\nheight,1.5,2,4\nkind,a,b,c\nwidth,3,1,2\n")
    table = read_sample_table(path, layout="columns")
    assert table.titles == ["id", "height", "kind", "width"]
    assert table.samples().tolist() == [[1.5, 3], [2, 1], [4, 2]]
    with pytest.raises(ReadError, match="column 3: “x” is not a number"):
        read_samples(saved("1,2,x,4\n5,6,7,8"), layout="columns")


def test_a_wide_table_with_titles_has_its_samples_in_rows(saved):
    assert read_samples(saved("a,b,c,d,e\n1,2,3,4,5\n5,4,3,2,2")).shape == (2, 5)


def test_a_column_with_thousands_separators_is_refused_and_not_dropped():
    with pytest.raises(ReadError, match=r"line 2: “1,204\.5” has a thousands separator"):
        read_samples(FOLDER / "thousands.csv")
    assert read_samples(FOLDER / "thousands.csv", ["slope"]).tolist() == [
        [0.4],
        [1.3],
        [0.2],
        [2.1],
    ]


@pytest.mark.parametrize(
    "number", ["1.204,5", "1 204,5", "1\u202f204", "1'204.5", "1.204", "$12", "12 €", "12%", "(12)"]
)
def test_no_column_of_formatted_numbers_is_dropped_or_misread(saved, number):
    with pytest.raises(ReadError, match="line 2"):
        read_samples(saved(f"x;y;z\n{number};0,5;1\n{number};1,5;7\n3;2,5;2\n"))


def test_a_formatted_first_column_of_weights_is_not_taken_for_labels():
    with pytest.raises(ReadError, match="line 1"):
        parse_weights("1,204.5\t1\t2\n3,870.5\t3\t4\n")


def test_an_empty_last_column_leaves_the_other_titles(saved):
    assert read_sample_table(saved("x,y,note\n1,2,\n4,3,\n")).titles == ["x", "y"]


@pytest.mark.parametrize("read", [read_samples, read_patterns, read_weights])
def test_formulas_with_no_saved_values_are_refused(read):
    with pytest.raises(ReadError, match="formula in C2 has no saved value: open the workbook"):
        read(FOLDER / "formulas.xlsx")


def test_formulas_with_saved_values_are_read_even_if_those_are_empty(workbook, tmp_path):
    source = zipfile.ZipFile(workbook([["x", "=A1"], ["=A1", "x"]]))
    with source, zipfile.ZipFile(tmp_path / "saved.xlsx", "w") as target:
        for name in source.namelist():
            data = source.read(name).replace(b'"A2">', b'"A2" t="str">')
            data = data.replace(b'"B1"><f>A1</f>', b'"B1" t="str"><f>A1</f><v>x</v>')
            target.writestr(name, data)
    assert arts(read_patterns(tmp_path / "saved.xlsx")) == ["##/.#"]


def test_a_merged_row_of_cells_is_refused_but_a_merged_title_is_not(workbook):
    rows = [["x", None, None], ["x", None, "x"], ["x", "x", None]]
    with pytest.raises(ReadError, match="the cells A1:C1 are merged"):
        read_patterns(workbook(rows, merged="A1:C1"))
    assert arts(read_patterns(workbook([["Hook"], *rows], merged="A1:C1"))) == ["#../#.#/##."]


RING = "[[-1, -1, -1], [-1, 1, -1], [-1, -1, -1]]"


@pytest.mark.parametrize(
    "code",
    [
        f"ring = -np.array({RING})",
        f"ring = -1 * np.array({RING})",
        f"ring = np.array({RING}).T * -1",
        f"ring = np.negative({RING})",
        f"ring = np.array({RING}) == -1",
        f"ring = [np.array({RING}), -np.array({RING})]",
        "ring = ~np.array([[0, 0], [0, 1]], bool)",
        "ring = 1 - np.array([[0, 0], [0, 1]])",
        "ring = -[1 1; 1 -1];",
        "ring = ~[0 0; 0 1];",
        "ring = ~logical([0 0; 0 1]);",
        "ring = not([0 0; 0 1]);",
        "ring = 1 - 2*[0 0; 0 1];",
        "ring = [1 1; 1 -1] * -1;",
        "ring = [0 0; 0 1] == 0;",
    ],
)
def test_a_negated_array_is_refused(saved, code):
    path = saved(code, "a.m" if code.endswith(";") else "a.py")
    with pytest.raises(ReadError, match="the script negates ring, but is not run"):
        read_patterns(path)


@pytest.mark.parametrize("code", ["p = -[1 1; 1 -1];", "p = ~[0 1\n1 1]", f"-np.array({RING})"])
def test_a_pasted_negated_array_is_refused(code):
    with pytest.raises(ReadError, match="the script negates"):
        parse_patterns(code)


@pytest.mark.parametrize("code", ["p = np.flipud([[1, 1], [1, 0]])", "p = rot90([1 1; 1 0]);"])
def test_a_flipped_array_is_refused(code):
    with pytest.raises(ReadError, match="the script flips or turns p"):
        parse_patterns(code)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("a.py", "p = 2 * np.array([[1, 1], [1, 0]]) - 1\nq = -p\nk = -np.array([5, 7])"),
        ("a.m", "p = 2*[1 1; 1 0] - 1;\nq = -p; % or -[1 1; 1 0]"),
    ],
)
def test_arithmetic_that_keeps_dark_cells_dark_is_let_through(saved, name, code):
    assert arts(read_patterns(saved(code, name))) == ["##/#."]


@pytest.mark.parametrize(
    "code", ["W = [0 2; 2 0] / 3;", "W = 0.5*[0 2; 2 0];", "W = np.array([[0, 2], [2, 0]]) / 3"]
)
def test_weights_and_samples_that_a_script_scales_are_refused(saved, code):
    with pytest.raises(ReadError, match="does arithmetic on W"):
        parse_weights(code)
    with pytest.raises(ReadError, match="does arithmetic on W"):
        read_samples(saved(code, "a.txt"))


def test_a_transposed_matrix_may_be_one_grid_or_a_pattern_in_each_column():
    path = FOLDER / "columns-transposed.m"
    with pytest.raises(UnsaidError, match="one grid or many patterns") as asked:
        read_patterns(path)
    assert asked.value.choices == ((5, 3), (1, 5))
    assert arts(read_patterns(path, shape=(1, 5))) == ["#..##", "..##.", "###.."]
    assert arts(read_patterns(path, shape=(5, 3))) == ["#.#/..#/.##/##./#.."]


def test_a_line_of_punctuation_is_no_name():
    patterns = read_patterns(FOLDER / "separator-as-name.txt")
    assert arts(patterns) == ["##../.##./..##", "####/#.../#..."]
    assert patterns.names == ("P1", "P2")


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("%%\n##.\n.#.\n%%\n#..\n###\n", ("P1", "P2")),
        ("##.\n.#.\n;\n#..\n###\n;\n", ("P1", "P2")),
        ("?\n##.\n.#.\n!\n#..\n###\n", ("?", "!")),
        ("name: ;\n##.\n.#.\n", (";",)),
    ],
)
def test_symbols_are_names_unless_one_only_divides(text, names):
    assert parse_patterns(text).names == names


def test_an_empty_line_in_a_table():
    patterns = read_patterns(FOLDER / "table-empty-line.csv")
    assert arts(patterns) == ["#../#..", "###/...", "#.#/.#."]
    assert patterns.names == ("left", "top", "zig")


def test_an_empty_line_in_a_bare_table_is_mended_by_the_shape_that_is_offered():
    text = "1,0,0,1,0,0\n\n1,1,1,0,0,0\n1,0,1,0,1,0\n"
    with pytest.raises(UnsaidError) as asked:
        parse_patterns(text)
    assert (2, 3) in asked.value.choices
    assert arts(parse_patterns(text, shape=(2, 3), order="row")) == [
        "#../#..",
        "###/...",
        "#.#/.#.",
    ]


@pytest.mark.parametrize("options", [{}, {"shape": (4, 4)}])
@pytest.mark.parametrize("white", " .")
def test_a_short_pattern_in_mid_file_is_refused_by_line_with_no_question(options, white):
    text = (FOLDER / "short-middle.txt").read_text().replace(" ", white)
    with pytest.raises(ReadError, match=r"^line 6: ") as refused:
        parse_patterns(text, **options)
    assert not isinstance(refused.value, UnsaidError)


def test_a_short_last_pattern_is_offered_the_shape_that_pads_it():
    with pytest.raises(UnsaidError) as asked:
        parse_patterns("##\n.#\n#.\n\n##\n.#")
    assert asked.value.choices == ((3, 2),)


@pytest.mark.parametrize("sizes", ["6 2 3", "6", "6 6", "2 3"])
def test_weights_under_a_size_line(sizes):
    path = FOLDER / "weights-size-line.txt"
    _, rows = path.read_text().split("\n", 1)
    weights, bias = parse_weights(f"{sizes}\n{rows}")
    assert_array_equal(weights, np.loadtxt(path, skiprows=1))
    assert bias is None


def test_a_short_first_row_is_no_size_line(saved):
    with pytest.raises(ReadError, match="line 1: it has 2 values"):
        parse_weights("0 7\n1 0 2\n2 1 0")
    assert read_samples(saved("4 3\n1 2 3\n2 2 1\n5 1 0\n7 7 2")).shape == (4, 3)


def test_a_bracket_on_a_line_of_its_own_is_no_row(saved):
    assert read_samples(saved("1 2\n3 5\n]\n")).tolist() == [[1, 2], [3, 5]]


def test_a_line_break_in_a_quoted_name_or_title(saved):
    patterns = parse_patterns('name,r1c1,r1c2\n"two\nwords",1,0\n"5"" disk",0,1\n')
    assert (patterns.names, arts(patterns)) == (("two words", '5" disk'), ["#.", ".#"])
    table = read_sample_table(saved('"length\r\n(cm)";"width"\n1;2\n4;3\n'))
    assert (table.titles, table.values.tolist()) == (["length (cm)", "width"], [[1, 2], [4, 3]])


@pytest.mark.parametrize("text", ["x,1,2,4\ny,3,1,2\nTotal,4,3,6", ",a,b,Sum\nx,1,2,3\ny,3,1,4"])
def test_totals_beside_samples_in_columns_are_refused(saved, text):
    with pytest.raises(ReadError, match="totals: remove it"):
        read_samples(saved(text), layout="columns")


def matlab_string(name):
    """A variable of MATLAB's class string, and the unnamed one that holds objects' data."""

    def element(kind, data):
        return struct.pack("<II", kind, len(data)) + data + bytes(-len(data) % 8)

    def variable(matlab_class, *parts):
        return element(14, element(6, struct.pack("<II", matlab_class, 0)) + b"".join(parts))

    def unnamed_column(matlab_class, kind, count, data):
        sides = element(5, struct.pack("<ii", count, 1))
        return variable(matlab_class, sides, element(1, b""), element(kind, data))

    reference = unnamed_column(13, 6, 6, struct.pack("<6I", 0xDD000000, 2, 1, 1, 1, 1))
    words = (element(1, word) for word in (name, b"MCOS", b"string"))
    return variable(17, *words, reference) + unnamed_column(9, 2, 40, bytes(40))


def test_a_mat_file_that_also_holds_a_matlab_string(tmp_path):
    savemat(file := io.BytesIO(), {"P": np.eye(2)})
    (tmp_path / "a.mat").write_bytes(file.getvalue() + matlab_string(b"note"))
    assert arts(read_patterns(tmp_path / "a.mat")) == ["#./.#"]
    assert_array_equal(read_weights(tmp_path / "a.mat")[0], np.eye(2))


def test_a_mat_file_of_version_4(tmp_path):
    savemat(tmp_path / "a.mat", {"P": np.eye(2)}, format="4")
    assert arts(read_patterns(tmp_path / "a.mat")) == ["#./.#"]


def test_a_grey_tiff_with_alpha_is_read_at_8_bits_and_named_at_16():
    tones = np.array([[[0, 255], [0, 0]], [[255, 255], [0, 255]]], np.uint8)
    Image.fromarray(tones).save(file := io.BytesIO(), "TIFF")
    assert arts(parse_patterns(file.getvalue())) == ["#./.#"]
    with pytest.raises(ReadError, match=r"this kind of TIFF.* is not supported: save it as PNG"):
        read_patterns(FOLDER / "grey16-alpha.tiff")
    with pytest.raises(ReadError, match="damaged"):
        parse_patterns(file.getvalue()[:12])


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("##.\n.#.", {"threshold": 0.9}, "no grey, so “threshold”"),
        ("0,255\n255,255", {"threshold": 0.9}, "no grey, so “threshold”"),
        ("##.\n.#.", {"order": "row"}, "no flat pattern .* so “order”"),
        ("r1c1,r1c2\n1,0", {"order": "column"}, "no flat pattern .* so “order”"),
        ("##.\n.#.", {"array": "a"}, "no named arrays or sheets, so “array”"),
        ("##.\n.#.\n\n#..\n###", {"layout": "rows"}, "no table .* so “layout”"),
        ("1,0,0,1", {"shape": (2, 2), "order": "row", "layout": "columns"}, "so “layout”"),
    ],
)
def test_a_keyword_that_would_do_nothing_is_refused(text, options, message):
    with pytest.raises(ReadError, match=message):
        parse_patterns(text, **options)


def test_a_keyword_is_taken_if_any_file_has_a_use_for_it(tmp_path):
    paths = [LAYOUTS / "plain.pbm", tmp_path / "grey.png"]
    Image.linear_gradient("L").save(paths[1])
    assert len(read_patterns(paths, shape=(6, 5), threshold=0.4)) == 2
    with pytest.raises(ReadError, match="no grey"):
        read_patterns(paths[0], shape=(6, 5), threshold=0.4)
    with pytest.raises(ReadError, match="so “array” does not apply"):
        read_samples(FOLDER / "thousands.csv", array="X")


def question_about(source, read=read_patterns):
    with pytest.raises(UnsaidError) as caught:
        read(source)
    return caught.value


def test_titles_over_sets_of_art_with_blank_white_are_asked_about():
    path = FOLDER / "two-sets-titled.txt"
    assert question_about(path).choices == ((4, 4), (9, 4))
    assert arts(read_patterns(path, shape=(4, 4))) == [
        "####/#..#/#..#/####",
        "#.../.#../..#./...#",
        "##../##../..##/..##",
        ".##./####/####/.##.",
    ]
    assert read_patterns(path, shape=(9, 4)).names == ("Training", "Test")


def test_titled_sets_are_asked_about_if_a_pattern_has_a_white_row():
    text = "Training\nOOO\n\nOOO\n\nO\nOO\nOOO\n\nTest\nOOO\nO\nO\n\n O\nOOO\n O\n"
    assert question_about(text, parse_patterns).choices == ((3, 3), (7, 3))
    assert arts(parse_patterns(text, shape=(3, 3)))[:2] == ["###/.../###", "#../##./###"]


@pytest.mark.parametrize(
    "text",
    [(FOLDER / "named-rows.txt").read_text(), "up,1,1,0,0\ndown,0,0,1,1\nodd,1,0,1,0"],
)
def test_rows_that_each_have_a_name_are_asked_about(text):
    assert question_about(text, parse_patterns).choices == ((1, 4), (2, 2), (3, 4))
    patterns = parse_patterns(text, shape=(1, 4))
    assert (patterns.names, arts(patterns)) == (("up", "down", "odd"), ["##..", "..##", "#.#."])
    assert arts(parse_patterns(text, shape=(3, 4))) == ["##../..##/#.#."]


def test_each_size_of_a_table_may_have_a_line_of_its_own(tmp_path):
    weights, bias = read_weights(FOLDER / "weights-two-size-lines.txt")
    assert (weights.shape, weights[0].tolist(), bias) == ((6, 6), [0, 0, 0, 2, -2, 0], None)
    (tmp_path / "a.txt").write_text("3\n2\n1 5\n2 7\n4 4\n")
    assert read_samples(tmp_path / "a.txt").tolist() == [[1, 5], [2, 7], [4, 4]]
    (tmp_path / "a.txt").write_text("3\n1\n5\n2\n7\n8\n9\n")
    assert read_samples(tmp_path / "a.txt").ravel().tolist() == [3, 1, 5, 2, 7, 8, 9]


def test_a_mat_file_that_was_saved_as_ascii(tmp_path):
    samples = read_samples(FOLDER / "samples-as-text.mat")
    assert samples.tolist() == [[0.5, -1.25], [2, 0.75], [-1, 3], [0.25, 0]]
    np.savetxt(tmp_path / "a.mat", [[1, -1], [-1, 1]], "%16.7e")
    assert arts(read_patterns(tmp_path / "a.mat")) == ["#./.#"]
    assert read_weights(tmp_path / "a.mat")[0].tolist() == [[1, -1], [-1, 1]]


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ((FOLDER / "large-grid-size-line.txt").read_text(), "72x72"),
        (("#." * 33 + "#\n") * 67, "67x67"),
    ],
    ids=["size line", "bare"],
)
def test_a_grid_past_the_limit_is_refused_and_no_shape_is_asked_for(text, size):
    with pytest.raises(ReadError, match=f"^a grid of {size} is outside the limits, 1x2 to 64x64$"):
        parse_patterns(text)


def test_a_shape_that_would_be_refused_is_not_asked_for(tmp_path):
    (tmp_path / "a.txt").write_text("#.\n.#")
    (tmp_path / "b.txt").write_text("#..\n.#.\n..#")
    with pytest.raises(ReadError, match="3x3, but those before are 2x2") as caught:
        read_patterns(tmp_path)
    assert "give the shape" not in str(caught.value)


def test_otsus_threshold_weighs_each_class_by_its_size():
    # Between the classes, the variance is 0.052 for a split above 0.4, and 0.004 for one below it,
    # though the means are further apart there.
    lightness = np.repeat([0.0, 0.4, 0.85], [1, 49, 50])
    cells = from_brightness(lightness, None, two_levels=False)
    assert cells.tolist() == [1] * 50 + [-1] * 50
