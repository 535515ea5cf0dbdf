"""The plasticity runs that a pad describes, advanced side by side on one stream of samples."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from hebbpad.app.model.edits import changed
from hebbpad.app.model.plasticity.answer import answer_of
from hebbpad.app.model.plasticity.charts import charts_of
from hebbpad.app.model.plasticity.inputs import Inputs, inputs_of
from hebbpad.app.model.plasticity.own_rule import running_formula, running_text, sliders_of
from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.grids import Shape, to_grids
from hebbpad.core.base.numbers import counted
from hebbpad.core.base.parameters import Value
from hebbpad.core.base.progress import Progress, part_of, silent
from hebbpad.core.display.plasticity_charts import aims_at_components
from hebbpad.core.display.text.sentences import listed
from hebbpad.core.display.views.chart import Chart
from hebbpad.core.pad.fields import Pad, StoredPattern
from hebbpad.core.pad.patterns import switched_on
from hebbpad.core.pad.plasticity import (
    USUAL_STEPS,
    PlasticitySettings,
    RateChange,
    Source,
    StartingWeights,
    check_bounds,
)
from hebbpad.core.plasticity import PLASTICITY_RULES, Formula, FormulaError, Run, Trainer
from hebbpad.core.plasticity.arguments import AnyRule
from hebbpad.core.plasticity.rules import RATE
from hebbpad.core.plasticity.sampler import Order
from hebbpad.core.plasticity.samples import Samples
from hebbpad.core.plasticity.start import Start


@dataclass(frozen=True)
class SimulationSpec:
    """All that a simulation is computed from. `grid` and `patterns` are set only as its source."""

    settings: PlasticitySettings
    seed: int
    grid: Shape | None = None
    patterns: tuple[StoredPattern, ...] = ()

    def parts_from(self, other: "SimulationSpec") -> int | None:
        """Return the step up to which this spec and `other` give the same runs.

        Returns None unless their changes of rate are all that they differ in.
        """
        changes = set(self.settings.rate_changes) ^ set(other.settings.rate_changes)
        alike = replace(self, settings=self.settings.but(rate_changes=other.settings.rate_changes))
        if not changes or alike != other:
            return None
        return min(change.step for change in changes)


def simulation_spec(pad: Pad) -> SimulationSpec:
    """Return the parts of the pad that its simulation depends on."""
    # Typing a mistake leaves the spec as it was, and so the run.
    settings = pad.plasticity.but(formula=running_text(pad.plasticity), last_good_formula="")
    used = {each.name for each in sliders_of(settings)}
    values = {name: value for name, value in settings.formula_values.items() if name in used}
    settings = settings.but(formula_values=values)
    if settings.source != Source.PATTERNS:
        return SimulationSpec(settings, pad.seed)
    return SimulationSpec(settings, pad.seed, pad.shape, switched_on(pad.patterns))


@dataclass(frozen=True, eq=False)
class Frame:
    """The runs at one moment.

    remarks: by a rule's title, why it cannot run on these samples, or runs otherwise than is set.
    charts: those that tell most come first.
    answer: what the runs have learned, in words.
    workings: by a rule's title, the arithmetic of its latest step, if the input is the table.
    latest_sample: the index of the sample that the first rule learned last.
    """

    inputs: Inputs
    runs: tuple[Run, ...]
    remarks: Mapping[str, str]
    charts: tuple[Chart, ...]
    answer: str
    workings: Mapping[str, list[str]]
    latest_sample: int | None

    @property
    def samples(self) -> Samples:
        return self.inputs.samples

    @property
    def steps(self) -> int:
        return max((run.steps for run in self.runs), default=0)

    @property
    def stopped(self) -> bool:
        return all(run.diverged for run in self.runs)

    def notes(self) -> list[str]:
        """Return lines on why runs stopped or learn nothing. Rules with one reason share a line."""
        reasons = dict(self.remarks)
        for run in self.runs:
            if run.message and not run.averaged:
                reasons[run.rule.title] = run.message
        rules_by_reason: dict[str, list[str]] = {}
        for rule, reason in reasons.items():
            rules_by_reason.setdefault(reason, []).append(rule)
        return [f"{listed(rules)}: {reason}" for reason, rules in rules_by_reason.items()]

    def tiles(self) -> list[tuple[str, Floats]]:
        """Return titled blocks of grids (neurons, rows, cols): the weights under each rule.

        On the stored patterns, each block is followed by the eigenvectors that it is compared with.
        """
        shape = self.inputs.grid or (1, self.samples.size)
        blocks = []
        for run in self.runs:
            if run.averaged:
                continue
            whose = "w" if len(run.weights) == 1 else "each neuron's w"
            blocks.append((f"{run.rule.title}: {whose}", to_grids(run.weights, shape)))
            if run.targets is not None and self.inputs.picture is None:
                # An eigenvector's sign is arbitrary, so it is shown the way that w faces.
                facing = np.where(np.vecdot(run.targets, run.weights) < 0, -1, 1)
                name = "principal component" if aims_at_components(run) else "target"
                grids = to_grids(facing[:, None] * run.targets, shape)
                blocks.append((f"{run.rule.title}: {name}", grids))
        return blocks


def toggle_rule(pad: Pad, name: str, chosen: bool) -> Pad:
    """Add the rule `name` to those that run, or take it out. They keep the table's order."""
    others = set(pad.plasticity.rules) - {name}
    running = others | {name} if chosen else others
    rules = tuple(rule for rule in PLASTICITY_RULES if rule in running)
    return changed(pad, "plasticity.rules", rules)


