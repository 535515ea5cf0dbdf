"""Makes Tab follow the layout, whatever order the controls were made in."""

from collections.abc import Iterator
from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLayout, QScrollArea, QSplitter, QTabWidget, QWidget


def order_tabs(window: QWidget) -> None:
    """Make Tab go through the controls in `window` in the order in which they are laid out."""
    for first, second in pairwise(_controls(window)):
        QWidget.setTabOrder(first, second)


def put_first(widget: QWidget) -> None:
    """Make Tab reach what is in `widget` before its neighbours, wherever it is laid out."""
    widget.setProperty("comesFirst", True)


def comes_first(part: QWidget | QLayout) -> bool:
    """Return whether `part` has been put before its neighbours."""
    return bool(part.property("comesFirst"))


def laid_out_in(layout: QLayout) -> list[QWidget | QLayout]:
    """Return the widgets and layouts that `layout` holds, in its order.

    `itemAt` would be simpler, but PySide keeps each item's wrapper after Qt has deleted the item,
    and crashes once another object takes its address.
    """
    owner = layout.parentWidget()
    children = owner.children() if owner else []
    candidates: list[QWidget | QLayout] = [each for each in children if isinstance(each, QWidget)]
    candidates += [each for each in layout.children() if isinstance(each, QLayout)]
    by_index = {layout.indexOf(each): each for each in candidates}
    return [by_index[index] for index in sorted(by_index) if index >= 0]


def _controls(part: QWidget | QLayout) -> Iterator[QWidget]:
    """Yield the widgets in `part` that Tab can reach, in the order of the layout."""
    if isinstance(part, QWidget) and part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
        return
    for inner in sorted(_parts(part), key=comes_first, reverse=True):
        yield from _controls(inner)


def _parts(part: QWidget | QLayout) -> list[QWidget | QLayout]:
    """Return the widgets and layouts that lie directly inside `part`."""
    inner: list[QWidget | QLayout | None]
    if isinstance(part, QTabWidget):
        inner = [part.tabBar(), *(part.widget(index) for index in range(part.count()))]
    elif isinstance(part, QSplitter):
        inner = [part.widget(index) for index in range(part.count())]
    elif isinstance(part, QScrollArea):
        inner = [part.widget()]
    elif isinstance(part, QLayout):
        return laid_out_in(part)
    elif part.layout():
        inner = [part.layout()]
    else:
        inner = [child for child in part.children() if isinstance(child, QWidget)]
    return [each for each in inner if each]
