"""The command `course`, and its verbs. Each docstring is a verb's help."""

import json
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hebbpad.app.teaching.authoring.authoring import write_example_course
from hebbpad.app.teaching.authoring.checking import check_course
from hebbpad.app.teaching.authoring.publishing import publish_homework
from hebbpad.app.teaching.course.course import read_course, read_lecturers_copy
from hebbpad.app.teaching.marking.feedback import (
    check_feedback_path,
    check_no_old_pages,
    feedback_report,
    write_feedback,
)
from hebbpad.app.teaching.marking.gradebook import (
    UPLOAD_FORMATS,
    Gradebook,
    OtherMaximumError,
    Upload,
    read_gradebook,
)
from hebbpad.app.teaching.marking.marks import mark_class
from hebbpad.app.teaching.measures.measures import AnswerForm
from hebbpad.app.teaching.mistakes import mistakes_in
from hebbpad.app.teaching.questions.goals import goal_text, wanted_text
from hebbpad.app.teaching.questions.tasks import Task, tasks_of
from hebbpad.app.teaching.setups.variants import plain_id
from hebbpad.app.terminal.inputs import terminal_progress
from hebbpad.core.base.grids import ROW_END
from hebbpad.core.base.numbers import counted
from hebbpad.core.files.atomic import check_writable, real_path
from hebbpad.core.files.formats import TABLE_FORMATS, format_of

_NOT_TO_SEND = (
    "This is your own copy, and not the one to send: hebbpad course publish writes the students'."
)


def new(arguments: Namespace) -> None:
    """Write a small homework to start from."""
    write_example_course(Path(arguments.file))
    print(f"Wrote {arguments.file}. Its comments say how to change it.")
    print(_NOT_TO_SEND)


def check(arguments: Namespace) -> None:
    """Find the mistakes in a course."""
    course = read_course(arguments.file)
    with terminal_progress() as progress, mistakes_in(Path(arguments.file).name):
        check_course(course, progress)
    lessons = counted(len(course.lessons), "lesson")
    questions = counted(sum(task.step.asks for task in tasks_of(course)), "question")
    print(f"{course.title}: {lessons}, {questions}, no mistakes.")
    if course.homework and not course.students_copy:
        print(_NOT_TO_SEND)


def publish(arguments: Namespace) -> None:
    """Write the students' copy of a homework, without its answers."""
    with terminal_progress() as progress:
        advice = publish_homework(Path(arguments.file), Path(arguments.output), progress)
    print(advice)


def key(arguments: Namespace) -> None:
    """Print a student's answers."""
    course = read_lecturers_copy(arguments.file)
    student = plain_id(arguments.student)
    if course.homework and not student:
        raise ValueError("each student has their own variant: give --student ID")
    if student and not course.homework:
        raise ValueError("only a homework varies by student, so --student does not apply")
    entries = []
    lines = []
    for task in tasks_of(course, student):
        if not task.step.asks:
            continue
        text = task.worded(task.step.text)
        answer, words = _answer_of(task)
        fields = {"question": task.key, "text": text, "form": task.form}
        entries.append(fields | {"points": task.step.points, "answer": answer})
        lines.append(f"{task.key}: {' '.join(text.split())}\n    {words}")
    document = {"course": course.title, "student": student, "answers": entries}
    print(json.dumps(document) if arguments.json else "\n".join(lines))


