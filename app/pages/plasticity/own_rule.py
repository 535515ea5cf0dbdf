"""The card on which the user's own rule is typed, with a slider for each of its parameters."""

from collections.abc import Mapping, Sequence

from hebbpad.app.model.plasticity import own_rule
from hebbpad.app.pages.plasticity.formula_editor import FormulaEditor
from hebbpad.app.state.bindings import Bindings
from hebbpad.app.widgets.base.layout import GAP, row
from hebbpad.app.widgets.base.text import as_hint, label
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.cards.card import Card, Scroller
from hebbpad.app.widgets.controls.parameter_form import ParameterForm
from hebbpad.core.base.parameters import Parameter
from hebbpad.core.pad.fields import Pad
from hebbpad.core.pad.plasticity import PlasticitySettings, Source

_NAMES = "u input, w weights, v output, t target, eta rate. Any other name gets a slider."
_MOST_LINES_OF_SLIDERS = 7


class OwnRuleCard(Card):
    """The formula, its mistake if it has one, and its sliders. It is shown while the rule is on."""

    def __init__(self, bindings: Bindings) -> None:
        self._names = as_hint(label(_NAMES, "muted", wrap=True))
        self.mistake = label(role="problem", wrap=True)
        super().__init__("Your rule", (self._names, 1), (self.mistake, 1))
        self.heading.setContentsMargins(0, 0, GAP, 0)
        self._document = bindings.document
        # A name that is deleted and typed again gets its value back.
        self._earlier_values: dict[str, float] = {}
        self.editor = FormulaEditor()
        self.editor.edited.connect(self._typed)
        self._sliders = ParameterForm()
        self._sliders.edited.connect(self._slid)
        self._sliders.refused.connect(self._document.refused)
        self._slider_area = Scroller(self._sliders)
        self._slider_area.setMaximumHeight(em(self, _MOST_LINES_OF_SLIDERS))
        self.add(row((self.editor, 3), (self._slider_area, 2), gap=GAP))
        bindings.watch(_is_running, self.setVisible)
        bindings.watch(lambda pad: pad.plasticity, self._show_formula)
        bindings.watch(_sliders, lambda shown: self._show_sliders(*shown))

    def _show_formula(self, settings: PlasticitySettings) -> None:
        self.editor.show_value(settings.formula)
        mistake = own_rule.mistake_in(settings)
        advice = own_rule.advice_on(settings)
        is_sound = mistake is None and not advice
        self._names.setVisible(is_sound)
        self.mistake.setVisible(not is_sound)
        if mistake is None:
            self.editor.mark(None)
            self.mistake.setText(f"It runs, but {advice}" if advice else "")
            return
        self.editor.mark((mistake.start, mistake.stop))
        stays = " Your last correct rule still runs." if settings.last_good_formula else ""
        self.mistake.setText(f"Line {mistake.line}: {mistake.cause}.{stays}")

    def _show_sliders(self, parameters: Sequence[Parameter], values: Mapping[str, float]) -> None:
        self._earlier_values |= values
        self._sliders.show_values(parameters, values, {})
        self._slider_area.setVisible(bool(parameters))

    def _typed(self, text: str, gesture: object) -> None:
        self._document.edit(
            "Formula", own_rule.type_formula, text, self._earlier_values, gesture=gesture
        )

    def _slid(self, name: str, value: float | None, gesture: object) -> None:
        self._document.edit(name, own_rule.set_value, name, value, gesture=gesture)


def _is_running(pad: Pad) -> bool:
    return pad.plasticity.runs_formula and pad.plasticity.source != Source.KINDS


def _sliders(pad: Pad) -> tuple[Sequence[Parameter], Mapping[str, float]]:
    return own_rule.sliders_of(pad.plasticity), pad.plasticity.formula_values