def set_parameter(pad: Pad, name: str, value: Value | None) -> Pad:
    """Set one of the rules' parameters. None gives it back its default."""
    parameters = dict(pad.plasticity.parameters)
    if value is None:
        parameters.pop(name, None)
    else:
        parameters[name] = value
    return changed(pad, "plasticity.parameters", parameters)


def set_rate(pad: Pad, rate: float | None, step: int = 0) -> Pad:
    """Use this rate from `step` on, in place of any later changes."""
    earlier = tuple(change for change in pad.plasticity.rate_changes if change.step < step)
    pad = changed(pad, "plasticity.rate_changes", earlier)
    if step == 0:
        return set_parameter(pad, RATE.name, rate)
    if rate == pad.plasticity.rate_at(step):
        return pad
    return changed(pad, "plasticity.rate_changes", (*earlier, RateChange(step, rate)))


def describe_rate_changes(changes: Sequence[RateChange]) -> str:
    """Return a few words on the changes of rate, or "" if there are none."""
    if len(changes) > 1:
        return f"{len(changes):,} changes, to step {changes[-1].step:,}"
    return f"Changed at step {changes[0].step:,}" if changes else ""


def choose_source(pad: Pad, source: Source) -> Pad:
    """Choose where the samples come from. Prototypes are there for BCM, so they switch it on.

    The step to run to belonged to the input before, and is dropped.
    """
    pad = pad.but(plasticity=pad.plasticity.but(source=source, steps=None))
    return toggle_rule(pad, "bcm", True) if source == Source.PROTOTYPES else pad


def use_samples(pad: Pad, name: str, samples: Floats) -> Pad:
    """Learn from these samples (one in each row), which came from the file `name`."""
    rows = tuple(map(tuple, samples.tolist()))
    return pad.but(
        plasticity=pad.plasticity.but(source=Source.FILE, samples_name=name, samples=rows)
    )


def remove_samples(pad: Pad) -> Pad:
    """Remove the samples that came from a file."""
    return pad.but(plasticity=pad.plasticity.but(samples_name="", samples=()))


def set_bounds(pad: Pad, low: float | None, high: float | None) -> Pad:
    """Hold every weight from `low` to `high`. No `low` is −`high`, and no `high` is no limits."""
    settings = pad.plasticity.but(bound=high, lower_bound=low)
    check_bounds(settings)
    return pad.but(plasticity=settings)


def first_steps(settings: PlasticitySettings) -> int:
    """Return how far a new run goes by itself, so that the effect of a change can be seen."""
    if settings.steps is not None:
        return settings.steps
    return len(settings.table) if settings.source == Source.TABLE else USUAL_STEPS


def takes_several_neurons(rule: AnyRule, settings: PlasticitySettings) -> bool:
    """Return whether more than one neuron has anything to show under this rule.

    They have where they interact, where each is drawn as a tile, and under the user's own formula.
    """
    as_tiles = settings.source in (Source.PATTERNS, Source.PICTURE)
    return isinstance(rule, Formula) or rule.program.couples_neurons or as_tiles


def asks_for_neurons(settings: PlasticitySettings) -> bool:
    """Return whether the setting for the number of neurons bears on some rule."""
    rules = (PLASTICITY_RULES[name] for name in settings.rules)
    wanted = settings.runs_formula or any(takes_several_neurons(rule, settings) for rule in rules)
    return wanted and settings.given_neurons is None


def compares_rates(settings: PlasticitySettings) -> bool:
    """Return whether some rules could share a default rate, and would otherwise each have its own.

    BCM and Subtractive cannot, since theirs follow their state. Oja and Sanger have the same one.
    """
    rules = [PLASTICITY_RULES[name] for name in settings.rules]
    able = [rule for rule in rules if not (rule.selective or rule.subtractive)]
    if settings.runs_formula:
        return bool(able)
    return len(able) > 1 and not all(rule.settles for rule in able)


