"""Runs inside the bundle: makes the imports listed in a file, then shows every page and lesson."""

import os
import re
import sys
import time
import traceback
from pathlib import Path


def fail(*error):
    """Print an uncaught exception, and end at once with the status 1."""
    traceback.print_exception(*error)
    sys.stderr.flush()
    os._exit(1)


def read_the_help(window):
    """Open every page of the manual with its pictures, and look for the licences in About."""
    from PySide6.QtCore import QUrl
    from PySide6.QtGui import QAction, QTextDocument
    from PySide6.QtWidgets import QListWidget

    from hebbpad.app.shell.about import licences_folder
    from hebbpad.app.shell.help import Manual

    next(each for each in window.findChildren(QAction) if each.iconText() == "Manual").trigger()
    manual = window.findChild(Manual)
    contents = manual.findChild(QListWidget)
    for row in range(contents.count()):
        contents.setCurrentRow(row)
        assert manual.page.toPlainText().startswith(contents.item(row).text())
        for name in re.findall(r'<img src="(.*?)"', manual.page.toHtml()):
            kind = QTextDocument.ResourceType.ImageResource.value
            assert manual.page.loadResource(kind, QUrl(name)).width(), f"{name} cannot be shown"
    manual.close()
    assert (licences_folder() / "Qt/LGPL-3.0.txt").exists()


def show_everything():
    """Show each page and lesson, read the help and print a worksheet. Fail if any is blank."""
    from PySide6.QtWidgets import QApplication, QFileDialog

    from hebbpad.app.shell.launch import new_application
    from hebbpad.app.window import MainWindow

    app = new_application()
    window = MainWindow()

    def look(what):
        app.processEvents()
        while window.busy:
            time.sleep(0.01)
            app.processEvents()
        picture = window.page.grab().toImage()
        diagonal = range(min(picture.width(), picture.height()))
        assert len({picture.pixel(at, at) for at in diagonal}) > 2, f"{what} is blank"
        assert not QApplication.activeModalWidget(), f"{what} opened a dialog"

    window.show()
    assert not window.windowIcon().isNull()
    for name in window.pages.names:
        window.pages.show_page(name)
        look(name)
    window.courses.show(True)
    lessons = window.courses.parts.panel.choice
    for index in range(lessons.count()):
        lessons.setCurrentIndex(index)
        window.courses.parts.panel.set_up()
        look(lessons.currentText())
    read_the_help(window)
    # No command makes a worksheet, so it is printed from here.
    sheet = Path("worksheet.pdf").absolute()
    QFileDialog.getSaveFileName = lambda *_, **__: (str(sheet), "")
    next(each for each in window.courses.menu.actions() if "Worksheet" in each.text()).trigger()
    assert sheet.read_bytes().startswith(b"%PDF")
    print(f"{len(window.pages.names)} pages and {lessons.count()} lessons", flush=True)


sys.excepthook = fail
for statement in Path(sys.argv[1]).read_text("utf-8").splitlines():
    exec(statement, {})
show_everything()
os._exit(0)
