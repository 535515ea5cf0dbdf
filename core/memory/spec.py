"""The settings of a memory and of a recall. Pads, flags, forms and experiments all hold these."""

from collections.abc import Collection
from typing import Annotated, Any, NamedTuple, Self

from msgspec import Meta
from msgspec.structs import asdict, force_setattr

from hebbpad.core.base.choices import Option, check_choice
from hebbpad.core.base.frozen import FrozenDict
from hebbpad.core.base.parameters import (
    Seed,
    Spec,
    Value,
    about,
    check_parameters,
    does_not_apply,
)
from hebbpad.core.memory.function_rule import rule_name, rule_named
from hebbpad.core.memory.own_weights import OwnWeights
from hebbpad.core.rules import Rule

# The parameters that a user has set for each rule that is not chosen just now.
ByRule = dict[str, dict[str, Value]]


class Mode(Option):
    """One step of all cells; such steps until the state settles; or one cell at a time."""

    STEP = "step"
    SYNC = "sync"
    ASYNC = "async"


class TieConvention(Option):
    """Where a net input of 0 sends a cell: to +1, to −1, or nowhere."""

    PLUS = "plus"
    MINUS = "minus"
    KEEP = "keep"


class UpdateOrder(Option):
    """The order of an asynchronous sweep. Random `draws` may repeat some cells and miss others."""

    SHUFFLED = "shuffled"
    ROWS = "rows"
    COLUMNS = "columns"
    DRAWS = "draws"


MODE_TITLES = {Mode.STEP: "One step", Mode.SYNC: "Synchronous", Mode.ASYNC: "Asynchronous"}
_TIE_TITLES = {
    TieConvention.PLUS: "go to +1",
    TieConvention.MINUS: "go to −1",
    TieConvention.KEEP: "keep their value",
}
_ORDER_TITLES = {
    UpdateOrder.SHUFFLED: "shuffled",
    UpdateOrder.ROWS: "row by row",
    UpdateOrder.COLUMNS: "column by column",
    UpdateOrder.DRAWS: "random draws",
}
_SETTINGS_OF_A_MATRIX = "zero_diagonal", "divide_by_n", "pruned", "prune_seed", "own"


class RuleSpec(Spec, frozen=True):
    """A rule's name, and those of its `parameters` that are not left to their defaults."""

    rule: str = "hebb"
    parameters: dict[str, Value] = {}

    def __post_init__(self) -> None:
        force_setattr(self, "rule", rule_name(self.rule))
        known = self.learning_rule.parameters
        checked = check_parameters(f"the rule {self.rule}", known, self.parameters)
        force_setattr(self, "parameters", FrozenDict(checked))
        super().__post_init__()

    @property
    def learning_rule(self) -> Rule:
        """The rule itself: one of `RULES`, or the user's own function."""
        return rule_named(self.rule)

    def but(self, **changes: Any) -> Self:
        """Return a spec with the `changes`. A name that is no field is a parameter of the rule."""
        fields = asdict(self)
        parameters = {name: value for name, value in changes.items() if name not in fields}
        fields |= {name: value for name, value in changes.items() if name in fields}
        fields["parameters"] = {**fields["parameters"], **parameters}
        return type(self)(**fields)

    def refuse_unused(self, asked: Collection[str]) -> None:
        """Raise a ValueError if any of the `asked` fields or parameters is set but does nothing."""
        self.refuse_ineffective(asked)
        for name, reason in self.learning_rule.unused(self.parameters).items():
            if name in asked:
                raise does_not_apply(name, reason)