class Simulation:
    """A trainer for each chosen rule. Raises ValueError if there are no rules or no samples."""

    def __init__(self, spec: SimulationSpec) -> None:
        self._spec = spec
        self._inputs = inputs_of(spec.settings, spec.seed, spec.grid, spec.patterns)
        if not (spec.settings.rules or spec.settings.runs_formula):
            raise ValueError("choose at least one rule")
        self.trainers: list[Trainer] = []
        self._remarks: dict[str, str] = {}
        if spec.settings.runs_formula:
            try:
                self._add(running_formula(spec.settings))
            except FormulaError as mistake:
                self._remarks[Formula.title] = f"{mistake.cause}."
        for name in spec.settings.rules:
            self._add(PLASTICITY_RULES[name])
        self.plan_rates(spec.settings.rate_changes)

    def plan_rates(self, changes: Sequence[RateChange]) -> None:
        """Follow these changes from here on. Those that are past have been made already."""
        for trainer in self.trainers:
            trainer.plan_rates(
                {change.step: change.rate for change in changes if change.step >= trainer.steps}
            )

    def advance(self, steps: int, progress: Progress = silent) -> Frame:
        """Take every run this many steps further, and return them as they then stand."""
        share = 1 / max(len(self.trainers), 1)
        for index, trainer in enumerate(self.trainers):
            trainer.advance(steps, part_of(progress, index * share, share))
        runs = tuple(trainer.snapshot() for trainer in self.trainers)
        workings = {}
        if self._spec.settings.source == Source.TABLE:
            for trainer, run in zip(self.trainers, runs, strict=True):
                if not run.averaged:
                    workings[run.rule.title] = trainer.working()
        latest = self.trainers[0].latest_sample if self.trainers else None
        charts = charts_of(runs, self._inputs)
        answer = answer_of(runs, self._inputs)
        return Frame(self._inputs, runs, self._remarks, charts, answer, workings, latest)

    def _add(self, rule: AnyRule) -> None:
        """Add the rule's trainers, or else a remark on why it cannot run."""
        try:
            trainer = self._trainer(rule, averaged=False)
            self.trainers.append(trainer)
            if self._spec.settings.averaged and not isinstance(rule, Formula):
                self.trainers.append(self._trainer(rule, averaged=True))
        except ValueError as error:
            self._remarks[rule.title] = f"{error}."
        else:
            if remark := self._remark(rule, neurons=trainer.shape[0]):
                self._remarks[rule.title] = remark

    def _remark(self, rule: AnyRule, neurons: int) -> str:
        """Where a rule does not do all that the settings seem to ask of it, say so."""
        settings = self._spec.settings
        if asks_for_neurons(settings) and neurons < settings.outputs:
            if rule.ordered:
                return f"{counted(neurons, 'input')} can have no more than as many components."
            return f"the neurons do not interact, so one stands for all {settings.outputs}."
        if isinstance(rule, Formula) and settings.averaged:
            return "a formula has no averaged run."
        if rule.selective and settings.source == Source.PICTURE:
            return "a linear neuron finds no edges. Try Edge detectors, under Examples."
        return ""

    def _trainer(self, rule: AnyRule, averaged: bool) -> Trainer:
        settings = self._spec.settings
        samples = self._inputs.samples
        neurons = settings.outputs if takes_several_neurons(rule, settings) else 1
        if rule.ordered:
            neurons = min(neurons, samples.size)
        neurons = settings.given_neurons or neurons
        known = (RATE,) if isinstance(rule, Formula) else (RATE, *rule.parameters)
        given: dict[str, Any] = {each.name: settings.parameters.get(each.name) for each in known}
        return Trainer(
            samples,
            rule if isinstance(rule, Formula) else rule.name,
            neurons,
            self._spec.seed,
            start=_start(settings, neurons, samples.size),
            bounds=None if rule.subtractive else settings.bounds,
            averaged=averaged,
            prototypes=self._inputs.prototypes,
            targets=self._inputs.targets,
            order=settings.order if settings.source == Source.TABLE else Order.SHUFFLED,
            shared_rate=settings.shared_rate and compares_rates(settings),
            turned_start=settings.turned_start,
            component_angles=samples.size > 1,
            **given,
        )


def _start(settings: PlasticitySettings, neurons: int, size: int) -> Start | Floats:
    """Return the starting weights. A vector is dragged in the plane, so it serves two inputs."""
    if settings.start == StartingWeights.VECTOR:
        return np.array(settings.start_vector[:size]) if size <= 2 else Start.RANDOM
    if settings.start != StartingWeights.TYPED:
        return Start(settings.start.value)
    rows = settings.start_weights
    if not rows or len(rows[0]) != size:
        raise ValueError(f"type {counted(size, 'starting weight')}, one for each input")
    if len(rows) not in (1, neurons):
        raise ValueError(f"type one row of starting weights, or one for each of {neurons} neurons")
    return np.array(rows[0] if len(rows) == 1 else rows)
