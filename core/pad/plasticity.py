"""The Plasticity page's part of a pad: its settings, their ranges and their checks."""

from itertools import pairwise
from typing import Annotated

from hebbpad.core.base.arrays import as_count
from hebbpad.core.base.choices import Option, check_choice
from hebbpad.core.base.numbers import LARGEST, number_text
from hebbpad.core.base.parameters import Parameter, Spec, Value, about, check_parameters
from hebbpad.core.base.preparation import Preparation


class Source(Option):
    """Where the samples come from. `KINDS` shows a contrast between kinds of rule instead."""

    CONSTANT = "constant"
    CLOUD = "cloud"
    PROTOTYPES = "prototypes"
    PATTERNS = "patterns"
    FILE = "file"
    TABLE = "table"
    PICTURE = "picture"
    KINDS = "kinds"


class StartingWeights(Option):
    """The weights before learning. A `VECTOR` is dragged in the plane."""

    RANDOM = "random"
    UNIT = "unit"
    HALF = "half"
    ZERO = "zero"
    VECTOR = "vector"
    TYPED = "typed"


_SOURCE_TITLES = {
    Source.CONSTANT: "One constant input",
    Source.CLOUD: "A 2-D cloud",
    Source.PROTOTYPES: "Prototypes",
    Source.PATTERNS: "The stored patterns",
    Source.TABLE: "A table to type or paste",
    Source.FILE: "Samples from a file",
    Source.PICTURE: "Patches of a picture",
    Source.KINDS: "Kinds of plasticity",
}
_PREPARATION_TITLES = {
    Preparation.RAW: "as given",
    Preparation.CENTRED: "centred",
    Preparation.STANDARDISED: "standardised",
}
_START_TITLES = {
    StartingWeights.RANDOM: "small random",
    StartingWeights.UNIT: "random, ‖w‖ = 1",
    StartingWeights.HALF: "random, near ½",
    StartingWeights.ZERO: "zero",
    StartingWeights.VECTOR: "drag a vector",
    StartingWeights.TYPED: "type them",
}

# The limits of a coordinate in the plane, and of the cloud's spread.
FARTHEST = 100.0
NARROWEST = 0.01
MAX_PROTOTYPES = 12
MAX_NEURONS = 64
USUAL_BOUND = 2.0
USUAL_STEPS = 2000
MAX_TABLE_ROWS = 1000
MAX_TABLE_COLUMNS = 64
MAX_PICTURE_SIDE = 512
BOUND = Parameter("bound", "At most", "The largest that a weight can be", USUAL_BOUND, -1e6, 1e6)
LOWER_BOUND = Parameter(
    "lower_bound", "At least", "The least that a weight can be", -USUAL_BOUND, -1e6, 1e6
)
STEPS = Parameter("steps", "Run to step", "How far a new run goes by itself", USUAL_STEPS, 0, 10**9)
CONTRAST_NAMES = "associative", "heterosynaptic", "depression", "short-term"
FORMULA_FIELDS = "formula", "formula_on", "formula_values", "last_good_formula"
# How the rules ran up to pad format 3. Such pads keep these values, and a course's file starts
# from them, since it does not say which Hebbpad it was written for.
EARLIER_DEFAULTS = {"shared_rate": False, "turned_start": True}

Rows = tuple[tuple[float, ...], ...]
Place = Annotated[tuple[float, float], about("Place", "", -FARTHEST, FARTHEST, many=float)]


class Cloud(Spec, frozen=True):
    """A Gaussian cloud of samples in the plane."""

    angle: Annotated[float, about("Angle", "Its direction, in degrees", -360, 360)] = 30.0
    spread: Annotated[
        tuple[float, float], about("Spread", "Its two deviations", NARROWEST, FARTHEST, many=float)
    ] = (1.2, 0.45)
    mean: Place = (0.0, 0.0)


class Patches(Spec, frozen=True):
    """Square patches of a picture.

    The user's own picture has a byte for each of its `pixels`, in rows of `width`. Without one,
    Hebbpad generates a picture from the seed.
    """

    side: Annotated[int, about("Patch side", "A patch's side, in pixels", 2, 20, (2, 20))] = 12
    retina: Annotated[
        bool, about("Filter as a retina does", "Take from each spot the mean of its surround")
    ] = False
    name: str = ""
    width: int = 0
    pixels: bytes = b""


