import ast
import doctest
import json
import os
import subprocess
import sys
import tomllib
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path

import numpy as np
import pytest
from matplotlib import pyplot

import hebbpad
from hebbpad import core

NOTEBOOK = Path(__file__).parents[1] / "docs" / "notebook.ipynb"


def python(*arguments, **variables):
    return subprocess.check_output(
        [sys.executable, *arguments], env=os.environ | variables, text=True
    )


def test_the_package_has_the_librarys_names():
    for name in core.__all__:
        assert getattr(hebbpad, name) is getattr(core, name)
    assert {*core.__all__, "view", "files", "__version__"} <= set(dir(hebbpad))
    assert not hasattr(hebbpad, "Memories")


@pytest.mark.parametrize("name", ["diagnosis", "experiments", "files", "patterns", "plasticity"])
def test_each_module_of_the_manual_can_be_imported_from(name):
    short = import_module(f"hebbpad.{name}")
    full = import_module(f"hebbpad.core.{name}")
    assert getattr(hebbpad, name) is short
    assert set(full.__all__) <= set(dir(short))
    for public in full.__all__:
        assert getattr(short, public) is getattr(full, public)


@pytest.mark.parametrize("target", ["wheel", "sdist"])
def test_every_file_of_the_package_is_built(target):
    root = Path(__file__).parents[1]
    settings = tomllib.loads((root / "pyproject.toml").read_text("utf-8"))
    included = settings["tool"]["hatch"]["build"]["targets"][target]["only-include"]
    files = {path.relative_to(root).as_posix() for path in root.glob(".package/hebbpad/*.py")}
    assert files and files <= set(included)


def test_the_five_lines_of_numpy_equal_a_memory():
    result = doctest.testmod(core)
    assert result.attempted and not result.failed


def test_a_users_script_gets_the_librarys_types_from_the_folders_alone():
    """Editors and type checkers run no import hook."""
    found = PathFinder.find_spec("hebbpad")
    (folder,) = map(Path, found.submodule_search_locations)
    assert (folder / "py.typed").exists()
    assert "class Memory(" in (folder / "core" / "memory" / "memory.py").read_text("utf-8")


def test_the_program_loads_no_numpy_early_and_the_library_no_qt_or_backend():
    script = (
        "import sys, hebbpad.app.cli; print('numpy' in sys.modules)\n"
        "from hebbpad import *; memory = Memory([[1, -1]]); repr(memory)\n"
        "print('matplotlib' in sys.modules); memory._repr_html_()\n"
        "print(any(name in sys.modules for name in ('PySide6', 'matplotlib.pyplot')))\n"
        "axes = memory.plot(); from matplotlib import pyplot\n"
        "print(pyplot.get_backend(), axes.figure is pyplot.gcf())"
    )
    said = python("-c", script, MPLBACKEND="svg")
    assert said.split() == ["False", "False", "False", "svg", "True"]


def test_the_package_runs_as_the_program():
    assert python("-m", "hebbpad", "--version") == f"hebbpad {hebbpad.__version__}\n"


def shown_by(source, names):
    """Run a cell as a kernel does, and give the HTML of its last line, if that has any."""
    statements = ast.parse(source).body
    is_shown = isinstance(statements[-1], ast.Expr) and not source.endswith(";")
    last = statements.pop().value if is_shown else ast.parse("None", mode="eval").body
    exec(compile(ast.Module(statements, []), "cell", "exec"), names)
    value = eval(compile(ast.Expression(last), "cell", "eval"), names)
    return "" if value is None else value._repr_html_()


def test_the_example_notebook_does_what_it_says(monkeypatch):
    viewed = []
    monkeypatch.setitem(vars(hebbpad), "view", lambda memory, cue: viewed.append(memory))
    pyplot.switch_backend("agg")
    cells = json.loads(NOTEBOOK.read_text("utf-8"))["cells"]
    names = {}
    pages = [
        shown_by("".join(cell["source"]), names) for cell in cells if cell["cell_type"] == "code"
    ]
    pyplot.close("all")
    assert "recalled “2”" in pages[2] and "reached a mixture" in pages[3]
    storkey = hebbpad.Memory(names["digits"][:5], "storkey", zero_diagonal=True)
    assert np.allclose(viewed[0].weights, storkey.weights)
    lost = {each.rule: each.lost_patterns for each in names["result"].points if each.load == 0.3}
    assert lost["hebb"] > 0.8 and lost["my_storkey"] < 0.1
