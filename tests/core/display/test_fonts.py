import io
import warnings

import numpy as np
import pytest
from matplotlib.figure import Figure
from PIL import Image
from pypdf import PdfReader
from tiny_font import NAME, NO_FONT_HAS

from hebbpad.app.cli import main
from hebbpad.core import Memory, PatternSet, builtin_set, files
from hebbpad.core.base.notices import collected_notices
from hebbpad.core.display.views.chart import Chart, Series, Table, Tiles
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.experiments import confusion
from hebbpad.core.files.write.writers import write_view

GRIDS = builtin_set("textbook").grids
NAMED = PatternSet((NO_FONT_HAS, "b", "c"), GRIDS)
NOTICE = r"no installed font has, such as CJK UNIFIED IDEOGRAPH-96F6 \(U\+96F6\)"


pytestmark = pytest.mark.usefixtures("install_font")


def black_square_in(image):
    """The tiny font's glyph is solid, and the box of a missing one is not."""
    black = np.array(Image.open(image).convert("L")) < 40
    return np.lib.stride_tricks.sliding_window_view(black, (9, 9)).all(axis=(2, 3)).any()


def write_caption(text, path):
    write_view(Table((), ()), Tiles("", (Picture(-np.ones((2, 2))),), (text,)), path)


def test_a_new_font_is_used_as_soon_as_it_is_installed(tmp_path, install_font):
    with pytest.warns(UserWarning, match=NOTICE):
        write_caption(NO_FONT_HAS, tmp_path / "before.png")
    install_font()
    write_caption(NO_FONT_HAS, tmp_path / "after.png")
    assert not black_square_in(tmp_path / "before.png")
    assert black_square_in(tmp_path / "after.png")


def test_a_pdf_holds_the_font(tmp_path, install_font):
    install_font()
    files.write_weights(Memory(NAMED), tmp_path / "w.pdf", NAMED.names)
    fonts = PdfReader(tmp_path / "w.pdf").pages[0]["/Resources"]["/Font"].values()
    assert any(NAME in font["/BaseFont"] for font in fonts)


def test_a_font_without_outlines_or_a_damaged_one_is_passed_over(tmp_path, install_font):
    install_font(is_blank=True)
    (tmp_path / "fonts" / "damaged.ttf").write_bytes(b"no font")
    with pytest.warns(UserWarning, match=NOTICE):
        write_caption(NO_FONT_HAS, tmp_path / "a.png")


@pytest.mark.parametrize(
    "subject", [NAMED, Memory(NAMED).recall(GRIDS[0]), confusion(NAMED, flips=1, trials=1)]
)
def test_a_notebook_and_the_users_own_axes_get_the_font_or_a_warning(subject, install_font):
    for show in (subject._repr_html_, lambda: subject.plot(Figure().subplots())):
        with pytest.warns(UserWarning, match=NOTICE):
            show()
    install_font()
    # matplotlib itself warns of any glyph that it lacks.
    with warnings.catch_warnings(action="error"):
        subject._repr_html_()
        subject.plot(Figure().subplots()).figure.savefig(io.BytesIO())


def test_the_name_of_a_curve_gets_the_font(tmp_path, install_font):
    install_font()
    x = np.arange(3.0)
    chart = Chart(series=(Series(NO_FONT_HAS, x, x, 0), Series("b", x, -x, 1)))
    write_view(Table((), ()), [chart], tmp_path / "c.png")
    assert black_square_in(tmp_path / "c.png")


def test_an_animation_gives_one_notice_and_an_svg_none(tmp_path):
    files.write_weights(Memory(NAMED), tmp_path / "w.svg", NAMED.names)
    with pytest.warns(UserWarning, match=NOTICE) as notices:
        files.write_weights(Memory(NAMED), tmp_path / "w.gif", [NO_FONT_HAS] * 3)
    assert len(notices) == 1
    assert NO_FONT_HAS in (tmp_path / "w.svg").read_text("utf-8")


def test_characters_that_are_never_drawn_need_no_font(tmp_path):
    with collected_notices() as notices:
        write_caption("a\u200db\u2067c\U000e0100", tmp_path / "a.png")
    assert not notices


def test_the_command_line_says_what_it_could_not_draw(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files.write_patterns(NAMED, "p.txt")
    assert main(["weights", "p.txt", "-o", "w.png"]) == 0
    (line,) = capsys.readouterr().err.splitlines()
    assert line.startswith("hebbpad: The picture shows a box") and "U+96F6" in line
    assert (tmp_path / "w.png").exists()


def test_hebrew_runs_from_right_to_left(tmp_path):
    """The tall letter lamed is typed first, so it stands on the right."""
    write_view(Table((), ()), Tiles("ליייי", (), ()), tmp_path / "a.png")
    rows, cols = np.nonzero(np.array(Image.open(tmp_path / "a.png").convert("L")) < 128)
    assert cols[rows.argmin()] > (cols.min() + cols.max()) / 2
