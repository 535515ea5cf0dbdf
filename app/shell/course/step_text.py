"""The text of a step in the lessons' panel, as HTML for a `RichText`."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from hebbpad.app.teaching.answers.sheet import AnswerSheet
from hebbpad.app.teaching.course.wording import points_text
from hebbpad.app.teaching.questions.judging import Judgement
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.app.teaching.text.typesetting import lesson_html, words_html
from hebbpad.core.base.numbers import number_text
from hebbpad.core.display.text.sentences import listed

STEP_ANCHOR = "step"

_FROM_THE_START = "If you have changed the page, first press “Put the set-up back”."


class Judged(NamedTuple):
    """A judgement, with the right answer as text for the step's `after`.

    nearness: for a wrong answer in a lesson, how near it came.
    """

    judgement: Judgement
    answer: str
    nearness: str = ""

    def without_reason(self) -> "Judged":
        """Give only a goal's verdict, where its reason might answer an open question."""
        words = "" if self.judgement.right else "Not yet."
        return self._replace(judgement=self.judgement._replace(words=words))


def question_html(task: Task, sheet: AnswerSheet) -> str:
    """Give the lesson's text, and under it the step's own, on a tint if it is a question."""
    step = task.step
    html = lesson_html(task.worded(step.text)).replace("<p>", f"<p><a name={STEP_ANCHOR}></a>", 1)
    if step.asks and task.course.homework:
        hint = f"Hint: {task.worded(step.hint)}" if step.hint else ""
        html += lesson_html(hint) + _muted(points_text(step.points))
    if step.guess:
        html += _muted("Just guess: it is not graded.")
    if step.asks:
        table = "<table class=tint width='100%' style='margin-top:8px' cellpadding=6>"
        html = f"{table}<tr><td>{html}</td></tr></table>"
    if task.course.homework and sheet.is_open(task):
        html += _change_html(task, sheet)
    if old_wording := sheet.answers[task.key].old_wording:
        html += "<p class=bad>This question was reworded after it was answered.</p>"
        html += _muted(f"It read: {old_wording}")
    return lesson_html(task.worded(task.lesson.text)) + html


def spoken_opening(task: Task) -> str:
    """Give the words with which a screen reader begins a step."""
    return f"{task.lesson.title}, step {task.place + 1} of {len(task.lesson.steps)}."


def _change_html(task: Task, sheet: AnswerSheet) -> str:
    """Say so if an earlier form of the question was answered. Written words may serve again."""
    earlier = [answer.given for answer in sheet.earlier if answer.question.key == task.key]
    if not earlier:
        return ""
    html = "<p class=bad>This question has changed since you answered it.</p>"
    if task.step.written and isinstance(earlier[-1], str):
        html += _muted(f"You wrote: {earlier[-1]}")
    return html


def reply_html(task: Task, judged: Judged) -> str:
    """Give the verdict on an answer, its reason, and the text that comes after the step."""
    judgement = judged.judgement
    html = _verdict(*_verdict_on(task, judgement), judgement.words)
    if judgement.right or not task.step.goal:
        return html + lesson_html(task.worded(task.step.after, judged.answer))
    return html + hint_html(task)


def way_html(task: Task) -> str:
    """Give the author's way to a lesson's goal, for a student whom the hint did not help."""
    if task.course.homework or not task.step.why:
        return ""
    way = words_html(task.worded(task.step.why))
    return f"<p><b>One way:</b> {way}</p>{_muted(_FROM_THE_START)}"


def second_try_html(task: Task, nearness: str) -> str:
    """Say that a first answer was wrong, and give the hint but not the answer."""
    words = f"{nearness} Have another try.".strip()
    return _verdict("✗ Not quite.", "bad", words) + hint_html(task)


def after_html(task: Task) -> str:
    """Give the text that follows a written answer, which nothing judges."""
    return lesson_html(task.worded(task.step.after)) or _muted("Your answer is kept.")


def homework_goal_html(judgement: Judgement, was_reached: bool) -> str:
    """Say whether a homework's goal is reached."""
    if judgement.right:
        words = "This work is kept as your answer, even if you change it afterwards."
        return _verdict("✓ Reached.", "good", words)
    html = _verdict("✗", "bad", judgement.words)
    if was_reached:
        html += _muted("Your earlier work reached the goal, and is still your answer.")
    return html


def last_step_html() -> str:
    """Say what is left to do once a homework's last step has its answer."""
    return _verdict("Kept.", "good", "That was the last step, so press Hand in.")


def hidden_html(hidden: Sequence[Task]) -> str:
    """Say why parts of the pages are hidden."""
    if hidden[0].course.homework:
        return _muted("Anything that would show an answer stays hidden.")
    steps = "steps" if len(hidden) > 1 else "step"
    numbers = listed(str(task.place + 1) for task in hidden)
    return _muted(f"Part of the page stays hidden until you answer {steps} {numbers}.")


def _verdict_on(task: Task, judgement: Judgement) -> tuple[str, str]:
    """Give a verdict's first words, and the class of their colour."""
    if judgement.right:
        return ("✓ Good guess." if task.step.guess else "✓ Right."), "good"
    if task.step.guess:
        return "A fair guess.", "accent"
    if judgement.credit:
        return f"Partly right: {number_text(100 * judgement.credit, 3)} %.", "bad"
    return ("✗" if task.step.goal else "✗ Not quite."), "bad"


def hint_html(task: Task) -> str:
    """Give a lesson's hint. A homework has its own in the question."""
    if task.course.homework or not task.step.hint:
        return ""
    return lesson_html(f"**Hint:** {task.worded(task.step.hint)}")


def _verdict(verdict: str, color: str, words: str) -> str:
    return f"<p><b class={color}>{verdict}</b> {words_html(words)}</p>"


def _muted(text: str) -> str:
    return f"<p class=muted>{escape(text)}</p>"
