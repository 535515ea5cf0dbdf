from hebbpad.app.model.associator import pairs
from hebbpad.app.model.edits import starting_pad
from hebbpad.core.pad.associator import AssociatorSettings


def test_an_entry_copies_only_its_own_row():
    before = pairs.resize_table(starting_pad(), 50, 9, 2)
    after = pairs.enter(before, "inputs", 3, 1, [["7"]])
    for part, copied in (("inputs", [3]), ("targets", [])):
        rows = zip(getattr(before.associator, part), getattr(after.associator, part), strict=True)
        assert [index for index, (old, new) in enumerate(rows) if old is not new] == copied


def test_a_greyed_out_rate_is_left_out():
    table = AssociatorSettings((("2",),), (("3",),), ("1",))
    tied = table.but(rule=table.rule.but(rule="decay", decay=0.5, tied=True, rate=7))
    assert pairs.associator_of(tied).weights.tolist() == [[0.5 * 3 * 2]]
