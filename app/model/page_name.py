"""The names of the window's pages, which pads and courses use too."""

from hebbpad.core.base.choices import Option


class PageName(Option):
    """The pages, in the order of their tabs."""

    MEMORY = "Memory"
    LANDSCAPE = "Landscape"
    ASSOCIATOR = "Associator"
    EXPERIMENTS = "Experiments"
    PLASTICITY = "Plasticity"
