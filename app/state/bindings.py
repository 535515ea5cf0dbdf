"""Ties fields and views to the pad: intentions go in as edits, and state comes out."""

from collections.abc import Callable
from dataclasses import dataclass
from operator import attrgetter
from typing import Any, TypeVar

from PySide6.QtWidgets import QFormLayout

from hebbpad.app.model.edits import changed
from hebbpad.app.state.document import Document
from hebbpad.app.widgets.base.layout import form
from hebbpad.app.widgets.controls.fields import Field, Number, field_for, titled
from hebbpad.core.pad.fields import Pad

_Field = TypeVar("_Field", bound=Field)
_UNSEEN = object()


@dataclass
class _Watch:
    read: Callable[[Pad], Any]
    show: Callable[[Any], object]
    shown: object = _UNSEEN


class Bindings:
    """The ties of one page. Nothing is shown until `refresh` is called."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self._watches: list[_Watch] = []

    def watch(self, read: Callable[[Pad], Any], show: Callable[[Any], object]) -> None:
        """Call `show` with what `read` finds in the pad, whenever that changes."""
        self._watches.append(_Watch(read, show))

    def bind(
        self,
        field: _Field,
        label: str,
        read: str | Callable[[Pad], Any],
        edit: Callable[[Pad, Any], Pad] | None = None,
    ) -> _Field:
        """Show `read`, a dotted path or a function. An edit sets that path, or calls `edit`."""
        reader = attrgetter(read) if isinstance(read, str) else read
        writer = edit or (lambda pad, value: changed(pad, str(read), value))

        def edited(value: object, gesture: object) -> None:
            self.document.edit(label, writer, value, gesture=gesture)
            field.show_value(reader(self.document.pad))

        field.edited.connect(edited)
        if isinstance(field, Number):
            field.refused.connect(self.document.refused)
        self.watch(reader, field.show_value)
        return field

    def setting(self, path: str, edit: Callable[[Pad, Any], Pad] | None = None) -> Field:
        """Give the field for a described setting of a spec in the pad, such as `recall.seed`."""
        owner, _, name = path.rpartition(".")
        parameter = attrgetter(owner)(self.document.pad).described()[name]

        def set_value(pad: Pad, value: object) -> Pad:
            return changed(pad, path, parameter.default if value is None else value)

        return self.bind(field_for(parameter), parameter.label, path, edit or set_value)

    def form(self, *paths: str) -> QFormLayout:
        """Give a form with the titled field of each of these settings."""
        return form(*(titled(self.setting(path)) for path in paths))

    def refresh(self) -> None:
        """Show whatever has changed in the pad since the last call."""
        for watch in self._watches:
            value = watch.read(self.document.pad)
            if value != watch.shown:
                watch.shown = value
                watch.show(value)
