"""The autoassociative memory: store patterns by a rule, and recall them from damaged cues."""

import copy
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from hebbpad.core.base.arrays import (
    Cells,
    Floats,
    Mask,
    as_cells,
    as_count,
    as_mask,
    as_numbers,
    read_only,
    spread_over,
)
from hebbpad.core.base.coding import CodedCells, coding_of
from hebbpad.core.base.frozen import FrozenDict, ReadOnly
from hebbpad.core.base.grids import PatternSet, Shape, to_grids, to_vectors
from hebbpad.core.base.names import pattern_names
from hebbpad.core.base.parameters import Value, check_parameters, does_not_apply
from hebbpad.core.base.progress import Progress, silent
from hebbpad.core.base.shown import Shown
from hebbpad.core.base.signatures import keywords_of
from hebbpad.core.base.streams import GivenSeed, as_seed
from hebbpad.core.memory.dynamics import Dynamics
from hebbpad.core.memory.function_rule import RuleFunction, refuse_shared_names, rule_name
from hebbpad.core.memory.linear import LinearNetwork, OuterProducts
from hebbpad.core.memory.network import Network
from hebbpad.core.memory.numbering import (
    Order,
    from_row_order,
    like_patterns_by_row,
    stable_only_by_row,
)
from hebbpad.core.memory.own_weights import OwnWeights, checked_weights, pruned
from hebbpad.core.memory.recall import KEPT_CUES, Recall, recall_in_chunks
from hebbpad.core.memory.spec import MemorySpec, Mode, RecallSpec, own_mode
from hebbpad.core.memory.voting import VotingNetwork
from hebbpad.core.rules import RULES, presentation_count
from hebbpad.core.rules.training import Divergence, DivergenceError, Learned, Vote
from hebbpad.core.rules.weights import Weights

# `signal` is averaged over at most this many patterns.
_SIGNAL_PATTERNS = 32
_MOST_TRACED_UPDATES = 2 * 10**7
_KEYWORDS_OF_LEARNING = "rule", "parameters", "presented", "allow_divergence", "own"


