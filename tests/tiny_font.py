"""A font of one character, so that no test depends on which fonts are installed."""

from functools import partial

import pytest
from fontTools.fontBuilder import FontBuilder
from fontTools.pens.ttGlyphPen import TTGlyphPen

NAME = "Tiny"
NO_FONT_HAS = "零"


@pytest.fixture
def install_font(tmp_path, monkeypatch):
    """Leaves DejaVu as the only font. Gives a function that then installs the tiny one."""
    from matplotlib.font_manager import findSystemFonts, fontManager

    (folder := tmp_path / "fonts").mkdir()
    dejavu = [font for font in fontManager.ttflist if font.name == "DejaVu Sans"]
    monkeypatch.setattr(fontManager, "ttflist", dejavu)
    listed = partial(findSystemFonts, str(folder))
    monkeypatch.setattr("hebbpad.core.display.figures.fonts.findSystemFonts", listed)
    # Each test's font has a name of its own, as matplotlib remembers where a family is.
    return partial(write_font, folder / "tiny.ttf", f"{NAME} {tmp_path.name}")


def write_font(path, family, is_blank=False):
    """Its glyph is a solid square, or with `is_blank` has no outline, as in a colour font."""
    pen = TTGlyphPen(None)
    if not is_blank:
        pen.moveTo((0, 0))
        for corner in ((0, 900), (900, 900), (900, 0)):
            pen.lineTo(corner)
        pen.closePath()
    glyphs = {".notdef": TTGlyphPen(None).glyph(), "square": pen.glyph()}
    font = FontBuilder(1000)
    font.setupGlyphOrder(list(glyphs))
    font.setupCharacterMap({ord(NO_FONT_HAS): "square"})
    font.setupGlyf(glyphs)
    font.setupHorizontalMetrics(dict.fromkeys(glyphs, (1000, 0)))
    font.setupHorizontalHeader(ascent=900, descent=-100)
    font.setupNameTable({"familyName": family, "styleName": "Regular", "psName": NAME})
    font.setupOS2()
    font.setupPost()
    font.save(path)
