"""Light and dark colours, text size and icons."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from functools import cache
from importlib.resources import files
from string import Template

from PySide6.QtCore import Qt, SignalInstance
from PySide6.QtGui import QColor, QFont, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QAbstractButton, QApplication, QWidget

from hebbpad.core.display.views.chart import DARK_SERIES_COLORS, SERIES_COLORS

THEMES = ("system", "light", "dark", "high contrast")

# The sizes of type, beside the usual one: a page's question, and its answer or an equation.
TYPE_SCALE = {"question": 1.5, "headline": 1.3}

_LARGE_TEXT = 1.35
_ICON_PIXELS = 64
# Qt shades a field's border from the ground, which leaves none on pure black.
_HIGH_CONTRAST_FIELDS = """
QLineEdit, QComboBox, QAbstractSpinBox, QAbstractItemView, QMenu { border: 1px solid $text; }
QLineEdit, QComboBox, QAbstractSpinBox { padding: 2px; }
"""
_KNOWS_CONTRAST = hasattr(Qt, "ContrastPreference")


@dataclass(frozen=True)
class Colors:
    """A theme's colours, by their use.

    `ink` and `paper` are a dark cell and a white one, which they stay in both themes.

    A hue has one meaning. Violet, the `accent`, is what is selected or can be pressed. Orange is a
    positive number and blue a negative one. Green is right, and red is wrong.
    """

    window: str
    card: str
    base: str
    button: str
    border: str
    text: str
    muted: str
    faint: str
    accent: str
    on_accent: str
    tint: str
    good: str
    bad: str
    ink: str
    paper: str


LIGHT = Colors(
    window="#eef0f4",
    card="#ffffff",
    base="#ffffff",
    button="#f7f8fa",
    border="#d0d5dd",
    text="#1b2029",
    muted="#586170",
    faint="#a3aab6",
    accent="#5f3dc4",
    on_accent="#ffffff",
    tint="#eee9fb",
    good="#14753b",
    bad="#c22a1e",
    ink="#20252e",
    paper="#ffffff",
)
DARK = Colors(
    window="#181b21",
    card="#252a33",
    base="#1b1f26",
    button="#323945",
    border="#454d5b",
    text="#e8ebf0",
    muted="#a8b1bf",
    faint="#6c7583",
    accent="#b9a1fc",
    on_accent="#170f2e",
    tint="#3a3457",
    good="#62d08c",
    bad="#ff8a7e",
    ink="#0b0d11",
    paper="#dfe3ea",
)


@dataclass
class _Current:
    """What was applied last. `font` is the platform's own, before any enlargement."""

    colors: Colors = LIGHT
    look: tuple[Colors, bool] | None = None
    font: QFont | None = None


_current = _Current()


def colors() -> Colors:
    """Return the colours of the present theme."""
    return _current.colors


def series_color(index: int | None) -> QColor:
    """Return the colour of the curve with this index, or for None the colour of text."""
    if index is None:
        return QColor(colors().text)
    series = DARK_SERIES_COLORS if _is_dark(QColor(colors().card)) else SERIES_COLORS
    return QColor(series[index % len(series)])


@cache
def text_color_on(red: int, green: int, blue: int) -> QColor:
    """Return black or white, whichever has more contrast on this fill. That is 4.58 at least."""
    fill = QColor(red, green, blue)
    return max(QColor("black"), QColor("white"), key=lambda text: contrast(text, fill))


def contrast(one: QColor, other: QColor) -> float:
    """Return the contrast ratio of two colours, from 1 to 21, as WCAG 2 defines it."""
    darker, lighter = sorted(map(_luminance, (one, other)))
    return (lighter + 0.05) / (darker + 0.05)


def _luminance(color: QColor) -> float:
    red, green, blue = (
        share / 12.92 if share <= 0.04045 else ((share + 0.055) / 1.055) ** 2.4
        for share in (color.redF(), color.greenF(), color.blueF())
    )
    return float(0.2126 * red + 0.7152 * green + 0.0722 * blue)


def apply_theme(theme: str, large_text: bool) -> None:
    """Restyle every window in one of `THEMES`, with large text or the usual.

    The colours are set one by one, since Qt's own scheme cannot be set on every platform.
    """
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    chosen = _colors_of(theme)
    if _current.look == (chosen, large_text):
        return
    if _current.font is None:
        app.setStyle("Fusion")
        # Otherwise the style sheet keeps a card's larger font from reaching what is on it.
        app.setAttribute(Qt.ApplicationAttribute.AA_UseStyleSheetPropagationInWidgetStyles)
        _current.font = app.font()
    _current.colors = chosen
    _current.look = chosen, large_text
    font = QFont(_current.font)
    font.setPointSizeF(font.pointSizeF() * (_LARGE_TEXT if large_text else 1))
    app.setFont(font)
    app.setPalette(_palette(chosen))
    sizes = {role: f"{font.pointSizeF() * scale:.1f}pt" for role, scale in TYPE_SCALE.items()}
    sheet = _resource("style.qss")
    if chosen.border == chosen.text:
        sheet += _HIGH_CONTRAST_FIELDS
    app.setStyleSheet(Template(sheet).substitute(asdict(chosen) | sizes))
    for window in app.topLevelWidgets():
        for owner in window.findChildren(QAbstractButton):
            if name := owner.property("iconName"):
                set_icon(owner, name)


