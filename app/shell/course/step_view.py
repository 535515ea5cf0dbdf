"""One step in the lessons' panel: its text, the place for its answer, and the feedback."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QWidget

from hebbpad.app.model.art import grid_of
from hebbpad.app.shell.course import step_text
from hebbpad.app.shell.course.answer_session import Purpose
from hebbpad.app.shell.course.controller import TOO_LARGE_TO_KEEP, CourseController, can_be_kept
from hebbpad.app.shell.course.feedback_view import FeedbackView, FittedText
from hebbpad.app.shell.course.step_text import Judged
from hebbpad.app.state.jobs import Cancelled, Job
from hebbpad.app.state.modal import run_modally
from hebbpad.app.teaching.answers.spoilers import goal_gives_away
from hebbpad.app.teaching.answers.tries import has_another_try, nearness_of
from hebbpad.app.teaching.measures.measures import MEASURES, AnswerForm
from hebbpad.app.teaching.measures.subject import Subject
from hebbpad.app.teaching.questions.judging import Given, Judgement, judge
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.app.widgets.base.accessibility import announce
from hebbpad.app.widgets.base.click_guard import ClickGuard
from hebbpad.app.widgets.base.guard import guarded
from hebbpad.app.widgets.base.layout import STRETCH, column, holding, row
from hebbpad.app.widgets.base.text import Caption, label, sentence
from hebbpad.app.widgets.base.theme import em
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.grids.answer_box import AnswerBox
from hebbpad.core.pad.fields import blank

# How the question and its feedback share a height that is too small for both.
_QUESTION_SHARE = 3000
_OPEN_FEEDBACK_SHARE = 1200
_FINAL_FEEDBACK_SHARE = 9000
# A step that is lower than so many lines has no room to name its source.
_LINES_FOR_SOURCE = 32


def keep_place(widget: QWidget, keeps: bool = True) -> None:
    """Leave a widget's room empty while it is hidden."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(keeps)
    widget.setSizePolicy(policy)


