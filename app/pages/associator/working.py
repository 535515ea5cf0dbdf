"""The worked example, as blocks of rich text."""

from html import escape

import numpy as np

from hebbpad.app.model.associator.equations import way_back_text
from hebbpad.app.model.associator.flow import two_way_recall
from hebbpad.app.model.associator.fruit import is_textbook_fruit
from hebbpad.app.model.associator.probes import probe_vector
from hebbpad.app.pages.associator.typesetting import (
    Block,
    is_printable,
    joined,
    matrix_html,
    number_html,
    paragraph,
    picture_html,
    vector_html,
)
from hebbpad.app.widgets.base.text import sentence
from hebbpad.app.widgets.base.theme import Colors, colors
from hebbpad.core.base.arrays import Floats
from hebbpad.core.base.grids import to_vectors
from hebbpad.core.base.numbers import counted
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.memory.associator import Associator, Probe
from hebbpad.core.memory.two_way import TwoWayRecall
from hebbpad.core.pad.associator import AssociatorSettings, Layer

_MOST_PAIRS = 30
_MOST_TERMS = 4
_MOST_PASSES = 8
# A larger W is left to the Weights card, which computes only what is in view.
_MOST_DRAWN = 128**2
_SLIP = (
    "If your lecture notes have 1.547 here, and ∓0.8932 for the outputs, that is a misprint. "
    "The weight is 2/√3 = 1.1547."
)
_CELL = "padding-right:8px; white-space:nowrap"
# A headline and what follows from it, by whether the inputs are orthogonal and of length 1.
_ROUNDED_VERDICT = (
    "✓ Orthonormal, but for rounding.",
    "So Hebb's rule is nearly exact. To make it exact, type roots such as 1/sqrt(2).",
)
_GRAM_VERDICTS = {
    (True, True): (
        "✓ Orthonormal.",
        "XᵀX is the identity, so Hebb's rule recalls every target exactly.",
    ),
    (True, False): (
        "✗ Orthogonal, but not of length 1.",
        "There is no crosstalk, but Hebb's rule scales each target by ‖x‖².",
    ),
    (False, True): (
        "✗ Of length 1, but not orthogonal.",
        "Under Hebb's rule each entry off the diagonal mixes one target into another output.",
    ),
    (False, False): (
        "✗ Neither orthogonal nor of length 1.",
        "Under Hebb's rule the diagonal scales each target, and the rest is crosstalk.",
    ),
}


def steps_of(
    associator: Associator, settings: AssociatorSettings, theme: Colors, progress: Progress = silent
) -> list[list[Block]]:
    """Return the working, in the steps by which it is revealed. Its four headings span several."""
    by_sign = settings.hardlims or settings.both_ways
    if associator.rule.name == "pseudoinverse":
        weights = "The weights are W = T X⁺", _pseudoinverse_steps(associator)
    else:
        weights = "The weights are a sum of outer products", _weights_steps(associator)
    if is_textbook_fruit(settings):
        weights[1][-1].append(paragraph(f"<span style='color:{theme.muted}'>{_SLIP}</span>"))
    progress(0.5)
    parts: list[tuple[str, list[list[Block]]]] = [
        ("Are the inputs orthonormal?", [_gram_step(associator)]),
        weights,
        ("Each output beside its target", [_outputs_step(associator, by_sign)]),
        ("The probe", [[paragraph(_probe_step(associator, settings))]]),
    ]
    steps: list[list[Block]] = []
    for number, (title, (first, *rest)) in enumerate(parts, 1):
        heading = f"<p style='font-weight:bold; margin:8px 0 0 0'>{number}&nbsp; {title}</p>"
        steps += [[heading, *first], *rest]
    if associator.remark:
        # How learning ended is a result, so it belongs with what a question may cover.
        steps[0].insert(0, _problem_html(associator.remark))
    return steps


def problem_steps(problem: str) -> list[list[Block]]:
    """Return a working that only says why there is none."""
    return [[_problem_html(problem)]]


def _problem_html(problem: Exception | str) -> str:
    return f"<span style='color:{colors().bad}'>{escape(sentence(problem))}</span>"


def _probe_step(associator: Associator, settings: AssociatorSettings) -> str:
    """A bad probe spoils only its own step."""
    try:
        if settings.both_ways:
            x, y = (probe_vector(settings, layer) for layer in Layer)
            return _passes_html(associator, two_way_recall(associator, x, y))
        given = associator.input_side.shaped(probe_vector(settings, Layer.INPUTS))
        probe = associator.probe(given, settings.hardlims)
    except ValueError as error:
        return _problem_html(error)
    return _probe_html(associator, probe, settings.hardlims)


