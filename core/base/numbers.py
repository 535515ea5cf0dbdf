"""Numbers as people type them and read them."""

import math
import re
from fractions import Fraction
from functools import lru_cache

LARGEST = 1e30

UNSIGNED = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d+)?"
_TERM = rf"(?:(?:√|sqrt)\s*\({UNSIGNED}\)|√?{UNSIGNED})"
_FRACTION = re.compile(rf"([-+]?)\s*({_TERM})(?:\s*/\s*({_TERM}))?")
_THOUSANDS = re.compile(r"[1-9]\d{0,2},\d{3}")
_PLAIN = r"\d{1,9}|\d{0,9}\.\d{1,9}"
_LISTED = rf"(?:{_PLAIN})(?:e-?\d\d?)?"
_RANGE = re.compile(rf"(?P<first>-?{_LISTED})(?:-(?P<last>-?{_LISTED})(?:/(?P<step>{_LISTED}))?)?")
_MOST_IN_LIST = 5000


@lru_cache(maxsize=4096)
def parse_number(text: str, decimal_comma: bool = False) -> float:
    """Read `0.5`, `0,5`, `-1/2`, `1e-3` or `1/√2`.

    `1,234` may be either of two numbers, so it is refused unless `decimal_comma` is known.
    """
    typed = text.strip()
    match = _FRACTION.fullmatch(typed.replace("−", "-").replace("–", "-"))
    if not match:
        raise ValueError(f"“{typed}” is not a number" if typed else "a value is missing")
    sign, numerator, denominator = match.groups()
    value = _term(numerator, decimal_comma)
    if denominator:
        divisor = _term(denominator, decimal_comma)
        if not divisor:
            raise ValueError(f"“{typed}” divides by zero")
        value /= divisor
    if not value <= LARGEST:
        raise ValueError(f"“{typed}” is beyond the limit of {LARGEST:g}")
    return -value if sign == "-" else value


def _term(text: str, decimal_comma: bool) -> float:
    """The value of a number without a sign, or of its square root."""
    digits = text.removeprefix("√").removeprefix("sqrt").strip("() \t")
    if not decimal_comma and _THOUSANDS.fullmatch(digits):
        whole = digits.replace(",", "")
        decimal = digits.replace(",", ".")
        raise ValueError(f"“{digits}” may mean {whole} or {decimal}: write one of those")
    value = float(digits.replace(",", "."))
    is_root = digits != text
    return math.sqrt(value) if is_root else value


def parse_list(text: str) -> tuple[float, ...]:
    """Read `2,4,6`, `2-7` or `0-1/0.25` (in steps of 0.25), sorted and without repeats."""
    values: set[Fraction] = set()
    with_plain_dashes = re.sub(r"\s*[-–−]\s*", "-", text)
    for part in re.split(r"[,;\s]+", with_plain_dashes.strip(" ,;")):
        first, last, step = _range(part, text)
        count = (last - first) // step + 1
        if len(values) + count > _MOST_IN_LIST:
            raise ValueError(f"“{text}” lists more than {_MOST_IN_LIST:,} values")
        values.update(first + step * index for index in range(count))
    return tuple(int(each) if each.denominator == 1 else float(each) for each in sorted(values))


def _range(part: str, whole_list: str) -> tuple[Fraction, Fraction, Fraction]:
    """The first value, the last and the step of one part of a list, which may be one number."""
    if match := _RANGE.fullmatch(part):
        first = Fraction(match["first"])
        last = Fraction(match["last"] or first)
        step = Fraction(match["step"] or 1)
        if step and first <= last:
            return first, last, step
    raise ValueError(f"write numbers such as 2,4,6 or a range such as 2-7, not “{whole_list}”")


def number_text(value: float, digits: int = 4, signed: bool = False) -> str:
    """Return a number for reading: a whole one below 10⁷ in full, any other to `digits` digits.

    A negative one has a true minus sign, and a positive one a plus sign if `signed`.
    """
    in_full = abs(value) < 1e7 and float(value).is_integer()
    size = f"{abs(value):.0f}" if in_full else f"{abs(value):.{digits}g}"
    if value < 0:
        return f"−{size}"
    return f"+{size}" if signed and value > 0 else size


def counted(count: int, noun: str) -> str:
    """Return a count with its noun, such as `1 cell` or `1,200 cells`."""
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def percent_text(share: float, decimals: int = 1) -> str:
    """Return a share in per cent, never rounded to none or all unless it is."""
    step = 10.0**-decimals
    if 0 < 100 * share <= step / 2:
        return f"<{step:g} %"
    if 100 - step / 2 <= 100 * share < 100:
        return f">{100 - step:g} %"
    return f"{100 * share:.{decimals}f} %"
