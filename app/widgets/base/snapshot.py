"""A widget as a picture: an image, or the bytes of a PNG, SVG or PDF file."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QBuffer, QEvent, QMarginsF, QPoint, QSizeF
from PySide6.QtGui import (
    QColor,
    QFont,
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QPicture,
    QRegion,
    QTextDocument,
)
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import (
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QLineEdit,
    QPushButton,
    QTabBar,
    QTextBrowser,
    QToolButton,
    QWidget,
)

from hebbpad.app.widgets.base.theme import colors

_SHARPNESS = 2
_CONTROLS = (QToolButton, QPushButton, QAbstractSlider, QTabBar)
# A field's value belongs to what is pictured, so it stays, as plain text.
_FIELDS = (QComboBox, QAbstractSpinBox, QLineEdit)
_PLAIN_FIELD = """
QComboBox, QAbstractSpinBox, QLineEdit { border: none; background: transparent; }
QComboBox::drop-down, QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {
    border: none; width: 0;
}
"""


@contextmanager
def without_controls(widget: QWidget) -> Iterator[None]:
    """Within this block the widget is fit for its picture.

    It has no buttons, sliders, tabs, handles or hints, and its fields are plain text. It is tall
    enough for text that otherwise scrolls.
    """
    focus = QApplication.focusWidget()
    parts = [each for each in widget.findChildren(QWidget) if each.isVisible()]
    controls = [each for each in parts if isinstance(each, _CONTROLS) or each.property("hint")]
    styles = {each: each.styleSheet() for each in parts if isinstance(each, _FIELDS)}
    widget.window().setProperty("pictured", True)
    for each in controls:
        each.hide()
    for field in styles:
        field.setStyleSheet(_PLAIN_FIELD)
    _lay_out()
    size = widget.size()
    texts = [each for each in parts if isinstance(each, QTextBrowser)]
    out_of_view = sum(text.verticalScrollBar().maximum() for text in texts)
    widget.resize(size.width(), size.height() + out_of_view)
    try:
        yield
    finally:
        widget.resize(size)
        widget.window().setProperty("pictured", False)
        for each in controls:
            each.show()
        for field, style in styles.items():
            field.setStyleSheet(style)
        _lay_out()
        if focus:
            focus.setFocus()


def is_being_pictured(widget: QWidget) -> bool:
    """Whether a picture is being taken, from which a widget should leave its prompts."""
    return bool(widget.window().property("pictured"))


def _lay_out() -> None:
    # Each round lays out one more level of nested widgets.
    for _ in range(4):
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def image_of(widget: QWidget) -> QImage:
    """Return an image of the widget, at twice its size or more so that it prints sharply."""
    ratio = max(_SHARPNESS, widget.devicePixelRatio())
    image = QImage(widget.size() * ratio, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(ratio)
    _render(widget, image)
    return image


def picture_of(widget: QWidget, kind: str, title: str) -> bytes:
    """Return a picture of the widget as the bytes of a file of the `kind` "svg", "pdf" or "png"."""
    file = _open_buffer()
    if kind == "svg":
        _write_svg(widget, file, title)
    elif kind == "pdf":
        _write_pdf(widget, file, title)
    else:
        QImageWriter(file, b"png").write(image_of(widget))
    return bytes(file.data().data())


def _open_buffer() -> QBuffer:
    file = QBuffer()
    file.open(QBuffer.OpenModeFlag.WriteOnly)
    return file


def _write_svg(widget: QWidget, file: QBuffer, title: str) -> None:
    svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)
    svg.setOutputDevice(file)
    svg.setTitle(title)
    svg.setDescription("")
    svg.setResolution(widget.logicalDpiX())
    svg.setSize(widget.size())
    svg.setViewBox(widget.rect())
    # Drawn directly, Qt would put a chart's clipping in the wrong place.
    recording = QPicture()
    _render(widget, recording)
    with QPainter(svg) as painter:
        recording.play(painter)


def _write_pdf(widget: QWidget, file: QBuffer, title: str) -> None:
    pdf = QPdfWriter(file)
    pdf.setTitle(title)
    pdf.setResolution(widget.logicalDpiX())
    inches = QSizeF(widget.size()) / widget.logicalDpiX()
    pdf.setPageSize(
        QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
    )
    pdf.setPageMargins(QMarginsF())
    _render(widget, pdf)


def _render(widget: QWidget, device: QPaintDevice) -> None:
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        painter.fillRect(widget.rect(), QColor(colors().card))
        widget.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)


def pages_of(html: str, title: str) -> bytes:
    """Return rich text as the bytes of a PDF file of A4 pages."""
    file = _open_buffer()
    pdf = QPdfWriter(file)
    pdf.setTitle(title)
    pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    document = QTextDocument()
    document.setDefaultFont(QFont(QApplication.font().family(), 10))
    document.setHtml(html)
    document.print_(pdf)
    return bytes(file.data().data())
