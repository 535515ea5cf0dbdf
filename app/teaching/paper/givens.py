"""A step's set-up on paper: everything that its answer depends on."""

from collections.abc import Mapping

import msgspec
import numpy as np

from hebbpad.app.model.art import cue_grid, mask_of
from hebbpad.app.model.associator.probes import painted_probe
from hebbpad.app.model.page_name import PageName
from hebbpad.app.teaching.authoring.authoring import changed_fields
from hebbpad.app.teaching.course.wording import value_text
from hebbpad.app.teaching.measures.measures import MEASURES
from hebbpad.app.teaching.measures.subject import Subject
from hebbpad.app.teaching.paper import parts
from hebbpad.app.teaching.questions.tasks import Task
from hebbpad.core.base.grids import from_art
from hebbpad.core.base.progress import Progress
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.spec import MODE_TITLES, MemorySpec, Mode, RecallSpec, UpdateOrder
from hebbpad.core.pad.associator import AssociatorSettings, Layer
from hebbpad.core.pad.fields import Pad
from hebbpad.core.pad.patterns import stored_set
from hebbpad.core.pad.plasticity import FORMULA_FIELDS, Patches, PlasticitySettings, Source
from hebbpad.core.rules.unsupervised import Start

_LARGEST_MATRIX = 100


def givens(task: Task, pad: Pad, progress: Progress, strict: bool) -> list[str]:
    """Give what a step needs of `pad` as pieces of HTML, so that a later step need repeat none.

    Own weights that are too many to print are refused if `strict`, and otherwise left out.
    """
    step = task.step
    measures = [MEASURES[name] for name in (step.measure, *step.goal) if name]
    pages = {measure.topic.pages[0] for measure in measures} or {task.page}
    subject = Subject(pad, progress)
    pieces = []
    if pages - {PageName.ASSOCIATOR, PageName.PLASTICITY}:
        pieces += [_patterns(pad), _cue(pad), *_memory(subject, strict)]
    if PageName.ASSOCIATOR in pages:
        pieces += _associator(subject)
    if PageName.PLASTICITY in pages:
        pieces += _plasticity(pad, task.course.plasticity)
    return pieces


def _patterns(pad: Pad) -> str:
    patterns = stored_set(pad)
    return parts.tiles(list(zip(patterns.grids, patterns.names, strict=True)))


def _cue(pad: Pad) -> str:
    is_covered = mask_of(pad.cue.occluded, pad.shape)
    cue = np.where(is_covered, 0, cue_grid(pad.clean_cue, pad.cue, pad.shape))
    name = f"Cue; grey cells count as {pad.cue.occluded_as}" if is_covered.any() else "Cue"
    return parts.tiles([(cue, name)])


def _memory(subject: Subject, strict: bool) -> list[str]:
    memory = subject.memory
    settings = [*_rule_words(memory), *_recall_words(subject.pad.recall.active)]
    pieces = [parts.line("Settings", f"{'; '.join(settings)}. Dark is +1, and white is −1.")]
    # No formula gives these weights, so they are written out.
    is_random = memory.parameters.get("start") == Start.RANDOM or not memory.rule.reproducible
    if memory.spec.own or memory.spec.pruned or is_random:
        pieces.append(_weights(memory, strict))
    return pieces


def _rule_words(memory: Memory) -> list[str]:
    spec = memory.spec
    if spec.own and spec.own.replaces_rule:
        words = ["Given weights"]
    else:
        words = [f"{memory.rule.title}, {memory.rule.formula}"]
        words += [f"{name} {value_text(value)}" for name, value in memory.parameters.items()]
    if spec.has_matrix:
        words.append("the diagonal is zero" if spec.zero_diagonal else "the diagonal is kept")
    if spec.divide_by_n:
        words.append("W is divided by N")
    if spec.sequence:
        words.append("each pattern leads to the next")
    if spec.pruned:
        share = value_text(100 * spec.pruned)
        words.append(f"{share} % of the links are cut, by Hebbpad's seed {spec.prune_seed}")
    words.append(f"ties {_title_of(MemorySpec, 'ties', spec.ties)}")
    return words


def _recall_words(spec: RecallSpec) -> list[str]:
    words = [MODE_TITLES[spec.mode].lower()]
    if spec.mode == Mode.ASYNC:
        words.append(f"order: {_title_of(RecallSpec, 'order', spec.order)}")
    if spec.mode != Mode.STEP:
        words.append(f"at most {spec.limit:,} sweeps")
    if spec.temperature:
        words.append(f"temperature {value_text(spec.temperature)}")
    random_orders = (UpdateOrder.SHUFFLED, UpdateOrder.DRAWS)
    if spec.temperature or (spec.mode == Mode.ASYNC and spec.order in random_orders):
        words.append(f"Hebbpad's seed {spec.seed}")
    return words


def _title_of(spec: type[MemorySpec | RecallSpec], setting: str, value: str) -> str:
    """Give the words that the window has for one choice of a setting."""
    titles = spec.described()[setting].choices
    return str(titles[value]) if isinstance(titles, Mapping) else value


