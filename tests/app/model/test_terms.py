import numpy as np

from hebbpad.app.model.memory.terms import terms_of
from hebbpad.core.memory.network import CellSum


def texts(*pushes):
    total = CellSum(sum(pushes), False, np.array(pushes), np.zeros((2, len(pushes))))
    return [term.text for term in terms_of(total, (), None)]


def test_the_terms_of_a_sum_share_their_decimals():
    assert texts(0.57113, -1.32751) == ["+0.57", "−1.33", "−0.76"]
    assert texts(1022.0, -28.0) == ["+1022", "−28", "+994"]


def test_a_small_net_input_does_not_read_as_a_tie():
    assert texts(1.0003, -1.0) == ["+1", "−1", "+0.0003"]
