import csv
import threading

import numpy as np
import pytest
from driver import LEFT, flush, wait_until
from fitting import misfits
from numpy.testing import assert_array_equal
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor
from PySide6.QtTest import QTest

from hebbpad.app.model import cue_edits, edits
from hebbpad.app.model.landscape.landscape import choose_pair
from hebbpad.app.widgets.base.snapshot import picture_of
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.charts.numbers_dialog import NumbersDialog
from hebbpad.core import Memory, builtin_set, random_set
from hebbpad.core.base.grids import to_art
from hebbpad.core.display.views.basin_view import DESTINATION_COLORS, STORED_COLOR, Destination
from hebbpad.core.rules import Rule

Key = Qt.Key
NOT_STORED = "Attractors that nobody stored"


def opened(user):
    """The page surveys the pad that it opens on, so a test of another pad sets that up first."""
    user.do("Landscape")
    return user.page


@pytest.fixture
def page(user):
    return opened(user)


def answer(page):
    return " ".join(page.attractors.answer.text().split())


def tile_count(page):
    return len(page.attractors.tiles.top.tiles) + len(page.attractors.tiles.bottom.tiles)


def corners(page):
    return [name for name, _ in page.basins.view.basin_view.corners[:2]]


def color_at(page, place):
    view = page.basins.view
    # Off the centre, where the path and the contours have their corners.
    spot = 0.7 * view.centre_of(place) + 0.3 * view.centre_of((place[0] - 1, place[1] - 1))
    return view.grab().toImage().pixelColor(spot.toPoint())


def test_the_count_and_the_map_follow_the_patterns_and_the_rule(user, page):
    assert (
        answer(page) == "You stored 3 patterns. It holds 15: these, their 3 inverses and 9 others."
    )
    assert color_at(page, (0, 0)) == QColor(DESTINATION_COLORS[Destination.FIRST])
    assert color_at(page, (0, 15)) == QColor(DESTINATION_COLORS[Destination.SECOND])
    user.do("Digits")
    assert "It holds 276: 1 of yours" in answer(page)
    assert color_at(page, (0, 0)) == QColor(DESTINATION_COLORS[Destination.NOT_STORED])
    user.choose("Rule", "pseudoinverse")
    assert "It holds 212,202: these" in answer(page)
    assert page.attractors.tiles.bottom.note.text() == "It holds 211,602 more than are shown."
    assert color_at(page, (0, 0)) == QColor(DESTINATION_COLORS[Destination.FIRST])
    user.document.set("", "memory.pruned", 1.0)
    user.settle()
    assert page.landscape.count == 2**30


def test_an_attractor_opens_on_the_memory_page_and_can_be_stored_there(user, page):
    mixture = page.attractors.holdings.others_by_share[3]
    assert mixture.kind == "mixture"
    user.click_item(NOT_STORED, 3)
    assert_array_equal(user.find("Recall grid").picture.values, mixture.state)
    user.do("Store")
    assert user.pad.patterns[-1].cells == to_art(mixture.state)


def test_an_attractor_is_explained_and_stored_by_keyboard(user, page):
    state = -builtin_set("textbook").grids[1]
    user.key(NOT_STORED, Key.Key_Home, Key.Key_Right)
    assert page.attractors.caption.text().startswith(
        "The inverse of “1”. Dark and white are swapped. Energy −482. Share that ends here: 14.0 %"
    )
    user.do("Store Attractor")
    assert user.page is page and user.pad.patterns[-1].cells == to_art(state)


def test_pointing_shows_a_state_and_a_click_makes_it_the_cue(user, page):
    view, spot = page.basins.view, page.basins.drawn_basins.basins.spots[3][12]
    where = view.centre_of((3, 12)).toPoint()
    QTest.mouseMove(view.viewport(), where)
    flush()
    assert_array_equal(user.find("State on the map").picture.values, spot.state)
    assert_array_equal(user.find("Where it ends").picture.values, spot.end)
    assert "15 flips from “0”" in page.basins.reading.text()
    assert view.accessibleDescription() == page.basins.reading.text()
    QTest.mouseClick(view.viewport(), LEFT, pos=where)
    user.settle()
    assert user.pad.clean_cue == to_art(spot.state)
    assert view.path[[0, -1]].tolist() == [[12, 3], [15, 0]]


def test_the_keyboard_moves_on_the_map_and_the_path_plays_cell_by_cell(user, page):
    user.do("More Controls")
    user.choose("Recall mode", "async")
    user.key("Basin map", Key.Key_Up, *[Key.Key_Down] * 5, *[Key.Key_Left] * 6, Key.Key_Space)
    view = page.basins.view
    assert view.path[[0, -1]].tolist() == [[2, 3], [0, 0]]
    user.do("Rewind", "Step Forward")
    assert len(view.path) == 2 and abs(view.path[1] - view.path[0]).sum() == 1
    user.do("Play or Pause")
    assert page.basins.playback_bar.playing


