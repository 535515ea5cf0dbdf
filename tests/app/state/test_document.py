from hebbpad.app.model import edits
from hebbpad.app.state.document import Document


def test_an_edit_clears_redo(qapp):
    document = Document()
    document.edit("Invert", edits.invert_drawing)
    document.undo()
    assert document.redo_label == "Invert"
    document.edit("Remove", edits.remove_all)
    document.redo()
    assert (document.redo_label, document.pad.patterns) == (None, ())


def test_a_gesture_is_one_step_or_none_if_it_ends_where_it_began(qapp):
    document, gesture = Document(), object()
    for dark in (True, False):
        document.edit("Paint", edits.paint, [(0, 0)], dark, gesture=gesture)
    assert (document.undo_label, document.modified) == (None, False)


def test_a_refused_edit_changes_nothing(qtbot):
    document = Document()
    with qtbot.waitSignal(document.refused) as refusal:
        document.edit("Size", edits.resize, (65, 2))
    assert "outside the limits" in refusal.args[0] and document.undo_label is None
