"""Builds the views that the first screen does not show. Their imports, which load pyqtgraph,
wait until then too, so that the window opens sooner.
"""

from typing import TYPE_CHECKING

from PySide6.QtCore import SignalInstance

if TYPE_CHECKING:
    from hebbpad.app.pages.memory.explanation_tabs import NetworkTab, OverlapTab, TimeCourseTab
    from hebbpad.app.widgets.charts.bars import BarChart, HistogramChart
    from hebbpad.app.widgets.charts.curve_plot import CurvePlot
    from hebbpad.app.widgets.charts.plot import Plot


def network_tab(picked: SignalInstance) -> "NetworkTab":
    """Build the tab Network, which passes a click on a neuron on to `picked`."""
    from hebbpad.app.pages.memory.explanation_tabs import NetworkTab

    tab = NetworkTab()
    tab.picked.connect(picked)
    return tab


def course_tab() -> "TimeCourseTab":
    """Build the tab Over time."""
    from hebbpad.app.pages.memory.explanation_tabs import TimeCourseTab

    return TimeCourseTab()


def overlap_tab() -> "OverlapTab":
    """Build the tab Overlaps."""
    from hebbpad.app.pages.memory.explanation_tabs import OverlapTab

    return OverlapTab()


def histogram() -> "HistogramChart":
    """Build the chart of how many weights have each size."""
    from hebbpad.app.widgets.charts.bars import HistogramChart

    return HistogramChart("Histogram")


def eigenvalues() -> "Plot":
    """Build the chart of the eigenvalues of W."""
    from hebbpad.app.widgets.charts.plot import Plot

    return Plot("Eigenvalues")


def strengths() -> "BarChart":
    """Build the chart of what is left of each pattern under decay."""
    from hebbpad.app.widgets.charts.bars import BarChart

    return BarChart("Strength of each pattern in W")


def errors() -> "CurvePlot":
    """Build the chart of a rule's error as it learns."""
    from hebbpad.app.widgets.charts.curve_plot import CurvePlot

    return CurvePlot("Error in each epoch")
