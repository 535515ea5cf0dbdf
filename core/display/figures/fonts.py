"""Installed fonts for the characters that a figure's own font lacks, such as Chinese ones.

matplotlib falls back only on the fonts that a text names, so each text is given the ones it needs.
"""

import unicodedata
from collections.abc import Iterator, Set
from contextlib import suppress
from functools import lru_cache

from matplotlib.artist import Artist
from matplotlib.axis import Axis
from matplotlib.font_manager import FontEntry, findSystemFonts, fontManager, weight_dict
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text

from hebbpad.core.base.notices import give_notice

# Many fonts have Chinese characters, some in unusual forms. These are each system's usual ones.
_PREFERRED = ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "Hiragino Sans GB")
_REGULAR_WEIGHT = 400
# What matplotlib raises for a font file that is gone, is damaged, or has only bitmaps.
_UNUSABLE = (OSError, RuntimeError, ValueError)


def supply_fonts(artist: Artist) -> set[str]:
    """Add fonts to the texts in `artist` that need them. Return the characters that none has."""
    missing = set()
    for text in _texts_in(artist):
        if not text.get_text().isascii():
            missing |= _supply_text(text)
    return missing


def report_missing(characters: Set[str]) -> None:
    """Give notice of these `characters`, if there are any, which no installed font has."""
    if not characters:
        return
    # By its name, since the character itself would be a box in the message too.
    first = min(characters)
    example = f"{unicodedata.name(first, 'the character')} (U+{ord(first):04X})"
    notice = (
        f"The picture shows a box for each character that no installed font has, such as {example}."
        " Install a font for that script, and make the picture again."
    )
    give_notice(notice)


def _texts_in(artist: Artist) -> Iterator[Text]:
    """Unlike `findobj`, this skips an axis that is switched off, whose ticks are slow to make."""
    if isinstance(artist, Text):
        yield artist
    elif not isinstance(artist, Axis) or artist.axes.axison:
        for child in artist.get_children():
            yield from _texts_in(child)


def _supply_text(text: Text) -> set[str]:
    missing = set(filter(_is_visible, text.get_text()))
    for family in text.get_fontfamily():
        # A copy for each, since `findfont` keeps what it is given as a key of its cache.
        properties = text.get_fontproperties().copy()
        properties.set_family(family)
        path = fontManager.findfont(properties)
        missing -= _drawn_by(path.path, path.face_index, frozenset(missing))
    if missing:
        missing = _add_fallbacks(text, missing)
    if missing and _register_new_fonts():
        missing = _add_fallbacks(text, missing)
    return missing


def _is_visible(character: str) -> bool:
    """Spaces, joiners and the like are laid out without a glyph of their own."""
    category = unicodedata.category(character)
    if category in ("Cc", "Cf") or category.startswith("Z"):
        return False
    return "VARIATION SELECTOR" not in unicodedata.name(character, "")


def _add_fallbacks(text: Text, missing: set[str]) -> set[str]:
    """Add as few fonts as will do, so that a word is in one style. Return what is still missing."""
    # A font of last resort has a box for every character.
    fonts = [font for font in fontManager.ttflist if "LastResort" not in font.name.replace(" ", "")]
    fonts.sort(key=_rank)
    while missing:
        family, drawn = _best_font(fonts, frozenset(missing))
        if not drawn:
            break
        text.set_fontfamily([*text.get_fontfamily(), family])
        missing = missing - drawn
    return missing


def _rank(font: FontEntry) -> tuple[bool, int, bool, bool, str]:
    """Upright fonts of regular weight come first, and among them those without serifs."""
    weight = weight_dict[font.weight] if isinstance(font.weight, str) else font.weight
    return (
        font.style != "normal",
        abs(weight - _REGULAR_WEIGHT),
        font.name not in _PREFERRED,
        "Sans" not in font.name,
        font.name,
    )


def _best_font(fonts: list[FontEntry], wanted: frozenset[str]) -> tuple[str, frozenset[str]]:
    """The first family that draws the most of the `wanted` characters, and those that it draws."""
    best: tuple[str, frozenset[str]] = ("", frozenset())
    tried = set()
    for font in fonts:
        # A text names only a family, and gets its regular face. That is the first one here.
        if font.name in tried:
            continue
        tried.add(font.name)
        drawn = _drawn_by(font.fname, font.index, wanted)
        if len(drawn) > len(best[1]):
            best = font.name, drawn
        if drawn == wanted:
            break
    return best


@lru_cache(maxsize=8192)
def _drawn_by(path: str, face_index: int, characters: frozenset[str]) -> frozenset[str]:
    """Those of the `characters` for which the font has an outline. A colour font may have none."""
    drawn = set()
    with suppress(*_UNUSABLE):
        font = FT2Font(path, face_index=face_index)
        for character in characters:
            if glyph := font.get_char_index(ord(character)):
                font.load_glyph(glyph)
                if font.get_path()[0].size:
                    drawn.add(character)
    return frozenset(drawn)


def _register_new_fonts() -> bool:
    """matplotlib lists the fonts only once, when it is first run. Return whether there are more."""
    count = len(fontManager.ttflist)
    known = {font.fname for font in fontManager.ttflist}
    for path in sorted(set(findSystemFonts()) - known):
        with suppress(*_UNUSABLE):
            fontManager.addfont(path)
    return len(fontManager.ttflist) > count
