import tempfile

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from openpyxl import load_workbook

from hebbpad.core import Memory, builtin_set
from hebbpad.core.display.views.chart import Table
from hebbpad.core.experiments import sweep
from hebbpad.core.files import read_weights, write_result, write_weights
from hebbpad.core.files.write.writers import write_view


def values(path):
    return list(load_workbook(path).active.values)


def test_weights_are_numbers_to_the_last_of_seventeen_digits(tmp_path):
    weights = np.array([[0.1 + 0.2, -1e-300, 2], [1 / 3, 1e22, 0], [-7, 5e-324, 2**53 + 2.0]])
    write_weights(weights, tmp_path / "w.xlsx")
    assert values(tmp_path / "w.xlsx") == list(map(tuple, weights.tolist()))
    read, bias = read_weights(tmp_path / "w.xlsx")
    assert_array_equal(read, weights)
    assert bias is None


def test_a_bias_is_the_last_column(tmp_path):
    random = np.random.default_rng(0)
    memory = Memory.from_weights(random.normal(size=(30, 30)), bias=random.normal(size=30))
    write_weights(memory, tmp_path / "w.xlsx")
    assert_array_equal([row[30] for row in values(tmp_path / "w.xlsx")], memory.bias)
    weights, bias = read_weights(tmp_path / "w.xlsx")
    assert_array_equal(weights, memory.weights)
    assert_array_equal(bias, memory.bias)


def test_a_result_is_its_table(tmp_path):
    result = sweep(builtin_set("digits").grids, flips=[1, 2], trials=7)
    write_result(result, tmp_path / "r.xlsx")
    header, *rows = values(tmp_path / "r.xlsx")
    table = result.table()
    assert header == table.columns
    assert rows == [tuple(None if each == "" else each for each in row) for row in table.rows]


def test_text_stays_text(tmp_path):
    names = ("=1+1", "#N/A", "007", "1,5", "TRUE", "Jan 5", "零", "<b>&")
    write_view(Table(names, ((np.int8(3), np.inf, "a\x00", True),)), (), tmp_path / "r.xlsx")
    header, row = load_workbook(tmp_path / "r.xlsx").active.rows
    assert [(cell.value, cell.data_type) for cell in header] == [(name, "s") for name in names]
    assert [cell.value for cell in row[:4]] == [3, "inf", "a\ufffd", True]


def test_too_many_weights_are_refused(tmp_path):
    with pytest.raises(ValueError, match=r"1,050,625 values are over the limit .* use \.csv"):
        write_weights(np.eye(1025), tmp_path / "w.xlsx")
    assert not list(tmp_path.iterdir())


def test_a_cancel_part_way_leaves_no_file(tmp_path, monkeypatch):
    def cancel(share):
        if share > 0.5:
            raise KeyboardInterrupt

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with pytest.raises(KeyboardInterrupt):
        write_weights(np.eye(9), tmp_path / "w.xlsx", progress=cancel)
    assert not list(tmp_path.iterdir())
