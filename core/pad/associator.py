"""The Associator page's part of a pad: its settings and their limits."""

from typing import Self

from hebbpad.core.base.choices import Option
from hebbpad.core.base.grids import MAX_PATTERNS, MAX_SIDE, Shape
from hebbpad.core.base.parameters import Spec
from hebbpad.core.memory.spec import ByRule, RuleSpec
from hebbpad.core.pad.cue import Cue

Row = tuple[str, ...]

MAX_LENGTH = MAX_SIDE**2
MAX_ENTRIES = 200_000


class Layer(Option):
    """One side of the pairs. Its value is the name of the field that holds its typed rows."""

    INPUTS = "inputs"
    TARGETS = "targets"

    @property
    def noun(self) -> str:
        return self.removesuffix("s")

    @property
    def place(self) -> int:
        """Where this side stands in a tuple of both: 0 for the inputs, and 1 for the targets."""
        return list(Layer).index(self)

    @property
    def grids_field(self) -> str:
        return f"{self.noun}_grids"

    @property
    def probe_field(self) -> str:
        return "probe" if self == Layer.INPUTS else "target_probe"


class Grids(Spec, frozen=True):
    """A painted side: its art for each pair, and the damage that makes the chosen one a probe.

    With no `cue`, an input is given whole and a target is not given.
    """

    shape: Shape = (1, 2)
    patterns: tuple[str, ...] = ()
    cue: Cue | None = None


class Labels(Spec, frozen=True):
    """Names for the pairs and for the entries of typed vectors. Any may be empty or missing."""

    pairs: Row = ()
    inputs: Row = ()
    targets: Row = ()


class AssociatorSettings(Spec, frozen=True):
    """The Associator page's settings. Entries are kept as typed, so a bad one loses nothing.

    input_grids, target_grids: a side that is painted. It then has no typed rows and no typed probe.
    target_probe: the typed target that `both_ways` is given. It is all unknown if it is empty.
    pair: the chosen pair, whose grids the probes are made of.
    former_shapes: of the input's and the target's grids, if those were turned into numbers.
    """

    inputs: tuple[Row, ...] = (("0.5", "-0.5", "0.5", "-0.5"), ("0.5", "0.5", "-0.5", "-0.5"))
    targets: tuple[Row, ...] = (("1", "-1"), ("1", "1"))
    probe: Row = ("0.5", "-0.5", "0.5", "0")
    rule: RuleSpec = RuleSpec()
    other_parameters: ByRule = {}
    normalize: bool = False
    hardlims: bool = False
    bias: bool = False
    input_grids: Grids | None = None
    target_grids: Grids | None = None
    target_probe: Row = ()
    pair: int = 0
    both_ways: bool = False
    labels: Labels = Labels()
    former_shapes: tuple[Shape | None, Shape | None] = (None, None)

    def rows(self, layer: Layer) -> tuple[Row, ...]:
        """Return one side's typed rows."""
        return self.inputs if layer == Layer.INPUTS else self.targets

    def grids(self, layer: Layer) -> Grids | None:
        """Return one side's grids, or None if it is typed."""
        return self.input_grids if layer == Layer.INPUTS else self.target_grids

    def count(self, layer: Layer = Layer.INPUTS) -> int:
        """Return the number of pairs."""
        grids = self.grids(layer)
        return len(grids.patterns if grids else self.rows(layer))

    def length(self, layer: Layer) -> int:
        """Return the number of values in one input or target."""
        grids = self.grids(layer)
        return grids.shape[0] * grids.shape[1] if grids else len(self.rows(layer)[0])

    def typed_probe(self, layer: Layer) -> Row:
        """Return what one side is given, if it is typed."""
        if layer == Layer.INPUTS or self.target_grids:
            return self.probe if layer == Layer.INPUTS else ()
        return self.target_probe or ("0",) * self.length(layer)

    @property
    def is_typed(self) -> bool:
        """Whether both sides are typed numbers, and neither is painted."""
        return not self.input_grids and not self.target_grids

    @property
    def given_layers(self) -> tuple[Layer, ...]:
        """The sides that recall starts from."""
        return tuple(Layer) if self.both_ways else (Layer.INPUTS,)

    @property
    def learned_part(self) -> Self:
        """These settings with only what W depends on."""
        return type(self)(
            inputs=self.inputs,
            targets=self.targets,
            probe=(),
            rule=self.rule,
            normalize=self.normalize,
            bias=self.bias,
            input_grids=self.input_grids and self.input_grids.but(cue=None),
            target_grids=self.target_grids and self.target_grids.but(cue=None),
        )


def table_size(settings: AssociatorSettings) -> tuple[int, int, int]:
    """Return the number of pairs, and the typed length of an input and of a target.

    A side that is painted has the typed length 0.
    """
    inputs, targets = (0 if settings.grids(layer) else settings.length(layer) for layer in Layer)
    return settings.count(), inputs, targets


def check_table_size(pairs: int, inputs: int, targets: int) -> None:
    """Raise ValueError if this many pairs, of these typed lengths, are more than a pad holds."""
    if (
        pairs > MAX_PATTERNS
        or max(inputs, targets) > MAX_LENGTH
        or pairs * (inputs + targets) > MAX_ENTRIES
    ):
        raise ValueError(
            f"{pairs:,} pairs of {inputs:,} + {targets:,} typed values are over the limits: "
            f"{MAX_PATTERNS:,} pairs, {MAX_LENGTH:,} values in a vector, {MAX_ENTRIES:,} in all"
        )
