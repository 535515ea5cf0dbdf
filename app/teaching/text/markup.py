"""A course's text as HTML. It stays text, but for **bold**, *italics*, `code` and lists."""

import re
from html import escape

_STYLES = {
    "code": r"`([^`\n]+)`",
    "b": r"\*\*(?=\S)(.+?)(?<=\S)\*\*",
    "i": r"(?<![\w*])\*([^\s*](?:[^*]*?[^\s*])?)\*(?![\w*])",
}


def html_of(text: str) -> str:
    """Return `text` as HTML. An empty line ends a paragraph, and "- " starts an item of a list."""
    paragraphs = re.split(r"\n\s*\n", text.strip())
    return "".join(_paragraph_html(paragraph) for paragraph in paragraphs)


def _paragraph_html(paragraph: str) -> str:
    lead, *items = re.split(r"(?:^|\n)- ", _styled(paragraph))
    html = f"<p>{lead}</p>" if lead else ""
    if items:
        bullets = "".join(f"<li>{item}</li>" for item in items)
        html += f"<ul style='margin-left:-24px'>{bullets}</ul>"
    return html


def _styled(text: str) -> str:
    html = escape(text)
    for tag, pattern in _STYLES.items():
        html = re.sub(pattern, rf"<{tag}>\1</{tag}>", html)
    # A line is not broken at a formula's signs, or inside a vector.
    html = re.sub(r" ([=+−←]) ", r"&nbsp;\1&nbsp;", html)
    return re.sub(r"\([−\d., ]+\)", lambda vector: vector[0].replace(" ", "&nbsp;"), html)
