from itertools import pairwise

import numpy as np
import pytest
from PySide6.QtCore import QRect
from PySide6.QtGui import QColor, QImage, QPainter

from hebbpad.app.widgets.base.theme import colors
from hebbpad.app.widgets.grids.cells import paint_picture
from hebbpad.core.display.views.picture import Picture


@pytest.mark.parametrize("scale", [1, 1.25, 1.5])
@pytest.mark.parametrize("offset", [1, 2, 3])
def test_a_grid_keeps_all_four_borders_at_any_scale(qapp, scale, offset):
    image, frame = QImage(120, 120, QImage.Format.Format_RGB32), QRect(offset, offset, 50, 60)
    image.fill("white")
    image.setDevicePixelRatio(scale)
    with QPainter(image) as painter:
        painter.setClipRect(frame)
        paint_picture(painter, frame, Picture(-np.ones((6, 5), np.int16)))
    middle = int((offset + 5) * scale)
    for line in ([(k, middle) for k in range(120)], [(middle, k) for k in range(120)]):
        on_border = [image.pixelColor(*place) == QColor(colors().faint) for place in line]
        assert sum(after and not before for before, after in pairwise(on_border)) == 2
