"""One hand-in, marked against the lecturer's own copy of the course."""

import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from pathlib import PurePosixPath

from hebbpad.app.model.memory.stored_memory import StoredMemory, memory_of
from hebbpad.app.model.page_name import PageName
from hebbpad.app.teaching.answers.handin import HandIn, NotAHandInError, parse_hand_in
from hebbpad.app.teaching.answers.old_handin import OldHandIn
from hebbpad.app.teaching.answers.sheet import Answer, AnswerSheet
from hebbpad.app.teaching.course.course import Course
from hebbpad.app.teaching.marking.submissions import Submission
from hebbpad.app.teaching.marking.submitters import Submitter, submitter_of
from hebbpad.app.teaching.measures.measures import MEASURES
from hebbpad.app.teaching.measures.subject import Subject
from hebbpad.app.teaching.mistakes import CourseError
from hebbpad.app.teaching.questions.judging import Judgement, judge
from hebbpad.app.teaching.questions.tasks import Task, tasks_of
from hebbpad.app.teaching.setups.variants import plain_id
from hebbpad.core.base.choices import Option
from hebbpad.core.base.grids import clean_name
from hebbpad.core.base.progress import Progress
from hebbpad.core.display.text.sentences import listed, quoted
from hebbpad.core.files.formats import HAND_IN_SUFFIX
from hebbpad.core.files.padfile import fingerprint
from hebbpad.core.files.source import ReadError

# For one hand-in's goals, whose pads are the student's own. The lecturer's work is not timed.
GOAL_SECONDS = 20

_LONGEST_ID = 80
_ID_TAG_LENGTH = 12
_LONGEST_NOTE = 300
_LONGEST_TEXT = 100_000


class Status(Option):
    """How far a file could be marked."""

    MARKED = "marked"
    UNFINISHED = "unfinished"
    TO_READ = "to read"
    UNJUDGED = "unjudged"
    OTHER_VERSION = "other version"
    DUPLICATE = "duplicate"
    WRONG_ID = "wrong ID"
    FOREIGN = "foreign"
    DAMAGED = "damaged"


@dataclass(frozen=True, eq=False)
class Marked:
    """One file, and what it earns.

    sheet: its answers on the lecturer's questions, or None if there is nothing to mark.
    points: by a question's key. One that is unanswered, unread or unjudged has no entry.
    overruled: by a question's key, the points that the lecturer has put in place of those.
    reasons: by a question's key, why an answer got its points.
    waiting: by a question's key, what keeps Hebbpad from marking it.
    title: that of the homework, in the copy that the student answered.
    problem: why the file is no hand-in for this course, if it is none.
    """

    file: str
    student: str
    saved: datetime
    sheet: AnswerSheet | None = None
    points: Mapping[str, float] = field(default_factory=dict)
    reasons: Mapping[str, str] = field(default_factory=dict)
    overruled: Mapping[str, float] = field(default_factory=dict)
    waiting: Mapping[str, Status] = field(default_factory=dict)
    title: str = ""
    problem: Status | None = None
    notes: tuple[str, ...] = ()

    @cached_property
    def submitter(self) -> Submitter | None:
        return submitter_of(self.file)

    @cached_property
    def id_tag(self) -> str:
        """A hash of the ID, which no spreadsheet takes for a number or a date."""
        return fingerprint(self.student.encode())[:_ID_TAG_LENGTH]

    @property
    def earned(self) -> dict[str, float]:
        """The points that count, by their questions' keys."""
        return {**self.points, **self.overruled}

    @property
    def total(self) -> float:
        return sum(self.earned.values())

    def is_marked_by_hebbpad(self, key: str) -> bool:
        """Whether a number that is typed for this question overrules, as it is not for an essay."""
        return key not in self.written

    @property
    def old_wordings(self) -> dict[str, str]:
        """The words that each answer was given to, where the question now has others."""
        answers = self.sheet.answers if self.sheet else {}
        return {key: each.old_wording for key, each in answers.items() if each.old_wording}

    @property
    def written(self) -> dict[str, str]:
        """The written answers, by their questions' keys."""
        if not self.sheet:
            return {}
        keys = [task.key for task in self.sheet.questions if task.step.written]
        given = {key: self.sheet.answers[key].given for key in keys}
        return {key: text for key, text in given.items() if isinstance(text, str) and text.strip()}

    @property
    def status(self) -> Status:
        earned = self.earned
        waiting = (status for key, status in self.waiting.items() if key not in earned)
        if status := self.problem or next(waiting, None):
            return status
        if self.written.keys() - earned.keys():
            return Status.TO_READ
        is_finished = not self.sheet or len(earned) == len(self.sheet.questions)
        return Status.MARKED if is_finished else Status.UNFINISHED

    @property
    def is_final(self) -> bool:
        """Whether `total` is the student's whole mark."""
        return self.status in (Status.MARKED, Status.UNFINISHED)

    def noting(self, note: str, problem: Status | None = None) -> "Marked":
        """Give it one more note, and a `problem` if it has none yet."""
        notes = (*self.notes, clean_text(note))
        return replace(self, notes=notes, problem=self.problem or problem)

    def leaving(self, keys: Sequence[str], status: Status, note: str) -> "Marked":
        """Leave these questions unmarked, and say why."""
        return replace(self, waiting={**self.waiting, **dict.fromkeys(keys, status)}).noting(note)


