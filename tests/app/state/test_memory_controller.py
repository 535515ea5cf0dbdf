import pytest

from hebbpad.app.model import edits
from hebbpad.core.rules import Rule


@pytest.fixture
def learned(monkeypatch):
    """The name of the rule, each time that one learns."""
    names = []
    learn = Rule.learn

    def counting(rule, *arguments, **keywords):
        names.append(rule.name)
        return learn(rule, *arguments, **keywords)

    monkeypatch.setattr(Rule, "learn", counting)
    return names


def test_only_the_pads_own_memory_serves_again(user):
    ready_for = user.window.memory_controller.ready_for
    assert ready_for(edits.paint(user.pad, [(0, 0)], True)) is user.page.stored is not None
    others = (
        edits.toggle(user.pad, 0),
        edits.rename(user.pad, 0, "x"),
        edits.choose_rule(user.pad, "delta"),
        edits.invert_drawing(user.pad.but(editing=0)),
    )
    assert not any(map(ready_for, others))


def test_a_rewound_memory_is_the_memory_pages_alone(user):
    user.open_tab("Explanations", "Learning")
    user.press("Step back in the presentations")
    assert user.page.stored.memory.presented == 2
    user.do("Landscape")
    assert user.page.stored.memory.presented is None


def test_a_rule_chosen_on_the_landscape_is_learned_once(user, learned):
    user.do("Landscape")
    user.choose("Rule", "storkey")
    user.do("Memory")
    assert user.page.stored.memory.rule.name == "storkey"
    assert learned == ["storkey"]


def test_a_lesson_judges_with_the_memory_that_is_shown(user, learned):
    user.do("Lessons")
    user.choose("Lesson", "decay")
    user.press("Set up this lesson")
    user.type("Your answer", "1/4")
    assert "Right" in user.find("Feedback").toPlainText()
    assert learned.count("decay") == 1
