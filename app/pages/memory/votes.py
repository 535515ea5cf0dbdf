"""What the Weights card shows of a memory that has no matrix."""

from PySide6.QtWidgets import QWidget

from hebbpad.app.model.memory.stored_memory import StoredMemory
from hebbpad.app.widgets.base.layout import GAP, column, holding, row
from hebbpad.app.widgets.base.text import Caption, label
from hebbpad.app.widgets.grids.pattern_grid import GridHolder, PatternGrid
from hebbpad.app.widgets.grids.votes import VoteView
from hebbpad.core.base.arrays import Cells
from hebbpad.core.base.grids import to_grids
from hebbpad.core.display.views.picture import Picture
from hebbpad.core.memory.voting import VotingNetwork
from hebbpad.core.rules.attention import SoftmaxVote


class VotesPanel(QWidget):
    """Each pattern's share of the vote, and under attention their blend."""

    def __init__(self) -> None:
        super().__init__()
        self.votes = VoteView()
        self.blend = PatternGrid("Blend")
        self._words = Caption(3, letters=165)
        caption = label(
            "The blend of the patterns, before its sign makes each cell dark or white",
            "muted",
            wrap=True,
        )
        self._blended = holding(row((GridHolder(self.blend, 60), 1), (caption, 1), gap=GAP))
        self.setLayout(column(self._words, (self.votes, 3), (self._blended, 1), gap=GAP))

    def show_state(self, stored: StoredMemory, network: VotingNetwork, state: Cells) -> None:
        """Show the vote on a flat `state`."""
        shares = network.shares(state)
        self.votes.show_votes(stored.patterns, shares, network.votes_against(state))
        some = (
            f" These are the {len(self.votes.rows)} that get most."
            if len(self.votes.rows) < len(shares)
            else ""
        )
        self._words.setText(
            "This memory has no weights. It keeps the patterns, and each gets a share of "
            f"the vote by how well it matches.{some}"
        )
        blends = isinstance(network.vote, SoftmaxVote)
        self._blended.setVisible(blends)
        if blends:
            self.blend.show_picture(
                Picture(to_grids(network.net_inputs(state[None])[0], stored.patterns.shape))
            )
