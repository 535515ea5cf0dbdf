"""The files that a command reads: its patterns, its cues and its weights."""

import glob
from argparse import Namespace
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from hebbpad.core.base.builtin import BUILTIN_NAMES, named_set
from hebbpad.core.base.grids import PatternSet, Shape, shape_text
from hebbpad.core.files.read.reader import import_files
from hebbpad.core.files.read.reading import WHY_UNUSED, Reading, checked_patterns
from hebbpad.core.files.read.weights import FileWeights, import_weights
from hebbpad.core.files.source import UnsaidError
from hebbpad.core.memory.numbering import Order, from_row_order, stable_only_by_row
from hebbpad.core.memory.own_weights import OwnWeights


def expanded(given: str | Sequence[str]) -> list[str]:
    """Return the names with * and ? filled in, which Windows' shells leave to the program."""
    names = []
    for name in [given] if isinstance(given, str) else given:
        has_wildcard = "*" in name or "?" in name
        if not has_wildcard or Path(name).exists():
            names.append(name)
            continue
        matches = glob.glob(name.replace("[", "[[]"))  # noqa: PTH207, as it may be absolute
        # Excel keeps a hidden ~$ file beside each open workbook.
        matches = [each for each in matches if not Path(each).name.startswith("~$")]
        if not matches:
            raise ValueError(f"no file matches {name}")
        names += sorted(matches, key=str.casefold)
    return names


class Sources:
    """Reads a command's files by its flags, and notes which of those flags they have a use for.

    One flag serves every file of the command, so it is refused only if none of them uses it.
    If `rule_has_threshold`, then `--threshold` is the rule's and says nothing about grey.
    """

    def __init__(self, arguments: Namespace, rule_has_threshold: bool = False) -> None:
        self._arguments = arguments
        self._used: frozenset[str] = frozenset()
        self._has_read_patterns = False
        self._threshold_flag = "--dark-below"
        threshold = arguments.dark_below
        if arguments.threshold is not None and not rule_has_threshold:
            _check_threshold_for_grey(arguments)
            self._threshold_flag = "--threshold"
            threshold = arguments.threshold
        self._reading = Reading(
            shape=arguments.shape,
            order=arguments.cell_order,
            layout=arguments.layout,
            array=arguments.array,
            threshold=threshold,
            invert=arguments.invert,
        )

    def patterns(self) -> PatternSet:
        """Return the patterns that PATTERNS names."""
        return self._read(self._arguments.patterns, self._reading)

    def cues(self, shape: Shape) -> PatternSet:
        """Return the cues of `--cue`. The stored patterns' `shape` is theirs if they state none."""
        try:
            cues = self._read(self._arguments.cue, self._reading)
        except UnsaidError:
            cues = None
        if cues is None or cues.shape != shape:
            cues = self._read(self._arguments.cue, replace(self._reading, shape=shape))
        if cues.shape != shape:
            raise ValueError(f"the cues are {shape_text(cues.shape)}, not {shape_text(shape)}")
        return cues

    def weights(self, patterns: PatternSet, ties: str) -> OwnWeights:
        """Return the weights of `--weights`, with the cells numbered as Hebbpad numbers them.

        Call this after the patterns and the cues are read, since `--order` may be meant for those.
        """
        file = import_weights(self._arguments.weights)
        if self._order_of_weights(file, patterns, ties) == Order.ROW:
            return OwnWeights.given(*from_row_order(file.weights, file.bias, patterns.shape))
        return OwnWeights.given(file.weights, file.bias)

    def refuse_unused_flags(self) -> None:
        """Raise `ValueError` for a flag of reading that none of the files had a use for."""
        for keyword in self._reading.unused(self._used):
            flag = self._threshold_flag if keyword == "threshold" else f"--{keyword}"
            reason = WHY_UNUSED[keyword]
            if flag == "--threshold" and hasattr(self._arguments, "rules"):
                reason += ", and the rule has no threshold"
            raise ValueError(f"{reason}, so {flag} does not apply")
        if not self._has_read_patterns and (self._reading.shape or self._reading.invert):
            flag = "--shape" if self._reading.shape else "--invert"
            raise ValueError(f"the pad has no patterns, so {flag} does not apply")

    def _read(self, source: str | Sequence[str], reading: Reading) -> PatternSet:
        self._has_read_patterns = True
        names = expanded(source)
        missing = [name for name in names if not Path(name).exists()]
        if not missing:
            imported = import_files(names, reading)
            self._used |= imported.used
            return imported.patterns
        if len(names) > 1:
            raise ValueError(
                f"{missing[0]} is not a file or a folder, and only those can be named together"
            )
        return _built_in(names[0], reading)

    def _order_of_weights(self, file: FileWeights, patterns: PatternSet, ties: str) -> Order:
        """How the weights number the cells: as the file or a flag says, and else by column."""
        name = Path(self._arguments.weights).name
        stated = self._arguments.weights_order
        if not stated and "order" not in self._used:
            # No file of patterns needs --order, so it is about the weights alone.
            stated = self._reading.order
            self._used |= {"order"}
        if file.order and stated and stated != file.order:
            raise ValueError(f"{name} records that its order is {file.order}, not {stated}")
        if file.order or stated:
            return Order(file.order or stated)
        if 1 in patterns.shape or len(file.weights) != patterns.shape[0] * patterns.shape[1]:
            return Order.COLUMN  # both orders are one, or the size is about to be refused

        # An --order that the patterns need serves the weights too, if the patterns bear it out.
        by_row = stable_only_by_row(file.weights, file.bias, patterns.grids, ties)
        assumed = Order(self._reading.order or Order.COLUMN)
        if by_row == (assumed is Order.ROW):
            return assumed
        if by_row:
            doubt = "more of the patterns are stable if it numbers the cells row by row"
        else:
            doubt = "--order row is for the patterns, and these weights may count column by column"
        flag = "weights-order" if self._reading.order else "order"
        raise UnsaidError(f"{name}: {doubt}", flag, (Order.ROW, Order.COLUMN))


def _check_threshold_for_grey(arguments: Namespace) -> None:
    if arguments.dark_below is not None:
        raise ValueError(
            "--dark-below is given, and no rule has a threshold, so --threshold does not apply"
        )
    if not 0 <= arguments.threshold <= 1:
        raise ValueError(
            f"--threshold {arguments.threshold:g} does not apply: "
            "no rule here has a threshold, and a threshold for grey must be from 0 to 1"
        )


def _built_in(name: str, reading: Reading) -> PatternSet:
    patterns = named_set(name, reading.shape)
    if patterns is None:
        raise ValueError(
            f"{name} is not a file, a folder or a built-in set ({', '.join(BUILTIN_NAMES)}, random)"
        )
    grids = checked_patterns(patterns.grids, reading).grids
    return PatternSet(patterns.names, -grids if reading.invert else grids)
