"""Rows, columns and forms: what every page is laid out from."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Generic, TypeVar

from PySide6.QtCore import QByteArray, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QHBoxLayout,
    QLayout,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.preferences import preferences
from hebbpad.app.widgets.base.tab_order import order_tabs
from hebbpad.app.widgets.base.wheel import WheelNeedsFocus

GAP = 8
STRETCH = None

# A widget or layout, one with its stretch factor, or STRETCH for empty space.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | None
FormRow = tuple[str, QWidget] | QWidget


def fill(layout: QBoxLayout, items: tuple[Item, ...]) -> None:
    """Add `items` to the end of `layout`."""
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, stretch)
        else:
            layout.addWidget(part, stretch)


def row(*items: Item, gap: int = 4) -> QHBoxLayout:
    """Return a layout of `items` from left to right, `gap` pixels apart."""
    layout = QHBoxLayout()
    _arrange(layout, items, gap)
    return layout


def column(*items: Item, gap: int = 4) -> QVBoxLayout:
    """Return a layout of `items` from top to bottom, `gap` pixels apart."""
    layout = QVBoxLayout()
    _arrange(layout, items, gap)
    return layout


def even(*widgets: QWidget) -> QHBoxLayout:
    """Return a row of equally wide widgets."""
    return row(*((widget, 1) for widget in widgets), gap=GAP)


def form(*rows: FormRow) -> QFormLayout:
    """Return a form of these rows, whose fields take the spare width."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(5)
    layout.setRowWrapPolicy(QFormLayout.RowWrapPolicy.WrapLongRows)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for each in rows:
        add_row(layout, each)
    return layout


def add_row(layout: QFormLayout, line: FormRow) -> None:
    """Add a title with its field, or a widget that spans both columns, to a form."""
    if isinstance(line, tuple):
        layout.addRow(line[0], line[1])
    else:
        layout.addRow(line)


def holding(layout: QLayout) -> QWidget:
    """Return a plain widget that holds `layout`."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def _arrange(layout: QBoxLayout, items: tuple[Item, ...], gap: int) -> None:
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(gap)
    fill(layout, items)


class Split(QSplitter):
    """Areas with borders that can be dragged, and that stay where they were dragged.

    name: the key under which the borders are remembered.
    areas: each a widget, and its share of the room at first.
    down: the areas lie one above the other.
    """

    def __init__(self, name: str, *areas: tuple[QWidget, int], down: bool = False) -> None:
        super().__init__(Qt.Orientation.Vertical if down else Qt.Orientation.Horizontal)
        self.setChildrenCollapsible(False)
        self.setHandleWidth(GAP)
        self._key = f"borders/{name}"
        for widget, _ in areas:
            self.addWidget(widget)
        self.setSizes([1000 * share for _, share in areas])
        saved = preferences().value(self._key)
        if isinstance(saved, QByteArray):
            self.restoreState(saved)
        self.splitterMoved.connect(self._remember)

    def shift(self, pixels: int) -> None:
        """Move the first border, to make room for what has opened before it."""
        self.moveSplitter(self.sizes()[0] + pixels, 1)

    def _remember(self) -> None:
        preferences().setValue(self._key, self.saveState())


_Content = TypeVar("_Content", bound=QWidget)


class Lazy(QWidget, Generic[_Content]):
    """Builds its content when that is first needed, so that the window opens sooner."""

    def __init__(self, build: Callable[[], _Content]) -> None:
        super().__init__()
        self._build = build

    @cached_property
    def content(self) -> _Content:
        """The widget, which is built the first time that it is asked for."""
        content = self._build()
        self.setLayout(column(content))
        order_tabs(self)
        return content


@guarded
class _Tabs(QTabWidget):
    def sizeHint(self) -> QSize:
        """Qt would leave room for a bar that is hidden."""
        bar = self.tabBar()
        unused = bar.sizeHint().height() if bar.isHidden() else 0
        return super().sizeHint() - QSize(0, unused)


def tabs(name: str, pages: Mapping[str, QWidget]) -> QTabWidget:
    """Return tabs for `pages`, by their titles. `name` is the accessible name of the bar."""
    made = _Tabs(usesScrollButtons=False)
    made.tabBar().setAccessibleName(name)
    WheelNeedsFocus(made.tabBar())
    for title, page in pages.items():
        made.addTab(page, title)
        page.setContentsMargins(0, 6, 0, 0)
    return made