class Memory(ReadOnly, Shown):
    """Binary patterns, stored by a rule. A memory cannot be changed.

    patterns: (P, N) or (P, rows, cols), of ±1, 0/1 or booleans. Grids are read column by column.
        A `PatternSet` also gives their `names`, which are otherwise their places: 0, 1, …
    rule: a name from `RULES`, a whole `MemorySpec`, or your own function. That is given the
        patterns as `vectors` has them, (P, N) of ±1, and returns W or (W, b) in the same numbering.
    zero_diagonal: remove each cell's link to itself.
    presented: stop learning after this many presentations.
    allow_divergence: keep the last finite weights where `DivergenceError` would be raised.
    progress: is called with the share of the learning that is done.

    Further keywords are the rule's parameters, and the conventions of `MemorySpec`: `divide_by_n`,
    `ties` and `sequence`. One that would do nothing is a ValueError.

    >>> from hebbpad import builtin_set, flip
    >>> digits = builtin_set("textbook")
    >>> memory = Memory(digits, "hebb", zero_diagonal=True)
    >>> memory.recall(flip(digits, 3, seed=0)[1])
    <Recall: recalled “1”>
    """

    @keywords_of(MemorySpec, "zero_diagonal", "divide_by_n", "ties", "sequence", rest="parameters")
    def __init__(
        self,
        patterns: ArrayLike,
        rule: str | MemorySpec | RuleFunction = "hebb",
        zero_diagonal: bool | None = None,
        *,
        presented: int | None = None,
        allow_divergence: bool = False,
        progress: Progress = silent,
        **settings: object,
    ) -> None:
        if zero_diagonal is not None:
            settings["zero_diagonal"] = zero_diagonal
        self.spec = _memory_spec(rule, settings)
        if presented is not None:
            refuse_shared_names(self.spec.rule, ["presented"])
        self.rule = self.spec.learning_rule
        self.presented = presented
        self._allow_divergence = allow_divergence

        given = as_numbers(patterns, "patterns")
        cells = _checked_patterns(given)
        self._coding = coding_of(given)
        self._names = patterns.names if isinstance(patterns, PatternSet) else None
        #: The grid's rows and columns, or None if the patterns were given as vectors.
        self.shape: Shape | None = (cells.shape[1], cells.shape[2]) if cells.ndim == 3 else None
        vectors = to_vectors(cells) if self.shape else cells
        #: (P, N): the patterns as ±1 vectors.
        self.vectors: Floats = read_only(np.ascontiguousarray(vectors, np.float32))
        #: N, the number of cells.
        self.size = int(self.vectors.shape[1])
        #: (P, N): what one step should make of each: itself, or in a sequence the next.
        self.targets = self.vectors
        if self.spec.sequence:
            self.targets = read_only(np.roll(self.vectors, -1, axis=0))
        #: Every parameter of the rule, with the defaults filled in.
        self.parameters: Mapping[str, Value] = FrozenDict(
            self.rule.resolve(self.spec.parameters, self.vectors)
        )

        self._rule_result = self._learn(progress)
        #: What the rule left, where that is a matrix.
        self.learned = self._rule_result if isinstance(self._rule_result, Learned) else None
        if not allow_divergence:
            self.check_converged()
        self.network = self._network_for(self.spec)
        self._make_read_only()

    @classmethod
    @keywords_of(MemorySpec, "zero_diagonal", "divide_by_n", "ties", "sequence")
    def from_weights(
        cls,
        weights: ArrayLike,
        patterns: ArrayLike | None = None,
        bias: ArrayLike | None = None,
        *,
        order: str | None = None,
        **settings: Any,
    ) -> "Memory":
        """Make a memory with these `weights` (N, N) and this `bias` (N,).

        The `patterns` only name and judge its outcomes. If they are grids, `order` says how the
        weights and the bias number the cells: by `column`, as Hebbpad does, or by `row`. Left out,
        it is `column`, unless the patterns suggest `row`, which raises a ValueError that asks.
        Further keywords are the conventions that `Memory` takes.

        >>> memory = Memory.from_weights([[0, 1], [1, 0]], bias=[0, -3])
        >>> memory.recall([1, 1], "sync").states.tolist()
        [-1, -1]
        """
        _refuse_learning(settings)
        matrix, offsets = checked_weights(weights, bias)
        cells = _checked_patterns(np.ones((0, len(matrix))) if patterns is None else patterns)
        has_grid = cells.ndim == 3
        if order is not None and not has_grid:
            raise ValueError("order numbers the cells of a grid: pass patterns as (P, rows, cols)")
        if order is not None and Order(order) == Order.ROW:
            matrix, offsets = from_row_order(matrix, offsets, (cells.shape[1], cells.shape[2]))
        memory = cls(
            cells if patterns is None else patterns,
            own=OwnWeights.given(matrix, offsets),
            **settings,
        )
        order_in_doubt = order is None and has_grid
        if order_in_doubt and stable_only_by_row(matrix, offsets, cells, memory.spec.ties):
            raise ValueError(
                "more of the patterns are stable if the weights number the cells row by row: "
                'pass order="row", or order="column" to take the weights as they are'
            )
        return memory

    def pruned(self, share: float, seed: int = 0) -> "Memory":
        """Return a new memory with this `share` of the links cut, as chosen by the `seed`.

        >>> from hebbpad import builtin_set
        >>> memory = Memory(builtin_set("textbook"))
        >>> int((memory.pruned(0.4).weights == 0).sum())
        348
        """
        spec = self.spec.but(pruned=share, prune_seed=as_count(seed, "the seed"))
        spec.refuse_ineffective(["pruned"])
        if not self.spec.pruned:
            return self.altered(spec)
        # A spec holds one pruning, so the earlier one has to become part of the weights.
        own = OwnWeights.given(self.weights, self.bias)
        as_it_is = Memory(self._as_given, own=own, ties=spec.ties, sequence=spec.sequence)
        return as_it_is.pruned(share, seed)

    def altered(self, spec: MemorySpec, progress: Progress = silent) -> "Memory":
        """Return the memory of the same patterns under another `spec`.

        What has been learned is kept if the two differ only in what comes after learning: `ties`,
        `divide_by_n`, edited weights and pruning. Otherwise the patterns are learned anew.

        >>> memory = Memory([[1, -1]])
        >>> memory.altered(memory.spec.but(zero_diagonal=True)).weights.tolist()
        [[0.0, -1.0], [-1.0, 0.0]]
        """
        if not isinstance(spec, MemorySpec):
            raise ValueError("altered takes a MemorySpec, such as memory.spec.but(ties='keep')")
        spec = spec.active
        if not spec.learns_like(self.spec):
            return Memory(
                self._as_given,
                spec,
                presented=self.presented,
                allow_divergence=self._allow_divergence,
                progress=progress,
            )
        other = copy.copy(self)
        vars(other).update(spec=spec, network=self._network_for(spec))
        return other

    def __getstate__(self) -> dict[str, Any]:
        """Leave the cached values out of a pickle or a copy, which works out its own."""
        return {
            name: value
            for name, value in vars(self).items()
            if not isinstance(getattr(type(self), name, None), cached_property)
        }

    def __len__(self) -> int:
        return len(self.vectors)

    @cached_property
    def names(self) -> tuple[str, ...]:
        """The name of each pattern."""
        return pattern_names(self.vectors, self._names)

    @property
    def _as_given(self) -> PatternSet | CodedCells:
        """The patterns in their coding, with their names if they came with any."""
        if self._names is None:
            return self._coding.written(self.patterns)
        return PatternSet(self._names, self.patterns.astype(np.int16))

    @property
    def patterns(self) -> Floats:
        """The stored patterns as ±1, in the shape that they were given: grids, or else vectors."""
        return to_grids(self.vectors, self.shape) if self.shape else self.vectors

    @property
    def presentations(self) -> int:
        """How many presentations a full run of the rule makes."""
        if self.learned and self.learned.presentations is not None:
            return self.learned.presentations
        return presentation_count(len(self), self.parameters)

    @property
    def remark(self) -> str:
        """What there is to say of how learning ended, such as that it did not finish."""
        return self.learned.remark if self.learned else ""

    @property
    def divergence(self) -> Divergence | None:
        """Why the rule had to be stopped, or None if it did not diverge."""
        return self.learned.divergence if self.learned else None

    @property
    def strengths(self) -> Floats | None:
        """Each presented pattern's factor in W = Σ strength · t xᵀ, where W has that form."""
        if isinstance(self.network, LinearNetwork) and self.network.products is not None:
            return read_only(self.network.products.strengths)
        return None

    @property
    def bias(self) -> Floats:
        """The bias b, (N,). Recall repeats hardlims(W s + b)."""
        return read_only(np.zeros(self.size) if self.network.bias is None else self.network.bias)

    @property
    def has_matrix(self) -> bool:
        """Whether there are `weights`. Under some rules the patterns themselves vote instead."""
        return self.spec.has_matrix

    @property
    def matrix(self) -> Weights:
        """W in factors, which give parts of it and products with it without writing it out."""
        matrix = self.network.matrix
        if matrix is None:
            raise ValueError(
                f"the rule {self.rule.name} has no weight matrix: it keeps the patterns themselves"
            )
        return matrix

    @cached_property
    def weights(self) -> Floats:
        """W as an (N, N) float64 array. Row i is the receiving cell."""
        return read_only(self.matrix.block())

    @property
    def has_zero_diagonal(self) -> bool:
        """Whether no cell is linked to itself, because that was asked or the rule makes it so."""
        return self.spec.zero_diagonal or (self.has_matrix and self.matrix.has_zero_diagonal)

    @cached_property
    def stable(self) -> Mask:
        """(P,): whether one step leaves each stored pattern as it is."""
        return read_only(self.network.fixed(self.vectors))

    @cached_property
    def correct(self) -> Mask:
        """(P,): whether one step takes each to its target. Outside a sequence that is `stable`."""
        if not self.spec.sequence:
            return self.stable
        right_cells = self.network.step(self.vectors) == (self.targets > 0)
        return read_only(np.asarray(right_cells.all(axis=1)))

    @cached_property
    def signal(self) -> float:
        """The mean net input in favour of a stored pattern, which sets the scale of temperatures.

        Under Hebb's rule with few patterns it is the critical temperature. With no patterns it is
        the mean size of the net inputs in the state that is all dark.
        """
        if not len(self):
            all_dark = np.ones((1, self.size), np.float32)
            return float(np.abs(self.network.net_inputs(all_dark)).mean())
        some = spread_over(0, len(self), _SIGNAL_PATTERNS)
        nets = self.network.net_inputs(self.vectors[some])
        return float((nets * self.targets[some]).mean())

    def energy(self, states: ArrayLike, *, numbering: str | None = None) -> float | Floats:
        """Return the energy of one state, or (B,) for a batch. States are given as cues are.

        >>> Memory([[1, 1, -1, -1]]).energy([1, 1, -1, -1])
        -8.0
        """
        cells = self._laid_out(as_cells(states, "states"), numbering)
        vectors = to_vectors(cells) if self._grid_of(cells.shape) else cells
        energies = self.network.energy(vectors.reshape(-1, self.size))
        return float(energies[0]) if vectors.ndim == 1 else read_only(energies)

    def check_converged(self) -> None:
        """Raise `DivergenceError` if the rule diverged, which `allow_divergence` let pass."""
        if self.divergence:
            raise DivergenceError(self.divergence.message)

    @keywords_of(RecallSpec, "limit", "order", "temperature")
    def recall(
        self,
        cues: ArrayLike,
        mode: str | RecallSpec | None = None,
        hidden: ArrayLike | None = None,
        seed: GivenSeed = None,
        *,
        numbering: str | None = None,
        trace: bool = False,
        stream: int = 0,
        progress: Progress = silent,
        **settings: object,
    ) -> Recall:
        """Recall one cue or a batch, as vectors or, if grids were stored, as grids.

        mode: `step`, `sync` or `async`. Left out, it is the rule's own. A whole `RecallSpec` leaves
            nothing open: it has its own seed, and vectors are numbered by column.
        hidden: a boolean mask of unknown cells, in the shape of one cue or of `cues`.
        seed: a whole number or a numpy `Generator`, for the random order of updates and the noise.
            Left out, each call draws afresh.
        numbering: how grids were made into these vectors: by `column`, as in `vectors`, or by
            `row`, as numpy's `reshape` does. Left out, it is `column`, unless the cues suggest
            `row`, which raises a ValueError that asks.
        trace: keep every state on the way, in the result's `trace`.
        stream: with one seed, calls that are to have independent noise each take their own.
        progress: is called with the share of the work that is done.

        Further keywords are the settings of `RecallSpec`: `limit`, `order` and `temperature`. One
        that would do nothing is a ValueError. The states come back shaped and coded as the cues.

        >>> Memory([[1, 1, 1, 0, 0]]).recall([1, 0, 1, 0, 0]).states.tolist()
        [1, 1, 1, 0, 0]
        """
        is_whole_spec = isinstance(mode, RecallSpec)
        if seed is not None or not is_whole_spec:
            settings["seed"] = as_seed(seed)
        spec = _recall_spec(mode or own_mode(self.rule.name), settings)
        if stream and not spec.temperature and not is_whole_spec:
            raise does_not_apply("stream", "there is no noise at the temperature 0")
        given = as_numbers(cues, "cues")
        cells = as_cells(given, "cues")
        if hidden is not None:
            cells[as_mask(hidden, cells.shape, "hidden mask")] = 0
        if numbering is not None or not is_whole_spec:
            cells = self._laid_out(cells, numbering)
        grid = self._grid_of(cells.shape)
        vectors = to_vectors(cells) if grid else cells
        if trace:
            _check_trace_length(spec, vectors.size)
        dynamics = Dynamics(self.network, spec, self.shape or (1, self.size), stream)
        first_cues = vectors.reshape(-1, self.size)[:KEPT_CUES].copy()
        ends, traces = recall_in_chunks(dynamics, vectors.reshape(-1, self.size), trace, progress)
        end_vectors = ends.states.reshape(vectors.shape)
        states = to_grids(end_vectors, grid) if grid else end_vectors
        return Recall(
            states=coding_of(given, self._coding).written(states).reshape(given.shape),
            traces=traces,
            first_cues=first_cues,
            patterns=self.vectors,
            names=self.names,
            shape=self.shape,
            is_single=vectors.ndim == 1,
            _network=self.network,
            _ends=ends,
        )

    def _learn(self, progress: Progress) -> Learned | Vote:
        """What the rule makes of the patterns, or the user's own weights in its place."""
        spec = self.spec
        if spec.own and spec.own.replaces_rule:
            spec.own.check_size(self.size)
            given = spec.own.start(self.size)
            weights = given.weights.without_diagonal() if spec.zero_diagonal else given.weights
            return replace(given, weights=weights, presentations=0)
        return self.rule.learn(
            self.vectors,
            self.targets,
            self.parameters,
            bipolar=True,
            shape=self.shape,
            zero_diagonal=spec.zero_diagonal,
            presented=self.presented,
            progress=progress,
        )

    def _network_for(self, spec: MemorySpec) -> Network:
        """The network of what has been learned, with all that `spec` does to it afterwards."""
        learned = self._rule_result
        if isinstance(learned, Vote):
            return VotingNetwork(self.vectors[: self.presented], learned, spec.ties)
        divisor = self.size if spec.divide_by_n else 1
        matrix = learned.weights
        if matrix.divisor != divisor:
            matrix = replace(matrix, divisor=divisor)
        if spec.own and spec.own.changes:
            spec.own.check_size(self.size)
            matrix = spec.own.changed(matrix)
        if spec.pruned:
            matrix = pruned(matrix, spec.pruned, spec.prune_seed)
        products = None
        if learned.strengths is not None and spec == spec.as_learned:
            products = OuterProducts(learned.strengths / divisor, self.targets, self.vectors)
        bias = None if learned.bias is None else read_only(learned.bias / divisor)
        return LinearNetwork(matrix, spec.ties, bias, products, learned.binary)

    def _laid_out(self, cells: Cells, numbering: str | None) -> Cells:
        """The `cells` as they are, or as grids if they are vectors that are numbered by row."""
        if self._grid_of(cells.shape) or not self.shape:
            if numbering is not None:
                raise does_not_apply("numbering", "only vectors of stored grids have a numbering")
            return cells
        if numbering is not None:
            by_row = Order(numbering) == Order.ROW
            return cells.reshape(*cells.shape[:-1], *self.shape) if by_row else cells
        if like_patterns_by_row(cells.reshape(-1, self.size), self.vectors, self.shape):
            raise ValueError(
                "these vectors are nearer to the patterns if they were flattened row by row, as "
                'numpy does: pass grids, or numbering="row", or numbering="column" to take the '
                "vectors as they are"
            )
        return cells

    def _grid_of(self, shape: tuple[int, ...]) -> Shape | None:
        """The stored grid size if cues of this shape are grids, or None if they are vectors."""
        if self.shape and len(shape) in (2, 3) and shape[-2:] == self.shape:
            return self.shape
        if len(shape) in (1, 2) and shape[-1] == self.size:
            return None
        grids = f" or grids of shape {self.shape}" if self.shape else ", as the patterns were"
        raise ValueError(f"cues must be vectors of {self.size} cells{grids}, not of shape {shape}")


