"""Input fields that report what the user does, and stay silent when they are told a value."""

import dataclasses
import math
from collections.abc import Iterable, Mapping
from typing import Any

from PySide6.QtCore import QRect, QSignalBlocker, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QSizePolicy,
    QSlider,
    QSpinBox,
    QStyle,
    QStyleOptionButton,
    QWidget,
)

from hebbpad.app.widgets.base.drag import Drag
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import FormRow, row
from hebbpad.app.widgets.base.text import named
from hebbpad.app.widgets.base.textboxes import WindowFirst
from hebbpad.app.widgets.base.theme import colors
from hebbpad.app.widgets.base.wheel import WheelNeedsFocus
from hebbpad.core.base.numbers import number_text, parse_number
from hebbpad.core.base.parameters import Parameter

# Every field has `show_value(value)`, and emits `edited(value, gesture)`.
# Edits that share a gesture, such as one drag, belong to one undo step.

_SLIDER_STEPS = 200


@guarded
class Choice(QComboBox):
    """A drop-down list. `options` are its values, or a mapping from each value to its title."""

    edited = Signal(object, object)

    def __init__(
        self, name: str, options: Mapping[Any, str] | Iterable[str], tip: str = ""
    ) -> None:
        super().__init__()
        named(self, name, tip)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(4)
        WheelNeedsFocus(self)
        self.set_options(options)
        self.currentIndexChanged.connect(self._report)

    def set_options(self, options: Mapping[Any, str] | Iterable[str]) -> None:
        """Offer these options in place of the old ones."""
        # Qt hands back a plain string for an enum, so the values themselves are kept here.
        self._values = list(options)
        with QSignalBlocker(self):
            self.clear()
            for value in self._values:
                title = options[value] if isinstance(options, Mapping) else value
                self.addItem(str(title), str(value))

    def show_value(self, value: object) -> None:
        """Select `value`, without reporting an edit."""
        with QSignalBlocker(self):
            self.setCurrentIndex(self.findData(str(value)))

    def sizeHint(self) -> QSize:
        """Wide enough for the choice that is made."""
        usual = super().sizeHint()
        arrow_and_margins = 2 * usual.height() - 14
        needed = self.fontMetrics().horizontalAdvance(self.currentText()) + arrow_and_margins
        return QSize(max(usual.width(), needed), usual.height())

    def showPopup(self) -> None:
        self.view().setMinimumWidth(self.view().sizeHintForColumn(0) + 30)
        super().showPopup()

    def _report(self) -> None:
        self.edited.emit(self._values[self.currentIndex()], None)


def outline_tick_box(painter: QPainter, box: QRect, enabled: bool = True) -> None:
    """Go over the style's own outline, which can hardly be seen in the dark theme."""
    painter.setPen(QColor(colors().muted if enabled else colors().border))
    painter.drawRect(box.adjusted(0, 0, -1, -1))


@guarded
class Switch(QCheckBox):
    """A check box."""

    edited = Signal(object, object)

    def __init__(self, name: str, tip: str = "") -> None:
        super().__init__(name)
        named(self, name, tip)
        self.toggled.connect(self._report)

    def show_value(self, value: object) -> None:
        """Tick or clear the box, without reporting an edit."""
        with QSignalBlocker(self):
            self.setChecked(bool(value))

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        option = QStyleOptionButton()
        self.initStyleOption(option)
        box = self.style().subElementRect(QStyle.SubElement.SE_CheckBoxIndicator, option, self)
        with QPainter(self) as painter:
            outline_tick_box(painter, box, self.isEnabled())

    def _report(self) -> None:
        self.edited.emit(self.isChecked(), None)


class Count(QSpinBox):
    """A box for a whole number from `low` to `high`."""

    edited = Signal(object, object)

    def __init__(self, name: str, low: int, high: int, tip: str = "") -> None:
        super().__init__(minimum=low, maximum=high)
        self.setKeyboardTracking(False)
        WheelNeedsFocus(self)
        WindowFirst(self)
        named(self, name, tip)
        self.valueChanged.connect(self._report)

    def show_value(self, value: int) -> None:
        """Show `value`, without reporting an edit."""
        with QSignalBlocker(self):
            self.setValue(min(value, self.maximum()))

    def _report(self) -> None:
        self.edited.emit(self.value(), None)


class Text(QLineEdit):
    """A box for up to `longest` characters. What is typed in one go is one gesture."""

    edited = Signal(object, object)

    def __init__(self, name: str, longest: int, tip: str = "") -> None:
        super().__init__(maxLength=longest)
        WindowFirst(self)
        named(self, name, tip)
        self._gesture = object()
        self.textEdited.connect(self._report)
        self.editingFinished.connect(self._end_gesture)

    def show_value(self, value: str) -> None:
        """Show `value`. The cursor stays where it is if the text is the same."""
        if value != self.text():
            self.setText(value)

    def _report(self) -> None:
        self.edited.emit(self.text(), self._gesture)

    def _end_gesture(self) -> None:
        self._gesture = object()


