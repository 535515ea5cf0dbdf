"""Where the tests' files are."""

from pathlib import Path

from hebbpad.app.model.memory.stored_memory import memory_of
from hebbpad.app.model.playback.replay import replay_of
from hebbpad.app.teaching.course.course import built_in_course
from hebbpad.app.teaching.questions.tasks import tasks_of

DATA = Path(__file__).parent / "data"
LAYOUTS = DATA / "layouts"


def stored(pad):
    return memory_of(pad)()


def replay(pad):
    return replay_of(pad, stored(pad))()


def lesson_task(key):
    return next(task for task in tasks_of(built_in_course()) if task.key == key)