def test_t_opens_the_map_as_a_table(user, page):
    assert "Press T" in page.basins.view.accessibleDescription()
    user.key("Basin map", Key.Key_T)
    dialog = page.findChild(NumbersDialog)
    model = dialog.view.model()
    rows = [[model.index(row, col).data() for col in range(4)] for row in range(model.rowCount())]
    dialog.reject()
    # The digits 0 and 1 differ in 15 of their 30 cells, and all three digits are stable.
    assert len(rows) == 16 * 16
    assert rows[0] == ["0", "0", "“0”", "100"]
    assert rows[15] == ["15", "0", "“1”", "100"]
    assert rows[-1] == ["15", "15", "inverse “0”", "100"]


def test_the_pair_is_chosen_turned_round_and_undone(user, page):
    user.do("More Controls")
    user.choose("Second pattern", "2")
    assert corners(page) == ["“0”", "“2”"]
    user.choose("First pattern", "2")
    assert corners(page) == ["“2”", "“0”"]
    user.do("Undo", "Undo")
    assert corners(page) == ["“0”", "“1”"] and user.find("Second pattern").currentText() == "1"


def test_a_rule_that_the_memory_page_has_learned_is_not_learned_again(user, monkeypatch):
    user.choose("Rule", "storkey")
    monkeypatch.setattr(Rule, "learn", lambda *_, **__: pytest.fail("learned again"))
    user.do("Landscape")
    user.document.set("", "memory.pruned", 0.2)
    user.settle()
    assert user.page.landscape.model.memory.pruned == 0.2


def test_leaving_stops_the_count_and_coming_back_finishes_it(user, page):
    user.action("Letters").trigger()
    user.do("Memory")
    assert page.landscape is None
    user.do("Landscape")
    assert page.landscape.count == 3060


def test_editing_a_pattern_leads_to_the_drawing_grid(user, page):
    user.do("Edit Pattern")
    assert user.seen("Drawing grid") == user.pad.patterns[0].cells


def test_answers_can_be_hidden(user, page):
    user.do("More Controls", "Hide Answers")
    assert not page.basins.view.isVisible() and not page.attractors.answer.isVisible()
    assert not page.attractors.tiles.isVisible()
    assert page.patterns.model.is_answer_hidden and user.find("First pattern").isEnabled()


def test_the_maps_pair_does_not_give_a_hidden_end_away(user):
    zero, _, two = builtin_set("textbook").grids
    user.document.edit("", cue_edits.restore_cue)
    user.document.edit("", cue_edits.flip_mask, zero != two)
    opened(user)
    user.do("More Controls", "Hide Answers")
    assert user.find("Second pattern").currentText() == "1"
    user.do("Hide Answers")
    assert user.find("Second pattern").currentText() == "2"


def test_what_is_ignored_or_wrong_is_said(user, page, dialogs):
    user.document.set("", "recall.temperature", 5.0)
    user.settle()
    assert "ignore the temperature" in page.basins.caveat.text() and page.landscape.count == 15
    user.choose("Rule", "delta")
    user.document.set("", "memory.rate", 0.5)
    user.settle()
    user.do("Export Results")
    assert "diverged" in page.basins.caveat.text() and "diverges" in dialogs.messages[0]
    user.do("Remove All Patterns")
    assert not page.basins.view.isVisible() and page.landscape.count == 1


@pytest.mark.parametrize(
    ("count", "shape"), [(1, (1, 2)), (1, (6, 5)), (200, (6, 5)), (3, (64, 64))]
)
def test_any_set_gets_a_map_and_a_list(user, count, shape):
    user.document.edit("", edits.load_set, random_set(count, shape))
    page = opened(user)
    assert not user.window.grab().isNull()
    assert page.basins.view.basin_view.corners[0][1].shape == shape
    assert tile_count(page) >= len(page.landscape.attractors) > 1
    assert ("at least" in answer(page)) == (shape == (64, 64))