def _weights(memory: Memory, strict: bool) -> str:
    spec = memory.spec
    if memory.size > _LARGEST_MATRIX and spec.own and strict:
        raise ValueError(
            f"this lesson has weights of its own for {memory.size:,} cells, and a worksheet "
            f"has room for those of {_LARGEST_MATRIX}"
        )
    if memory.size > _LARGEST_MATRIX:
        return parts.line("Weights", "too many to print here")
    numbering = "row i is the receiving cell, and cells are numbered column by column"
    html = parts.line("Weights", numbering) + parts.matrix(memory.weights)
    if memory.bias.any():
        html += parts.line("Bias", value_text(memory.bias.tolist()))
    return html


def _associator(subject: Subject) -> list[str]:
    settings = subject.pad.associator
    associator = subject.associator
    words = [f"{associator.rule.title}, {associator.rule.formula}"]
    words += [f"{name} {value_text(value)}" for name, value in associator.parameters.items()]
    if settings.normalize:
        words.append("inputs are normalised")
    if settings.bias:
        words.append("a bias b is learned as the weight of one more input that is always 1")
    if settings.both_ways:
        words.append("recall goes both ways, and a net input of 0 leaves a cell as it is")
    elif settings.hardlims:
        words.append("the probe's output goes through hardlims")
    return [*_pairs(settings), *_probes(settings), parts.line("Rule", "; ".join(words))]


def _pairs(settings: AssociatorSettings) -> list[str]:
    if settings.is_typed:
        pairs = zip(settings.inputs, settings.targets, strict=True)
        texts = [f"{value_text(inputs)} → {value_text(targets)}" for inputs, targets in pairs]
        return [parts.line("Pairs", "; ".join(texts))]
    pieces = []
    for layer in Layer:
        if grids := settings.grids(layer):
            numbered = enumerate(from_art(grids.patterns, grids.shape), 1)
            pieces.append(parts.tiles([(grid, f"{layer.noun} {at}") for at, grid in numbered]))
        else:
            texts = [value_text(row) for row in settings.rows(layer)]
            pieces.append(parts.line(layer.capitalize(), "; ".join(texts)))
    return pieces


def _probes(settings: AssociatorSettings) -> list[str]:
    pieces = []
    for layer in settings.given_layers:
        title = f"Given {layer.noun}" if settings.both_ways else "Probe"
        if settings.grids(layer):
            probe = painted_probe(settings, layer)
            cells = cue_grid(probe.clean_cue, probe.cue, probe.shape)
            pieces.append(parts.tiles([(cells, f"{title}; dark is +1, white −1 and grey 0")]))
        else:
            pieces.append(parts.line(title, value_text(settings.typed_probe(layer))))
    return pieces


def _plasticity(pad: Pad, usual: PlasticitySettings) -> list[str]:
    settings = pad.plasticity
    shown: dict[str, object] = {"rules": settings.rules, "source": settings.source}
    shown |= {name: msgspec.to_builtins(getattr(settings, name)) for name in _used_by(settings)}
    shown |= changed_fields(settings, usual)
    left_out = {*FORMULA_FIELDS, "table", "targets", "picture", "steps"}
    if not settings.rules:
        left_out.add("rules")
    words = [
        f"{name.replace('_', ' ')} {value_text(value)}"
        for name, value in shown.items()
        if name not in left_out
    ]
    pieces = [parts.line("Settings", f"{'; '.join(words)}; Hebbpad's seed {pad.seed}")]
    if settings.runs_formula:
        pieces.append(_formula(settings))
    if settings.source == Source.PATTERNS:
        pieces.append(_patterns(pad))
    if settings.source == Source.TABLE:
        pieces.append(_table(settings))
    if settings.source == Source.PICTURE:
        pieces.append(_picture(settings.picture))
    return pieces


def _formula(settings: PlasticitySettings) -> str:
    html = parts.line("Rule, for each sample in turn", f"\n{settings.formula.strip()}")
    values = [f"{name} = {value_text(value)}" for name, value in settings.formula_values.items()]
    return html + parts.line("Where", ", ".join(values)) if values else html


def _table(settings: PlasticitySettings) -> str:
    rows = []
    for row in settings.table:
        inputs = value_text(row[: settings.table_inputs])
        targets = value_text(row[settings.table_inputs :])
        rows.append(f"{inputs} → {targets}" if settings.targets else inputs)
    return parts.line("Samples u → t" if settings.targets else "Samples u", "; ".join(rows))


def _picture(patches: Patches) -> str:
    picture = f"“{patches.name}”" if patches.pixels else "Hebbpad's picture of discs"
    words = f"{patches.side}×{patches.side} pixels, from {picture}"
    return parts.line("Patches", f"{words}, filtered as a retina does" if patches.retina else words)


def _used_by(settings: PlasticitySettings) -> tuple[str, ...]:
    """The settings that shape the samples, which are printed even at their defaults."""
    return {
        Source.CONSTANT: ("constant",),
        Source.CLOUD: ("cloud",),
        Source.PROTOTYPES: ("prototypes", "similarity"),
        Source.PATTERNS: ("noise",),
        Source.TABLE: ("order",),
        Source.KINDS: ("contrast", "stimulus"),
    }.get(settings.source, ())
