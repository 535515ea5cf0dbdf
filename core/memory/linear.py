"""The network of one matrix: h = W s + b, with the energy −½ sᵀ W s − bᵀ s.

Inside this file net inputs leave out W's scale, which changes no sign. Each comes with its
`rounding`: the size up to which it is only rounding error, and so a tie.
"""

from typing import NamedTuple

import numpy as np

from hebbpad.core.base.arrays import Cells, Floats, Indices, Mask, from_dark
from hebbpad.core.memory.network import CellSum, Network, blocks
from hebbpad.core.memory.spec import TieConvention
from hebbpad.core.rules.weights import ROUNDING, Weights

# An asynchronous sweep updates this many cells at a time.
_BLOCK = 64
# Entry (i, j) says whether turn j of a block comes before turn i.
_EARLIER = np.tri(_BLOCK, k=-1, dtype=np.bool_)
# From this size on, it pays to test some of the cells before the others.
_MANY_CELLS = 2048
# So many states of a small grid are swept faster cell by cell than as a block.
_MANY_STATES = 500


class OuterProducts(NamedTuple):
    """W = Σ strength · t xᵀ, but for its diagonal. There may be fewer strengths than pairs."""

    strengths: Floats
    targets: Floats
    inputs: Floats


class LinearNetwork(Network):
    """A network whose net inputs are `matrix` times the state, plus `bias`.

    The last two arguments only say how to explain a cell: by the `products` that make up W, where
    it has that form, and with cells of 0 or 1 if `binary`.
    """

    matrix: Weights

    def __init__(
        self,
        matrix: Weights,
        ties: TieConvention,
        bias: Floats | None = None,
        products: OuterProducts | None = None,
        binary: bool = False,
    ) -> None:
        super().__init__(ties)
        self.matrix = matrix
        self.bias = bias
        self.products = products
        self.binary = binary

    def net_inputs(self, states: Cells | Floats) -> Floats:
        """Return W s + b for each state, (B, N), and exactly 0 at a tie."""
        products, rounding = self.matrix.quickest().times(states)
        net, rounding = self._biased(products, rounding)
        return self.matrix.scaled(np.where(np.abs(net) <= rounding, 0, net))

    def energy(self, states: Cells | Floats) -> Floats:
        """Return −½ sᵀ W s − bᵀ s for each state, (B,)."""
        nets = self.net_inputs(states)
        # The net inputs hold the bias once, and the energy needs it twice before it is halved.
        pulls = nets if self.bias is None else nets + self.bias
        energy = -0.5 * np.einsum("bn,bn->b", pulls, states)
        size_of_terms = np.abs(nets).sum(axis=1)
        if self.bias is not None:
            size_of_terms += np.abs(self.bias).sum()
        return np.where(np.abs(energy) > ROUNDING * size_of_terms, energy, 0.0)

    def explain(self, state: Cells, cell: int) -> CellSum:
        """Return a cell's net input as a sum over the patterns if W is one, or else over cells."""
        values = state.astype(np.float32)
        net = float(self.net_inputs(values[None])[0, cell])
        bias = 0.0 if self.bias is None else float(self.bias[cell])
        row = self.matrix.block(np.array([cell]))[0]
        if self.binary:
            # With z = (s + 1)/2, W s + b is 2 W z + (b − ΣW).
            links = np.array([2 * row, (values + 1) / 2])
            bias -= float(row.sum())
        else:
            links = np.array([row, values])
        if self.products is None:
            factors = links
            diagonal = 0.0
        else:
            factors, diagonal = self._by_pattern(self.products, values, cell)
        return CellSum(
            net=net,
            by_pattern=self.products is not None,
            terms=factors.prod(axis=0) + 0.0,  # turns −0.0 into 0.0
            factors=factors,
            diagonal=diagonal,
            links=links,
            bias=bias,
            binary=self.binary,
        )

    def _by_pattern(
        self, products: OuterProducts, state: Floats, cell: int
    ) -> tuple[Floats, float]:
        """The `factors` and the `diagonal` of a `CellSum` that has a term for each pattern."""
        strengths = products.strengths
        targets = products.targets[: len(strengths), cell]
        inputs = products.inputs[: len(strengths)]
        factors = np.array([targets, inputs @ state], np.float64)
        if (strengths != 1).any():
            factors = np.vstack([strengths, factors])
        if self.matrix.diagonal is None:
            return factors, 0.0
        self_link = float(strengths @ (targets * inputs[:, cell]))
        return factors, 0.0 - self_link * int(state[cell])

    def _biased(
        self,
        products: Floats,
        rounding: Floats | float,
        cells: Indices | None = None,
        noise: Floats | None = None,
    ) -> tuple[Floats, Floats | float]:
        """Net inputs and their rounding: the `products` W s, plus the bias, less the `noise`.

        The products are (B, N), or for some `cells` (K, B).
        """
        unit = self.matrix.divisor / self.matrix.scale
        net = products
        if self.bias is not None:
            bias = unit * (self.bias if cells is None else self.bias[cells, None])
            net = net + bias
            rounding = rounding + ROUNDING * np.abs(bias)
        if noise is not None:
            with np.errstate(over="ignore"):
                net = net - noise * unit
        return net, rounding

    # The rest only does faster what any network does.

    def step(self, states: Cells | Floats, noise: Floats | None = None) -> Mask:
        """Return what `Network.step` does, without scaling the net inputs."""
        products, rounding = self.matrix.quickest().times(states)
        net, rounding = self._biased(products, rounding, noise=noise)
        return self.hardlims(net, rounding, states)

    def fixed(self, states: Cells | Floats) -> Mask:
        """Return what `Network.fixed` does. On a large grid, a few cells rule most states out."""
        size = states.shape[1]
        if size < _MANY_CELLS or self.bias is not None:
            return super().fixed(states)
        weights = self.matrix.quickest()
        overlaps = weights.overlaps(states)
        fixed = np.asarray(states.all(axis=1))
        for cells in (slice(size // 8), slice(size // 8, None)):
            candidates = states[fixed]
            products = weights.products(candidates, overlaps[fixed], cells)
            dark = self.hardlims(products, weights.rounding(overlaps[fixed]), candidates[:, cells])
            fixed[np.flatnonzero(fixed)] = (dark == (candidates[:, cells] > 0)).all(axis=1)
        return fixed

    def sweep(
        self, states: Cells, order: Indices, noise: Floats | None = None, record: Mask | None = None
    ) -> Cells:
        """Return what `Network.sweep` does, without a whole step for each cell."""
        weights = self.matrix.quickest()
        # Here a state is a column, so that the cells of a block are whole rows.
        current = np.array(states.T, weights.left.dtype, order="C")
        is_plain = noise is None and record is None and self.bias is None
        is_written_out = weights.right is None and weights.diagonal is None
        is_wide = len(current) <= _BLOCK and len(states) >= _MANY_STATES
        if is_plain and is_written_out and is_wide and weights.exact:
            self._update_cell_by_cell(current, order)
        else:
            self._update_by_blocks(current, order, noise, record)
        return np.ascontiguousarray(current.astype(np.int16).T)

    def _update_cell_by_cell(self, current: Floats, order: Indices) -> None:
        """Sweep the states (N, B) in place, under whole weights that are written out."""
        rows, _ = self.matrix.quickest().by_cell
        # Only signs matter here, and a cell of ±½ is one subtraction away from `dark`.
        half = current.dtype.type(0.5)
        current *= half
        for cell in order.tolist():
            values = current[cell]
            dark = self.hardlims(rows[cell].dot(current), 0.0, values)
            np.subtract(dark, half, out=values)
        current /= half

    def _update_by_blocks(
        self, current: Floats, order: Indices, noise: Floats | None, record: Mask | None
    ) -> None:
        """Sweep the states (N, B) in place, a block of cells at a time."""
        weights = self.matrix.quickest()
        # W s is leftᵀ (right s). The overlaps, right s, are kept up to date as cells change.
        overlaps = current if weights.right is None else weights.right @ current
        lefts, rights = weights.by_cell
        for turns in blocks(order, _BLOCK):
            cells = order[turns]
            before = current[cells]
            left = lefts[cells]
            products = left @ overlaps
            if weights.correction is not None:
                products += weights.correction[cells, None] * before
            rounding: Floats | float = np.transpose(weights.rounding(overlaps.T))
            block_noise = None if noise is None else noise[turns]
            net, rounding = self._biased(products, rounding, cells, block_noise)
            changes = self._changes(cells, left, before, net, rounding)
            if changes is not None:
                before += changes
                current[cells] = before
                if rights is not None:
                    overlaps += rights[cells].T @ changes
            if record is not None:
                record[turns] = current[cells] > 0

    def _changes(
        self, cells: Indices, left: Floats, before: Floats, net: Floats, rounding: Floats | float
    ) -> Floats | None:
        """How a block of cells (K, B) changes when each sees the changes before it, if at all."""
        dark = self.hardlims(net, rounding, before)
        changes = _change_to(dark, before)
        if not changes.any():
            return None
        weights = self.matrix.quickest()
        _, rights = weights.by_cell
        within_block = left[:, cells] if rights is None else left @ rights[cells].T
        earlier = weights.without_residue(within_block) * _EARLIER[: len(cells), : len(cells)]
        return self._corrected(earlier, before, net, rounding, dark, changes)

    def _corrected(
        self,
        earlier: Floats,
        before: Floats,
        net: Floats,
        rounding: Floats | float,
        dark: Mask,
        changes: Floats,
    ) -> Floats:
        """Correct a guess at a block, `dark` with its `changes`, until it follows from itself.

        `earlier` (K, K) has the weights to each cell from those that are updated before it. Every
        round makes at least one more cell right, so K rounds reach the true changes.
        """
        for _ in range(len(earlier)):
            total = (earlier @ changes).astype(net.dtype, copy=False)
            total += net
            total_rounding = rounding
            if not self.matrix.exact:
                total_rounding = rounding + ROUNDING * (np.abs(earlier) @ np.abs(changes))
            guess = self.hardlims(total, total_rounding, before)
            unsure = np.flatnonzero((guess != dark).any(axis=0))
            if not len(unsure):
                break
            if 4 * len(unsure) < dark.shape[1]:
                # Few cues are left, so they go on by themselves.
                before = before[:, unsure]
                guess = guess[:, unsure]
                if np.ndim(rounding):
                    rounding = np.broadcast_to(rounding, dark.shape)[:, unsure]
                changes[:, unsure] = self._corrected(
                    earlier, before, net[:, unsure], rounding, guess, _change_to(guess, before)
                )
                break
            dark = guess
            changes = _change_to(guess, before)
        return changes


def _change_to(dark: Mask, before: Floats) -> Floats:
    """What must be added to the cells `before` to make them +1 where `dark`, and −1 elsewhere."""
    changes: Floats = np.asarray(from_dark(dark, before.dtype))
    changes -= before
    return changes
