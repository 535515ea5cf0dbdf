import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from PySide6.QtGui import QRegion

from hebbpad.app.widgets.grids.pattern_grid import PatternGrid
from hebbpad.core.display.views.picture import Picture

CELLS = st.sets(st.integers(0, 29), max_size=3)
PICTURES = st.tuples(CELLS, CELLS, CELLS, CELLS, CELLS)


def picture_of(cells):
    dark, *marks = (np.isin(np.arange(30), list(each)).reshape(6, 5) for each in cells)
    return Picture(np.where(dark, 1, -1).astype(np.int16), *marks)


@given(PICTURES, PICTURES)
def test_repainting_only_what_has_changed_gives_the_whole_new_picture(qapp, old, new):
    grid = PatternGrid("Grid")
    grid.prompt = "Draw here"
    grid.resize(210, 252)
    grid.show_picture(picture_of(old))
    screen = grid.grab()
    stale = grid._stale_part(picture_of(new))
    grid.show_picture(picture_of(new))
    grid.render(screen, (stale & grid.rect()).topLeft(), QRegion(stale & grid.rect()))
    assert screen.toImage() == grid.grab().toImage()
