"""One student's answers to one course, each tied to the question that it answers."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self, TypeVar

import msgspec
from msgspec import Struct

from hebbpad.app.teaching.course.course import Course
from hebbpad.app.teaching.course.steps import Lesson
from hebbpad.app.teaching.questions.identity import Question, question_of
from hebbpad.app.teaching.questions.tasks import Task, tasks_of
from hebbpad.app.teaching.setups.variants import plain_id
from hebbpad.core.pad.fields import Pad


class Answer(Struct, frozen=True, omit_defaults=True):
    """What a student has done at one step.

    given: their answer. For a goal it is the pad with which they reached it.
    work: the pad as they left it, if that is not the step's set-up.
    wrong: in a lesson, each answer of theirs that was wrong. The last may be the one `given`.
    old_wording: the words that a homework's answer was given to, if they have changed since.
    """

    question: Question
    given: str | Pad | None = None
    work: Pad | None = None
    wrong: tuple[str, ...] = ()
    old_wording: str = ""

    @property
    def is_blank(self) -> bool:
        return self.given is None and self.work is None and not self.wrong


@dataclass(frozen=True, eq=False)
class AnswerSheet:
    """An `Answer` for every step, blank or not. It and `tasks` go by the step's key.

    earlier: answers to questions that are no longer asked. They count again if theirs come back.
    unseen: the keys of the questions that the answers were not given for, being new or changed.
    """

    course: Course
    student: str
    tasks: Mapping[str, Task]
    answers: Mapping[str, Answer]
    earlier: tuple[Answer, ...] = ()
    unseen: tuple[str, ...] = ()

    @property
    def questions(self) -> list[Task]:
        """The steps that ask something."""
        return [task for task in self.tasks.values() if task.step.asks]

    def steps_of(self, lesson: Lesson) -> list[Task]:
        """Give one lesson's steps."""
        return [task for task in self.tasks.values() if task.lesson.name == lesson.name]

    def is_open(self, task: Task) -> bool:
        """Whether a step still waits for its answer, or its goal to be reached."""
        return task.step.asks and self.answers[task.key].given is None

    def first_step(self, lesson: Lesson) -> Task:
        """Give the step at which to take a lesson up: its first open question, once it is begun."""
        steps = self.steps_of(lesson)
        is_begun = any(self.answers[task.key].given is not None for task in steps)
        waiting = [task for task in steps if self.is_open(task)]
        return waiting[0] if is_begun and waiting else steps[0]

    def with_answer(self, key: str, **fields: str | Pad | tuple[str, ...] | None) -> Self:
        """Give a sheet on which one step has these fields of its `Answer` changed."""
        if "given" in fields:
            fields["old_wording"] = ""
        answer = msgspec.structs.replace(self.answers[key], **fields)
        return replace(self, answers={**self.answers, key: answer})

    def seen(self) -> Self:
        """Give the sheet with none of its questions counted as `unseen`."""
        return replace(self, unseen=())

    def revised(self, course: Course, student: str) -> "AnswerSheet":
        """Give the sheet for a corrected course or ID. Only changed questions lose answers."""
        return sheet_of(course, student, list(self.answers.values()), self.earlier)


def sheet_of(
    course: Course, student: str, answers: Sequence[Answer] = (), earlier: Sequence[Answer] = ()
) -> AnswerSheet:
    """Give a student's sheet, with each of their answers at the question that it answers.

    `answers` are those of one whole course, blank ones too, which may be another version of this.
    """
    student = plain_id(student) if course.homework else ""
    tasks = {task.key: task for task in tasks_of(course, student)}
    questions = [question_of(task) for task in tasks.values()]
    if not course.homework:
        answers = _with_moved(answers, course, questions)
    matched, unused = _match(questions, answers)
    unanswered = [each for each in questions if each.key not in matched]
    brought_back, still_earlier = _match(unanswered, earlier)
    matched |= brought_back

    placed = {}
    for question in questions:
        old = matched.get(question.key, Answer(question))
        old_wording = _old_wording(old, question) if course.homework else ""
        placed[question.key] = msgspec.structs.replace(
            old, question=question, old_wording=old_wording
        )
    kept = [answer for answer in (*still_earlier, *unused) if not answer.is_blank]
    unseen = [key for key, task in tasks.items() if task.step.asks and key not in matched]
    return AnswerSheet(course, student, tasks, placed, tuple(kept), tuple(unseen))


def _with_moved(
    answers: Sequence[Answer], course: Course, questions: Sequence[Question]
) -> list[Answer]:
    """Give each answer whose fingerprint is in the course's `moved` to the question named there."""
    by_key = {question.key: question for question in questions}
    moved = []
    for answer in answers:
        key = course.moved.get(answer.question.fingerprint, "")
        moved.append(msgspec.structs.replace(answer, question=by_key.get(key, answer.question)))
    return moved


def _old_wording(answer: Answer, question: Question) -> str:
    """The question's context is quoted only if that has changed."""
    old = answer.question
    was_read = old.wording if old.context == question.context else old.all_words
    wording = answer.old_wording or was_read
    is_as_now = wording in (question.wording, question.all_words)
    return "" if answer.given is None or is_as_now else wording


# Questions of one fingerprint may still differ, if they are the lecturer's own. Then they are
# the same if their words are; or else, reworded, unless their answers are known to differ.
_LIKENESSES: tuple[Callable[[Question], Hashable], ...] = (
    lambda question: (question.fingerprint, question.wording, question.key),
    lambda question: (question.fingerprint, question.wording),
    lambda question: (question.fingerprint, question.own_answer),
    lambda question: question.fingerprint,
)


def _match(
    questions: Sequence[Question], answers: Sequence[Answer]
) -> tuple[dict[str, Answer], list[Answer]]:
    """Give the answer that each question has, by its key, and the answers that are left over.

    Several that are alike are paired in order, but only if they are equally many.
    """
    matched: dict[str, Answer] = {}
    left = dict(enumerate(answers))
    for likeness in _LIKENESSES:
        waiting = [each for each in questions if each.fingerprint and each.key not in matched]
        asked = _grouped((likeness(each), each) for each in waiting)
        offered = _grouped((likeness(each.question), index) for index, each in left.items())
        for kind, alike in asked.items():
            if len(alike) == len(offered[kind]):
                for question, index in zip(alike, offered[kind], strict=True):
                    if not _is_new_question(question, left[index].question):
                        matched[question.key] = left.pop(index)
    return matched, list(left.values())


def _is_new_question(question: Question, old: Question) -> bool:
    own_answers = {question.own_answer, old.own_answer} - {None}
    return question.wording != old.wording and len(own_answers) > 1


_Member = TypeVar("_Member")


def _grouped(members: Iterable[tuple[Hashable, _Member]]) -> defaultdict[Hashable, list[_Member]]:
    groups: defaultdict[Hashable, list[_Member]] = defaultdict(list)
    for kind, member in members:
        groups[kind].append(member)
    return groups
