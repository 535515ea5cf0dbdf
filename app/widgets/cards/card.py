"""Cards, which every page is made of, and the ways that they put rare controls away."""

from collections.abc import Iterable
from typing import Self

from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QAction, QContextMenuEvent, QFont, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QFrame,
    QLayout,
    QMenu,
    QScrollArea,
    QSizePolicy,
    QSlider,
    QToolButton,
    QWidget,
)

from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import GAP, STRETCH, Item, column, fill, holding, row
from hebbpad.app.widgets.base.preferences import preferences
from hebbpad.app.widgets.base.text import label
from hebbpad.app.widgets.base.theme import em, set_icon
from hebbpad.app.widgets.controls.buttons import button, menu_button


@guarded
class Card(QFrame):
    """A titled panel. `beside` goes on the title's line.

    A right click opens its menu, and so does a button if the card has commands of its own.
    """

    def __init__(self, title: str, *beside: Item, titled: bool = True) -> None:
        super().__init__()
        #: The heading without its number.
        self.title = title.lstrip("0123456789 ")
        self.menu = QMenu(self)
        self.heading = label(title, "heading")
        self.menu_button = menu_button(self.menu, "", f"{self.title} menu")
        self.menu_button.hide()
        if not titled:
            self.heading.hide()
        middle = beside or (STRETCH,)
        self._layout = column(row(self.heading, *middle, self.menu_button), gap=5)
        self._layout.setContentsMargins(GAP, GAP - 2, GAP, GAP)
        self.setLayout(self._layout)
        # The titles of cards side by side line up, whichever of them have a button.
        self.heading.setMinimumHeight(self.menu_button.sizeHint().height())

    def add(self, *items: Item) -> Self:
        """Put these items under what the card already holds, and return the card."""
        fill(self._layout, items)
        return self

    def set_stretch(self, part: QWidget, stretch: int) -> None:
        """Give a part that was added another share of the spare height."""
        self._layout.setStretchFactor(part, stretch)

    def offer(self, *groups: Iterable[QAction]) -> None:
        """Put commands in the card's menu, a line after each group."""
        for group in groups:
            self.menu.addActions(list(group))
            self.menu.addSeparator()
        self.menu_button.show()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.menu.popup(event.globalPos())


class CardGroup(QFrame):
    """One panel on which the cards in `layout` lie without frames of their own."""

    def __init__(self, layout: QLayout) -> None:
        super().__init__()
        self.setLayout(layout)


class Extras(QAction):
    """A switch that shows more controls. What the user opens is open at the next start too.

    While a lesson sets it, nothing that is done with it is remembered.
    """

    def __init__(self, text: str, key: str, parent: QWidget) -> None:
        super().__init__(text, parent)
        self._key = f"open/{key}"
        self._parts: list[QWidget] = []
        self._is_needed = False
        # The choice that stands in for the user's own, while a lesson sets the switch.
        self._user_choice: bool | None = None
        self.setCheckable(True)
        self.setChecked(self._chosen)
        self.toggled.connect(self._remember)

    def showing(self, part: QWidget | QLayout) -> QWidget:
        """Make `part` visible only while this switch is on, and return it as a widget."""
        widget = part if isinstance(part, QWidget) else holding(part)
        if not self.isChecked():
            widget.hide()
        self.toggled.connect(widget.setVisible)
        self._parts.append(widget)
        return widget

    def fold_button(self, text: str) -> QToolButton:
        """Return a flat button for this switch, whose arrow shows whether it is on."""
        made = button(self, text, "closed", name=text, flat=True)

        def turn_arrow() -> None:
            set_icon(made, "open" if self.isChecked() else "closed")

        self.toggled.connect(turn_arrow)
        turn_arrow()
        return made

    def call_for(self, needed: bool) -> None:
        """Show the controls while they are `needed` or in use, even if the user has not asked.

        Only the user's own choice is remembered.
        """
        self._is_needed = needed
        focus = QApplication.focusWidget()
        self._show(needed or self._chosen or (focus is not None and self.holds(focus)))

    def holds(self, widget: QWidget) -> bool:
        """Whether `widget` is among the controls that this switch shows."""
        return any(part.isAncestorOf(widget) for part in self._parts)

    def show_for_lesson(self, shown: bool) -> None:
        """Show or hide the controls for a lesson, until `restore_user_choice` is called."""
        self._user_choice = shown
        self._show(self._is_needed or shown)

    def restore_user_choice(self) -> None:
        """Show the controls as the user had them before the lesson."""
        if self._user_choice is not None:
            self._user_choice = None
            self._show(self._is_needed or self._chosen)

    @property
    def _chosen(self) -> bool:
        if self._user_choice is None:
            return bool(preferences().value(self._key, False, bool))
        return self._user_choice

    def _show(self, shown: bool) -> None:
        if shown != self.isChecked():
            chosen = self._chosen
            self.setChecked(shown)
            self._remember(chosen)

    def _remember(self, checked: bool) -> None:
        if self._user_choice is None:
            preferences().setValue(self._key, checked)
        else:
            self._user_choice = checked


