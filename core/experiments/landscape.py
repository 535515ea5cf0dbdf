"""The search for a memory's attractors, called as the other experiments are."""

from collections.abc import Sequence
from typing import Annotated

from numpy.typing import ArrayLike

from hebbpad.core.base.names import pattern_names
from hebbpad.core.base.parameters import Seed, Spec, about
from hebbpad.core.base.progress import Progress, part_of, silent
from hebbpad.core.base.sampling import MAX_TRIALS
from hebbpad.core.base.signatures import keywords_of
from hebbpad.core.display.views.result import Update, ignore
from hebbpad.core.experiments.arguments import as_spec, refuse_memory
from hebbpad.core.experiments.contenders import GivenRule, as_model
from hebbpad.core.landscape.attractors import Landscape, find_attractors
from hebbpad.core.memory.memory import Memory


class LandscapeSpec(Spec, frozen=True):
    """The keywords of `landscape`."""

    trials: Annotated[
        int,
        about(
            "Trials",
            "How many random states to try; 0 chooses a number, or all states up to 20 cells",
            0,
            MAX_TRIALS,
        ),
    ] = 0
    seed: Seed = 0


@keywords_of(LandscapeSpec)
def landscape(
    patterns: ArrayLike,
    rule: GivenRule = "hebb",
    *,
    names: Sequence[str] | None = None,
    progress: Progress = silent,
    on_update: Update = ignore,
    **settings: object,
) -> Landscape:
    """Store `patterns` by `rule`, count the fixed points, and list the attractors by energy.

    Each comes with the share of states that ends there, under repeated recall without noise. Up to
    20 cells every state is recalled, unless `trials` asks for so many random ones. `names` are
    those of the patterns, and `seed` seeds the random states and a random order of updates.

    >>> from hebbpad import builtin_set
    >>> result = landscape(builtin_set("textbook"), trials=1000)
    >>> result.plot().figure.savefig("attractors.png")
    """
    refuse_memory(patterns)
    spec = as_spec(LandscapeSpec, "landscape", settings)
    model = as_model(rule, spec.seed)
    memory = Memory(patterns, model.memory, progress=part_of(progress, 0, 0))
    result = find_attractors(
        memory, model.recall, pattern_names(patterns, names), spec.trials, progress
    )
    on_update(result)
    return result
