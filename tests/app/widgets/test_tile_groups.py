"""The two lists of tiles on the Landscape page."""

import numpy as np
import pytest

from hebbpad.app.widgets.grids.tile_groups import Tile, TileGroups


@pytest.mark.parametrize("shape", [(6, 5), (64, 1), (1, 64)])
def test_tiles_have_a_size_even_where_there_is_no_room(qtbot, shape):
    groups = TileGroups("Stored", "Not stored")
    qtbot.addWidget(groups)
    tile = Tile(np.ones(shape, np.int8), "#336699", "A", "50 %", "A, 50 %")
    for width in range(40):
        groups.resize(width, 0)
        groups.show_tiles([tile], [tile])
        assert not groups.top.gridSize().isEmpty()
        assert groups.top.maximumHeight() >= groups.top.gridSize().height()
