"""The textbook's orange and apple. The window opens with them, before other examples are read."""

from hebbpad.core.pad.associator import AssociatorSettings, Labels

FRUIT = AssociatorSettings(
    inputs=(("1", "-1", "-1"), ("1", "1", "-1")),
    targets=(("-1",), ("1",)),
    probe=("1", "-1", "-1"),
    normalize=True,
    labels=Labels(("orange", "apple"), ("shape", "texture", "mass"), ("fruit",)),
)


def is_textbook_fruit(settings: AssociatorSettings) -> bool:
    """Whether W is that of the textbook's example of Hebb's rule."""
    return settings.learned_part == FRUIT.learned_part
