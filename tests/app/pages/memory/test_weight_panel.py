import numpy as np
import pyqtgraph as pg
from numpy.testing import assert_array_equal
from PySide6.QtCore import QPoint, Qt

from hebbpad.app.model import edits
from hebbpad.core import builtin_set, random_set

VECTORS = np.array([grid.T.ravel() for grid in builtin_set("textbook").grids])


def image_of(user):
    items = user.find("Weight matrix").scene().items()
    (image,) = (item for item in items if isinstance(item, pg.ImageItem))
    return image


def test_the_first_screens_matrix_is_a_pyqtgraph_image_of_w_that_follows_a_store(user):
    image = image_of(user)
    assert isinstance(image.getViewBox(), pg.ViewBox)
    assert_array_equal(image.image, VECTORS.T @ VECTORS)
    assert image.getLevels().tolist() == [-3, 3]
    user.stroke("Drawing grid", (0, 0), (5, 0))
    user.press("Store")
    stored = np.array([1] * 6 + [-1] * 24)
    assert_array_equal(image.image, VECTORS.T @ VECTORS + np.outer(stored, stored))
    assert image.getLevels().tolist() == [-4, 4]


def test_each_weight_is_painted_in_its_place_and_in_the_colour_of_its_sign(user):
    canvas = user.find("Weight matrix")
    pixels = canvas.grab().toImage()
    for (row, col), weight in np.ndenumerate(VECTORS.T @ VECTORS):
        # Above the minus sign that a negative weight bears.
        spot = canvas.entry_rect(row, col).center().toPoint() - QPoint(0, 3)
        color = pixels.pixelColor(spot)
        assert np.sign(color.red() - color.blue()) == np.sign(weight)


def test_only_the_weights_in_view_are_given_to_the_image(user):
    patterns = random_set(3, (64, 64))
    user.document.edit("Load", edits.load_set, patterns)
    user.settle()
    assert image_of(user).image.shape == (100, 100)
    canvas = user.find("Weight matrix")
    canvas.box.setRange(xRange=(2000, 2020), yRange=(100, 120))
    vectors = np.array([grid.T.ravel() for grid in patterns.grids])
    assert_array_equal(image_of(user).image, vectors[:, 100:120].T @ vectors[:, 2000:2020])


def test_a_selected_cell_just_past_a_smaller_grid_is_forgotten(user):
    # Cell 20, counted from 0 down the columns, is the first that a 5×4 grid lacks.
    user.stroke("Recall grid", (2, 3))
    user.document.edit("Grid Size", edits.resize, (5, 4))
    user.settle()
    assert user.page.weights.map.outlined in range(20)


def test_an_entry_that_is_pointed_at_goes_with_its_matrix(user):
    small = user.pad
    user.document.edit("Load", edits.load_set, random_set(3, (8, 8)))
    user.press("More views")
    user.find("Weight matrix").setFocus()
    user.key("Weight matrix", *[Qt.Key.Key_Right] * 40)
    assert user.find("Weight matrix").entry == (0, 40)
    # Its message and its tab Bias resize the map while the new matrix comes in.
    user.document.edit("Load", lambda _: edits.with_settings(small, "covariance", pruned=0.1))
    user.settle()
    assert user.find("Weight matrix").entry is None