def _passes_html(associator: Associator, recall: TwoWayRecall) -> str:
    """Return each pass of two-way recall: its net inputs, and their signs."""
    there = _output_in_symbols("x", associator.has_bias)
    back = way_back_text(associator).replace(" ", "&nbsp;")
    lines = []
    for each in recall.passes[:_MOST_PASSES]:
        net, side, state = (there, "y", each.target) if each.forward else (back, "x", each.input)
        signs = vector_html(state.astype(np.float64))
        lines.append(f"{net} = {vector_html(each.nets)}, so {side} = <b>{signs}</b>.")
    if len(recall.passes) > _MOST_PASSES:
        lines.append("…")
    return "<br>".join([*lines, "Where a sum is 0, the cell keeps its value."])


def _pseudoinverse_steps(associator: Associator) -> list[list[Block]]:
    """Return the inverse of XᵀX, X⁺ and T X⁺, as a step each."""
    inverse = associator.gram_inverse
    first: list[Block] = [paragraph("X has the inputs as its columns, and T the targets.")]
    if inverse is None:
        words = (
            "XᵀX has no inverse, since some input is a weighted sum of the others. X⁺ then comes "
            "from the singular values of X, and gives the least squared error."
        )
        first.append(paragraph(words))
    else:
        first.append([joined("(XᵀX)⁻¹ =", matrix_html(inverse))])
    formula = "X⁺ =" if inverse is None else "X⁺ = (XᵀX)⁻¹Xᵀ ="
    second: list[Block] = [[joined(formula, matrix_html(associator.keys))]]
    name = "[W b]" if associator.has_bias else "W"
    third: list[Block] = []
    if _is_printable_w(associator) and is_printable(associator.targets.T):
        factors = joined(matrix_html(associator.targets.T), matrix_html(associator.keys))
        total = joined("=", matrix_html(associator.extended_weights, not associator.has_bias))
        third.append([joined(f"{name} = T X⁺ ="), factors, total])
    if associator.has_bias or not third:
        third.append(_results(associator))
    return [first, second, third]


def _is_printable_w(associator: Associator) -> bool:
    shape = associator.target_side.size, associator.extended_inputs.shape[1]
    return is_printable(np.broadcast_to(0.0, shape))


def _results(associator: Associator) -> Block:
    """Return W, and b if there is one."""
    rows, cols = associator.matrix.shape
    if rows * cols > _MOST_DRAWN:
        return paragraph(f"W has {rows:,} × {cols:,} weights, and is drawn under Weights.")
    results = [joined("W =", matrix_html(associator.weights, bold=True))]
    if associator.has_bias:
        results.append(joined("&nbsp; b =", matrix_html(associator.bias[:, None], bold=True)))
    return results


def _gram_step(associator: Associator) -> list[Block]:
    blocks: list[Block] = []
    if associator.normalize:
        blocks.append(paragraph(_scaling_html(associator)))
    if associator.has_bias:
        blocks.append(paragraph("For the bias, each input x gains a last entry of 1."))
    pieces = [joined("XᵀX =", matrix_html(associator.gram))]
    if not is_printable(associator.inputs[0]) and not associator.input_side.grid:
        pieces.insert(0, joined("Inputs", picture_html(associator.inputs)))
    orthogonal = associator.orthogonal
    unit_length = associator.unit_length
    headline, consequence = _GRAM_VERDICTS[orthogonal, unit_length]
    if orthogonal and unit_length and not associator.is_exactly_orthonormal:
        headline, consequence = _ROUNDED_VERDICT
    color = colors().good if orthogonal and unit_length else colors().bad
    return [*blocks, pieces, paragraph(f"<b style='color:{color}'>{headline}</b> {consequence}")]


def _scaling_html(associator: Associator) -> str:
    steps = []
    for index, length in enumerate(associator.lengths[:_MOST_TERMS].tolist()):
        step = f"x<sub>{index + 1}</sub>&nbsp;÷&nbsp;{number_html(length)}"
        if is_printable(associator.inputs[index]):
            step += f" = {vector_html(associator.inputs[index])}"
        steps.append(step)
    if len(associator.inputs) > _MOST_TERMS:
        steps.append("…")
    return f"Each input is divided by its length: {'; '.join(steps)}"


def _weights_steps(associator: Associator) -> list[list[Block]]:
    """Return W as a sum of outer products: in symbols and factors, multiplied out, and added."""
    in_symbols = paragraph(_sum_in_symbols(associator))
    if not _is_printable_w(associator):
        return [[in_symbols, _results(associator)]]

    limit = float(np.abs(associator.extended_weights).max())
    count = len(associator.inputs)
    factors = []
    terms = []
    for pair in range(min(count, _MOST_TERMS)):
        sign = "+" if pair else "="
        gain_column = matrix_html(associator.gains[pair][:, None])
        key_row = matrix_html(associator.keys[pair][None])
        factors.append(joined(sign, gain_column, key_row))
        terms.append(joined(sign, matrix_html(associator.term(pair), limit=limit)))
    more = ["+ …"] if count > _MOST_TERMS else []
    total = joined("=", matrix_html(associator.extended_weights, bold=not associator.has_bias))
    steps: list[list[Block]] = [[in_symbols, [*factors, *more]], [[*terms, *more]], [[total]]]
    if count == 1:
        del steps[1]
    if associator.has_bias:
        steps[-1].append(_results(associator))
    return steps


