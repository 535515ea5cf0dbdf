import contextlib
import io
import json
import sys
import zipfile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from samples import LAYOUTS
from scipy.io import savemat

from hebbpad.core.base.grids import from_art, parse_shape, to_art
from hebbpad.core.files import ReadError, UnsaidError, parse_patterns, read_patterns, read_samples

EXPECTED = json.loads((LAYOUTS / "expected.json").read_text())
FJP = EXPECTED["art.txt"]["patterns"]
GRIDS = from_art(FJP, (6, 5))
FLAT = {"shape": (6, 5), "order": "row"}


def arts(patterns):
    return [to_art(grid) for grid in patterns.grids]


@pytest.mark.parametrize("name", [name for name in EXPECTED if "patterns" in EXPECTED[name]])
def test_layouts_found_in_coursework(name):
    expected = EXPECTED[name]
    words = expected.get("options", "").replace("--", "").split()
    options = dict(zip(words[::2], words[1::2], strict=True))
    if options:
        options["shape"] = parse_shape(options["shape"])
        with pytest.raises(UnsaidError, match="give the shape"):
            read_patterns(LAYOUTS / name)
    patterns = read_patterns(LAYOUTS / name, **options)
    assert arts(patterns) == expected["patterns"]
    if "names" in expected:
        assert list(patterns.names) == expected["names"]


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("bad-value.csv", "bad-value.csv: line 2: the value 7"),
        ("bad-mixed-sizes.txt", "line 8: this pattern is 3x3, but the first is 6x5"),
        ("bad-empty.txt", "holds no pattern"),
        ("missing.txt", "no such file"),
    ],
)
def test_bad_files_name_their_cause(name, message):
    with pytest.raises(ReadError, match=message):
        read_patterns(LAYOUTS / name)


@pytest.mark.parametrize("divider", ["\n\n", "\n==========\n", "\n\n\n"])
@pytest.mark.parametrize(
    ("dark", "white", "separator"),
    [(d, w, "") for d, w in ["#.", "10", "X-", "XO", "o.", "█░", "■□", "* ", "@_", "+-"]]
    + [("1", w, s) for w in ("0", "-1") for s in (" ", "   ", ",", ", ", ";", "\t", "|")]
    + [("#", ".", " "), ("1,0", "-1,0", ";"), ("+1", "−1", "\t"), ("TRUE", "FALSE", ",")]
    + [('"1"', '"0"', ","), ("x", "", ","), ("1.", "-1.", " "), ("X", "O", " ")],
)
def test_any_marks_separator_and_divider(dark, white, separator, divider):
    def drawn(art):
        rows = (separator.join(dark if c == "#" else white for c in row) for row in art.split("/"))
        return "\n".join(rows)

    text = divider.join(map(drawn, FJP))
    assert arts(parse_patterns(text)) == FJP
    assert arts(parse_patterns(f"Letters, set 2\n\n{text}\n\n".replace("\n", "\r\n"))) == FJP


