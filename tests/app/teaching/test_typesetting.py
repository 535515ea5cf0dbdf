import pytest

from hebbpad.app.teaching.text.typesetting import lesson_html, words_html


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("Storing makes W ← (1 − d) W + x y. So", "Storing makes W~←~(1~−~d)~W~+~x~y. So"),
        ("so a = 1, b = (1, 2) and", "so a =~1, b~=~(1,~2) and"),
        ("chance 1/(1 + exp(−2h/T)).", "chance 1/|(1~+~exp(−2h/|T))."),
        ("я и ты, as I said", "я~и ты, as I said"),
        ("1 " * 20 + "1", "1 " * 20 + "1"),
    ],
)
def test_a_formula_cannot_break_but_prose_can(text, shown):
    assert words_html(text).replace("\xa0", "~").replace("\u2060", "|") == shown


def test_small_letters_become_scripts():
    assert words_html("wᵢⱼ") == "w<sub><big>ij</big></sub>"
    assert words_html("Nⁿ⁻¹") == "N<sup><big>n−1</big></sup>"


def test_code_stays_on_one_line_with_its_own_spaces():
    assert "<code style='white-space:nowrap'>w += u / v</code>" in lesson_html("Type `w += u / v`.")


def test_a_listing_keeps_its_lines_and_stays_text():
    html = lesson_html("Run:\n\n```\nif a < 2:\n    b = *c*\n```\n\n- 1\n- 2")
    assert "if a &lt; 2:\n    b = *c*<" in html
    assert "<li>1</li><li>2</li>" in html
