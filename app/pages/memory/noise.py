"""The card for the order of updates, and the temperature."""

from functools import partial

from PySide6.QtGui import QShowEvent

from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import STRETCH, form
from hebbpad.app.widgets.base.text import Caption, label
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.cards.card import Card
from hebbpad.app.widgets.controls.fields import Number, titled
from hebbpad.core.base.numbers import number_text
from hebbpad.core.memory.memory import Memory


@guarded
class NoiseCard(Card):
    """The temperature's slider is scaled to the net inputs of the memory."""

    def __init__(self, bindings: Bindings) -> None:
        self._order = bindings.setting("recall.order")
        limit = bindings.setting("recall.limit")
        limit.setFixedWidth(em(limit, 3.5))
        super().__init__("Heat", STRETCH, label("Sweeps"), limit)
        temperature = bindings.setting("recall.temperature")
        assert isinstance(temperature, Number)
        self.temperature = temperature
        self._scale = Caption(2, letters=125)
        self._memory: Memory | None = None
        rows = form(titled(self._order), titled(temperature))
        self.add(rows, self._scale)
        bindings.watch(
            lambda pad: "order" not in pad.recall.ineffective(), partial(rows.setRowVisible, 0)
        )

    def show_memory(self, memory: Memory) -> None:
        """Scale the slider to this memory, now or when the card is next shown."""
        self._memory = memory
        if self.isVisible():
            self._fit_scale(memory)

    def showEvent(self, event: QShowEvent) -> None:
        if self._memory is not None:
            self._fit_scale(self._memory)

    def _fit_scale(self, memory: Memory) -> None:
        signal = abs(memory.signal) or 1
        critical = memory.strengths is not None and not memory.spec.sequence
        self.temperature.set_span((0, 2 * signal), signal if critical else None)
        words = f"A stored pattern's net inputs are about {number_text(signal, 2)}."
        if critical:
            words = f"Above the mark, T ≈ {number_text(signal, 2)}, every pattern is lost."
        if memory.has_matrix and not memory.spec.divide_by_n:
            words += " Courses divide the weights by N (under Settings)"
            words += ", which puts it near 1." if critical else "."
        self._scale.setText(words)
