"""What one run has learned so far. Each finding is measured from the run, and never assumed."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hebbpad.app.model.plasticity.inputs import Inputs
from hebbpad.app.model.vector_text import vector_text
from hebbpad.core.base.arrays import Floats, Mask, unit_rows
from hebbpad.core.base.grids import to_grids
from hebbpad.core.base.numbers import counted, number_text
from hebbpad.core.display.plasticity_charts import aims_at_components
from hebbpad.core.display.text.sentences import quoted
from hebbpad.core.plasticity import Formula, Run
from hebbpad.core.plasticity.leading import first_components
from hebbpad.core.plasticity.pictures import stripiness

#: Weights this near to a line have found it.
FOUND_DEGREES = 10
_MOMENTS_ON_THE_LINE = 10
# A response below this share of the largest is as good as none.
_SILENT = 0.1
# A target or a mean is met if it is missed by less than this share of its size.
_NEAR = 0.1
_STRIPED = 0.5
_MOST_WEIGHTS_WRITTEN = 3


class Finding(NamedTuple):
    """What a rule has done, as the `words` that follow "has".

    degrees: if given, w lies at this angle to the line that the words name.
    of_direction: it leaves to be told what is becoming of the length of w.
    """

    words: str
    degrees: float | None = None
    of_direction: bool = False


def rule_name(run: Run) -> str:
    """Return the name of a run's rule, as it stands in the middle of a sentence."""
    return "your rule" if isinstance(run.rule, Formula) else run.rule.title


def finding_of(run: Run, inputs: Inputs) -> Finding | None:
    """Return the most telling thing that is true of `run`, or None if it has only exploded."""
    if run.diverged:
        # Under a rule with no brake, w can turn to its line long before it explodes.
        has_no_brake = not (isinstance(run.rule, Formula) or run.rule.settles)
        return _direction(run, inputs) if has_no_brake and _found(run).all() else None
    checks: tuple[Callable[[Run, Inputs], Finding | None], ...] = (
        _no_change,
        _targets_met,
        _competition,
        _selectivity,
        _shared_samples,
        _mean_reached,
        _edges,
        _threshold_passed,
        _direction,
    )
    return next(filter(None, (check(run, inputs) for check in checks)), None) or _movement(run)


def _no_change(run: Run, inputs: Inputs) -> Finding | None:
    past = run.history
    if any(np.ptp(each, axis=0).any() for each in (past.weights, past.norms, past.sums)):
        return None if run.weights.any() else Finding("taken w to 0")
    return Finding("left w as it was")


def _targets_met(run: Run, inputs: Inputs) -> Finding | None:
    if inputs.targets is None or not run.rule.program.uses("t"):
        return None
    miss = float(np.abs(inputs.targets - run.samples.values @ run.weights.T).max())
    if miss <= _NEAR * np.abs(inputs.targets).max():
        within = f", to within {number_text(miss, 2)}" if miss > 1e-9 else ""
        return Finding(f"learned weights for which w·u gives each row its target{within}")
    if run.rule.program.sets("v"):
        return _movement(run)
    return Finding(f"weights that miss a target by up to {number_text(miss, 2)}")


def _competition(run: Run, inputs: Inputs) -> Finding | None:
    if not run.rule.subtractive:
        return None
    won = int((run.weights >= 1).sum())
    lost = int((run.weights <= 0).sum())
    weights = counted(run.weights.size, "weight")
    return Finding(f"driven {won or 'none'} of {weights} up to 1, and {lost or 'none'} down to 0")


def _selectivity(run: Run, inputs: Inputs) -> Finding | None:
    responses = run.history.responses[-1, 0]
    if len(responses) < 2 or not _has_threshold(run):
        return None
    neuron = "the neuron" if len(run.weights) == 1 else "neuron 1"
    answered = np.abs(responses) > _SILENT * np.abs(responses).max()
    assert inputs.prototypes is not None
    # No neuron can tell two copies of one pattern apart.
    different = np.unique(inputs.prototypes[answered], axis=0)
    if len(different) == 1 and responses[answered][0] > 0:
        name = inputs.names[int(responses.argmax())]
        name = quoted(name) if inputs.grid else name
        return Finding(f"made {neuron} selective: it answers {name}, and hardly any other")
    count = f"{answered.sum()} of the {len(responses)}"
    return Finding(f"not made {neuron} selective: its output is far from 0 for {count} inputs")


def _has_threshold(run: Run) -> bool:
    return "theta" in run.variables and run.variables["theta"].shape[1] == 1


