"""What `help()` shows for each public function, class and method."""

import doctest
import inspect
import pydoc
import re
import shutil
from importlib import import_module
from pathlib import Path

import pytest
from matplotlib import pyplot

import hebbpad
from hebbpad.app.model.from_memory import pad_of
from hebbpad.core.base.progress import silent
from hebbpad.core.base.signatures import keywords_of

TESTS = Path(__file__).parent
MODULES = ["files", "patterns", "diagnosis", "plasticity", "experiments"]
MANUAL = "".join(
    (TESTS.parent / "docs" / name).read_text("utf-8")
    for name in ("library.md", "landscape.md", "notebook.ipynb")
)
# These take the parameters of whichever rule they are given, so no signature can list them.
TAKE_A_RULES_PARAMETERS = {"Memory", "Associator", "Formula"}


def public_names():
    for module in (hebbpad, *(import_module(f"hebbpad.{name}") for name in MODULES)):
        for name in module.__all__:
            subject = getattr(module, name)
            # An `Experiment` is a row of the program's own table, which the manual leaves out.
            if callable(subject) and name != "Experiment":
                yield name, subject


def public_methods():
    for owner_name, owner in public_names():
        if inspect.isclass(owner):
            for name, method in inspect.getmembers(owner, is_our_method):
                if not name.startswith("_"):
                    yield f"{owner_name}.{name}", method


def is_our_method(member):
    is_method = inspect.isfunction(member) or inspect.ismethod(member)
    return is_method and member.__module__.startswith("hebbpad.")


def is_in_manual(method_name):
    name = method_name.partition(".")[2]
    return re.search(rf"[.`]{name}\(|[.`]{name}`", MANUAL)


NAMES = dict(public_names())
METHODS = dict(public_methods())
EVERYTHING = NAMES | METHODS
# The manual has these words, but for a function and for a keyword.
HOMONYMS = {"Result.view", "Associator.presented"}
SHOWN = [*NAMES, *(name for name in METHODS if is_in_manual(name) and name not in HOMONYMS)]


def parameters_of(subject):
    if inspect.isclass(subject) and not inspect.isfunction(subject.__init__):
        return []
    return inspect.signature(subject).parameters.values()


def view_without_a_window(memory, cue=None):
    assert pad_of(memory, cue).patterns


def test_the_walk_finds_functions_classes_and_methods():
    assert {"flip", "view", "loading", "Trainer", "Memory.recall", "Memory.plot"} <= set(SHOWN)


@pytest.mark.parametrize("name", EVERYTHING)
def test_the_signature_has_only_names_and_defaults(name):
    for parameter in parameters_of(EVERYTHING[name]):
        assert re.fullmatch(r"\**\w+(=[^<]{1,100})?", str(parameter))
    text = pydoc.render_doc(EVERYTHING[name], renderer=pydoc.plaintext)
    assert not re.search(r"numpy\._typing|\) -> |<function| at 0x", text)


@pytest.mark.parametrize("name", EVERYTHING)
def test_each_keyword_is_shown_with_its_default(name):
    parameters = parameters_of(EVERYTHING[name])
    hidden = [each.name for each in parameters if each.kind == each.VAR_KEYWORD]
    assert hidden == (["parameters"] if name in TAKE_A_RULES_PARAMETERS else [])
    required = [each for each in parameters if each.default is each.empty]
    assert [each.name for each in required if each.kind == each.KEYWORD_ONLY] == (
        ["flips"] if name == "confusion" else []
    )


@pytest.mark.parametrize("name", SHOWN)
def test_the_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Some examples start from a pad that was saved in the window.
    shutil.copy(TESTS / "data" / "format-3.hebb", "work.hebb")
    pyplot.switch_backend("agg")
    # An example has only the name that help was asked about, and must import all else.
    top_name = name.partition(".")[0]
    names = {top_name: NAMES[top_name]}
    if name == "view":
        names["view"] = view_without_a_window
    text = inspect.getdoc(EVERYTHING[name])
    example = doctest.DocTestParser().get_doctest(text, names, name, None, 0)
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(example)
    pyplot.close("all")
    assert result.attempted and not result.failed


def test_keywords_that_are_passed_on_are_shown_in_their_place():
    def inner(needed, size=3, seed=1, colour="red"): ...

    @keywords_of(inner)
    def every(seed=0, **options): ...

    @keywords_of(inner, "size", "seed", rest="parameters")
    def some(size=None, *, progress=silent, **options): ...

    assert str(inspect.signature(every)) == "(seed=0, *, size=3, colour='red')"
    assert str(inspect.signature(some)) == "(size=3, *, seed=1, progress=silent, **parameters)"