class _OutOfTime(Exception):
    pass


class Marker:
    """Marks the hand-ins of one course. Nothing in a hand-in can stop it, or hold it for long."""

    def __init__(self, course: Course, progress: Progress) -> None:
        self._course = course
        self._progress = progress
        # By a step's key, so that a set-up which does not vary is worked out once.
        self._subjects: dict[str, Subject] = {}
        self._last_subject: Subject | None = None

    def mark(self, submission: Submission) -> Marked:
        """Read a file, and judge each answer in it."""
        marked = Marked(clean_text(submission.name), "", submission.modified)
        try:
            hand_in = parse_hand_in(submission.read())
        except ReadError as error:
            return _unreadable(marked, error)
        student = plain_id(hand_in.student[:_LONGEST_ID])
        marked = replace(marked, student=student, title=clean_text(hand_in.title))
        if isinstance(hand_in, HandIn):
            marked = self._with_sheet(replace(marked, saved=hand_in.saved), hand_in)
        else:
            marked = self._with_old_sheet(marked, hand_in)
        if marked.sheet and not student:
            return replace(marked, sheet=None).noting("it has no student's ID", Status.DAMAGED)
        if not marked.sheet:
            return marked
        judged = self._judged(marked, marked.sheet)
        return _sparing_reworded(judged, hand_in) if isinstance(hand_in, HandIn) else judged

    def _with_sheet(self, marked: Marked, hand_in: HandIn) -> Marked:
        sheet = _to_mark(hand_in.sheet_for(self._course))
        is_mostly_other = 2 * len(sheet.unseen) > len(sheet.questions)
        if hand_in.title != self._course.title and is_mostly_other:
            return _foreign(marked, hand_in.title)
        marked = replace(marked, sheet=sheet)
        changed = [key for key in sheet.unseen if sheet.answers[key].question.fingerprint]
        if changed:
            note = f"it was answered before a change to {listed(changed)}, left unmarked"
            marked = marked.leaving(changed, Status.OTHER_VERSION, note)
        for key, wording in marked.old_wordings.items():
            marked = marked.noting(f"{key} was worded {quoted(wording)}")
        return marked

    def _with_old_sheet(self, marked: Marked, hand_in: OldHandIn) -> Marked:
        if not hand_in.is_for(self._course):
            if hand_in.title != self._course.title:
                return _foreign(marked, hand_in.title)
            note = "an older Hebbpad saved it for another version of the course: mark it with that"
            keys = [task.key for task in tasks_of(self._course) if task.step.asks]
            return marked.leaving(keys, Status.OTHER_VERSION, note)
        marked = replace(marked, sheet=_to_mark(hand_in.sheet_for(self._course)))
        if names := self._course.file_names:
            note = f"an older Hebbpad saved it, so it cannot show whether {listed(names)} changed"
            return marked.noting(note)
        return marked

    def _judged(self, marked: Marked, sheet: AnswerSheet) -> Marked:
        points: dict[str, float] = {}
        reasons: dict[str, str] = {}
        clock = _Clock(self._progress)
        for task in sheet.questions:
            try:
                judgement = self._judge(task, sheet.answers[task.key], clock)
            except CourseError as error:
                marked = marked.leaving([task.key], Status.UNJUDGED, f"for this ID, {error}")
                continue
            except (_OutOfTime, MemoryError):
                note = f"{task.key}: its pad takes over {GOAL_SECONDS} s, or too much memory"
                marked = marked.leaving([task.key], Status.UNJUDGED, note)
                continue
            except ValueError as error:
                marked = marked.noting(f"{task.key}: {error}")
                judgement = Judgement(0, f"It could not be judged: {error}.")
            if judgement is None:
                continue
            reasons[task.key] = judgement.words
            # Work that falls short of its goal leaves the question open, as the student saw it.
            if judgement.right or not sheet.is_open(task):
                points[task.key] = task.step.points * judgement.credit
        return replace(marked, points=points, reasons=reasons)

    def _judge(self, task: Task, answer: Answer, clock: "_Clock") -> Judgement | None:
        """Give None where there is nothing for Hebbpad to judge."""
        pad = task.pad
        if task.step.goal:
            judgement = None
            for theirs in filter(None, (answer.given, answer.work)):
                with clock.running():
                    judgement = judge(task, theirs, Subject(pad, clock.progress))
                if judgement.right:
                    break
            return judgement
        if answer.given is None or task.step.written:
            return None
        return judge(task, answer.given, self._subject_of(task) if task.step.measure else None)

    def _subject_of(self, task: Task) -> Subject:
        """Give the task's subject, with whatever the last step or student has worked out."""
        known = list(filter(None, (self._last_subject, self._subjects.get(task.key))))
        subject = next((each for each in known if each.pad == task.pad), None)
        if subject is None:
            subject = Subject(task.pad, self._progress, _learned_already(task, known))
        self._last_subject = subject
        self._subjects[task.key] = subject
        return subject


