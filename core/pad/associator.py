"""The Associator page's part of a pad: its settings and their limits."""

from hebbpad.core.base.grids import MAX_PATTERNS, MAX_SIDE
from hebbpad.core.base.parameters import Spec
from hebbpad.core.memory.spec import ByRule, RuleSpec

Row = tuple[str, ...]

MAX_LENGTH = MAX_SIDE**2
MAX_ENTRIES = 200_000


class AssociatorSettings(Spec, frozen=True):
    """The Associator page's settings. Entries are kept as typed, so a bad one loses nothing."""

    inputs: tuple[Row, ...] = (("0.5", "-0.5", "0.5", "-0.5"), ("0.5", "0.5", "-0.5", "-0.5"))
    targets: tuple[Row, ...] = (("1", "-1"), ("1", "1"))
    probe: Row = ("0.5", "-0.5", "0.5", "0")
    rule: RuleSpec = RuleSpec()
    other_parameters: ByRule = {}
    normalize: bool = False
    hardlims: bool = False
    bias: bool = False


def table_size(settings: AssociatorSettings) -> tuple[int, int, int]:
    """Return the number of pairs, the length of an input, and the length of a target."""
    return len(settings.inputs), len(settings.inputs[0]), len(settings.targets[0])


def check_table_size(pairs: int, inputs: int, targets: int) -> None:
    """Raise ValueError if this many pairs, of these lengths, are more than the table holds."""
    if (
        pairs > MAX_PATTERNS
        or max(inputs, targets) > MAX_LENGTH
        or pairs * (inputs + targets) > MAX_ENTRIES
    ):
        raise ValueError(
            f"{pairs:,} pairs of {inputs:,} + {targets:,} values are past the table's limits: "
            f"{MAX_PATTERNS:,} pairs, {MAX_LENGTH:,} values in a vector, {MAX_ENTRIES:,} in all"
        )
