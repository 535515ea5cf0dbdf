"""Knows a text again after a spreadsheet has saved it."""

from hebbpad.app.teaching.marking.row_record import tag_of

LONGEST_ANSWER = 10_000


def is_copy(cell: str, text: str) -> bool:
    """Whether a cell has this text, as a spreadsheet may have saved it."""
    return words_of(cell) in copies_of(text)


def text_tag(text: str) -> str:
    """Give a hash of a text, which stays the same when a spreadsheet saves it."""
    _, as_saved = copies_of(text)
    return tag_of(as_saved)


def copies_of(text: str) -> tuple[str, str]:
    """Give its words as they are, and with the ? that a saved .csv has for unusual letters."""
    words = words_of(text)
    return words, words.encode("cp1252", "replace").decode("cp1252")


def words_of(text: str) -> str:
    """A spreadsheet may change line ends, and drop what cannot be seen."""
    words = "".join(filter(str.isprintable, " ".join(text[:LONGEST_ANSWER].split())))
    return words.replace("\ufffd", "")
