"""From a command's arguments to its patterns and its models."""

import sys
import time
from argparse import Namespace
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from hebbpad.app.model.edits import with_settings
from hebbpad.app.terminal.sources import Sources, expanded
from hebbpad.app.terminal.unused_flags import Flags, refuse_overruled_flags, refuse_unused_flags
from hebbpad.core.base.grids import DEFAULT_SHAPE
from hebbpad.core.base.parameters import Spec
from hebbpad.core.base.progress import Progress
from hebbpad.core.files.atomic import check_writable
from hebbpad.core.files.padfile import PAD_SUFFIX, read_pad
from hebbpad.core.files.read.reader import files_of
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.spec import ComparedRule, MemorySpec, Mode, Model, RecallSpec
from hebbpad.core.pad.cue import Occluded
from hebbpad.core.pad.fields import Pad, empty_pad
from hebbpad.core.pad.patterns import stored_set, switched_on
from hebbpad.core.rules import RULES

# The seed has a flag of its own, shared with the cues.
RULE_PARAMETERS = {
    each.name: each for rule in RULES.values() for each in rule.parameters if each.name != "seed"
}

SHARED_SETTINGS = MemorySpec.described() | RecallSpec.described()

_INPUT_ARGUMENTS = ("patterns", "cue", "weights", "file")


def lone_pad(arguments: Namespace) -> str | None:
    """Return the path of the pad whose settings are the defaults, if PATTERNS is just one pad."""
    first, *others = expanded(arguments.patterns)
    if not others and Path(first).suffix.lower() == PAD_SUFFIX:
        return first
    return None


def check_output(arguments: Namespace) -> None:
    """Refuse now, and not after a long run, an output that cannot or must not be written."""
    if arguments.output in (None, "-"):
        return
    output = Path(arguments.output)
    check_writable(output)
    if output.exists() and any(map(output.samefile, _input_files(arguments))):
        raise ValueError(f"{arguments.output} is also an input: give the output another name")


def _input_files(arguments: Namespace) -> Iterator[Path]:
    for argument in _INPUT_ARGUMENTS:
        for name in expanded(getattr(arguments, argument, None) or ()):
            if Path(name).exists():
                yield from files_of(Path(name))


class Inputs:
    """All that a command works on. A setting is its flag, or else the pad's if PATTERNS is a pad.

    patterns: the patterns to store.
    cues: those of `--cue`, or None.
    models: one for each rule.
    unknown: whether covered cells are unknown, and not white.
    """

    def __init__(self, arguments: Namespace, in_place_of_step: Mode | None = None) -> None:
        flags = {name: value for name, value in vars(arguments).items() if value is not None}
        pad_path = lone_pad(arguments)
        defaults = read_pad(pad_path) if pad_path else empty_pad(DEFAULT_SHAPE)
        rules = _rules(flags, defaults)
        rule_has_threshold = any(RULES[each.rule].takes("threshold") for each in rules)
        if not rule_has_threshold:
            flags.pop("threshold", None)

        sources = Sources(arguments, rule_has_threshold)
        only_weights = defaults.memory.own and not switched_on(defaults.patterns)
        self.patterns = stored_set(defaults) if only_weights else sources.patterns()
        self.cues = sources.cues(self.patterns.shape) if "cue" in flags else None
        pad = defaults
        if "weights" in flags:
            own = sources.weights(self.patterns, flags.get("ties", pad.memory.ties))
            pad = pad.but(memory=MemorySpec(ties=pad.memory.ties, own=own))
        sources.refuse_unused_flags()

        self.models = models_of(pad, rules, flags, in_place_of_step)
        self.unknown = flags.get("unknown", pad.cue.occluded_as == Occluded.UNKNOWN)
        refuse_unused_flags(flags, self.models, pad)