@pytest.mark.parametrize(
    ("text", "options", "expected", "names"),
    [
        ("a\n###\n\n###\nb\n#\n#\n#\n", {}, ["###/.../###", "#../#../#.."], "ab"),
        ("a\n\n##\n#\n\nb\n#\n#\n##\n", {}, ["../##/#.", "#./#./##"], "ab"),
        ("##\n\n#\n\n#\n#\n#\n", {"shape": (3, 3)}, ["##./.../#..", "#../#../#.."], None),
        ("# #\n   \n###\n\n#  \n#  \n#  \n", {}, ["#.#/.../###", "#../#../#.."], None),
        ("--#\n---\n#--\n\n###\n---\n---", {}, ["..#/.../#..", "###/.../..."], None),
        ("X\n#.#\n.#.\nO\n###\n#.#\n", {}, ["#.#/.#.", "###/#.#"], "XO"),
        ("# one\n#.\n.#\n# two\n##\n..\n", {}, ["#./.#", "##/.."], ["one", "two"]),
        ("a    b\n#.#  ###\n.#.  #..\n", {}, ["#.#/.#.", "###/#.."], "ab"),
        (",1,0,,1,1\n,0,1,,0,0\n", {}, ["#./.#", "##/.."], None),
        ("[[1, 0, 1],\n [0, 1, 1]]", {}, ["#.#/.##"], None),
        (",0,1,2\n0,1,0,1\n1,0,1,0\n2,1,1,0\n", {}, ["#.#/.#./##."], None),
        ("2 3 2\n101\n010\n111\n000\n", {}, ["#.#/.#.", "###/..."], None),
        ("1,(1),1\n(1),1,1\n", {}, ["#.#/.##"], None),
        (
            "n,p3,p1,p2,p4,note\n-,-,-,-,-,-\nX,0,1,0,1,ok\nO,0,1,1,0,ok",
            {"shape": (2, 2), "order": "row"},
            ["#./.#", "##/.."],
            "XO",
        ),
        ("#  \n## \n", {"shape": (2, 3)}, ["#../##."], None),
        ("a = [1 -1; -1 1];\nb = [1 1;\n -1 -1];\n", {}, ["#./.#", "##/.."], "ab"),
        ("a = np.array([[1, 0], [0, 1]])", {}, ["#./.#"], "a"),
        (str(np.array([[[1, -1], [-1, 1]], [[1, 1], [-1, -1]]])), {}, ["#./.#", "##/.."], None),
        ("+---+\n|#  |\n|   |\n|###|\n+---+", {"shape": (3, 3)}, ["#../.../###"], None),
        ("|#  |\n|## |\n", {"shape": (2, 3)}, ["#../##."], None),
        (
            "Letter F by hand\n1 1 1 1\n1 0 0 0\n1 1 1 0",
            {},
            ["####/#.../###."],
            ["Letter F by hand"],
        ),
        ("Letter, by, me\n1,1,1,1\n1,0,0,0\n1,1,1,0", {}, ["####/#.../###."], None),
        ("p = [1 1 1; 1 -1 -1]';", {"shape": (3, 2)}, ["##/#./#."], "p"),
        ("p = [1 1 1; ...\n 1 -1 -1]; % top", {}, ["###/#.."], "p"),
        ("p = [1 1 ...\n -1 1];", {"shape": (2, 2), "order": "column"}, ["#./##"], "p"),
        ("[[[1,1,1],[1,0,0]],[[0,1,0],[1,1,1]]]", {}, ["###/#..", ".#./###"], None),
        (json.dumps([[[1, 0], [0, 1]], [[1, 1], [0, 0]]], indent=2), {}, ["#./.#", "##/.."], None),
        (repr(np.array([[1, -1], [-1, 1]], np.int8)), {}, ["#./.#"], None),
        ("###\n#..\nA\n\n.#.\n###\nB\n", {}, ["###/#..", ".#./###"], "AB"),
        ("* * *\n*\n* * *\n", {"shape": (3, 3)}, ["###/#../###"], None),
        ("a,b,c,label\n1,0,0,1\n0,1,0,0\n0,0,1,1", {}, ["#../.#./..#"], None),
        ("0,,\nx,x,x\nx,,x\n1,,\n,x,\n,x,x\n", {}, ["###/#.#", ".#./.##"], "01"),
        ("x,x\nx,\n,\n,x\nx,x\n\n\n", {}, ["##/#.", ".#/##"], None),
        ("## \n#  \n= \n # \n## \n", {}, ["##/#.", ".#/##"], None),
        ("1 1 1\n1 1 1\n", {}, ["###/###"], None),
        (
            "label,a,b,c,d\n1,1,0,0,1\n0,1,1,0,0\n",
            {"shape": (2, 2), "order": "row"},
            ["#./.#", "##/.."],
            "10",
        ),
        (
            "1,0,0,1,up\n1,1,0,0,top\n",
            {"shape": (2, 2), "order": "column"},
            ["#./.#", "#./#."],
            ["up", "top"],
        ),
        (
            "p,q\n1,1\n0,1\n0,0\n1,0\n",
            {"shape": (2, 2), "order": "row", "layout": "columns"},
            ["#./.#", "##/.."],
            "pq",
        ),
        ("cell,p,q\nr1c1,1,1\nr1c2,0,1\nr2c1,0,0\nr2c2,1,0\n", {}, ["#./.#", "##/.."], "pq"),
        ("1\n0\n0\n1\n", {"shape": (2, 2), "order": "row"}, ["#./.#"], None),
        ("p\n1001\nq\n1100\n", {"shape": (2, 2), "order": "row"}, ["#./.#", "##/.."], "pq"),
    ],
)
def test_harder_layouts(text, options, expected, names):
    patterns = parse_patterns(text, **options)
    assert arts(patterns) == expected
    if names:
        assert patterns.names == tuple(names)


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("1,0,1\n0,1\n1,0,1", {}, "line 2 has 2 cells, but line 1 has 3"),
        ("1,0,1\n0,,1\n1,0,1", {}, "line 2: cell 2 is empty"),
        ("7,0,1\n0,1,1\n1,0,1", {}, "line 1: the value 7"),
        ("1,0,1\n0,1,1\n1,0,NA", {}, "line 3: the value NA"),
        ("#.#.\n#?#.\n#.#.", {}, r"line 2: the value \?"),
        ("#..\n#.#\nabc\n#.#\n..#", {}, "line 3: “abc” is not a row"),
        ("#..\n#.#\n#ab", {}, "line 3: “#ab” is not a row"),
        ("#  \n## \n", {}, "every line ends in blanks"),
        ("x,x,x,x,x\nx,,,,\n,,,,\n,,,,\nx,,,,x\nx,x,x,x,x", {}, "empty rows may be white"),
        ("* * *\n*\n* * *\n", {}, "every second column is blank"),
        ("p = [1 0;\n 0 1;\n 7 1]", {}, "line 3: the value 7"),
        ("1,-1,1\n1,0,1", {}, "write white in one way"),
        ("0,1,1\n-1,1,1", {}, "write white in one way"),
        ("2 2 3\n#.\n.#\n\n##\n..", {}, "gives the sizes 2 2 3, but the file holds 2"),
        ("1,0,0,1,1,0,0,1,1\n" * 4, {}, "one grid or many patterns"),
        ("1,0,0,1", {"shape": (2, 2)}, "give the order"),
        ("1,0,0,1\n" * 4, {"shape": (2, 2), "order": "row"}, r"layout \(rows or columns\)"),
        ("#.\n.#\n\n##\n..", {"shape": (3, 3)}, "are 2x2, not 3x3"),
        (("#." * 33 + "\n") * 3, {}, "3x66 is outside the limits"),
        ("#.\n.#\n\n" * 2001, {}, "2,001 patterns are more than"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_and_doubts_are_named(text, options, message):
    with pytest.raises(ReadError, match=message):
        parse_patterns(text, **options)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_usual_encodings(tmp_path, encoding):
    (tmp_path / "a.txt").write_text("Größe\n#·\n·#\n", encoding)
    patterns = read_patterns(tmp_path / "a.txt")
    assert (patterns.names, arts(patterns)) == (("Größe",), ["#./.#"])


PIECES = [
    *'01#.x-=, ;\t\n\n\n"',
    "-1",
    "r1c1",
    "name:",
    "6 5",
    "2 2 2",
    "A",
    "7",
    "label",
    "\r",
    "²",
    "a = [",
    "[[",
    "]'",
    "...",
    *"]|",
]


@settings(max_examples=1500)
@given(
    text=st.lists(st.sampled_from(PIECES), max_size=40).map("".join) | st.text(max_size=30),
    options=st.sampled_from([{}, {"shape": (2, 2), "order": "row"}]),
)
def test_the_text_reader_raises_only_its_own_error(text, options):
    with contextlib.suppress(ReadError):
        patterns = parse_patterns(text, **options)
        assert len(patterns.names) == len(patterns.grids) > 0
        assert set(np.unique(patterns.grids)) <= {-1, 1}


def test_several_arrays_are_offered_by_name(tmp_path):
    np.savez(tmp_path / "a.npz", train=GRIDS, test=GRIDS[:1] > 0, count=3)
    with pytest.raises(UnsaidError, match=r"train \(3x6x5\), test \(1x6x5\).*give the array"):
        read_patterns(tmp_path / "a.npz")
    assert arts(read_patterns(tmp_path / "a.npz", array="test")) == FJP[:1]


def test_a_matlab_stack_may_run_along_either_end(tmp_path):
    savemat(tmp_path / "a.mat", {"P": np.moveaxis(GRIDS, 0, 2)})
    with pytest.raises(UnsaidError, match="give the shape"):
        read_patterns(tmp_path / "a.mat")
    assert arts(read_patterns(tmp_path / "a.mat", shape=(6, 5))) == FJP


def test_the_shape_picks_out_a_stack_along_the_last_axis(tmp_path):
    np.save(tmp_path / "a.npy", np.dstack(GRIDS[:2]))
    assert arts(read_patterns(tmp_path / "a.npy", shape=(6, 5))) == FJP[:2]


def test_a_thin_pen_stroke_survives_reduction():
    pixels = np.full((480, 400), 255, np.uint8)
    pixels[:444, 36:44] = pixels[436:444, 36:] = 0
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    assert arts(parse_patterns(file.getvalue(), shape=(6, 5))) == ["#..../" * 5 + "#####"]


def test_nothing_is_unpickled(tmp_path):
    np.save(tmp_path / "a.npy", GRIDS.astype(object))
    with pytest.raises(ReadError, match="allow_pickle=False"):
        read_patterns(tmp_path / "a.npy")


@pytest.mark.parametrize("name", ["stack.npy", "columns.mat", "transparent.png", "enlarged.jpg"])
def test_a_truncated_file_is_called_damaged(tmp_path, name):
    data = (LAYOUTS / name).read_bytes()
    (tmp_path / name).write_bytes(data[: len(data) * 6 // 10])
    with pytest.raises(ReadError, match="damaged"):
        read_patterns(tmp_path / name, **FLAT)


def test_a_library_that_does_not_load_is_not_blamed_on_the_file(tmp_path, monkeypatch):
    (tmp_path / "a.mat").write_bytes(b"MATLAB 5.0 MAT-file".ljust(200))
    monkeypatch.setitem(sys.modules, "scipy.io", None)
    with pytest.raises(ReadError, match=r"needs a library that does not load .*scipy"):
        read_patterns(tmp_path / "a.mat", **FLAT)


def test_limits_are_met_before_any_decoding(tmp_path):
    with (tmp_path / "big.txt").open("wb") as file:
        file.truncate(65 * 2**20)
    with zipfile.ZipFile(tmp_path / "big.npz", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.npy", bytes(65 * 2**20))
    savemat(tmp_path / "big.mat", {"P": np.zeros((3000, 3000))}, do_compression=True)
    (tmp_path / "big.pbm").write_bytes(b"P4 8000 7000\n")
    for name, message in [
        ("txt", "64 MB"),
        ("npz", "unpacked"),
        ("mat", "unpacked"),
        ("pbm", "56.0 mega"),
    ]:
        with pytest.raises(ReadError, match=message):
            read_patterns(tmp_path / f"big.{name}", **FLAT)


def test_a_folder_of_images_in_natural_order(tmp_path):
    for name, grid in zip(["p2.png", "p10.bmp", "p11.tif"], GRIDS, strict=True):
        Image.fromarray(np.where(grid > 0, 0, 255).astype(np.uint8)).save(tmp_path / name)
    (tmp_path / "README.txt").write_text("Three letters")
    patterns = read_patterns(tmp_path)
    assert (patterns.names, arts(patterns)) == (("p2", "p10", "p11"), FJP)


@pytest.mark.parametrize(
    ("dark", "white", "dtype"),
    [(150, 230, np.uint8), (9000, 60_000, np.uint16), (100, 101, np.uint8)],
)
def test_a_large_faint_or_deep_image_is_reduced(dark, white, dtype):
    pixels = np.where(GRIDS[1] > 0, dark, white).astype(dtype).repeat(37, 0).repeat(41, 1)
    Image.fromarray(pixels).save(file := io.BytesIO(), "PNG")
    assert arts(parse_patterns(file.getvalue(), shape=(6, 5))) == FJP[1:2]
    assert (
        parse_patterns(file.getvalue(), shape=(6, 5), threshold=0.1, invert=True).grids == 1
    ).all()


@pytest.mark.parametrize(
    "text",
    [
        "1.5,2\n-3,0.25\n",
        "My data 2\n\nx;y\n1,5;2\n-3;0,250\n;\n",
        "# x y\n1.5e0   2\n-3 .25",
        ",x,y\n0,1.5,2\n1,-3,0.25\n",
        'x,y\n"1,5",2\n-3,"0,25"',
    ],
)
def test_samples_as_people_save_them(tmp_path, text):
    (tmp_path / "a.csv").write_text(text)
    assert read_samples(tmp_path / "a.csv").tolist() == [[1.5, 2], [-3, 0.25]]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("a,b\nc,d", "no numbers"),
        ("1,2\n1,2", "constant"),
        ("1,2\n3,n/a", "line 2: “n/a” is not a number"),
        ("x,y\nNaN,2\n3,4\n5,6", "line 2: “NaN” is not a number"),
        ("x,y\n,2\n3,4\n5,6", "line 2: a value is missing"),
        ("1,2\n3", "line 2: it has 1 values"),
        ("1,234;2\n3;4", "may mean 1234 or 1.234"),
    ],
)
def test_bad_samples_are_named(tmp_path, text, message):
    (tmp_path / "a.csv").write_text(text)
    with pytest.raises(ReadError, match=message):
        read_samples(tmp_path / "a.csv")