def _shared_samples(run: Run, inputs: Inputs) -> Finding | None:
    neurons = len(run.weights)
    if neurons < 2 or not run.rule.program.calls("winner"):
        return None
    winners = len(np.unique((run.samples.values @ run.weights.T).argmax(axis=1)))
    if winners == 1:
        return Finding(f"one of {neurons} neurons with the largest w·u for every sample")
    among = f"all {neurons}" if winners == neurons else f"{winners} of {neurons}"
    return Finding(f"shared the samples among {among} neurons: each wins a part of them")


def _mean_reached(run: Run, inputs: Inputs) -> Finding | None:
    mean = run.samples.mean
    if not isinstance(run.rule, Formula) or run.samples.constant:
        return None
    if np.linalg.norm(run.weights - mean, axis=1).max() < _NEAR * np.linalg.norm(mean):
        return Finding("moved w close to the mean of the samples")
    return None


def _edges(run: Run, inputs: Inputs) -> Finding | None:
    if inputs.picture is None or inputs.grid is None:
        return None
    if run.history.angles is not None and (not isinstance(run.rule, Formula) or _found(run).any()):
        return None
    edges = sum(map(_is_edge, to_grids(run.weights, inputs.grid)))
    if len(run.weights) == 1:
        return Finding(f"{'' if edges else 'not '}grown a field that looks for an edge or a bar")
    neurons = f"{edges or 'none'} of {len(run.weights)} neurons"
    return Finding(f"grown detectors of edges or bars in {neurons}")


def _is_edge(tile: Floats) -> bool:
    """Stripes of both signs. A tile of a few pixels has slopes that agree by chance."""
    has_both_signs = abs(tile.mean()) < tile.std()
    return bool(len(tile) > 4 and has_both_signs and stripiness(tile) > _STRIPED)


def _threshold_passed(run: Run, inputs: Inputs) -> Finding | None:
    if not run.rule.selective or run.samples.constant:
        return None
    above = run.samples.values @ run.weights[0] > run.variables["theta"][0, 0]
    output = "v" if len(run.weights) == 1 else "the v of neuron 1"
    return Finding(f"{output} above the threshold θ for {above.sum():,} of {len(above):,} samples")


def _found(run: Run) -> Mask:
    """A w that jumps about has found nothing, even if its last step lands on the line."""
    angles = run.history.angles
    assert angles is not None
    of_late = angles[-_MOMENTS_ON_THE_LINE:]
    has_stayed = of_late.max(axis=0) <= 2 * FOUND_DEGREES
    return np.asarray((angles[-1] <= FOUND_DEGREES) & has_stayed)


def _direction(run: Run, inputs: Inputs) -> Finding | None:
    if run.history.angles is None or run.samples.size == 1:
        return None
    found = _found(run)
    line = _line_name(run, inputs)
    if target_count(run) > 1:
        return Finding("met a tie: several directions are equally strong", of_direction=True)
    if run.rule.ordered and len(found) > 1:
        lines = "principal components" if aims_at_components(run) else "eigenvectors of ⟨u uᵀ⟩"
        some = "" if found.all() else f"{found.sum() or 'none'} of "
        return Finding(f"found {some}the first {len(found)} {lines}")
    if found.all():
        return Finding(f"found {line}{_unlike_the_component(run)}", of_direction=True)
    if len(found) > 1:
        return Finding(f"{found.sum() or 'none'} of {len(found)} neurons along {line}")
    return Finding(line, float(run.history.angles[-1, 0]), of_direction=True)


def target_count(run: Run) -> int:
    """Count the directions that are equally strong as the target of a run's first neuron."""
    if isinstance(run.rule, Formula):
        return len(first_components(run.samples))
    return len(run.rule.moments(run.samples).eigenspace(0))


def _line_name(run: Run, inputs: Inputs) -> str:
    if not aims_at_components(run):
        return "the line on which v² is largest"
    if inputs.is_cloud:
        return "the cloud's long axis"
    return "the first principal component"


def _unlike_the_component(run: Run) -> str:
    """Words to add where an off-centre mean has drawn w away from the samples' long axis."""
    if run.samples.constant or aims_at_components(run):
        return ""
    along = np.linalg.norm(first_components(run.samples) @ unit_rows(run.weights)[0])
    is_away = 0 < along < np.cos(np.radians(2 * FOUND_DEGREES))
    return ", and not the samples' long axis" if is_away else ""


def _movement(run: Run) -> Finding:
    past = run.history
    whose = "w" if len(run.weights) == 1 else "the w of neuron 1"
    if run.samples.size > _MOST_WEIGHTS_WRITTEN:
        first, last = (number_text(length, 3) for length in past.norms[[0, -1], 0])
        return Finding(f"taken the length of {whose} from {first} to {last}")
    first, last = (vector_text(weights) for weights in past.weights[[0, -1], 0])
    return Finding(f"taken {whose} from {first} to {last}", of_direction=run.samples.size == 1)