def mark(arguments: Namespace) -> None:
    """Mark a folder or a zip of hand-ins."""
    _check_paths(arguments)
    course = read_lecturers_copy(arguments.file)
    own_files = (arguments.output, arguments.class_list, arguments.gradebook, arguments.feedback)
    output = Path(arguments.output)
    with terminal_progress() as progress:
        left_out = [Path(name) for name in own_files if name]
        marks = mark_class(course, Path(arguments.handins), left_out, progress).with_typed(output)
        upload = None
        report = []
        if arguments.class_list:
            gradebook = read_gradebook(Path(arguments.class_list), marks)
            marks = gradebook.marks
            report = gradebook.report()
            upload = _upload_of(gradebook, arguments.scale) if arguments.gradebook else None
        if arguments.feedback:
            check_no_old_pages(marks, Path(arguments.feedback))
        marks.write(output)
        lines = [marks.summary(), *marks.warnings(), *report]
        if upload:
            upload.write(Path(arguments.gradebook))
            lines += upload.report
        if arguments.feedback:
            feedback = Path(arguments.feedback)
            count = write_feedback(marks, feedback, progress)
            lines.append(feedback_report(marks, feedback, count))
    print("\n".join(lines))


def add_verbs(parser: ArgumentParser) -> None:
    """Give the command `course` its verbs and their flags."""
    verbs = parser.add_subparsers(required=True, metavar="VERB")

    def verb(run: Callable[[Namespace], None]) -> ArgumentParser:
        added: ArgumentParser = verbs.add_parser(
            run.__name__, help=run.__doc__, description=run.__doc__
        )
        added.set_defaults(run=run, output=None)
        added.add_argument("file", metavar="FILE", help="the course, a .toml file")
        return added

    verb(new)
    verb(check)
    add = verb(publish).add_argument
    add("-o", "--output", metavar="STUDENTS_FILE", required=True, help="the .toml file to send")
    add = verb(key).add_argument
    add("--student", metavar="ID", default="", help="whose variant")
    add("--json", action="store_true", help="print JSON")
    add = verb(mark).add_argument
    add("handins", metavar="FOLDER_OR_ZIP", help="the hand-ins")
    add("-o", "--output", metavar="FILE", required=True, help="the marks: .csv, .xlsx")
    add("--class-list", metavar="LIST", help="the gradebook's own table, to name who is absent")
    add("--gradebook", metavar="OUT", help="write the marks for it to import here: .csv")
    add("--scale", action="store_true", help="scale those to the maximum of their column")
    add("--feedback", metavar="FOLDER_OR_ZIP", help="write a web page for each student here")


def _upload_of(gradebook: Gradebook, scale: bool) -> Upload:
    try:
        return gradebook.upload(scale)
    except OtherMaximumError as error:
        raise ValueError(f"{error}: give --scale to convert the marks") from None


def _answer_of(task: Task) -> tuple[Any, str]:
    """Give a question's answer as JSON, and in words."""
    step = task.step
    if step.written:
        model_answer = " ".join(task.worded(step.after).split())
        return None, f"(written, for you to read) {model_answer}".strip()
    if step.goal:
        wanted = {name: wanted_text(each) for name, each in step.goal.items()}
        return wanted, goal_text(step.goal)
    solution = task.solve()
    if task.form == AnswerForm.GRID:
        rows = solution.text.split(ROW_END)
        return rows, "\n    ".join(rows)
    return solution.numbers.as_json() if solution.numbers else solution.text, solution.text


def _check_paths(arguments: Namespace) -> None:
    """Refuse now, and not after the marking, an output that cannot or must not be written."""
    if arguments.gradebook and not arguments.class_list:
        raise ValueError("--gradebook is made from the class list: give --class-list too")
    if arguments.scale and not arguments.gradebook:
        raise ValueError("--scale changes the marks in the gradebook's file: give --gradebook too")
    format_of(arguments.output, TABLE_FORMATS)
    if arguments.gradebook:
        format_of(arguments.gradebook, UPLOAD_FORMATS)
    taken = [real_path(name) for name in (arguments.handins, arguments.class_list) if name]
    for name in filter(None, (arguments.output, arguments.gradebook)):
        check_writable(name)
        if real_path(name) in taken:
            raise ValueError(f"{name} is also an input or another output: give it another name")
        taken.append(real_path(name))
    if arguments.feedback:
        check_feedback_path(Path(arguments.feedback), Path(arguments.handins))