def test_the_list_and_the_map_are_exported(user, dialogs, tmp_path):
    user.document.edit("", edits.rename, 0, "<b>&")
    page = opened(user)
    dialogs.path = tmp_path / "a.csv"
    user.do("Export Results")
    rows = list(csv.DictReader(dialogs.path.read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[4]["state"], rows[4]["energy"]) == (15, "“<b>&”", "-452.0")
    svg = picture_of(page.basins, "svg", "Basins").decode()
    assert "inverse “&lt;b&gt;&amp;”" in svg and "<image" in svg
    assert picture_of(page.basins, "pdf", "Basins").startswith(b"%PDF")


def colors_around(view, place):
    image, centre = view.grab().toImage(), view.pixel_of(place).toPoint()
    step = em(view, 0.65)
    offsets = (step, 0), (-step, 0), (0, step), (0, -step)
    return [image.pixelColor(centre + QPoint(*offset)) for offset in offsets]


def test_the_paths_end_is_labelled_on_screen_and_in_the_picture(user):
    user.do("Digits")
    user.choose("Rule", "pseudoinverse")
    user.document.edit("", cue_edits.cue_from_grid, builtin_set("digits").grids[7])
    user.document.edit("", cue_edits.flip_mask, np.arange(30).reshape(6, 5) == 29)
    user.document.edit("", choose_pair, "0", "1")
    page = opened(user)
    view = page.basins.view
    view.grab()
    end = view.path[-1]
    end_box = view.end_box
    assert not end_box.isEmpty() and not end_box.contains(view.pixel_of(end))
    assert QColor(STORED_COLOR) in colors_around(view, end)
    svg = picture_of(page.basins, "svg", "Basins").decode()
    assert "Ends at “7”" in svg and "unlike most states here" in svg
    user.do("Rewind")
    assert QColor(STORED_COLOR) not in colors_around(view, end)


def test_the_map_follows_the_cue_but_stays_under_a_click(user, page):
    user.document.edit("", cue_edits.cue_from_pattern, 2)
    user.settle()
    assert corners(page) == ["“2”", "“0”"]
    view = page.basins.view
    view.grab()
    far_corner = (0, view.basin_view.reach[0])
    QTest.mouseClick(view.viewport(), LEFT, pos=view.centre_of(far_corner).toPoint())
    user.settle()
    assert user.pad.clean_cue == user.pad.patterns[0].cells and corners(page) == ["“2”", "“0”"]
    user.do("Follow the Cue")
    assert corners(page) == ["“0”", "“1”"]


def test_the_page_opens_with_every_attractor_in_view_and_the_examples_name(user, page):
    top, bottom = page.attractors.tiles.top, page.attractors.tiles.bottom
    assert [tile.name for tile in top.tiles] == ["“0”", "“1”", "“2”"]
    assert [tile.name for tile in bottom.tiles[2:4]] == ["inverse “2”", "mixture"]
    assert top.verticalScrollBar().maximum() == bottom.verticalScrollBar().maximum() == 0
    assert page.question.example.text() == "The textbook's digits."
    assert "Cover" not in page.question.story.text()
    assert page.basins.view.accessibleDescription().startswith("A map between “0” and “1”.")
    assert misfits(user.window) == []


def test_energies_are_a_click_away(user, page):
    assert "−400" not in picture_of(page.basins, "svg", "Basins").decode()
    user.do("Lowest Energy First", "Energy Contours")
    assert "−400" in picture_of(page.basins, "svg", "Basins").decode()
    lowest = page.attractors.tiles.bottom.tiles[0]
    assert (lowest.name, lowest.figure) == ("inverse “2”", "energy −484")


def test_an_earlier_pads_map_and_list_are_taken_down(user, page):
    page.reset_view()
    assert page.basins.view.isVisible() and tile_count(page) == 15
    user.do("Memory", "Digits")
    page.reset_view()
    assert tile_count(page) == 0 and not page.basins.view.isVisibleTo(page)
    user.do("Undo", "Landscape")
    assert page.basins.view.isVisible() and tile_count(page) == 15


def test_a_small_grid_shows_its_shares_as_exact(user):
    user.document.edit("", edits.load_set, random_set(1, (1, 3)))
    page = opened(user)
    assert "all possible starts" in page.attractors.caption.text()
    assert "Shares are exact: all 8 states" in page.attractors.method.text()


def test_first_results_are_shown_while_the_search_goes_on(user, page, monkeypatch):
    user.settle()
    go_on = threading.Event()
    recall = Memory.recall

    def held_up(memory, cues, *arguments, **keywords):
        # All but the cue's own recall and the map's first row, which starts at the first pattern.
        if not keywords.get("trace") and not np.array_equal(cues[0], memory.vectors[0]):
            go_on.wait(60)
        return recall(memory, cues, *arguments, **keywords)

    monkeypatch.setattr(Memory, "recall", held_up)
    user.document.edit("", edits.load_set, random_set(2, (8, 8)))
    try:
        wait_until(lambda: "so far" in answer(page), 20)
        wait_until(lambda: "1 of" in page.basins.state.text(), 20)
        assert answer(page) == "Searching… 4 fixed points found so far."
        assert page.landscape is None and page.basins.drawn_basins is None
        corner = page.basins.view.basin_view.pixels[0, 0]
        assert QColor(*corner.tolist()) == QColor(DESTINATION_COLORS[Destination.FIRST])
    finally:
        go_on.set()
    user.settle()
    assert "It holds at least" in answer(page) and page.basins.drawn_basins


@pytest.mark.parametrize("shape", [(5, 4), (6, 5)])
def test_a_path_of_100_sweeps_and_its_list_fit_beside_the_lessons(user, shape):
    user.window.resize(1366, 700)
    user.do("Lessons")
    user.document.edit("", edits.load_set, random_set(3, shape))
    user.document.set("", "recall.mode", "async")
    user.document.set("", "recall.temperature", 30.0)
    page = opened(user)
    assert "by sweep 100" in page.basins.reading.text()
    assert misfits(user.window) == []


def test_a_share_of_nearly_all_fits_beside_the_lessons(user):
    user.window.resize(1366, 700)
    user.do("Lessons")
    user.document.edit("", edits.load_set, random_set(4, (6, 5)))
    user.document.set("", "memory.sequence", True)
    user.document.set("", "recall.mode", "async")
    page = opened(user)
    assert "still change after 100 sweeps" in page.attractors.method.text()
    assert misfits(user.window) == []