@guarded
class Slider(QSlider):
    """A slider from 0 to `high`. One drag is one gesture."""

    edited = Signal(object, object)

    def __init__(self, name: str, high: int, tip: str = "") -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setMaximum(high)
        self.setMinimumWidth(30)
        WheelNeedsFocus(self)
        named(self, name, tip)
        #: A place to mark, from 0 to 1.
        self.mark: float | None = None
        self._drag = Drag(has_moved=True)
        self.sliderReleased.connect(self._end_drag)
        self.valueChanged.connect(self._report)

    def show_value(self, value: int) -> None:
        """Move to `value` without reporting an edit, unless the user is dragging."""
        if not self.isSliderDown():
            with QSignalBlocker(self):
                self.setValue(value)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.mark is not None:
            handle = self.style().pixelMetric(QStyle.PixelMetric.PM_SliderLength, None, self)
            with QPainter(self) as painter:
                place = round(handle / 2 + self.mark * (self.width() - handle))
                painter.fillRect(place - 1, 0, 3, self.height(), QColor(colors().bad))
        super().paintEvent(event)

    def _report(self) -> None:
        self.edited.emit(self.value(), self._drag if self.isSliderDown() else None)

    def _end_drag(self) -> None:
        self._drag.has_ended = True
        self._drag = Drag(has_moved=True)


@guarded
class _NumberBox(QLineEdit):
    def sizeHint(self) -> QSize:
        """Wide enough for any number that the slider gives, and for the one that is shown."""
        widths = map(
            self.fontMetrics().horizontalAdvance, ("0.00333", self.text(), self.placeholderText())
        )
        return QSize(max(widths) + 12, super().sizeHint().height())


class Number(QWidget):
    """A parameter's slider, with a box for any value. An emptied box asks for the default."""

    edited = Signal(object, object)
    refused = Signal(str)

    def __init__(self, parameter: Parameter) -> None:
        super().__init__()
        self._parameter = parameter
        self._text = ""
        self.title = parameter.label
        self._shown: tuple[float | None, float | None] = None, None
        self._box = _NumberBox(alignment=Qt.AlignmentFlag.AlignRight)
        named(self._box, parameter.label, f"{parameter.help}. Empty it for the default.")
        WindowFirst(self._box)
        self._box.editingFinished.connect(self._typed)
        self._slider: Slider | None = None
        if parameter.slider:
            self._slider = Slider(f"{parameter.label} slider", _SLIDER_STEPS, parameter.help)
            self._slider.edited.connect(self._slid)
            self._box.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        self.setLayout(row((self._slider, 1), self._box) if self._slider else row(self._box))

    def show_value(self, value: float | str | None, default: float | None = None) -> None:
        """Show `value`, or if that is None the `default` in grey, without reporting an edit.

        An old pad may have a text here, which is refused only when it is used.
        """
        if value is None or isinstance(value, str):
            self._text = value or ""
            value = None
        elif isinstance(value, int):
            self._text = str(value)
        else:
            self._text = number_text(value)
        self._shown = value, default
        self._box.setText(self._text)
        self._box.setCursorPosition(0)
        self._box.setPlaceholderText("auto" if default is None else number_text(default, 3))
        self._box.updateGeometry()
        if self._slider:
            self._move_slider(self._slider, default if value is None else value)

    def _move_slider(self, slider: Slider, value: float | None) -> None:
        if value is None:
            slider.show_value(0)
        # Several positions may stand for one value. Moving it back would trap the arrow keys.
        elif self._value_at(slider.value()) != value:
            low, high = self._ends()
            share = (self._scaled(value) - low) / (high - low)
            slider.show_value(round(min(max(share, 0), 1) * _SLIDER_STEPS))

    def set_span(self, span: tuple[float, float], mark: float | None) -> None:
        """Fit the slider to another range, with a mark at one value."""
        if self._slider:
            self._parameter = dataclasses.replace(self._parameter, slider=span)
            low, high = span
            self._slider.mark = None if mark is None else (mark - low) / (high - low)
            self._slider.update()
            self.show_value(*self._shown)

    def _scaled(self, value: float) -> float:
        """Return a value on the slider's own scale, which may be logarithmic."""
        return math.log10(max(value, 1e-300)) if self._parameter.logarithmic else value

    def _ends(self) -> tuple[float, float]:
        low, high = self._parameter.slider or (1, 2)
        return self._scaled(low), self._scaled(high)

    def _value_at(self, position: int) -> float:
        low, high = self._ends()
        scaled = low + (high - low) * position / _SLIDER_STEPS
        value = 10**scaled if self._parameter.logarithmic else scaled
        return round(value) if self._parameter.kind is int else float(f"{value:.3g}")

    def _slid(self, position: int, gesture: object) -> None:
        self.edited.emit(self._value_at(position), gesture)

    def _typed(self) -> None:
        text = self._box.text().strip()
        if text == self._text:
            return
        try:
            value = self._read(text) if text else None
        except ValueError as error:
            self._box.setText(self._text)
            self.refused.emit(str(error))
        else:
            self.edited.emit(value, None)

    def _read(self, text: str) -> object:
        number = parse_number(text)
        whole = self._parameter.kind is int and number.is_integer()
        return self._parameter.checked(int(number) if whole else number)


Field = Choice | Switch | Count | Text | Slider | Number


def field_for(parameter: Parameter) -> Choice | Switch | Text | Number:
    """Return a new field of the kind that suits `parameter`."""
    if parameter.many:
        return Text(
            parameter.label, 200, f"{parameter.help}: 2, 4, 6 or 0-12, or 0-90/10 in steps of 10"
        )
    if issubclass(parameter.kind, str):
        return Choice(parameter.label, parameter.options, parameter.help)
    return Switch(parameter.label, parameter.help) if parameter.kind is bool else Number(parameter)


def titled(field: Field) -> FormRow:
    """Return a field as a row of a form, with its title. A switch carries its own."""
    if isinstance(field, Switch):
        return field
    title = field.title if isinstance(field, Number) else field.accessibleName()
    return title, field
