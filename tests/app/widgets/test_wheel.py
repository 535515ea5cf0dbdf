import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QApplication, QComboBox, QSlider, QTabBar, QWidget

from hebbpad.app.model.page_name import PageName


def turn_wheel(widget, angle):
    """Give whether the widget took the turn, which then scrolls nothing around it."""
    place = QPointF(widget.rect().center())
    keys = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    event = QWheelEvent(
        place, place, QPoint(), QPoint(0, angle), *keys, Qt.ScrollPhase.NoScrollPhase, False
    )
    QApplication.sendEvent(widget, event)
    return event.isAccepted()


@pytest.mark.parametrize("page", PageName)
def test_the_wheel_changes_no_control_that_lacks_the_focus(user, page):
    user.do("Lessons", page)
    user.unfold()
    kinds = QComboBox | QAbstractSpinBox | QSlider | QTabBar
    controls = [each for each in user.window.findChildren(QWidget) if isinstance(each, kinds)]
    assert len(controls) > 5
    before = user.pad, user.page
    for control in controls:
        control.clearFocus()
        assert control.focusPolicy() != Qt.FocusPolicy.WheelFocus, control.accessibleName()
        assert not turn_wheel(control, -120), control.accessibleName()
    assert (user.pad, user.page) == before


def test_the_wheel_changes_the_control_that_has_the_focus(user):
    user.find("Rule").setFocus()
    turn_wheel(user.find("Rule"), -120)
    assert user.pad.memory.rule == "decay"