class MemorySpec(RuleSpec, frozen=True):
    """All that makes a memory but its patterns: the rule, the conventions, and later changes.

    `own` holds weights of the user's own, and edits of the weights. `prune_seed` chooses the links
    that are `pruned`.
    """

    zero_diagonal: Annotated[
        bool, about("Zero diagonal", "Remove each cell's link to itself, as Hopfield does")
    ] = False
    divide_by_n: Annotated[
        bool, about("Divide by N", "Divide the weights by the number of cells")
    ] = False
    ties: Annotated[
        TieConvention, about("Ties", "What a cell does if its net input is 0", choices=_TIE_TITLES)
    ] = TieConvention.PLUS
    sequence: Annotated[
        bool, about("Sequence", "Each pattern leads to the next, and the last to the first")
    ] = False
    pruned: Annotated[
        float, about("Pruned", "The fraction of connections to cut, from 0 to 1", 0, 1, (0, 1))
    ] = 0.0
    prune_seed: Annotated[int, Meta(ge=0)] = 0
    own: OwnWeights | None = None

    @property
    def has_matrix(self) -> bool:
        """Whether a memory of this spec has weights. Under some rules the patterns vote instead."""
        return self.learning_rule.has_matrix

    def ineffective(self) -> dict[str, str]:
        """Return the settings that mean nothing under this rule, each with the reason."""
        rule = self.learning_rule
        reasons = {}
        if not rule.has_matrix:
            for name in _SETTINGS_OF_A_MATRIX:
                reasons[name] = f"the rule {rule.name} has no weight matrix"
        if not rule.heteroassociative:
            reasons["sequence"] = f"the rule {rule.name} stores each pattern only with itself"
        return reasons

    def refuse_unused(self, asked: Collection[str]) -> None:
        """Raise a ValueError if any of the `asked` fields or parameters is set but does nothing."""
        super().refuse_unused(asked)
        if not self.pruned:
            self._refuse({"prune_seed": "no links are pruned"}, asked)

    @property
    def as_learned(self) -> Self:
        """This spec without the edits and the pruning, which come after learning."""
        if self.pruned or (self.own and self.own.changes):
            return self.but(pruned=0.0, own=self._own_start)
        return self

    def learns_like(self, other: "MemorySpec") -> bool:
        """Say whether the two specs differ only in what comes after learning."""
        return (
            self.rule == other.rule
            and self.parameters == other.parameters
            and self.zero_diagonal == other.zero_diagonal
            and self.sequence == other.sequence
            and self._own_start == other._own_start
        )

    @property
    def _own_start(self) -> OwnWeights | None:
        """The unedited weights that take the rule's place, if there are any."""
        return self.own.but(changes=()) if self.own and self.own.replaces_rule else None


class RecallSpec(Spec, frozen=True):
    """How cues are recalled. The `seed` fixes the random order of updates, and the noise."""

    mode: Annotated[
        Mode,
        about(
            "Recall mode",
            "One step; or repeat until it settles, all cells together or one at a time",
            choices=MODE_TITLES,
        ),
    ] = Mode.STEP
    seed: Seed = 0
    limit: Annotated[int, about("Limit", "The largest number of sweeps", 1, 10**9)] = 100
    order: Annotated[
        UpdateOrder, about("Order", "The order of asynchronous updates", choices=_ORDER_TITLES)
    ] = UpdateOrder.SHUFFLED
    temperature: Annotated[
        float,
        about(
            "Temperature",
            "Noise: a cell with the net input h becomes dark with probability 1/(1 + exp(−2h/T))",
            0,
            1e300,
            (0, 2),
        ),
    ] = 0.0

    @property
    def has_random_order(self) -> bool:
        """Whether the seed decides the order in which the cells are updated."""
        return self.mode == Mode.ASYNC and self.order in (UpdateOrder.SHUFFLED, UpdateOrder.DRAWS)

    def ineffective(self) -> dict[str, str]:
        """Return the settings that mean nothing in this mode, each with the reason."""
        return {} if self.mode == Mode.ASYNC else {"order": "only the mode async has an order"}

    def refuse_unused(self, asked: Collection[str]) -> None:
        """Raise a ValueError if any of the `asked` settings is set but does nothing in a recall.

        A seed is always taken, so that one call serves every mode: it promises only that the
        result can be repeated. The limit is never `ineffective`, since a pad uses it elsewhere.
        """
        reasons = self.ineffective()
        if self.mode == Mode.STEP and self.limit > 1:
            reasons["limit"] = "the mode step makes one step"
        self._refuse(reasons, asked)


