"""The command line's grammar."""

import argparse
from collections.abc import Callable, Collection, Sequence
from functools import cache, partial
from typing import Any, NoReturn

from hebbpad import __version__
from hebbpad.app.terminal import memory
from hebbpad.app.terminal.experiments import run_experiment
from hebbpad.app.terminal.inputs import RULE_PARAMETERS, SHARED_SETTINGS, check_output
from hebbpad.core.base.builtin import BUILTIN_NAMES
from hebbpad.core.base.corruption import Side
from hebbpad.core.base.grids import parse_shape, shape_text
from hebbpad.core.base.numbers import parse_list, parse_number
from hebbpad.core.base.parameters import Parameter
from hebbpad.core.experiments import EXPERIMENTS, Experiment
from hebbpad.core.experiments.sweep import SweepSpec
from hebbpad.core.files.formats import (
    FILM_FORMATS,
    MEMORY_FORMATS,
    PATTERN_FORMATS,
    RESULT_FORMATS,
)
from hebbpad.core.files.read.reading import Layout
from hebbpad.core.files.source import MOST_NAMED, UnsaidError
from hebbpad.core.memory.numbering import Order
from hebbpad.core.memory.spec import MemorySpec, UpdateOrder
from hebbpad.core.rules import RULES

COMMANDS = ("show", "weights", "recall", *EXPERIMENTS, "course")

_Group = argparse._ActionsContainer  # a parser, or a group of its flags


class _Parser(argparse.ArgumentParser):
    """Raises its errors, so that they are reported as every other mistake is."""

    def error(self, message: str) -> NoReturn:
        raise ValueError(message)


class _EitherOrder(argparse.Action):
    """Keeps the word of `--order` as a file's `cell_order`, or as recall's `order`."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        arguments: argparse.Namespace,
        word: Any,
        _: object = None,
    ) -> None:
        name = "cell_order" if word in list(Order) else "order"
        earlier = getattr(arguments, name)
        if earlier not in (None, word):
            advice = ": for the weights, use --weights-order" if name == "cell_order" else ""
            parser.error(f"--order cannot be both {earlier} and {word}{advice}")
        setattr(arguments, name, word)


def run_command(words: Sequence[str]) -> None:
    """Run the text command in these arguments. A mistake in them is a `ValueError`."""
    arguments = build_parser(with_course=words[0] == "course").parse_args(words)
    check_output(arguments)
    try:
        arguments.run(arguments)
    except UnsaidError as question:
        raise ValueError(
            f"{question.cause}: give --{question.needs} {_answers(question)}"
        ) from None


def _answers(question: UnsaidError) -> str:
    """What may follow the flag that a file needs."""
    if question.needs == "shape":
        likely = " or ".join(map(shape_text, question.choices[:3]))
        examples = f" (such as {likely})" if likely else ""
        return f"ROWSxCOLS{examples}, and for flat vectors --order column|row"
    answers = [str(choice) for choice in question.choices[:MOST_NAMED]]
    if len(question.choices) > MOST_NAMED:
        answers.append("…")
    return "|".join(answers)


def _as_type(parse: Callable[[str], Any]) -> Callable[[str], Any]:
    """argparse shows a function's own message only from its own type of error."""

    def parse_argument(text: str) -> Any:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parse_argument


@cache
def build_parser(with_course: bool = False) -> argparse.ArgumentParser:
    """Return the parser of all commands. The verbs of `course` are there only `with_course`."""
    parser = _Parser(
        "hebbpad",
        usage="hebbpad [FILE] | hebbpad COMMAND ...",
        description="A playground for Hebbian pattern memory. With no command, the window opens.",
    )
    parser.add_argument(
        "--version", action="version", version=f"hebbpad {__version__}", help="show the version"
    )
    commands = parser.add_subparsers(required=True, metavar="COMMAND", prog="hebbpad")

    def add_command(
        name: str, summary: str | None, run: Callable[[argparse.Namespace], None]
    ) -> _Parser:
        command = commands.add_parser(name, help=summary, description=summary)
        command.set_defaults(run=run, command=name)
        return command

    _define_show(add_command("show", memory.show.__doc__, memory.show))
    _define_weights(add_command("weights", memory.weights.__doc__, memory.weights))
    _define_recall(add_command("recall", memory.recall.__doc__, memory.recall))
    for name, experiment in EXPERIMENTS.items():
        command = add_command(name, experiment.summary, partial(run_experiment, experiment))
        _define_experiment(command, experiment)
    course = commands.add_parser("course", help="Write, check and mark a course.")
    # Its mathematics and readers would slow every other command down.
    if with_course:
        from hebbpad.app.terminal.course import add_verbs

        add_verbs(course)
    return parser


def _define_show(parser: _Parser) -> None:
    _add_pattern_flags(parser)
    parser.add_argument("--json", action="store_true", help="print JSON")
    _add_output(parser, "write the patterns to a file", PATTERN_FORMATS)


def _define_weights(parser: _Parser) -> None:
    _add_memory_flags(parser, [*MemorySpec.described(), "seed"])
    _add_output(
        parser, "the file to write, or - to print the weights", MEMORY_FORMATS, required=True
    )


def _define_recall(parser: _Parser) -> None:
    _add_memory_flags(parser, SHARED_SETTINGS)
    damage = parser.add_mutually_exclusive_group()
    damage.add_argument("--cue", metavar="FILE", help="recall these cues, not the stored patterns")
    damage.add_argument("--flip", type=int, metavar="K", help="flip exactly K random cells")
    damage.add_argument(
        "--occlude",
        type=_as_type(lambda text: parse_number(text.removesuffix("%"))),
        metavar="PERCENT",
        help="cover this percentage of the cells",
    )
    parser.add_argument("--side", choices=list(Side), help="the side to cover (default: bottom)")
    _add_setting(parser, SweepSpec.described()["unknown"])
    parser.add_argument("--pattern", metavar="NAME", help="recall only the cue with this name")
    parser.add_argument("--json", action="store_true", help="print JSON")
    _add_output(parser, "draw the steps of one recall in a file", FILM_FORMATS)


