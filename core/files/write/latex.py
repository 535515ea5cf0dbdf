"""A weight matrix as a LaTeX document."""

import re

from hebbpad.core.base.numbers import number_text
from hebbpad.core.display.views.matrix import Matrix

# TeX's largest box is under six metres wide.
MAX_LATEX_SIDE = 100
_MOST_NAMES = 40

_ESCAPES = {mark: rf"\{mark}" for mark in "#$%&_{}"} | {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\textquotedbl{}",
    "`": r"\textasciigrave{}",
    "'": r"\textquotesingle{}",
    # Doubled, these two would be joined into a dash or a quotation mark.
    "-": "-{}",
    ",": ",{}",
}


def latex_document(matrix: Matrix) -> str:
    """Return a whole document for pdfLaTeX that shows the weights and their bias."""
    rows, cols = matrix.factors.shape
    if max(rows, cols) > MAX_LATEX_SIDE:
        raise ValueError(
            f"a {rows}x{cols} matrix is over the limit for LaTeX, "
            f"{MAX_LATEX_SIDE}x{MAX_LATEX_SIDE}: choose CSV or a picture"
        )
    caption = _caption(matrix)
    body = (" & ".join(map(_number, row)) + r" \\" for row in matrix.factors.block().tolist())
    # An array needs no package, and has none of bmatrix's limit of ten columns.
    lines = [
        r"\documentclass{article}",
        r"\usepackage[T1]{fontenc}",
        r"\usepackage{graphicx}",
        *_stand_ins(caption),
        r"\newsavebox{\weights}",
        r"\begin{document}",
        r"\sbox{\weights}{$W = \left[\begin{array}{*{" + str(cols) + "}{r}}",
        *body,
        r"\end{array}\right]" + _bias(matrix) + "$}",
        rf"\noindent {caption} Row $i$ receives.\par\medskip\noindent",
        r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{\usebox{\weights}}",
        r"\end{document}",
    ]
    return "\n".join(lines) + "\n"


def _caption(matrix: Matrix) -> str:
    caption = f"{_escaped(matrix.title)}."
    names = [_escaped(name) for name in matrix.names[:_MOST_NAMES]]
    if len(matrix.names) > _MOST_NAMES:
        names.append(r"\dots")
    if names:
        caption += f" Patterns: {', '.join(names)}."
    return caption


def _bias(matrix: Matrix) -> str:
    if matrix.bias is None:
        return ""
    entries = "".join(rf"{_number(value)} \\" + "\n" for value in matrix.bias.tolist())
    return "\n" + r"\quad b = \left[\begin{array}{*{1}{r}}" + "\n" + entries + r"\end{array}\right]"


def _escaped(text: str) -> str:
    return "".join(_ESCAPES.get(mark, mark) for mark in text)


def _number(value: float) -> str:
    text = number_text(value).replace("−", "-")
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", text)


def _stand_ins(text: str) -> list[str]:
    """pdfLaTeX stops at a character that it has no glyph for, so it is given the code point."""
    return [
        rf"\ifdefined\DeclareUnicodeCharacter\ifcsname u8:\detokenize{{{mark}}}\endcsname\else"
        rf"\DeclareUnicodeCharacter{{{ord(mark):04X}}}{{[U+{ord(mark):04X}]}}\fi\fi"
        for mark in sorted(set(text))
        if not mark.isascii()
    ]