class _Clock:
    """Stops work, through its reports of progress, once it has run for `GOAL_SECONDS` in all."""

    def __init__(self, progress: Progress) -> None:
        self._progress = progress
        self._left: float = GOAL_SECONDS
        self._deadline = 0.0

    @contextmanager
    def running(self) -> Iterator[None]:
        self._deadline = time.monotonic() + self._left
        try:
            yield
        finally:
            self._left = self._deadline - time.monotonic()

    def progress(self, share: float) -> None:
        self._progress(share)
        if time.monotonic() >= self._deadline:
            raise _OutOfTime


def clean_text(text: str) -> str:
    """Give the start of a text from a student's file, with nothing in it that cannot be shown."""
    return "".join(mark if mark.isprintable() else "?" for mark in text[:_LONGEST_NOTE])


def _learned_already(task: Task, known: Sequence[Subject]) -> StoredMemory | None:
    """Give the task's memory, if it asks about one that a `known` subject has with another cue."""
    if PageName.MEMORY not in MEASURES[task.step.measure].topic.pages:
        return None
    memory = memory_of(task.pad)
    with task.mistakes():
        return next((each.stored for each in known if memory_of(each.pad) == memory), None)


def _sparing_reworded(marked: Marked, hand_in: HandIn) -> Marked:
    """Leave a wrong answer unmarked if the lecturer's own question has been reworded since.

    Its `answer` may have changed with its words, and only a hand-in of format 2 can tell.
    """
    sheet = marked.sheet
    if not sheet or any(each.question.own_answer is not None for each in hand_in.answers):
        return marked
    read = {each.question.all_words for each in hand_in.answers}
    keys = [
        task.key
        for task in sheet.questions
        if task.step.has_own_answer
        and sheet.answers[task.key].question.all_words not in read
        and marked.points.get(task.key, task.step.points) < task.step.points
    ]
    if not keys:
        return marked
    points = {key: value for key, value in marked.points.items() if key not in keys}
    marked = replace(marked, points=points, sheet=replace(sheet, unseen=(*sheet.unseen, *keys)))
    note = f"its answer to {listed(keys)} may have been right for that wording, so it is not marked"
    return marked.leaving(keys, Status.OTHER_VERSION, note)


def _to_mark(sheet: AnswerSheet) -> AnswerSheet:
    """Drop what is never marked, since a whole class's sheets are in memory at once."""
    answers = {}
    for key, answer in sheet.answers.items():
        given = answer.given[:_LONGEST_TEXT] if isinstance(answer.given, str) else answer.given
        work = answer.work if sheet.tasks[key].step.goal else None
        answers[key] = Answer(
            answer.question, given, work, old_wording=answer.old_wording[:_LONGEST_TEXT]
        )
    return replace(sheet, answers=answers, earlier=())


def _unreadable(marked: Marked, error: ReadError) -> Marked:
    name = PurePosixPath(marked.file).name.lower()
    # macOS adds a file ._NAME beside each one that it packs.
    is_named_so = HAND_IN_SUFFIX in name and not name.startswith("._")
    if name.endswith(".zip"):
        return marked.noting("it is a zip itself: unpack it, and mark again", Status.FOREIGN)
    if isinstance(error, NotAHandInError) and not is_named_so:
        return marked.noting(str(error), Status.FOREIGN)
    return marked.noting(str(error), Status.DAMAGED)


def _foreign(marked: Marked, title: str) -> Marked:
    return marked.noting(f"it is for {quoted(clean_name(title))}", Status.FOREIGN)
