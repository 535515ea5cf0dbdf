"""A sheet for each student: what they gave, what was right, and why."""

import re
import zipfile
from collections.abc import Collection, Iterator
from functools import partial
from html import escape
from pathlib import Path

from hebbpad.app.model.art import grid_of
from hebbpad.app.teaching.answers.sheet import AnswerSheet
from hebbpad.app.teaching.course.wording import points_text
from hebbpad.app.teaching.marking.marker import Marked
from hebbpad.app.teaching.marking.marks import Marks
from hebbpad.app.teaching.measures.measures import AnswerForm
from hebbpad.app.teaching.mistakes import CourseError
from hebbpad.app.teaching.paper import parts
from hebbpad.app.teaching.paper.givens import givens
from hebbpad.app.teaching.paper.worksheet import key_html, steps_html
from hebbpad.app.teaching.questions.goals import with_changes
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.core.base.numbers import counted, number_text
from hebbpad.core.base.progress import Progress, part_of, silent
from hebbpad.core.display.text.sentences import listed_up_to
from hebbpad.core.files.atomic import atomic_write, check_writable, real_path, write_bytes
from hebbpad.core.files.padfile import fingerprint
from hebbpad.core.files.source import read_bytes
from hebbpad.core.pad.fields import Pad, blank

_MOST_NAMED = 5
_GENERATOR = "<meta name=generator content=Hebbpad>"
_STYLE = """
:root { color-scheme: light; }
body { font: 11pt/1.45 sans-serif; max-width: 46em; margin: 2em auto; padding: 0 1em; }
hr { border: none; border-top: 1px solid #ccc; margin: 1.4em 0; }
.given { border-left: 5px solid #888; background: #f4f4f4; padding: 0.1em 1em; }
.right { border-color: #1a7f37; background: #eef8f0; }
.comment { white-space: pre-wrap; }
.wrong { border-color: #c62828; background: #fdf1f1; }
"""


def check_feedback_path(path: Path, hand_ins: Path) -> None:
    """Refuse a file that is no zip, and the folder or zip of the hand-ins themselves."""
    if real_path(path) == real_path(hand_ins):
        raise ValueError(f"{path} holds the hand-ins: give the feedback another name")
    if _is_zip(path):
        check_writable(path)
    elif path.is_file():
        raise ValueError(f"{path} is a file, and the feedback needs a folder or a .zip")


def check_no_old_pages(marks: Marks, path: Path) -> None:
    """Refuse a folder with a page that would stay from an earlier run, such as a wrong ID's."""
    names = {_file_name(marked.student) for marked in _with_feedback(marks)}
    others = sorted(page for page in path.glob("*.html") if page.name not in names)
    old = [page.name for page in others if _GENERATOR.encode() in read_bytes(page)]
    if old:
        raise ValueError(
            f"{path} has earlier feedback for an ID that gets none now, and may be another "
            f"student's: delete {listed_up_to(old, _MOST_NAMED)}, or give another folder"
        )


def write_feedback(marks: Marks, path: Path, progress: Progress = silent) -> int:
    """Write a web page for each student's latest hand-in, and count them.

    In a folder each is named by its ID. In a zip it has the name by which Moodle or Canvas
    returns it to its submitter, if the hand-in has one.
    """
    check_no_old_pages(marks, path)
    rows = _with_feedback(marks)

    def pages() -> Iterator[tuple[Marked, bytes]]:
        for number, marked in enumerate(rows):
            report = part_of(progress, number / len(rows), 0)
            report(0)
            html = feedback_html(marked, marks.out_of, marks.comment_on(marked), report)
            yield marked, html.encode()

    if not _is_zip(path):
        path.mkdir(parents=True, exist_ok=True)
        for marked, page in pages():
            write_bytes(path / _file_name(marked.student), page)
        return len(rows)
    with (
        atomic_write(path, progress) as file,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive,
    ):
        for marked, page in pages():
            archive.writestr(_name_in_zip(marked, archive.namelist()), page)
    return len(rows)


def feedback_report(marks: Marks, path: Path, count: int) -> str:
    """Say what `write_feedback` wrote, and which of it cannot be returned in bulk."""
    report = f"Wrote {counted(count, 'feedback sheet')} to {path}."
    unnamed = sum(bool(row.sheet) and not row.submitter for row in marks.latest.values())
    if unnamed and _is_zip(path):
        report += (
            f" Moodle or Canvas will ignore {counted(unnamed, 'sheet')}, whose sender is not known."
            " To avoid that, mark the zip that you downloaded."
        )
    return report


