"""Rows, columns and forms: what every page is laid out from."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Generic, TypeVar

from PySide6.QtCore import QByteArray, QEvent, QSize, Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QStackedWidget,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.preferences import preferences
from hebbpad.app.widgets.base.tab_order import comes_first, order_tabs
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.base.wheel import WheelNeedsFocus

GAP = 8
STRETCH = None
# The height of an area in a stack, in lines of text.
_STACKED_LINES = 32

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


@guarded
class Split(QSplitter):
    """Areas with borders that can be dragged, and that stay where they were dragged.

    Areas that do not fit side by side are stacked, so that a page never scrolls sideways.

    name: the key under which the borders are remembered.
    areas: each a widget, and its share of the room at first.
    down: the areas always lie one above the other.
    """

    def __init__(self, name: str, *areas: tuple[QWidget, int], down: bool = False) -> None:
        super().__init__(Qt.Orientation.Vertical if down else Qt.Orientation.Horizontal)
        self.setChildrenCollapsible(False)
        self.setHandleWidth(GAP)
        self._key = f"borders/{name}"
        self._is_down = down
        # While the areas are stacked: their order and their borders from before.
        self._unstacked: tuple[list[QWidget], QByteArray] | None = None
        for widget, _ in areas:
            self.addWidget(widget)
        self.setSizes([1000 * share for _, share in areas])
        saved = preferences().value(self._key)
        if isinstance(saved, QByteArray):
            self.restoreState(saved)
        self.splitterMoved.connect(self._remember)

    @property
    def width_side_by_side(self) -> int:
        """The least width at which nothing in it is stacked."""
        widths = [width_before_stacking(area) for area in self._shown_areas()]
        if self._is_down:
            return max(widths, default=0)
        return sum(widths) + GAP * (len(widths) - 1)

    def minimumSizeHint(self) -> QSize:
        least = super().minimumSizeHint()
        if self._is_down:
            return least
        widths = (_least_width(area) for area in self._shown_areas())
        least.setWidth(max(widths, default=0))
        if self._unstacked:
            least.setHeight(sum(self._stacked_height(area) + GAP for area in self._shown_areas()))
        return least

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.LayoutRequest) and not self._is_down:
            self._stack(self.isVisible() and self.width() < self.width_side_by_side)
        return super().event(event)

    def _stack(self, stacked: bool) -> None:
        if stacked and not self._unstacked:
            areas = self._areas()
            self._unstacked = areas, self.saveState()
            self._arrange(sorted(areas, key=comes_first, reverse=True))
            self.setOrientation(Qt.Orientation.Vertical)
            self.setSizes([self._stacked_height(area) for area in self._areas()])
            self.updateGeometry()
        elif self._unstacked and not stacked:
            areas, borders = self._unstacked
            self._unstacked = None
            self._arrange(areas)
            self.restoreState(borders)
            self.updateGeometry()

    def _arrange(self, areas: list[QWidget]) -> None:
        for index, area in enumerate(areas):
            self.insertWidget(index, area)

    def _areas(self) -> list[QWidget]:
        return [area for index in range(self.count()) if (area := self.widget(index))]

    def _shown_areas(self) -> list[QWidget]:
        return [area for area in self._areas() if area.isVisibleTo(self)]

    def _stacked_height(self, area: QWidget) -> int:
        """It must not follow the width, or a scroll bar could come and go for ever."""
        return max(area.minimumSizeHint().height(), em(self, _STACKED_LINES))

    def _remember(self) -> None:
        if not self._unstacked:
            preferences().setValue(self._key, self.saveState())


def width_before_stacking(widget: QWidget) -> int:
    """Return the least width at which `widget` has all its areas side by side."""
    if isinstance(widget, Split):
        return widget.width_side_by_side
    if isinstance(widget, QScrollArea | QStackedWidget):
        return _least_width(widget)
    splits = [split for split in widget.findChildren(Split) if split.isVisibleTo(widget)]
    return max([_least_width(widget), *(split.width_side_by_side for split in splits)])


def _least_width(widget: QWidget) -> int:
    return widget.minimumWidth() or widget.minimumSizeHint().width()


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
        """That of the first tab. Qt would take the largest, and leave room for a hidden bar."""
        bar = self.tabBar()
        first = self.widget(0)
        height = first.sizeHint().height() if first else 0
        if not bar.isHidden():
            height += bar.sizeHint().height()
        return QSize(super().sizeHint().width(), height)


def tabs(name: str, pages: Mapping[str, QWidget]) -> QTabWidget:
    """Return tabs for `pages`, by their titles. `name` is the accessible name of the bar."""
    made = _Tabs(usesScrollButtons=False)
    # Otherwise Tab would stop at a bar that is hidden.
    made.setFocusProxy(None)  # type: ignore[arg-type]
    made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    made.tabBar().setAccessibleName(name)
    WheelNeedsFocus(made.tabBar())
    for title, page in pages.items():
        made.addTab(page, title)
        page.setContentsMargins(0, 6, 0, 0)
    return made
