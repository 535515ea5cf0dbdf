"""Cards, labels, buttons and rows: what every page is laid out from."""

from collections.abc import Callable
from html import escape

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QMenu,
    QSizePolicy,
    QTextBrowser,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from hebbpad.app.theme import em, set_icon
from hebbpad.app.widgets.guard import guarded
from hebbpad.app.widgets.textboxes import commit_typing

GAP = 8
STRETCH = None

# A widget or layout, one with its stretch factor, or STRETCH for empty space.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None


def sentence(text: object) -> str:
    """A message from `core` with a capital and a full stop."""
    words = str(text)
    return words[:1].upper() + words[1:] + ("" if words.endswith(".") or not words else ".")


def plain_tip(text: str) -> str:
    """A tooltip that shows `text` as it is, where Qt would guess at markup."""
    return f"<qt>{escape(text)}</qt>"


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def named(widget: QWidget, name: str, tip: str = "") -> None:
    widget.setAccessibleName(name)
    widget.setToolTip(tip or name)


def fill(layout: QBoxLayout, items: tuple[Item, ...]) -> None:
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)


def row(*items: Item, gap: int = 4) -> QHBoxLayout:
    layout = QHBoxLayout()
    _arrange(layout, items, gap)
    return layout


def column(*items: Item, gap: int = 4) -> QVBoxLayout:
    layout = QVBoxLayout()
    _arrange(layout, items, gap)
    return layout


def even(*widgets: QWidget) -> QHBoxLayout:
    """A row of equally wide widgets."""
    return row(*((widget, 1) for widget in widgets), gap=GAP)


def form(*rows: tuple[str, QWidget] | QWidget) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(5)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for each in rows:
        if isinstance(each, tuple):
            layout.addRow(each[0], each[1])
        else:
            layout.addRow(each)
    return layout


def holding(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _arrange(layout: QBoxLayout, items: tuple[Item, ...], gap: int) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(gap)
    fill(layout, items)


class Card(QFrame):
    """A titled panel. `beside` goes on the title's line."""

    def __init__(self, title: str = "", *beside: Item) -> None:
        super().__init__()
        self._layout = QVBoxLayout(self)
        self._layout.setContentsMargins(GAP, GAP - 2, GAP, GAP)
        self._layout.setSpacing(5)
        if title:
            self.heading = label(title, "heading")
            self._layout.addLayout(row(self.heading, *(beside or (STRETCH,))))

    def add(self, *items: Item) -> "Card":
        fill(self._layout, items)
        return self


@guarded
class Caption(QLabel):
    """Plain text in a fixed number of lines, so that changing it never moves the layout."""

    def __init__(
        self,
        lines: int = 1,
        role: str = "muted",
        align: Qt.AlignmentFlag = Qt.AlignmentFlag.AlignLeft,
    ) -> None:
        super().__init__()
        self.setProperty("role", role)
        self._lines, self._align, self._text = lines, align, ""
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def text(self) -> str:
        return self._text

    def setText(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self.setToolTip(plain_tip(text) if text else "")
            self.update()

    def sizeHint(self) -> QSize:
        return QSize(0, self.fontMetrics().lineSpacing() * self._lines + 2)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def paintEvent(self, event: QPaintEvent) -> None:
        room = self.width() if self._lines == 1 else int(self.width() * (self._lines - 0.35))
        text = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, room)
        one_line = Qt.AlignmentFlag.AlignVCenter
        flags = self._align | (one_line if self._lines == 1 else Qt.TextFlag.TextWordWrap)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), flags, text)


def button(
    source: QAction | Callable[[], object],
    text: str = "",
    icon: str = "",
    name: str = "",
    primary: bool = False,
    flat: bool = False,
    wide: bool = False,
) -> QToolButton:
    """A button for a command or a function. It shows `text` and `icon`, whichever are given."""
    made = QToolButton()
    made.setText(text)
    made.setProperty("primary", primary)
    made.setProperty("flat", flat)
    styles = Qt.ToolButtonStyle
    with_text = styles.ToolButtonTextBesideIcon if icon else styles.ToolButtonTextOnly
    made.setToolButtonStyle(with_text if text else styles.ToolButtonIconOnly)
    across = QSizePolicy.Policy.Expanding if wide else QSizePolicy.Policy.Fixed
    made.setSizePolicy(across, QSizePolicy.Policy.Fixed)
    if icon:
        set_icon(made, icon)
    if isinstance(source, QAction):
        named(made, name or source.iconText(), source.toolTip())
        made.clicked.connect(source.trigger)
        made.setEnabled(source.isEnabled())
        source.enabledChanged.connect(made.setEnabled)
    else:
        named(made, name or text)
        made.clicked.connect(commit_typing)
        made.clicked.connect(lambda: source())
    return made


def menu_button(menu: QMenu, text: str, name: str, wide: bool = False) -> QToolButton:
    made = button(lambda: None, f"{text} ▾", name=name, wide=wide)
    made.setMenu(menu)
    made.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return made


@guarded
class ToolRows(QWidget):
    """Rows of controls, each one button high, so that the grids above them line up across cards."""

    def __init__(self, *rows: QWidget | QLayout) -> None:
        super().__init__()
        self._count = len(rows)
        self.setLayout(column(*((each, 1) for each in rows), gap=3))
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(em(self, 9.7), self._count * (max(em(self, 1), 16) + 13))

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint().expandedTo(super().minimumSizeHint())


class Fold(QWidget):
    """Rare settings, folded away behind their title."""

    def __init__(self, title: str, content: QLayout) -> None:
        super().__init__()
        self._content = holding(content)
        self._content.hide()
        self._toggle = button(self._flip, title, "closed", flat=True)
        self.setLayout(column(self._toggle, self._content))

    def _flip(self) -> None:
        self._content.setVisible(self._content.isHidden())
        set_icon(self._toggle, "closed" if self._content.isHidden() else "open")


@guarded
class RichText(QTextBrowser):
    """Typeset text on a card. It keeps its scroll position when the text changes."""

    def __init__(self, name: str, large: bool = False) -> None:
        super().__init__()
        self._large = large
        self.setAccessibleName(name)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.viewport().setAutoFillBackground(False)
        self.document().setDocumentMargin(0)

    def sizeHint(self) -> QSize:
        return QSize(100, self.fontMetrics().lineSpacing() * 4 + 24)

    def show_html(self, html: str) -> None:
        position = self.verticalScrollBar().value()
        self.setHtml(f"<body style='font-size:large'>{html}</body>" if self._large else html)
        self.verticalScrollBar().setValue(position)
