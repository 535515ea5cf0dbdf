"""A lesson as a worksheet, with room for its answers or with its key."""

from collections.abc import Callable, Sequence
from functools import partial
from html import escape

import numpy as np

from hebbpad.app.model.art import grid_of
from hebbpad.app.teaching.course.course import Course
from hebbpad.app.teaching.course.steps import DRAWN_PARTS, Lesson
from hebbpad.app.teaching.course.wording import points_text
from hebbpad.app.teaching.measures.measures import AnswerForm
from hebbpad.app.teaching.measures.subject import Subject
from hebbpad.app.teaching.paper import parts
from hebbpad.app.teaching.paper.givens import givens
from hebbpad.app.teaching.questions.goals import goal_text
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.app.teaching.text.typesetting import lesson_html
from hebbpad.core.base.progress import Progress, silent

_ANSWER_LINE = "_" * 50
# Without a colour, Qt prints a rule in the theme's colour of text.
_RULE = "<hr style='background-color:grey'>"
_RULED_ROW = "<tr><td style='border-bottom:1px solid grey; padding-top:14px'>&nbsp;</td></tr>"
_WRITTEN_LINES = 4


def worksheet_html(
    course: Course, lesson: Lesson, student: str, with_key: bool, progress: Progress = silent
) -> str:
    """Give one student's variant of a lesson."""
    tasks = [Task(course, lesson, place, student) for place in range(len(lesson.steps))]
    title = f"{course.title}: the key" if with_key else course.title
    whose = f"For {student}" if course.homework else f"Name: {_ANSWER_LINE}"
    heading = f"<p>{escape(title)}. {escape(whose)}</p><h1>{escape(lesson.title)}</h1>"
    below = partial(key_html, progress=progress) if with_key else _room
    source = parts.line("Source", lesson.source) if lesson.source else ""
    return heading + steps_html(tasks, below, progress, strict=True) + source


def steps_html(
    tasks: Sequence[Task], below: Callable[[Task], str], progress: Progress, strict: bool
) -> str:
    """Give a lesson's text, and each step with what is new in its `givens` and `below(task)`."""
    html = lesson_html(tasks[0].worded(tasks[0].lesson.text))
    shown: list[str] = []
    for task in tasks:
        needed = givens(task, task.pad, progress, strict)
        html += _RULE + "".join(piece for piece in needed if piece not in shown)
        text = f"**{task.place + 1}.** {task.worded(task.step.text).strip()}"
        if task.course.homework and task.step.asks:
            text += f" ({points_text(task.step.points)})"
        if task.step.guess:
            text += " (A guess will do.)"
        html += lesson_html(text) + below(task)
        shown = needed
    return html


def key_html(task: Task, progress: Progress = silent) -> str:
    """Give a step's right answer or its goal, the reason, and the text that comes after it."""
    step = task.step
    if step.goal:
        return parts.line("To reach", goal_text(step.goal)) + lesson_html(task.worded(step.after))
    if step.written or not step.asks:
        return lesson_html(task.worded(step.after))
    solution = task.solve(Subject(task.pad, progress))
    if task.form == AnswerForm.GRID:
        picture = parts.tiles([(grid_of(solution.text, task.pad.shape), "Answer")])
        return f"{picture}<p>{escape(solution.why)}</p>{lesson_html(task.worded(step.after))}"
    answer = parts.line("Answer", f"{solution.text}. {solution.why}")
    return answer + lesson_html(task.worded(step.after, solution.text))


def _room(task: Task) -> str:
    is_drawn_goal = task.step.goal and DRAWN_PARTS & set(task.step.change)
    if task.form == AnswerForm.GRID or is_drawn_goal:
        # It is numbered, since a page may end between the question and its grid.
        return parts.tiles(
            [(np.full(task.pad.shape, -1, np.int16), f"Your answer to {task.place + 1}")]
        )
    if task.form == AnswerForm.CHOICE:
        boxes = (f"☐&nbsp;{escape(choice)}" for choice in task.choices)
        return f"<p>{'&nbsp; &nbsp; '.join(boxes)}</p>"
    if task.form == AnswerForm.WRITTEN:
        return f"<table width='100%' cellspacing=0>{_RULED_ROW * _WRITTEN_LINES}</table>"
    return f"<p><br>Answer: {_ANSWER_LINE}</p>" if task.form else ""
