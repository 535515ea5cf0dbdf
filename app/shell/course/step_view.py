"""One step in the lessons' panel: its text, the place for its answer, and Back and Next."""

from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QWidget

from hebbpad.app.model.art import grid_of
from hebbpad.app.shell.course import step_text
from hebbpad.app.shell.course.answer_session import Purpose
from hebbpad.app.shell.course.controller import CourseController
from hebbpad.app.shell.course.step_text import Judged
from hebbpad.app.state.jobs import Cancelled, Job
from hebbpad.app.state.modal import run_modally
from hebbpad.app.teaching.answers.spoilers import goal_gives_away
from hebbpad.app.teaching.answers.tries import has_another_try, nearness_of
from hebbpad.app.teaching.measures.measures import MEASURES, AnswerForm
from hebbpad.app.teaching.measures.subject import Subject
from hebbpad.app.teaching.questions.judging import Given, judge
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.app.widgets.base.layout import GAP, STRETCH, column, holding, row
from hebbpad.app.widgets.base.text import Caption, RichText, label, sentence
from hebbpad.app.widgets.controls.buttons import button
from hebbpad.app.widgets.grids.answer_box import AnswerBox
from hebbpad.core.pad.fields import blank


def keep_place(widget: QWidget, keeps: bool = True) -> None:
    """Leave a widget's room empty while it is hidden."""
    policy = widget.sizePolicy()
    policy.setRetainSizeWhenHidden(keeps)
    widget.setSizePolicy(policy)


