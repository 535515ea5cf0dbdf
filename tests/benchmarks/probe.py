"""One measurement of one window, in a process of its own, printed as JSON."""

import importlib
import json
import os
import statistics
import sys
import time
from itertools import pairwise

CLICKS = 60


def finish(**results):
    print(json.dumps(results), flush=True)
    os._exit(0)


def start(binding, open_window):
    """Note the time when the event loop has painted the first window in full."""
    core, widgets = (
        importlib.import_module(f"{binding}.{name}") for name in ("QtCore", "QtWidgets")
    )
    run_loop = widgets.QApplication.exec

    class Watcher(core.QObject):
        def eventFilter(self, watched, event):
            if event.type() == core.QEvent.Type.Paint:
                core.QTimer.singleShot(0, lambda: finish(painted=time.time()))
            return False

    def watched_loop(*_):
        watcher = Watcher()
        for window in widgets.QApplication.topLevelWidgets():
            # The bare window is a graphics view, of which only the viewport is painted.
            is_view = isinstance(window, widgets.QGraphicsView)
            painted = window.viewport() if is_view else window
            painted.installEventFilter(watcher)
        return run_loop()

    widgets.QApplication.exec = watched_loop
    open_window()


def start_peer():
    start("PyQt6", lambda: importlib.import_module("nndesigndemos").nndtoc(play_sound=False))


def start_hebbpad():
    start("PySide6", lambda: importlib.import_module("hebbpad.app.cli").main([]))


def start_bare():
    def open_window():
        import numpy as np
        import pyqtgraph as pg

        app = pg.mkQApp()
        window = pg.GraphicsLayoutWidget()
        window.addViewBox().addItem(pg.ImageItem(np.eye(30)))
        window.show()
        app.exec()

    start("PySide6", open_window)


def median_time(act, settle):
    times = []
    for number in range(CLICKS):
        begun = time.perf_counter()
        act(number)
        settle()
        times.append(time.perf_counter() - begun)
        time.sleep(0.01)
    return statistics.median(times)


def spot(widget, number):
    """The middle of a different cell of a 6×5 grid for each number."""
    col, row = divmod(7 * number % 30, 6)
    return int((col + 0.5) * widget.width() / 5), int((row + 0.5) * widget.height() / 6)


def clicks_peer():
    from PyQt6.QtCore import QPoint, Qt
    from PyQt6.QtTest import QTest
    from PyQt6.QtWidgets import QApplication

    os.environ["NNDESIGNDEMOS_PLAY_SOUND"] = "0"
    app = QApplication([])
    from nndesigndemos.book1.chapter7.Supervised_Hebb import SupervisedHebb

    demo = SupervisedHebb(1, 1, 96)
    demo.show()
    QTest.qWait(500)

    def settle():
        for _ in range(3):
            app.processEvents()

    def clicks(canvas):
        return median_time(
            lambda number: QTest.mouseClick(
                canvas, Qt.MouseButton.LeftButton, pos=QPoint(*spot(canvas, number))
            ),
            settle,
        )

    cue, stored = clicks(demo.canvas4), clicks(demo.canvas)
    red = [patch.get_facecolor()[1] == 0 for patch in demo.axis5.patches]
    finish(
        cue=cue,
        stored=stored,
        patterns=[
            [int(cell) for cell in each] for each in (demo.pattern1, demo.pattern2, demo.pattern3)
        ],
        shown=[int(cell) for cell in demo.pattern4],
        # Its squares run up each column.
        answer=[int(red[6 * col + 5 - row]) for col in range(5) for row in range(6)],
    )