def _sum_in_symbols(associator: Associator) -> str:
    """Return "W = t₁x₁ᵀ + …", with other letters, explained, where the rule needs them."""
    key = "x"
    gain = "t"
    notes = ""
    if not np.array_equal(associator.keys, associator.extended_inputs):
        key = "k"
        notes += f", where each key k is its input as the rule {associator.rule.name} reshapes it"
    if not np.array_equal(associator.gains, associator.targets):
        gain = "g"
        notes += ", where each g is a target times its number of corrections"
    count = len(associator.inputs)
    numbers = range(1, min(count, _MOST_TERMS) + 1)
    terms = [f"{gain}<sub>{number}</sub>{key}<sub>{number}</sub>ᵀ" for number in numbers]
    if count > _MOST_TERMS:
        terms.append("…")
    name = "[W b]" if associator.has_bias else "W"
    return f"{name} = {' + '.join(terms)}{notes}"


def _outputs_step(associator: Associator, hardlims: bool) -> list[Block]:
    """Return a small table for each pair. Where only signs count, those are judged."""
    by_sign = hardlims or associator.classifies
    if associator.target_side.grid:
        wrong = np.count_nonzero(associator.sign_errors[:_MOST_PAIRS], axis=1).tolist()
        counts = (f"x<sub>{n}</sub>: {counted(count, 'cell')}" for n, count in enumerate(wrong, 1))
        more = "; …" if len(associator.inputs) > _MOST_PAIRS else "."
        return [paragraph(f"Outputs with the wrong sign: {'; '.join(counts)}{more}")]
    output = _output_in_symbols("x", associator.has_bias)
    columns = {
        "Target t": associator.targets,
        output if by_sign else f"Output {output}": associator.outputs,
        "=&nbsp;signal": associator.signal,
        "+&nbsp;crosstalk": associator.crosstalk,
    }
    if by_sign:
        columns["Its sign"] = associator.signs
    errors = associator.sign_errors if by_sign else associator.errors
    tables = []
    for pair, error in enumerate(errors[:_MOST_PAIRS]):
        texts = {title: vector_html(values[pair]) for title, values in columns.items()}
        rows = "".join(
            f"<tr><td style='{_CELL}'>{title}</td><td style='{_CELL}'>{text}</td></tr>"
            for title, text in (texts | {"Error": _error_html(error)}).items()
        )
        heading = f"<tr><th align=left colspan=2>x<sub>{pair + 1}</sub></th></tr>"
        tables.append(f"<table cellspacing=0>{heading}{rows}</table>")
    if len(errors) > _MOST_PAIRS:
        tables.append(f"… and {len(errors) - _MOST_PAIRS:,} more")
    return [tables]


def _error_html(error: Floats) -> str:
    if error.any():
        return f"<span style='color:{colors().bad}'>✗&nbsp;{vector_html(error)}</span>"
    return f"<span style='color:{colors().good}'>✓&nbsp;none</span>"


def _probe_html(associator: Associator, probe: Probe, hardlims: bool) -> str:
    """Return the probe's step of the working: its output, and then its cosines."""
    output = _output_in_symbols("p", associator.has_bias)
    results = {}
    if associator.normalize and probe.length:
        results[f"Normalised, p ÷ {number_html(probe.length)}"] = probe.presented
    if hardlims:
        results[f"Net input {output}"] = _flat(probe.net)
        results["Output: its sign, +1 for 0"] = _flat(probe.output)
    else:
        results[f"Output {output}"] = _flat(probe.net)
    cosines = {
        "Cosine with each input": probe.input_cosines,
        "Cosine with each row of W": probe.row_cosines,
    }
    return f"{_named_vectors(results)}<br>{_named_vectors(cosines)}"


def _flat(values: Floats) -> Floats:
    return to_vectors(values) if values.ndim == 2 else values


def _named_vectors(vectors: dict[str, Floats]) -> str:
    return "&nbsp; ".join(
        f"{name}: <b>{vector_html(values)}</b>." for name, values in vectors.items()
    )


def _output_in_symbols(vector: str, has_bias: bool) -> str:
    return f"W&nbsp;{vector}&nbsp;+&nbsp;b" if has_bias else f"W&nbsp;{vector}"