class StepView(QWidget):
    """In a lesson an answer is checked, and may be tried again. In a homework it is only kept."""

    def __init__(self, controller: CourseController) -> None:
        super().__init__()
        self._controller = controller
        # The pad that last missed this step's goal, and how many have.
        self._missed_with: Given | None = None
        self._misses = 0
        self.text = RichText("Lesson text")
        # The answer's place is right under the question.
        size_changed = self.text.document().documentLayout().documentSizeChanged
        size_changed.connect(self._fit_text, Qt.ConnectionType.QueuedConnection)
        self.answer = AnswerBox()
        self.answer.entered.connect(self._submit)
        self.answer.edited.connect(self._keep_typing)
        self.problem = label(role="problem", wrap=True)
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
        # The buttons stand at the bottom, and those that come and go keep their places. So none
        # moves, or takes another's place under the pointer, when the text above them changes.
        keep_place(self._reset)
        self._actions = holding(column(self._reset, self._give_up, self._check, gap=5))
        steps = row((self._back, 3), (self._place, 2), (self._next, 3))
        above = ((self.text, 1000), self.answer, self.problem, self._unsaved)
        self.setLayout(column(*above, STRETCH, self._source, self._actions, steps, gap=5))
        controller.changed.connect(self._show_buttons)
        controller.changed.connect(self._drop_stale_verdict)

    def show_step(self) -> None:
        """Show the current step afresh, with whatever answer it has."""
        task = self._task
        self._missed_with = None
        self._misses = 0
        self._show_place()
        self._show_answer()
        given = self._controller.answer.given
        if self._controller.is_reviewing and task.step.goal:
            given = given or self._controller.answer.work
        self._show_text("")
        if given is not None and (self._reveals or task.step.goal):
            self._show_text(self._reply_to(given))
        elif self._controller.purpose == Purpose.LESSONS and self._is_second_try:
            judged = self._judged(self._controller.answer.wrong[-1])
            self._show_text(step_text.second_try_html(task, judged.nearness if judged else ""))
        takes_typing = task.step.asks and not task.step.goal and not self._is_locked
        self._next.setFocus()
        if takes_typing:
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
    def _is_locked(self) -> bool:
        if self._controller.purpose == Purpose.LESSONS:
            return self._controller.answer.given is not None
        return self._controller.is_reviewing

    @property
    def _has_chosen(self) -> bool:
        """Whether a lesson's choice stands. The reply then needs the room of its buttons."""
        is_choice = self._task.form == AnswerForm.CHOICE
        return is_choice and self._is_locked and self._controller.purpose == Purpose.LESSONS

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
        if self._controller.purpose == Purpose.LESSONS and new.lesson is not old.lesson:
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
            self._next.setFocus()
        else:
            way = step_text.way_html(self._task) if self._misses else ""
            self._misses += 1
        self._show_text(self._reply_html(pad, judged) + way)

    def _drop_stale_verdict(self) -> None:
        """A miss is about one pad. Once that changes, only the advice still holds."""
        if self._controller.task and self._missed_with not in (None, self._controller.pad):
            self._missed_with = None
            way = step_text.way_html(self._task) if self._misses > 1 else ""
            self._show_text(step_text.hint_html(self._task) + way)

    def _show_the_answer(self) -> None:
        self._settle(self._controller.answer.wrong[-1])
        self.show_step()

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
        self.show_step()

    def _submit_in_homework(self, given: Given) -> None:
        """The answer is judged only to find out whether it has the right form."""
        self._controller.give(given)
        if not self._task.step.written and not self._judged(given):
            return
        if self._next.isEnabled():
            self._turn(1)
        elif self._controller.session:
            self._controller.session.save()
            self._show_text(step_text.last_step_html())

    def _reply_to(self, given: Given) -> str:
        if self._task.step.written:
            return step_text.after_html(self._task)
        judged = self._judged(given)
        if not judged:
            return ""
        chosen = step_text.chosen_html(str(given)) if self._has_chosen else ""
        return chosen + self._reply_html(given, judged)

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

    def _show_place(self) -> None:
        task = self._task
        count = len(task.lesson.steps)
        steps = self._all_steps()
        ends_lesson = task.place + 1 == count and task is not steps[-1]
        self._place.setText(f"{task.place + 1} of {count}")
        self._source.setText(f"Source: {task.lesson.source}")
        self._source.setVisible(bool(task.lesson.source))
        self._back.setEnabled(task.place > 0 or (task.course.homework and task is not steps[0]))
        self._next.setEnabled(task is not steps[-1])
        self._next.setText("Next lesson" if ends_lesson else "Next")

    def _show_answer(self) -> None:
        task = self._task
        answer = self._controller.answer
        last_try = answer.wrong[-1] if answer.wrong else ""
        text = answer.given if isinstance(answer.given, str) else last_try
        self.problem.hide()
        self.answer.lock(self._is_locked)
        if task.form == AnswerForm.GRID:
            fits = text.replace("#", ".") == blank(task.pad.shape)
            self.answer.ask_grid(grid_of(text, task.pad.shape) if fits else task.first_drawing)
        elif task.form == AnswerForm.CHOICE and not self._has_chosen:
            self.answer.ask_choice(task.choices, text)
        elif task.form == AnswerForm.WRITTEN:
            self.answer.ask_writing(text)
        elif task.form in (AnswerForm.NUMBER, AnswerForm.ARRAY):
            placeholder = "A number" if task.asks_one_number else "The numbers, row by row"
            self.answer.ask_text(placeholder, text)
        else:
            self.answer.ask_nothing()

    def _show_text(self, reply: str) -> None:
        assert self._controller.session
        task = self._task
        hidden = [
            each
            for each in self._controller.hidden
            if each is task or task.page in MEASURES[each.step.measure].topic.pages
        ]
        html = step_text.question_html(task, self._controller.session.sheet) + reply
        # A homework is covered throughout, which its author's own questions need not explain.
        goes_without_saying = task.step.is_own and task.course.homework
        if hidden and task not in hidden and not goes_without_saying:
            html += step_text.covered_html(hidden)
        self.text.show_html(html)
        self.text.verticalScrollBar().setValue(0)
        if reply or task.place:
            anchor = step_text.REPLY_ANCHOR if reply else step_text.STEP_ANCHOR
            QTimer.singleShot(0, self.text, partial(self.text.scrollToAnchor, anchor))
        self._show_buttons()

    def _show_buttons(self) -> None:
        task = self._controller.task
        if not task:
            return
        is_waiting = task.step.asks and not self._is_locked
        is_lesson = self._controller.purpose == Purpose.LESSONS
        is_judged = task.step.measure or task.step.has_own_answer
        self._actions.setVisible(is_waiting)
        keep_place(self._give_up, is_lesson and bool(is_judged) and not task.step.guess)
        self._give_up.setVisible(is_lesson and self._is_second_try)
        self._reset.setVisible(self._controller.pad != task.pad)
        problem = self._controller.session.problem if self._controller.session else None
        self._unsaved.setText(sentence(f"not saved: {problem}"))
        self._unsaved.setVisible(bool(problem))
        if task.step.guess:
            self._check.setText("Find out")
        else:
            self._check.setText("Check" if self._reveals or task.step.goal else "Keep this answer")

    def _fit_text(self) -> None:
        self.text.setMaximumHeight(round(self.text.document().size().height()) + GAP)