class RateChange(Spec, frozen=True):
    """After `step` steps the runs carry on at `rate`, or with None at their default rates."""

    step: Annotated[int, about("Step", "The steps made before the change", 1, 10**15)] = 1
    rate: float | None = None


class PlasticitySettings(Spec, frozen=True):
    """All that is set on the Plasticity page. Each rule takes those `parameters` that it knows.

    formula: the user's own rule, as it is typed. It runs first, beside the built-in `rules`.
    last_good_formula: runs in its place while it has a mistake.
    table: a sample in each row, whose last columns are its `targets`.
    bound, lower_bound: the limits of every weight. The lower is −`bound` unless it is given.
    """

    source: Annotated[
        Source, about("Input", "What the rules learn from", choices=_SOURCE_TITLES)
    ] = Source.CLOUD
    rules: tuple[str, ...] = ("hebb", "oja")
    parameters: dict[str, Value] = {}
    rate_changes: tuple[RateChange, ...] = ()
    preparation: Annotated[
        Preparation,
        about(
            "Samples",
            "Centred: each input less its mean. Standardised: then divided by its deviation",
            choices=_PREPARATION_TITLES,
        ),
    ] = Preparation.RAW
    outputs: Annotated[int, about("Neurons", "How many learn side by side", 1, MAX_NEURONS)] = 1
    start: Annotated[
        StartingWeights, about("Start", "The weights before learning", choices=_START_TITLES)
    ] = StartingWeights.RANDOM
    start_vector: Place = (0.9, -1.1)
    bound: float | None = None
    averaged: Annotated[
        bool, about("Averaged dynamics too", "Also follow the mean update over all samples, dashed")
    ] = False
    constant: Annotated[float, about("Input u", "The input", -FARTHEST, FARTHEST, (0.1, 3))] = 1.0
    cloud: Cloud = Cloud()
    prototypes: Annotated[int, about("Count K", "How many prototypes", 2, MAX_PROTOTYPES)] = 4
    similarity: Annotated[float, about("Overlap", "The cosine of any two", 0, 0.9, (0, 0.9))] = 0.0
    noise: Annotated[float, about("Noise", "The chance of a cell's flip", 0, 0.5, (0, 0.5))] = 0.05
    samples_name: str = ""
    samples: Rows = ()
    contrast: str = "associative"
    stimulus: Annotated[float, about("Stimulus", "The input's strength", 0.1, 2, (0.1, 2))] = 1.0
    formula: str = ""
    formula_on: bool = True
    formula_values: dict[str, float] = {}
    last_good_formula: str = ""
    table: Rows = ((2.0, 1.0), (1.0, 2.0), (3.0, 0.0))
    targets: int = 0
    order: Annotated[
        str,
        about(
            "Order",
            "The order in which the rows are presented",
            choices={"listed": "as listed", "shuffled": "shuffled"},
        ),
    ] = "listed"
    picture: Patches = Patches()
    start_weights: Rows = ()
    lower_bound: float | None = None
    steps: int | None = None
    shared_rate: Annotated[
        bool,
        about(
            "Share Hebb's rate",
            "With the rate on auto, Covariance, Oja and Sanger take Hebb's rate when they are "
            "compared. Otherwise each rule takes the rate that suits it best.",
        ),
    ] = True
    turned_start: Annotated[
        bool,
        about(
            "Start faces the samples",
            "Turn a random start round if its strongest outputs are negative. "
            "The built-in BCM always does so.",
        ),
    ] = False

    @property
    def runs_formula(self) -> bool:
        """Whether there is a formula, and it is switched on."""
        return self.formula_on and bool(self.formula or self.last_good_formula)

    @property
    def table_inputs(self) -> int:
        """How many of the table's columns are inputs."""
        return len(self.table[0]) - self.targets

    @property
    def target_count(self) -> int:
        """How many targets each sample of the chosen input has."""
        return self.targets if self.source == Source.TABLE else 0

    @property
    def bounds(self) -> tuple[float, float] | None:
        """The least and the largest that a weight can be, if it is limited."""
        if self.bound is None:
            return None
        return -self.bound if self.lower_bound is None else self.lower_bound, self.bound

    @property
    def given_neurons(self) -> int | None:
        """The number of neurons, if several targets or several rows of a typed start settle it."""
        if self.target_count > 1:
            return self.target_count
        if self.start == StartingWeights.TYPED and len(self.start_weights) > 1:
            return len(self.start_weights)
        return None

    def rate_at(self, step: int) -> float | None:
        """Return the rate with which the runs go on from `step`, or None for their defaults."""
        rates_so_far = [change.rate for change in self.rate_changes if change.step <= step]
        rate = rates_so_far[-1] if rates_so_far else self.parameters.get("rate")
        return None if rate is None else float(rate)


