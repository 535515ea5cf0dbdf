"""The examples of the Memory page. They are written as lessons that ask nothing."""

from functools import cache
from importlib.resources import files

from hebbpad.app.teaching.course.course import parse_course
from hebbpad.app.teaching.questions.tasks import Task, tasks_of
from hebbpad.app.teaching.setups.sources import Sources
from hebbpad.core.pad.fields import Pad


@cache
def examples() -> tuple[Task, ...]:
    """Give each example. Its lesson has its title and a hint at what to try."""
    text = (files("hebbpad.resources") / "examples.toml").read_text("utf-8")
    return tuple(tasks_of(parse_course(text, Sources())))


def with_example(pad: Pad, example: Task) -> Pad:
    """Give the pad with the example on its Memory page. The other pages keep their work."""
    return example.pad.but(
        associator=pad.associator, experiment=pad.experiment, plasticity=pad.plasticity
    )