def feedback_html(
    marked: Marked, out_of: float, comment: str = "", progress: Progress = silent
) -> str:
    """Give one student's feedback as a whole page, with its pictures inside it."""
    sheet = marked.sheet
    assert sheet is not None
    title = escape(f"{sheet.course.title}: {marked.student}")
    so_far = "" if marked.is_final else " so far"
    body = f"<h1>{title}</h1><p><b>{_out_of(marked.total, out_of)}{so_far}</b></p>"
    if comment.strip():
        body += f"<div class=given><p class=comment><b>Comment:</b> {escape(comment)}</p></div>"
    for lesson in sheet.course.lessons:
        body += f"<h2>{escape(lesson.title)}</h2>"
        below = partial(_marked_html, marked, sheet, progress)
        try:
            body += steps_html(sheet.steps_of(lesson), below, progress, strict=False)
        except CourseError:
            body += "<p>This lesson could not be set up for your ID. Ask your lecturer.</p>"
    head = f"<meta charset=utf-8>{_GENERATOR}<title>{title}</title><style>{_STYLE}</style>"
    return f"<!DOCTYPE html>\n<html lang=en><head>{head}</head><body>{body}</body></html>\n"


def _with_feedback(marks: Marks) -> list[Marked]:
    return [marked for marked in marks.latest.values() if marked.sheet]


def _marked_html(marked: Marked, sheet: AnswerSheet, progress: Progress, task: Task) -> str:
    if not task.step.asks:
        return ""
    earned = marked.earned.get(task.key)
    if earned is None:
        style = ""
        verdict = _why_no_points(marked, sheet, task)
    elif earned == task.step.points:
        style = "right"
        verdict = f"✓ {_out_of(earned, task.step.points)}"
    else:
        style = "" if earned else "wrong"
        verdict = f"{'Partly right:' if earned else '✗'} {_out_of(earned, task.step.points)}"
    by_lecturer = " (set by your lecturer)" if task.key in marked.overruled else ""
    html = f"<p><b>{verdict}</b>{by_lecturer}</p>"
    if task.key in marked.old_wordings:
        html += parts.line("In your copy, the question read", marked.old_wordings[task.key])
    html += _given_html(marked, sheet, task, progress)
    is_wrong = earned != task.step.points
    # The other forms' reasons are the key's own, which follows.
    if is_wrong and task.form in (AnswerForm.GRID, AnswerForm.GOAL):
        html += f"<p>{escape(marked.reasons.get(task.key, ''))}</p>"
    # The student may yet be sent a question that their copy did not have.
    key = "" if task.key in sheet.unseen else key_html(task, progress)
    return f"<div class='given {style}'>{html}</div>{key}"


def _why_no_points(marked: Marked, sheet: AnswerSheet, task: Task) -> str:
    if task.key in sheet.unseen:
        return "Not marked: your copy of the homework did not have this version of the question."
    if task.key in marked.reasons:
        return f"Not reached: {_out_of(0, task.step.points)}"
    answer = sheet.answers[task.key]
    if answer.given is not None or (task.step.goal and answer.work):
        return "Not marked yet."
    return f"Not answered: {_out_of(0, task.step.points)}"


def _given_html(marked: Marked, sheet: AnswerSheet, task: Task, progress: Progress) -> str:
    answer = sheet.answers[task.key]
    given = answer.given or (answer.work if task.step.goal else None)
    if isinstance(given, Pad):
        # A pad that took too long to judge would take as long to print.
        return _changes_html(task, given, progress) if task.key in marked.reasons else ""
    if given is None:
        return ""
    if task.form == AnswerForm.GRID and given.replace("#", ".") == blank(task.pad.shape):
        return parts.tiles([(grid_of(given, task.pad.shape), "You gave")])
    return parts.line("You gave", given)


def _changes_html(task: Task, theirs: Pad, progress: Progress) -> str:
    """Show the parts of the set-up that the student has changed."""
    try:
        pad = with_changes(task.pad, theirs, task.step.change)
        pieces = givens(task, pad, progress, strict=False)
    except ValueError:
        return ""
    before = givens(task, task.pad, progress, strict=False)
    changed = "".join(piece for piece in pieces if piece not in before)
    return f"<p><b>You gave:</b></p>{changed}" if changed else ""


def _out_of(earned: float, most: float) -> str:
    return f"{number_text(round(earned, 2), 6)} of {points_text(most)}"


def _is_zip(path: Path) -> bool:
    return path.suffix.lower() == ".zip"


def _name_in_zip(marked: Marked, taken: Collection[str]) -> str:
    """Names that only look like those from Canvas can be the same for several students."""
    own_name = _file_name(marked.student)
    if not marked.submitter:
        return own_name
    name = marked.submitter.feedback_name
    return f"{name.removesuffix('.html')} {own_name}" if name in taken else name


def _file_name(student: str) -> str:
    """An ID that is no safe name of a file gains a hash, so that no two students share one."""
    is_device = re.fullmatch(r"con|prn|aux|nul|(?:com|lpt)\d", student.partition(".")[0])
    if re.fullmatch(r"[a-z\d][a-z\d@._-]*", student, re.ASCII) and not is_device:
        return f"{student}.html"
    safe = re.sub(r"[^\w@-]", "_", student)[:40]
    return f"{safe} {fingerprint(student.encode())[:8]}.html"