def _define_experiment(parser: _Parser, experiment: Experiment) -> None:
    own = experiment.spec.described()
    if experiment.on_patterns:
        _add_memory_flags(parser, SHARED_SETTINGS, many_rules=experiment.rules is None)
    elif experiment.rules != 0:
        group = parser.add_argument_group("the memory")
        _add_rule_flags(group, SHARED_SETTINGS, many_rules=True, skipped=own, default_mode="sync")
    for name, parameter in own.items():
        already_added = experiment.on_patterns and name in SHARED_SETTINGS
        if not already_added:
            _add_setting(parser, parameter, required=name in experiment.required)
    parser.add_argument("--json", action="store_true", help="print JSON")
    _add_output(parser, "write the result to a file", RESULT_FORMATS)


def _add_output(
    parser: _Parser, what: str, formats: dict[str, str], required: bool = False
) -> None:
    endings = ", ".join(f".{suffix}" for suffix in formats)
    parser.add_argument(
        "-o", "--output", metavar="FILE", required=required, help=f"{what}: {endings}"
    )


def _add_pattern_flags(parser: _Parser, with_update_order: bool = False) -> None:
    """Add PATTERNS, and the flags for what a file does not say."""
    parser.add_argument(
        "patterns",
        metavar="PATTERNS",
        nargs="+",
        help=f"files, folders, a .hebb file, {', '.join(BUILTIN_NAMES)}, or random[:COUNT[:SEED]]",
    )
    orders: list[str] = list(Order)
    order_help = "how vectors or --weights number the cells (column, row)"
    if with_update_order:
        orders += list(UpdateOrder)
        order_help += "; or the order of asynchronous updates. Give it twice for both"
    number = _as_type(parse_number)
    add = parser.add_argument_group("how to read the file").add_argument
    add("--shape", type=_as_type(parse_shape), metavar="ROWSxCOLS", help="the size of the grid")
    add("--order", action=_EitherOrder, choices=orders, help=order_help)
    parser.set_defaults(cell_order=None)
    add("--layout", choices=list(Layout), help="how the patterns are arranged in a table")
    add("--array", metavar="NAME,NAME", help="the arrays, variables or sheets to read")
    add("--dark-below", type=number, metavar="T", help="a grey below T (0 to 1) is dark")
    add("--threshold", type=number, metavar="T", help="the same, or the θ of the rule covariance")
    add("--invert", action="store_true", help="swap dark and white")


def _add_memory_flags(parser: _Parser, settings: Collection[str], many_rules: bool = False) -> None:
    """Add the flags of the patterns, the rules and these `settings`."""
    _add_pattern_flags(parser, with_update_order="order" in settings)
    group = parser.add_argument_group("the memory (a .hebb file's settings are the defaults)")
    # Reading has flags of these names, which serve for both.
    _add_rule_flags(group, settings, many_rules, skipped=("threshold", "order"))
    group.add_argument("--weights", metavar="FILE", help="use this matrix in place of a rule")
    group.add_argument(
        "--weights-order",
        choices=list(Order),
        help="how that matrix numbers the cells, if --order is needed for the patterns",
    )


def _add_rule_flags(
    group: _Group,
    settings: Collection[str],
    many_rules: bool,
    skipped: Collection[str],
    default_mode: str = "the rule's own",
) -> None:
    """Add the choice of rule, every rule's parameters and these `settings`, but the `skipped`."""
    if many_rules:
        group.add_argument(
            "--rules", metavar="R,R", help="rules, each as RULE[:MODE][:zero-diagonal]"
        )
    else:
        group.add_argument("--rule", dest="rules", choices=RULES, help="default: hebb")
    for name, parameter in RULE_PARAMETERS.items():
        if name not in skipped:
            takers = [rule.name for rule in RULES.values() if rule.takes(name)]
            _add_setting(group, parameter, note=", ".join(takers))
    for name in settings:
        if name not in skipped:
            note = f"default: {default_mode}" if name == "mode" else ""
            _add_setting(group, SHARED_SETTINGS[name], note)


def _add_setting(
    group: _Group, parameter: Parameter, note: str = "", required: bool = False
) -> None:
    """Add a setting's flag. Its help ends with `note`, or else with the default."""
    has_default_to_show = not (required or parameter.many or parameter.kind is bool)
    if not note and has_default_to_show:
        note = f"default: {parameter.default}"
    text = parameter.help[0].lower() + parameter.help[1:].replace("%", "%%")
    if note:
        text += f" ({note})"
    flag = "--" + (parameter.flag or parameter.name).replace("_", "-")
    group.add_argument(
        flag, dest=parameter.name, help=text, required=required, **_value_options(parameter)
    )


def _value_options(parameter: Parameter) -> dict[str, Any]:
    """The keywords that tell argparse what a setting's value is."""
    if parameter.many:
        return {"type": _as_type(parse_list), "metavar": "2,4,6|2-7|0-90/10"}
    if parameter.kind is bool:
        return {"action": argparse.BooleanOptionalAction}
    if issubclass(parameter.kind, str):
        return {"choices": [str(option) for option in parameter.options]}
    return {"type": int if parameter.kind is int else _as_type(parse_number), "metavar": "N"}