def _rules(flags: Flags, pad: Pad) -> list[ComparedRule]:
    """The rules that the flags name, or else the pad's. `--weights` takes the place of one."""
    if "weights" not in flags:
        return [ComparedRule.parse(each) for each in flags.get("rules", pad.memory.rule).split(",")]
    # --threshold is then one for grey.
    for name in ("rules", *RULE_PARAMETERS):
        if name in flags and name != "threshold":
            flag = "--rule" if name == "rules" else f"--{name}"
            raise ValueError(f"--weights takes the place of a rule, so {flag} does not apply")
    return [ComparedRule(MemorySpec().rule)]


def models_of(
    pad: Pad, rules: Sequence[ComparedRule], flags: Flags, in_place_of_step: Mode | None = None
) -> list[Model]:
    """Return a model for each rule: the pad's settings, changed by the flags.

    A flag goes to each rule that it means something to, and is an error if there is none.
    A rule that is set to one step takes the mode `in_place_of_step`, if the command has one.
    """
    refuse_overruled_flags(flags, rules)
    shared = {name: flags[name] for name in SHARED_SETTINGS if name in flags}
    # A new seed also goes to the rule, whose own seed the pad's must leave alone.
    if shared.get("seed") == pad.seed:
        del shared["seed"]
    parameters = {name: flags[name] for name in RULE_PARAMETERS if name in flags}
    models = []
    for compared in rules:
        own = _parameters_for(compared, rules, parameters)
        model = with_settings(pad, compared.rule, **shared, **own).model
        model = compared.applied_to(model)
        if in_place_of_step and model.recall.mode == Mode.STEP:
            model = model.but(mode=in_place_of_step)
        models.append(model)
    _refuse_ineffective_in_all([each.memory for each in models], shared)
    _refuse_ineffective_in_all([each.recall for each in models], shared)
    _refuse_unused_parameters(models, parameters)
    return models


def _parameters_for(
    compared: ComparedRule, rules: Sequence[ComparedRule], parameters: Flags
) -> Flags:
    """The `parameters` that go to one of the `rules`.

    One that no rule takes is given to all, so that the first refuses it in its own words.
    """
    given = {}
    for name, value in parameters.items():
        is_taken = any(RULES[each.rule].takes(name) for each in rules)
        if RULES[compared.rule].takes(name) or not is_taken:
            given[name] = value
    return given


def _refuse_ineffective_in_all(specs: Sequence[Spec], settings: Flags) -> None:
    for name in settings:
        if all(name in spec.ineffective() for spec in specs):
            specs[0].refuse_ineffective([name])


def _refuse_unused_parameters(models: Sequence[Model], parameters: Flags) -> None:
    """Refuse a parameter that only one rule takes, if its other parameters leave it no use."""
    for name in parameters:
        takers = [each.memory for each in models if RULES[each.memory.rule].takes(name)]
        if len({spec.rule for spec in takers}) == 1:
            takers[0].refuse_unused([name])


def learn(inputs: Inputs, progress: Progress) -> Memory:
    """Return the memory of the first model. A remark of its rule's goes to stderr."""
    memory = Memory(inputs.patterns, inputs.models[0].memory, progress=progress)
    if memory.remark:
        print(f"hebbpad: {memory.remark}", file=sys.stderr)
    return memory


@contextmanager
def terminal_progress() -> Iterator[Progress]:
    """Give a `Progress` that prints a percentage on stderr, once the work has lasted a moment.

    It is redrawn in place on a terminal, and goes line by line into a log.
    """
    on_terminal = sys.stderr.isatty()
    pause = 0.2 if on_terminal else 5.0
    line_end = "\r" if on_terminal else "\n"
    due = time.monotonic() + pause
    shown = False

    def report(share: float) -> None:
        nonlocal due, shown
        if time.monotonic() >= due:
            due = time.monotonic() + pause
            shown = True
            print(f"{share:4.0%} done", end=line_end, file=sys.stderr, flush=True)

    try:
        yield report
    finally:
        if shown and on_terminal:
            print(" " * len("100% done"), end="\r", file=sys.stderr, flush=True)