def system_look_signals() -> list[SignalInstance]:
    """Return the signals by which the system tells of a change of its colours or its contrast."""
    hints = QApplication.styleHints()
    if not _KNOWS_CONTRAST:
        return [hints.colorSchemeChanged]
    return [hints.colorSchemeChanged, hints.accessibility().contrastPreferenceChanged]


def high_contrast(ground: QColor, text: QColor) -> Colors:
    """Return a theme in which all text and all borders have the colour `text`, on one `ground`."""
    usual = DARK if _is_dark(ground) else LIGHT
    grounds = dict.fromkeys(("window", "card", "base", "button", "on_accent"), ground.name())
    lines = dict.fromkeys(("text", "muted", "border"), text.name())
    return replace(usual, **grounds, **lines, faint=usual.muted, ink="#000000", paper="#ffffff")


def _colors_of(theme: str) -> Colors:
    if theme == "high contrast":
        return high_contrast(QColor("black"), QColor("white"))
    if theme == "system" and _system_wants_contrast():
        return high_contrast(*_system_ground_and_text())
    system_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if theme == "dark" or (theme == "system" and system_dark) else LIGHT


def _system_wants_contrast() -> bool:
    hints = QApplication.styleHints()
    if _KNOWS_CONTRAST:
        return hints.accessibility().contrastPreference() == Qt.ContrastPreference.HighContrast
    # Before Qt 6.10, only Windows tells: under a contrast theme it is neither light nor dark.
    is_unknown = hints.colorScheme() == Qt.ColorScheme.Unknown
    return QApplication.platformName() == "windows" and is_unknown


def _system_ground_and_text() -> tuple[QColor, QColor]:
    """The user may have chosen these, and Hebbpad's own palette lies over them."""
    own = QApplication.palette()
    QApplication.setPalette(QPalette())
    system = QApplication.palette()
    QApplication.setPalette(own)
    return system.color(QPalette.ColorRole.Base), system.color(QPalette.ColorRole.Text)


def _is_dark(color: QColor) -> bool:
    return color.lightness() < 128


@contextmanager
def styled_afterwards() -> Iterator[None]:
    """Take the style sheet off while the first window is built, so that it opens sooner.

    Under a style sheet, a widget is restyled each time that it gets a new parent.
    """
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if app.topLevelWidgets():
        yield
        return
    sheet = app.styleSheet()
    app.setStyleSheet("")
    try:
        yield
    finally:
        app.setStyleSheet(sheet)


def set_icon(owner: QAbstractButton, name: str) -> None:
    """Give `owner` an icon that follows the theme."""
    owner.setProperty("iconName", name)
    owner.setIcon(_icon(name, colors().on_accent if owner.property("primary") else colors().text))


def app_icon() -> QIcon:
    """Return the program's icon."""
    return QIcon(_rendered(_resource("icon.svg"), 128))


def em(widget: QWidget, count: float) -> int:
    """Return the pixels in `count` lines of the widget's text."""
    return round(widget.fontMetrics().height() * count)


@cache
def _resource(name: str) -> str:
    return (files("hebbpad.resources") / name).read_text("utf-8")


@cache
def _icon(name: str, color: str) -> QIcon:
    shapes = json.loads(_resource("icons.json"))[name]
    svg = (
        f"<svg viewBox='0 0 16 16' color='{color}' fill='none' stroke='{color}' stroke-width='1.4' "
        f"stroke-linecap='round' stroke-linejoin='round'>{shapes}</svg>"
    )
    return QIcon(_rendered(svg, _ICON_PIXELS))


def _rendered(svg: str, pixels: int) -> QPixmap:
    pixmap = QPixmap(pixels, pixels)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(svg.encode()).render(painter)
    return pixmap


def _palette(chosen: Colors) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(chosen.button), QColor(chosen.window))
    color_of_role = {
        role.WindowText: chosen.text,
        role.Text: chosen.text,
        role.ButtonText: chosen.text,
        role.ToolTipText: chosen.text,
        role.PlaceholderText: chosen.muted,
        role.Highlight: chosen.accent,
        role.Accent: chosen.accent,
        role.Link: chosen.accent,
        role.AlternateBase: chosen.button,
    }
    for each, color in color_of_role.items():
        palette.setColor(each, QColor(color))
    palette.setColor(role.Base, QColor(chosen.base))
    palette.setColor(role.HighlightedText, QColor(chosen.on_accent))
    for each in (role.WindowText, role.Text, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(chosen.faint))
    return palette
