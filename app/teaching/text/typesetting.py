"""A lesson's text as HTML, with its formulas kept whole and its subscripts large enough to read."""

import re
import unicodedata
from html import escape
from itertools import groupby

from hebbpad.app.teaching.text.markup import html_of

_LISTING = re.compile(r"^```\w*\n(.*?)\n```$", re.DOTALL | re.MULTILINE)
_OUTSIDE_CODE = re.compile(r"(`[^`\n]+`)|[^`\n]+")
_SUBSCRIPTS = re.compile("[₀-₉ᵢⱼₖₙₚ]+")
_SUPERSCRIPTS = re.compile("[⁰¹²³⁴-⁹⁺⁻ⁿᵀ]+")
_FUNCTIONS = re.compile(r"\b(exp|tanh|ln|log)\b")
# Letters of the alphabets that prose is written in. Greek and modifier letters are symbols.
_LETTER = r"[^\W\d_\u0370-\u03ff\u1d00-\u1dbf\u2070-\u209f\u2c7c²³¹½]"
_WORD = re.compile(rf"{_LETTER}{{2}}|^[aAI-]$")
_CLAUSE_ENDS = tuple(".,;:?!")
# A longer formula would not fit on one line of the panel.
_LONGEST_FORMULA = 34
_SHORT_CODE = re.compile(rf"<code>([^<]{{1,{_LONGEST_FORMULA}}})</code>")
_NO_BREAK_SPACE = "\xa0"
_WORD_JOINER = "\u2060"


def lesson_html(text: str) -> str:
    """Give a course's marked-up text as HTML. Lines between two of ``` are a listing."""
    pieces = _LISTING.split(text)
    html = ""
    for place, piece in enumerate(pieces):
        is_listing = place % 2 == 1
        if is_listing:
            html += f"<pre style='white-space:pre-wrap'><small>{escape(piece)}</small></pre>"
        else:
            html += _with_scripts(html_of(_with_whole_formulas(piece)))
    return _SHORT_CODE.sub(r"<code style='white-space:nowrap'>\1</code>", html)


def words_html(words: str) -> str:
    """Like `lesson_html`, for a few sentences of plain text that have no marks."""
    return _with_scripts(escape(_with_whole_formulas(words)))


def _with_whole_formulas(text: str) -> str:
    """Code is left as it is, so that it can be copied."""
    return _OUTSIDE_CODE.sub(lambda found: found[1] or _line_with_whole_formulas(found[0]), text)


def _line_with_whole_formulas(line: str) -> str:
    """A formula is a run of symbols with no word among them, up to the end of a clause."""
    parts = []
    for is_symbol, tokens in groupby(line.split(" "), _is_symbol):
        if is_symbol:
            parts += [_unbroken(formula) for formula in _formulas(list(tokens))]
        else:
            parts += tokens
    return " ".join(parts)


def _is_symbol(token: str) -> bool:
    return bool(token) and not _WORD.search(_FUNCTIONS.sub("", token))


def _formulas(symbols: list[str]) -> list[str]:
    formulas = [symbols[0]]
    for symbol in symbols[1:]:
        so_far = formulas[-1]
        is_bracketed = len(re.findall(r"[(\[]", so_far)) > len(re.findall(r"[)\]]", so_far))
        if so_far.rstrip("*").endswith(_CLAUSE_ENDS) and not is_bracketed:
            formulas.append(symbol)
        else:
            formulas[-1] += f" {symbol}"
    return formulas


def _unbroken(formula: str) -> str:
    if len(formula.replace("*", "")) > _LONGEST_FORMULA:
        return formula
    # A line may also break after a slash, and between two brackets.
    joined = re.sub(r"(/(?=\D)|\)(?=\())", rf"\1{_WORD_JOINER}", formula)
    return joined.replace(" ", _NO_BREAK_SPACE)


def _with_scripts(html: str) -> str:
    """A font's own small letters are tiny, and few fonts have them all."""
    html = _SUBSCRIPTS.sub(lambda found: _script("sub", found[0]), html)
    return _SUPERSCRIPTS.sub(lambda found: _script("sup", found[0]), html)


def _script(tag: str, letters: str) -> str:
    return f"<{tag}><big>{unicodedata.normalize('NFKC', letters)}</big></{tag}>"