def _checked_patterns(patterns: ArrayLike) -> Cells:
    cells = as_cells(patterns, "patterns")
    if cells.ndim not in (2, 3) or 0 in cells.shape[1:]:
        raise ValueError(f"patterns must have shape (P, N) or (P, rows, cols), not {cells.shape}")
    return cells


def _memory_spec(
    rule: str | MemorySpec | RuleFunction, keywords: Mapping[str, object]
) -> MemorySpec:
    base = rule if isinstance(rule, MemorySpec) else MemorySpec(rule_name(rule))
    if not keywords:
        return base.active
    refuse_shared_names(base.rule, keywords.keys() & MemorySpec.__struct_fields__)
    spec = base.but(**keywords)
    spec.refuse_unused(keywords)
    return spec.active


def _recall_spec(mode: str | RecallSpec, keywords: Mapping[str, object]) -> RecallSpec:
    base = mode if isinstance(mode, RecallSpec) else RecallSpec(Mode(mode))
    if not keywords:
        return base.active
    given = check_parameters("recall", base.described().values(), keywords)
    spec = base.but(**given)
    spec.refuse_unused(given)
    return spec.active


def _refuse_learning(keywords: Mapping[str, object]) -> None:
    """Raise a ValueError for a keyword that only a rule could follow."""
    for name, value in keywords.items():
        is_parameter = any(rule.takes(name) for rule in RULES.values())
        if value is not None and (is_parameter or name in _KEYWORDS_OF_LEARNING):
            raise does_not_apply(name, "the weights are given and nothing is learned")


def _check_trace_length(spec: RecallSpec, cells: int) -> None:
    """With noise a recall never stops early, so its trace would grow until the limit."""
    runs_to_limit = spec.temperature and spec.mode != Mode.STEP
    if runs_to_limit and spec.limit * cells > _MOST_TRACED_UPDATES:
        raise ValueError(
            f"a trace of a noisy recall holds at most {_MOST_TRACED_UPDATES:,} updates: "
            "lower the limit"
        )
