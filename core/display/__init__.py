"""The library's pictures and text.

`views/` describes a picture as plain data, which `figures/` draws with matplotlib and the window
draws with pyqtgraph. `text/` has the sentences, and `notebook/` says how each type shows itself.
"""