def window_to_click():
    """Open the window. Give its driver, and a function that times clicks on the grid of a name."""
    from driver import LEFT, Driver
    from PySide6.QtCore import QPoint
    from PySide6.QtTest import QTest

    from hebbpad.app.shell.launch import new_application
    from hebbpad.app.window import MainWindow

    app = new_application()
    user = Driver(MainWindow(), motion=True)
    QTest.qWait(500)

    def settle():
        for _ in range(3):
            app.processEvents()
        while user.window.busy:
            user.settle()

    def clicks(name):
        grid = user.aim_at(name)
        return median_time(
            lambda number: QTest.mouseClick(grid, LEFT, pos=QPoint(*spot(grid, number))), settle
        )

    return user, clicks


def clicks_hebbpad():
    import psutil

    from hebbpad.app.model import edits
    from hebbpad.core import random_set

    user, clicks = window_to_click()

    def measure(size):
        times = {"cue": clicks("Cue grid"), "drawing": clicks("Drawing grid")}
        user.do("Edit Pattern")
        times["stored"] = clicks("Drawing grid")
        return {f"{size} {grid}": seconds for grid, seconds in times.items()}

    small = measure("small")
    user.document.edit("Load", edits.load_set, random_set(200, (64, 64)))
    user.settle()
    large, megabytes = measure("large"), psutil.Process().memory_info().rss / 2**20
    for rule in ("dense", "attention"):
        user.choose("Rule", rule)
        large |= {f"{rule} cue": clicks("Cue grid"), f"{rule} stored": clicks("Drawing grid")}
    finish(**small, **large, megabytes=megabytes)


def clicks_associator():
    """Clicks on the Memory page and on the Associator's, each with 200 grids of 32×32."""

    from hebbpad.app.model import edits
    from hebbpad.app.model.associator.painting import with_grids
    from hebbpad.core import random_set
    from hebbpad.core.pad.associator import AssociatorSettings, Layer

    user, clicks = window_to_click()

    inputs, targets = (random_set(200, (32, 32), seed) for seed in range(2))
    user.document.edit("Load", edits.load_set, inputs)
    user.settle()
    times = {"memory cue": clicks("Cue grid")}
    user.do("Edit Pattern")
    times["memory stored"] = clicks("Drawing grid")
    settings = with_grids(AssociatorSettings(), Layer.INPUTS, inputs.grids)
    user.document.set("Load", "associator", with_grids(settings, Layer.TARGETS, targets.grids))
    user.do("Associator")
    times["cue"] = clicks("Given input")
    user.tick("Both ways")
    times["both ways"] = clicks("Given input")
    user.tick("Both ways")
    user.do("Edit Pairs")
    finish(**times, stored=clicks("Stored input"))


def playback_hebbpad():
    """Frames that reach the screen in each second of a large recall that plays by itself."""
    from driver import Driver
    from PySide6.QtCore import QEvent, QEventLoop, QObject

    from hebbpad.app.model import cue_edits, edits
    from hebbpad.app.shell.launch import new_application
    from hebbpad.app.window import MainWindow
    from hebbpad.core import random_set

    _app = new_application()
    user = Driver(MainWindow(), motion=True)
    user.window.resize(1366, 768)
    user.document.edit("Load", edits.load_set, random_set(200, (64, 64)))
    user.document.edit("Noise", cue_edits.flip_randomly, 800)
    frames = []

    class Counter(QObject):
        def eventFilter(self, watched, event):
            if event.type() == QEvent.Type.UpdateRequest:
                frames.append(time.perf_counter())
            return False

    def frames_a_second():
        frames.clear()
        user.page.patterns.chosen_again.emit()
        while user.page.recall.playback_bar.playing:
            _app.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
        gaps = sorted(later - earlier for earlier, later in pairwise(frames))
        # The longest gap is the playback's pause on the cue.
        return 1 / statistics.mean(gaps[:-1])

    counter = Counter()
    user.window.installEventFilter(counter)
    rates = {}
    for mode in ("step", "async"):
        user.choose("Recall mode", mode)
        rates[mode] = statistics.median(frames_a_second() for _ in range(3))
    finish(**rates)


if __name__ == "__main__":
    globals()[sys.argv[1]]()
