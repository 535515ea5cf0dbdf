"""Widgets that know nothing of the pad. Only these touch pyqtgraph."""

import os

# pyqtgraph would otherwise take PyQt wherever that is installed too.
os.environ["PYQTGRAPH_QT_LIB"] = "PySide6"
