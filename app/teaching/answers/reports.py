"""What a student is told about their hand-in as a whole."""

from collections.abc import Sequence

from hebbpad.app.teaching.answers.sheet import Answer, AnswerSheet
from hebbpad.app.teaching.course.course import Course
from hebbpad.app.teaching.course.students_copy import students_text
from hebbpad.app.teaching.measures.subject import Subject
from hebbpad.app.teaching.questions.judging import judge
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.core.base.numbers import counted
from hebbpad.core.base.progress import Progress
from hebbpad.core.display.text.sentences import listed, listed_up_to, quoted

_MOST_NAMED = 6


def may_be_correction(sheet: AnswerSheet, course: Course) -> bool:
    """Whether `course` has the title of the sheet's homework, or any of its lessons' names."""
    ours = {lesson.name for lesson in sheet.course.lessons}
    shares_lesson = any(lesson.name in ours for lesson in course.lessons)
    return course.homework and (course.title == sheet.course.title or shares_lesson)


def is_same_homework(sheet: AnswerSheet, revised: AnswerSheet) -> bool:
    """Whether neither the course's file nor any file that it names makes a difference."""
    is_same_text = students_text(sheet.course.text) == students_text(revised.course.text)
    return is_same_text and not _changed(sheet, revised)


def correction_question(sheet: AnswerSheet, revised: AnswerSheet) -> str:
    """Ask whether to take a corrected homework in, and say what that would do."""
    opening = f"This differs from the {quoted(sheet.course.title)} that your hand-in answers."
    return f"{opening} {_effect(sheet, revised)}\n\nIf it is a corrected copy, update your hand-in."


def _effect(sheet: AnswerSheet, revised: AnswerSheet) -> str:
    changed = _changed(sheet, revised)
    reworded = [task for task in _reworded(sheet, revised) if task not in changed]
    if not changed and not reworded:
        return "No question has changed in what it asks, so your answers stay."
    if len(revised.unseen) == len(revised.questions):
        return "Every question is different, so you would answer them all again."
    sentences = []
    if reopened := [task for task in changed if task.key in revised.unseen]:
        sentences.append(f"These are new or changed, so answer them again: {_named(reopened)}.")
    if restored := [task for task in changed if task.key not in revised.unseen]:
        sentences.append(
            f"These are as in an earlier copy, so your earlier answers return: {_named(restored)}."
        )
    if reworded:
        sentences.append(f"These have new wording, so check your answers: {_named(reworded)}.")
    return " ".join([*sentences, "Your other answers stay." if changed else "Your answers stay."])


def _reworded(sheet: AnswerSheet, revised: AnswerSheet) -> list[Task]:
    """Give the questions whose words or context are not as the student has read them."""

    def words_of(answer: Answer) -> tuple[str, str]:
        return answer.question.fingerprint, answer.question.all_words

    read = set(map(words_of, sheet.answers.values()))
    return [task for task in revised.questions if words_of(revised.answers[task.key]) not in read]


def _changed(sheet: AnswerSheet, revised: AnswerSheet) -> list[Task]:
    """Give the questions that `sheet` does not ask, be they new or back from an earlier copy."""
    asked = {answer.question.fingerprint for answer in sheet.answers.values()}
    return [
        task
        for task in revised.questions
        if task.key in revised.unseen or revised.answers[task.key].question.fingerprint not in asked
    ]


def new_id_question(sheet: AnswerSheet, revised: AnswerSheet) -> str:
    """Ask whether to change the ID, and say which answers would have to be given again."""
    question = f"Change your ID from {quoted(sheet.student)} to {quoted(revised.student)}?"
    lost = [
        task
        for task in sheet.questions
        if not sheet.answers[task.key].is_blank and task.key in revised.unseen
    ]
    if not lost:
        return f"{question}\n\nYour answers stay."
    return (
        f"{question}\n\nThat ID has other questions, so you would answer {_named(lost)} again. "
        "Your present answers come back if you change the ID back."
    )


def left_to_do(sheet: AnswerSheet, progress: Progress) -> str:
    """Name the questions that have no answer which can be marked. It tells no answer."""
    left = [task for task in sheet.questions if not _is_answered(sheet, task, progress)]
    if not left:
        return "Every question has an answer."
    sentence = f"You have {counted(len(left), 'question')} left: {_named(left)}."
    unreadable = [task for task in left if not sheet.is_open(task)]
    if unreadable:
        sentence += (
            f" What you gave at {_named(unreadable)} is not the kind of answer that is asked for."
        )
    return sentence


def _is_answered(sheet: AnswerSheet, task: Task, progress: Progress) -> bool:
    answer = sheet.answers[task.key]
    given = answer.given or (answer.work if task.step.goal else None)
    if given is None or task.step.written:
        return given is not None
    try:
        judgement = judge(task, given, Subject(task.pad, progress))
    except ValueError:
        return False
    return judgement.right or not task.step.goal


def _named(tasks: Sequence[Task]) -> str:
    if len(tasks[0].course.lessons) == 1:
        steps = "steps" if len(tasks) > 1 else "step"
        return f"{steps} {listed(str(task.place + 1) for task in tasks)}"
    return listed_up_to([task.title for task in tasks], _MOST_NAMED)