@guarded
class StepView(QWidget):
    """In a lesson an answer is checked, and may be tried again. In a homework it is only kept."""

    def __init__(self, controller: CourseController) -> None:
        super().__init__()
        self._controller = controller
        # The pad that last missed this step's goal, and how many have.
        self._missed_with: Given | None = None
        self._misses = 0
        self.text = FittedText("Lesson text")
        self.answer = AnswerBox()
        self.answer.entered.connect(self._submit)
        self.answer.edited.connect(self._keep_typing)
        self.feedback = FeedbackView(partial(self._turn, 1))
        self.problem = self.feedback.problem
        self._reset = button(controller.put_set_up_back, "Put the set-up back", wide=True)
        self._reset.setToolTip("Undo your changes to this step's own set-up")
        self._check = button(
            self._submit, name="Check the answer", text="Check", primary=True, wide=True
        )
        self._give_up = button(self._show_the_answer, "Show the answer", wide=True)
        self._back = button(partial(self._turn, -1), "Back", name="Previous step", wide=True)
        self._next = button(partial(self._turn, 1), "Next", name="Next step", wide=True)
        self._place = Caption(align=Qt.AlignmentFlag.AlignHCenter)
        self._source = label(role="muted", wrap=True)
        self._unsaved = label(role="problem", wrap=True)
        # All that changes while a question is open stands under its buttons, or keeps its place.
        # So no button moves, or takes another's place under the pointer.
        keep_place(self._reset)
        self._actions = holding(row(self._check, self._give_up))
        steps = row((self._back, 3), (self._place, 2), (self._next, 3))
        question = ((self.text, _QUESTION_SHARE), self.answer, self._actions)
        foot = (self._unsaved, self._source, self._reset, steps)
        self._layout = column(*question, self.feedback, STRETCH, *foot, gap=5)
        self.setLayout(self._layout)
        self._click_guard = ClickGuard(self, self.answer, self._actions, self.feedback)
        controller.changed.connect(self._show_buttons)
        controller.changed.connect(self._drop_stale_verdict)

    def show_step(self) -> None:
        """Show the current step afresh, with whatever answer it has, and have it read out."""
        self._missed_with = None
        self._misses = 0
        self._show_place()
        self._show_question()
        self._show_work()
        opening = step_text.spoken_opening(self._task)
        announce(self, f"{opening} {self.text.spoken} {self.feedback.text.spoken}".strip())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._show_source_if_room()

    def _show_work(self) -> None:
        """Show the answer and the feedback on it, and put the cursor where the student goes on."""
        task = self._task
        self._click_guard.start()
        self._show_answer()
        given = self._controller.answer.given
        if self._controller.is_reviewing and task.step.goal:
            given = given or self._controller.answer.work
        self._show_feedback("")
        if given is not None and (self._reveals or task.step.goal):
            self._show_feedback(self._reply_to(given))
        elif self._is_lesson and self._is_second_try:
            judged = self._judged(self._controller.answer.wrong[-1])
            self._show_feedback(step_text.second_try_html(task, judged.nearness if judged else ""))
        self._take_focus()

    def _take_focus(self) -> None:
        task = self._task
        if not task.step.asks or self._is_locked:
            (self._next if self.feedback.onward.isHidden() else self.feedback.onward).setFocus()
        elif task.step.goal:
            self._check.setFocus()
        else:
            # Coming as if by Tab selects a first try, so that typing replaces it.
            self.answer.clearFocus()
            is_retyped = self._is_second_try and task.form != AnswerForm.CHOICE
            reasons = Qt.FocusReason
            self.answer.setFocus(reasons.TabFocusReason if is_retyped else reasons.OtherFocusReason)

    @property
    def _task(self) -> Task:
        assert self._controller.task
        return self._controller.task

    @property
    def _reveals(self) -> bool:
        return self._controller.purpose != Purpose.HOMEWORK

    @property
    def _is_lesson(self) -> bool:
        return self._controller.purpose == Purpose.LESSONS

    @property
    def _is_locked(self) -> bool:
        if self._is_lesson:
            return self._controller.answer.given is not None
        return self._controller.is_reviewing

    @property
    def _is_second_try(self) -> bool:
        return bool(self._controller.answer.wrong) and not self._is_locked

    def _all_steps(self) -> list[Task]:
        assert self._controller.session
        return list(self._controller.session.sheet.tasks.values())

    def _turn(self, by: int) -> None:
        assert self._controller.session
        old = self._task
        steps = self._all_steps()
        new = steps[steps.index(old) + by]
        if self._is_lesson and new.lesson is not old.lesson:
            new = self._controller.session.sheet.first_step(new.lesson)
        # Something to read or try carries on with the pad as it is.
        carries_on = not new.step.asks and new.lesson is old.lesson and new.step.set == old.step.set
        self._controller.go_to(new, keep_pad=carries_on)

    def _keep_typing(self) -> None:
        if self._controller.purpose == Purpose.HOMEWORK:
            self.problem.hide()
            self._controller.give(self.answer.answer or None)

    def _submit(self) -> None:
        task = self._task
        if not task.step.asks or self._is_locked:
            return
        self.problem.hide()
        given: Given = self._controller.pad if task.step.goal else self.answer.answer
        if given == "":
            self._complain("Give your answer first.")
        elif task.step.goal and not can_be_kept(self._controller.pad):
            self._complain(TOO_LARGE_TO_KEEP)
        elif task.step.goal:
            self._submit_goal(given)
        elif self._reveals:
            self._submit_in_lesson(given)
        else:
            self._submit_in_homework(given)

    def _submit_goal(self, pad: Given) -> None:
        """A goal may be tried until it is reached."""
        judged = self._judged(pad)
        if not judged:
            return
        self._missed_with = None if judged.judgement.right else pad
        way = ""
        if judged.judgement.right:
            self._controller.give(pad)
        else:
            way = step_text.way_html(self._task) if self._misses else ""
            self._misses += 1
        self._click_guard.start()
        self._show_feedback(self._reply_html(pad, judged) + way)
        self._take_focus()
        self._announce_feedback()

    def _drop_stale_verdict(self) -> None:
        """A miss is about one pad. Once that changes, only the advice still holds."""
        if self._controller.task and self._missed_with not in (None, self._controller.pad):
            self._missed_with = None
            way = step_text.way_html(self._task) if self._misses > 1 else ""
            self._show_feedback(step_text.hint_html(self._task) + way)

    def _show_the_answer(self) -> None:
        self._settle(self._controller.answer.wrong[-1])
        self._show_work()
        self._announce_feedback()

    def _settle(self, given: Given) -> None:
        self._controller.give(given)
        self._controller.put_set_up_back()

    def _submit_in_lesson(self, given: Given) -> None:
        task = self._task
        if given in self._controller.answer.wrong:
            self._complain("You have tried that answer. Give another.")
            return
        if not task.step.written:
            judged = self._judged(given)
            if not judged:
                return
            if not judged.judgement.right and not task.step.guess:
                self._controller.note_wrong(str(given))
        if not has_another_try(self._controller.answer, given):
            self._settle(given)
        self._show_work()
        self._announce_feedback()

    def _submit_in_homework(self, given: Given) -> None:
        """The answer is judged only to find out whether it has the right form."""
        self._controller.give(given)
        if not self._task.step.written and not self._judged(given):
            return
        if self._next.isEnabled():
            self._turn(1)
        elif self._controller.session:
            self._controller.session.save()
            self._show_feedback(step_text.last_step_html())
            self._announce_feedback()

    def _reply_to(self, given: Given) -> str:
        if self._task.step.written:
            return step_text.after_html(self._task)
        # A lesson keeps a goal's pad only once it is reached, perhaps in the goal's earlier form.
        is_reached = self._is_lesson and self._task.step.goal
        judged = Judged(Judgement(1, ""), "") if is_reached else self._judged(given)
        return self._reply_html(given, judged) if judged else ""

    def _reply_html(self, given: Given, judged: Judged) -> str:
        if self._reason_gives_away(given):
            judged = judged.without_reason()
        if self._reveals:
            return step_text.reply_html(self._task, judged)
        was_reached = self._controller.answer.given is not None
        return step_text.homework_goal_html(judged.judgement, was_reached)

    def _reason_gives_away(self, given: Given) -> bool:
        if isinstance(given, str) or self._controller.is_reviewing:
            return False
        assert self._controller.session
        return goal_gives_away(self._controller.session.sheet, self._task, given)

    def _judged(self, given: Given) -> Judged | None:
        """Give None if the work was cancelled, or the answer's form was complained of."""
        task = self._task
        reveals = self._reveals
        at_hand = self._controller.memory_controller.ready_for(task.pad)

        def work(job: Job) -> Judged:
            subject = Subject(task.pad, job.progress, at_hand)
            judgement = judge(task, given, subject)
            if not isinstance(given, str) or not reveals:
                return Judged(judgement, "")
            solution = task.solve(subject)
            nearness = "" if judgement.right else nearness_of(task, given, solution)
            return Judged(judgement, solution.text, nearness)

        try:
            return run_modally(self, "Checking…", work)
        except Cancelled:
            return None
        except ValueError as error:
            self._complain(sentence(error))
            return None

    def _complain(self, text: str) -> None:
        self.problem.setText(text)
        self.problem.show()
        announce(self, text)

    def _announce_feedback(self) -> None:
        announce(self, self.feedback.text.spoken)

    def _show_place(self) -> None:
        task = self._task
        count = len(task.lesson.steps)
        steps = self._all_steps()
        self._place.setText(f"{task.place + 1} of {count}")
        self._source.setText(f"Source: {task.lesson.source}")
        self._show_source_if_room()
        self._back.setEnabled(task.place > 0 or (task.course.homework and task is not steps[0]))
        self._next.setEnabled(task is not steps[-1])

    def _show_source_if_room(self) -> None:
        task = self._controller.task
        has_room = self.height() >= em(self, _LINES_FOR_SOURCE)
        self._source.setVisible(bool(task and task.lesson.source) and has_room)

    def _show_answer(self) -> None:
        task = self._task
        answer = self._controller.answer
        last_try = answer.wrong[-1] if answer.wrong else ""
        text = answer.given if isinstance(answer.given, str) else last_try
        self.problem.hide()
        if task.form == AnswerForm.GRID:
            fits = text.replace("#", ".") == blank(task.pad.shape)
            self.answer.ask_grid(grid_of(text, task.pad.shape) if fits else task.first_drawing)
        elif task.form == AnswerForm.CHOICE:
            self.answer.ask_choice(task.choices, text)
        elif task.form == AnswerForm.WRITTEN:
            self.answer.ask_writing(text)
        elif task.form in (AnswerForm.NUMBER, AnswerForm.ARRAY):
            placeholder = "A number" if task.asks_one_number else "The numbers, row by row"
            self.answer.ask_text(placeholder, text)
        else:
            self.answer.ask_nothing()
        self.answer.lock(self._is_locked)

    def _show_question(self) -> None:
        assert self._controller.session
        self.text.show_html(step_text.question_html(self._task, self._controller.session.sheet))
        self.text.verticalScrollBar().setValue(0)
        self._scroll_to_question()

    def _scroll_to_question(self) -> None:
        """Where the text does not fit, it is the lesson's opening that goes out of view."""
        if self._task.place or self._is_locked:
            scroll = partial(self.text.scrollToAnchor, step_text.STEP_ANCHOR)
            QTimer.singleShot(0, self.text, scroll)

    def _show_feedback(self, reply: str) -> None:
        task = self._task
        hidden = [
            each
            for each in self._controller.hidden
            if each is task or task.page in MEASURES[each.step.measure].topic.pages
        ]
        # A homework hides answers throughout, which its author's own questions need not explain.
        goes_without_saying = task.step.is_own and task.course.homework
        if hidden and task not in hidden and not goes_without_saying:
            reply += step_text.hidden_html(hidden)
        is_final = self._is_locked or not task.step.asks
        self.feedback.show_html(reply, is_final)
        share = _FINAL_FEEDBACK_SHARE if is_final else _OPEN_FEEDBACK_SHARE
        self._layout.setStretchFactor(self.feedback, share)
        self._show_buttons()

    def _show_buttons(self) -> None:
        task = self._controller.task
        if not task:
            return
        is_waiting = task.step.asks and not self._is_locked
        is_judged = task.step.measure or task.step.has_own_answer
        self._actions.setVisible(is_waiting)
        self._give_up.setVisible(self._is_lesson and bool(is_judged) and not task.step.guess)
        self._give_up.setEnabled(self._is_second_try)
        self._reset.setVisible(self._controller.pad != task.pad)
        problem = self._controller.session.problem if self._controller.session else None
        self._unsaved.setText(sentence(f"not saved: {problem}"))
        self._unsaved.setVisible(bool(problem))
        if task.step.guess:
            self._check.setText("Find out")
        else:
            self._check.setText("Check" if self._reveals or task.step.goal else "Keep this answer")
        self._show_way_on(is_waiting)

    def _show_way_on(self, is_waiting: bool) -> None:
        task = self._task
        ends_lesson = task is not self._all_steps()[-1] and task.place + 1 == len(task.lesson.steps)
        words = "Next lesson" if ends_lesson else "Next"
        skips = is_waiting and self._controller.answer.given is None
        self._next.setText("Skip" if skips else words)
        self._next.setAccessibleDescription("Skips this question for now" if skips else "")
        self.feedback.onward.setText(words)
        self.feedback.onward.setAccessibleName(words)
        has_onward = self._is_lesson and not is_waiting and self._next.isEnabled()
        self.feedback.onward.setVisible(has_onward)