class Fold(QWidget):
    """Settings behind their title. They scroll where they do not fit."""

    def __init__(self, title: str, content: QLayout) -> None:
        super().__init__()
        self.switch = Extras(title, title, self)
        settings = self.switch.showing(Scroller(holding(content)))
        self.setLayout(column(self.switch.fold_button(title), (settings, 1)))


@guarded
class Scroller(QScrollArea):
    """An area that is as high as its content where there is room, and otherwise scrolls."""

    def __init__(self, content: QWidget) -> None:
        super().__init__(widgetResizable=True)
        self._content = content
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setWidget(content)
        for each in (content, self.viewport()):
            each.setAutoFillBackground(False)

    def sizeHint(self) -> QSize:
        wrapped = self._content.heightForWidth(max(self.width(), self.minimumSizeHint().width()))
        return QSize(0, max(wrapped, self._content.minimumSizeHint().height()))

    def minimumSizeHint(self) -> QSize:
        bar = self.verticalScrollBar().sizeHint().width()
        return QSize(self._content.minimumSizeHint().width() + bar, em(self, 4))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.updateGeometry()
        return super().viewportEvent(event)


_WITH_ICON = Qt.ToolButtonStyle.ToolButtonTextBesideIcon
_WITHOUT_ICON = Qt.ToolButtonStyle.ToolButtonTextOnly
# The size of the text and whether there are icons, from the widest look to the narrowest.
_BUTTON_LOOKS = ((1, True), (0.9, True), (1, False), (0.85, False), (0.7, False))


@guarded
class ToolRow(QWidget):
    """One line of controls, always equally high, so that the grids above line up across cards."""

    def __init__(self, *items: Item) -> None:
        super().__init__()
        self.setLayout(row(*items, gap=2))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def sizeHint(self) -> QSize:
        return QSize(0, max(em(self, 1), 16) + 11)

    def minimumSizeHint(self) -> QSize:
        return self.sizeHint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where the line is too short, its icons go and its words shrink. Nothing is cut."""
        buttons = self.findChildren(QToolButton)
        room = self.width() - len(self.findChildren(QSlider)) * em(self, 2.2)
        for text_scale, icons in _BUTTON_LOOKS:
            for each in buttons:
                self._restyle(each, text_scale, icons)
            needed = sum(each.sizeHint().width() + 2 for each in buttons if not each.isHidden())
            if needed <= room + 2:
                break

    def _restyle(self, control: QToolButton, text_scale: float, icons: bool) -> None:
        font = self.font()
        font.setPointSizeF(font.pointSizeF() * text_scale)
        # An empty font lets the button follow the row's again.
        control.setFont(font if text_scale < 1 else QFont())
        if control.toolButtonStyle() != Qt.ToolButtonStyle.ToolButtonIconOnly:
            shows_icon = icons and not control.icon().isNull()
            control.setToolButtonStyle(_WITH_ICON if shows_icon else _WITHOUT_ICON)
