"""Keeps the mouse's wheel from changing a control that the user only meant to scroll past."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget

from hebbpad.app.widgets.base.guard import guarded


@guarded
class WheelNeedsFocus(QObject):
    """Makes a control leave the wheel to the area around it, unless the control has the focus."""

    def __init__(self, control: QWidget) -> None:
        super().__init__(control)
        self._control = control
        if control.focusPolicy() == Qt.FocusPolicy.WheelFocus:
            control.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        control.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.Wheel or self._control.hasFocus():
            return False
        event.ignore()
        return True
