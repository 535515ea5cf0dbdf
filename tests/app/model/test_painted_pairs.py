import msgspec
import pytest
import tomlkit

from hebbpad.app.model import edits
from hebbpad.app.model.associator import painting, pairs, probes
from hebbpad.app.model.associator.answers import answers_of
from hebbpad.app.model.associator.examples import examples
from hebbpad.app.model.associator.flow import flow_of, learn
from hebbpad.app.teaching.authoring.authoring import setup_of
from hebbpad.app.teaching.course.course import parse_course
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.app.teaching.setups.sources import Sources
from hebbpad.core import random_set
from hebbpad.core.files.padfile import VERSION, pad_from_json
from hebbpad.core.pad.associator import AssociatorSettings, Layer
from hebbpad.core.pad.checks import check_pad


def rows(*texts):
    return tuple(tuple(text.split()) for text in texts)


KOSKO = AssociatorSettings(
    rows("1 -1 1 -1 1 -1", "1 1 1 -1 -1 -1"), rows("1 1 -1 -1", "1 -1 1 -1"), both_ways=True
)


def pad_of(name):
    return edits.starting_pad().but(associator=examples()[name].settings)


def said(settings):
    answer, line = answers_of(flow_of(learn(settings), settings))
    return f"{answer.words} {line}"


@pytest.mark.parametrize(
    ("x", "y", "words"),
    [
        ("-1 1 1 -1 -1 -1", "0 0 0 0", "✓ It settled at pair 2."),
        ("-1 -1 -1 1 1 -1", "0 0 0 0", "✗ It settled at the inverse of pair 2."),
        ("1 0 1 0 0 0", "0 0 0 0", "✗ It settled with 4 cells still unknown."),
        ("0 0 0 0 0 0", "1 -1 1 -1", "✓ Recalled pair 2 from its target."),
        ("0 0 0 0 0 0", "0 0 0 0", "Nothing is given."),
    ],
)
def test_two_way_answers(x, y, words):
    probe, target_probe = rows(x, y)
    assert said(KOSKO.but(probe=probe, target_probe=target_probe)).startswith(words)


@pytest.mark.parametrize("name", [name for name in examples() if name != "fruit"])
def test_an_example_opens_on_a_success_and_is_a_whole_pad(name):
    check_pad(pad_of(name))
    assert said(examples()[name].settings).startswith("✓")


def test_hebbs_rule_fails_on_the_pictures():
    pad = edits.choose_associator_rule(pad_of("names"), "hebb")
    assert "cells wrong. With no damage, 0 of the 6" in said(pad.associator)


def test_grids_become_numbers_and_come_back():
    pad = pad_of("halves")
    typed = painting.set_painted(pad, Layer.TARGETS, False)
    check_pad(typed)
    again = painting.set_painted(typed, Layer.TARGETS, True).associator.target_grids
    assert again.patterns == pad.associator.target_grids.patterns


def test_numbers_that_are_not_signs_do_not_become_grids():
    with pytest.raises(ValueError, match=r"entry 1 of input 1 is 0\.5"):
        painting.set_painted(pad_of("orthonormal"), Layer.INPUTS, True)


@pytest.mark.parametrize("name", examples())
def test_every_edit_leaves_a_whole_pad(name):
    pad = pad_of(name)
    for edit in (
        pairs.add_pair,
        lambda pad: pairs.rename_pair(pad, "new"),
        lambda pad: probes.set_both_ways(pad, True),
        lambda pad: pad.but(associator=probes.give(pad.associator, probes.Given.TARGET)),
        lambda pad: probes.choose_pair(pad, 0),
        lambda pad: pairs.remove_pair(pad, 0),
        lambda pad: probes.set_both_ways(pad, False),
        painting.take_patterns,
        lambda pad: painting.resize_grids(pad, Layer.INPUTS, (3, 9)),
        lambda pad: painting.take_patterns(edits.load_set(pad, random_set(20, (4, 4)))),
    ):
        pad = edit(pad)
        check_pad(pad)
    assert pad.associator.target_grids.shape == (4, 5)


@pytest.mark.parametrize(
    ("field", "value", "message"),
    [
        ("patterns", ("#.", "#.", "#."), "target 1 is not a 6x5 grid"),
        ("patterns", (), "either typed or painted"),
        ("shape", (0, 5), "outside the limits"),
    ],
)
def test_a_pair_of_the_wrong_size_in_a_file_is_named(field, value, message):
    pad = edits.changed(pad_of("halves"), f"associator.target_grids.{field}", value)
    with pytest.raises(ValueError, match=message):
        pad_from_json(msgspec.json.decode(msgspec.json.encode(pad)), VERSION)


@pytest.mark.parametrize("name", examples())
def test_an_example_comes_back_from_the_set_up_that_is_written_for_it(name):
    pad = pad_of(name)
    text = tomlkit.dumps({"title": "T", "lesson": [{"title": "L", "text": "", **setup_of(pad)}]})
    course = parse_course(text, Sources())
    assert Task(course, course.lessons[0], 0).pad.associator == pad.associator
