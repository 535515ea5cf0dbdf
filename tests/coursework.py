"""Small courses and hand-ins for the tests."""

from samples import DATA

from hebbpad.app.model.art import cue_grid
from hebbpad.app.teaching.answers.handin import hand_in_bytes
from hebbpad.app.teaching.answers.sheet import sheet_of
from hebbpad.app.teaching.course.course import parse_course, read_course
from hebbpad.app.teaching.marking.marks import mark_class
from hebbpad.app.teaching.questions.tasks import tasks_of
from hebbpad.app.teaching.setups.sources import FolderSources, Sources
from hebbpad.core.base.grids import to_art
from hebbpad.core.pad.fields import StoredPattern
from hebbpad.core.pad.patterns import stored_set

HOME = "homework = true"
ARROWS = DATA / "homework.toml"
RELEASED = DATA / "released"


def course_of(lesson, folder=None, top=""):
    text = f'title = "C"\n{top}\n[[lesson]]\ntitle = "L"\n{lesson}'
    return parse_course(text, FolderSources(folder) if folder else Sources())


def asking(keys, setup="", text="?"):
    return f'{setup}\n[[lesson.question]]\ntext = "{text}"\n{keys}'


def arrows(*changes, more=""):
    """The homework of the tests, with each pair of texts replaced and `more` at its end."""
    text = ARROWS.read_text("utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return parse_course(text + more, Sources())


def right_answers(student):
    """For that homework, worked out here from the student's cue alone."""
    pad = next(tasks_of(read_course(ARROWS), student)).pad
    patterns = stored_set(pad).grids.reshape(2, -1).astype(int)
    cue = cue_grid(pad.clean_cue, pad.cue, pad.shape).ravel()
    recall = (patterns.T @ patterns @ cue >= 0).reshape(pad.shape)
    third = StoredPattern("new", "###/.../###/...")
    answers = (
        str(pad.cue.flipped.count("#")),
        str(patterns @ cue),
        to_art(recall),
        "yes",
        pad.but(patterns=(*pad.patterns, third)),
    )
    return {f"arrows.{number}": each for number, each in enumerate(answers, 1)}


def answered(course, student, answers):
    sheet = sheet_of(course, student)
    for key, given in answers.items():
        sheet = sheet.with_answer(key, given=given)
    return sheet


def given_on(sheet):
    return {key: each.given for key, each in sheet.answers.items() if each.given is not None}


def hand_in(path, course, student, answers):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(hand_in_bytes(answered(course, student, answers)))
    return path


def marks_by_file(course, source):
    table = mark_class(course, source).table()
    return {row[0]: dict(zip(table.columns, row, strict=True)) for row in table.rows}