def check_plasticity(settings: PlasticitySettings) -> None:
    """Raise a ValueError that names the first thing wrong with `settings`."""
    # Imported here: the window needs the settings in order to open, but not the mathematics.
    from hebbpad.core.plasticity.formula import checked_value
    from hebbpad.core.plasticity.rules import PLASTICITY_RULES, RATE, SHARED_PARAMETERS

    check_choice(settings.contrast, CONTRAST_NAMES, "contrast")
    for rule in settings.rules:
        check_choice(rule, PLASTICITY_RULES, "plasticity rule")
    check_parameters("plasticity", SHARED_PARAMETERS, settings.parameters)
    check_parameters("plasticity", (STEPS,), {STEPS.name: settings.steps})
    for name, value in settings.formula_values.items():
        checked_value(name, value)
    check_bounds(settings)
    check_typed_numbers(settings)
    _check_picture(settings.picture)
    for change in settings.rate_changes:
        check_parameters("plasticity", (RATE,), {RATE.name: change.rate})
    if any(a.step >= b.step for a, b in pairwise(settings.rate_changes)):
        raise ValueError("the changes of rate must be in the order of their steps")
    if len(set(map(len, settings.samples))) > 1:
        raise ValueError("the plasticity samples differ in length")


def check_bounds(settings: PlasticitySettings) -> None:
    """Raise a ValueError unless the bounds leave the weights some room."""
    given = {BOUND.name: settings.bound, LOWER_BOUND.name: settings.lower_bound}
    check_parameters("plasticity", (BOUND, LOWER_BOUND), given)
    if settings.bounds is None:
        if settings.lower_bound is not None:
            raise ValueError("lower_bound needs an upper bound too: give bound")
        return
    low, high = settings.bounds
    if low >= high:
        raise ValueError(
            f"the lower bound, {number_text(low)}, must be below the upper, {number_text(high)}"
        )


def check_typed_numbers(settings: PlasticitySettings) -> None:
    """Raise a ValueError that names what is wrong with the table or the typed start."""
    _check_rows(settings.table, "the table", MAX_TABLE_ROWS, MAX_TABLE_COLUMNS)
    as_count(settings.targets, "the number of target columns", 0, len(settings.table[0]) - 1)
    if settings.start_weights:
        _check_rows(settings.start_weights, "the start", MAX_NEURONS, MAX_TABLE_COLUMNS)


def _check_rows(rows: Rows, what: str, most_rows: int, most_columns: int) -> None:
    as_count(len(rows), f"the rows of {what}", 1, most_rows)
    as_count(len(rows[0]), f"the columns of {what}", 1, most_columns)
    if len(set(map(len, rows))) > 1:
        raise ValueError(f"the rows of {what} differ in length")
    if not all(abs(number) <= LARGEST for row in rows for number in row):
        raise ValueError(f"the numbers of {what} must be at most {LARGEST:g} in size")


def _check_picture(picture: Patches) -> None:
    if picture.pixels:
        as_count(picture.width, "the picture's width", 1, MAX_PICTURE_SIDE)
        height, left_over = divmod(len(picture.pixels), picture.width)
        if left_over or height > MAX_PICTURE_SIDE:
            raise ValueError(
                f"the picture's pixels must fill at most {MAX_PICTURE_SIDE} whole rows"
            )
