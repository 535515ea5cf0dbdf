import threading

from driver import wait_until
from PySide6.QtCore import QObject

from hebbpad.app.model.derivation import Derivation
from hebbpad.app.state.derived import Derived
from hebbpad.app.state.jobs import Worker


def test_only_new_arguments_are_worked_out_and_a_replaced_result_is_dropped(qapp):
    calls, seen, release, owner = [], [], threading.Event(), QObject()

    def double(number, progress):
        calls.append(number)
        if number == 0:
            release.wait()
        return 2 * number

    worker = Worker(owner)
    derived = Derived(worker, lambda: seen.append(derived.value), lambda value: value == 2)
    for number in (0, 1, 1, 3, 1):
        derived.ask(Derivation(double, (number,)))
        if number:
            release.set()
            wait_until(lambda: not worker.busy)
    worker.close(finish=True)
    assert (calls, [value for value in seen if value is not None]) == ([0, 1, 3], [2, 6, 2])