def own_mode(rule: str) -> Mode:
    """Return the mode of recall that the rule with this name is meant for."""
    return Mode.SYNC if rule_named(rule).iterated else Mode.STEP


class Model(NamedTuple):
    """One way of storing and recalling."""

    memory: MemorySpec
    recall: RecallSpec

    def but(self, **settings: object) -> "Model":
        """Return a model with the `settings`, each given to the spec that it belongs to.

        A seed is the recall's, and also the pruning's and the rule's if those have a use for one.
        """
        rule = self.memory.learning_rule
        for_recall: dict[str, object] = {}
        for_memory: dict[str, object] = {}
        for name, value in settings.items():
            if name in RecallSpec.described():
                for_recall[name] = value
            if name not in for_recall or (name == "seed" and rule.takes(name)):
                for_memory[name] = value
        if "seed" in settings and settings.get("pruned", self.memory.pruned):
            for_memory["prune_seed"] = settings["seed"]
        return Model(self.memory.but(**for_memory), self.recall.but(**for_recall))

    def asked(self, **settings: object) -> "Model":
        """Return what `but` does, or raise a ValueError for a setting that would be idle."""
        model = self.but(**settings)
        for spec in model:
            spec.refuse_ineffective(settings)
        return model

    @property
    def name(self) -> str:
        """The rule, with all that is unusual but the mode and the diagonal, as a table has it."""
        rule = "own weights" if self._has_own_weights else self.memory.rule
        return ", ".join([rule, *self._unusual_settings()])

    @property
    def label(self) -> str:
        """The `name` with the mode and the diagonal, in the window's words, for a legend."""
        rule = "Own weights" if self._has_own_weights else self.memory.learning_rule.title
        parts = [rule, *self._unusual_settings(), MODE_TITLES[self.recall.mode].lower()]
        if self.memory.active.zero_diagonal:
            parts.append("zero diagonal")
        return ", ".join(parts)

    @property
    def _has_own_weights(self) -> bool:
        own = self.memory.active.own
        return bool(own and own.replaces_rule)

    def _unusual_settings(self) -> list[str]:
        memory = self.memory.active
        recall = self.recall.active
        parts = []
        if memory.sequence:
            parts.append("sequence")
        if memory.own and memory.own.changes:
            parts.append("edited")
        if memory.pruned:
            parts.append(f"{100 * memory.pruned:g} % pruned")
        if recall.order != UpdateOrder.SHUFFLED:
            parts.append(f"by {recall.order}")
        if recall.temperature:
            parts.append(f"T = {recall.temperature:g}")
        return parts


class ComparedRule(Spec, frozen=True):
    """A rule in an experiment, and where it departs from the settings that all of them share."""

    rule: str
    mode: Mode | None = None
    zero_diagonal: bool = False

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read `RULE[:MODE][:zero-diagonal]`, such as `storkey:sync:zero-diagonal`."""
        rule, *words = text.strip().split(":")
        for word in words:
            check_choice(word, (*Mode, "zero-diagonal"), "rule option")
        modes = [mode for mode in Mode if mode in words]
        if len(modes) > 1:
            raise ValueError(f"“{text}” names more than one mode: list the rule once for each")
        zero_diagonal = "zero-diagonal" in words
        MemorySpec(rule, zero_diagonal=zero_diagonal).refuse_ineffective(["zero_diagonal"])
        return cls(rule, modes[0] if modes else None, zero_diagonal)

    def applied_to(self, model: Model) -> Model:
        """Return `model` with this rule's mode and zero diagonal, where it asks for them."""
        zero_diagonal = self.zero_diagonal or model.memory.zero_diagonal
        return model.but(mode=self.mode or model.recall.mode, zero_diagonal=zero_diagonal)
