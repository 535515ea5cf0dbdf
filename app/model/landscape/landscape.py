"""What follows from a pad for the Landscape page, and the ways from there back into the pad."""

from collections.abc import Callable
from typing import NamedTuple

from hebbpad.app.model import edits
from hebbpad.app.model.art import art_for
from hebbpad.app.model.cue_edits import cue_from_grid
from hebbpad.app.model.derivation import Derivation
from hebbpad.app.model.landscape.recall_path import RecallPath, recall_path
from hebbpad.app.model.memory.stored_memory import StoredMemory
from hebbpad.app.model.playback.replay import Replay, replay_of
from hebbpad.core.base.arrays import Cells
from hebbpad.core.base.grids import to_art
from hebbpad.core.base.progress import Progress
from hebbpad.core.display.text.energy import NO_ENERGY, has_energy
from hebbpad.core.display.text.sentences import caveat_sentence
from hebbpad.core.display.views.basin_view import BasinView
from hebbpad.core.landscape.attractors import Landscape, find_attractors
from hebbpad.core.landscape.basin_map import BasinMap, basin_map, spans_plane
from hebbpad.core.landscape.basins import repeated, settling
from hebbpad.core.memory.spec import Mode, RecallSpec
from hebbpad.core.pad.fields import LandscapeSettings, Pad, blank


class DrawnBasins(NamedTuple):
    """The map of basins, as numbers and as something to draw."""

    basins: BasinMap
    basin_view: BasinView


def choose_pair(pad: Pad, first: str, second: str) -> Pad:
    """Return the pad with its map laid between the patterns of these names."""
    return pad.but(landscape=LandscapeSettings(first, second))


def landscape_of(pad: Pad, stored: StoredMemory) -> Derivation[Landscape]:
    """Return the attractors of `stored`, under the pad's recall."""
    usual_trials = 0
    return Derivation(
        find_attractors, (stored.memory, settling(pad.recall), stored.names, usual_trials)
    )


def drawn_basins_of(pad: Pad, stored: StoredMemory) -> Derivation[DrawnBasins]:
    """Return the mapping of the basins of `stored`, between the pad's two chosen patterns."""
    return Derivation(_drawn_basins, (stored, pad.landscape, settling(pad.recall)))


def _drawn_basins(
    stored: StoredMemory,
    chosen: LandscapeSettings,
    recall: RecallSpec,
    progress: Progress,
    on_update: Callable[[BasinMap], object] | None = None,
) -> DrawnBasins:
    names = stored.names
    first = names.index(chosen.first) if chosen.first in names else 0
    second = None
    for index, name in enumerate(names):
        if name == chosen.second and spans_plane(stored.memory, first)[index]:
            second = index
            break
    basins = basin_map(stored.memory, first, second, recall, names, progress, on_update)
    return DrawnBasins(basins, basins.basin_view())


def recall_path_of(
    pad: Pad, stored: StoredMemory, drawn_basins: DrawnBasins
) -> Derivation[RecallPath]:
    """Return the recall of the pad's cue, as a path on the map.

    One step is repeated, as it is for the map, unless it is noisy and so would never end.
    """
    recall = pad.recall.active
    if not recall.temperature:
        recall = repeated(recall)
    return Derivation(
        _recall_path, (replay_of(pad.but(recall=recall), stored), drawn_basins.basins)
    )


def _recall_path(recalled: Derivation[Replay], basins: BasinMap, progress: Progress) -> RecallPath:
    replay = recalled(progress)
    return recall_path(replay.stored.memory, replay.trace, basins)


def caveats(pad: Pad, stored: StoredMemory | None) -> str:
    """Return sentences on how what the page shows departs from the pad's own recall."""
    sentences = []
    if stored:
        sentences.append(caveat_sentence(stored.memory))
        if not has_energy(stored.memory.network):
            sentences.append(NO_ENERGY)
    if pad.recall.temperature:
        sentences.append("Basins and fixed points ignore the temperature; the path does not.")
    elif pad.recall.mode == Mode.STEP:
        sentences.append("One step is repeated here until nothing changes.")
    return " ".join(sentence for sentence in sentences if sentence)


def open_state(pad: Pad, grid: Cells, listed: Landscape | None) -> Pad:
    """Return the pad with `grid` as its cue, and as its drawing too unless that would cover work.

    A drawing that is one of the `listed` attractors is no work, since it can be opened again.
    """
    replaceable = [blank(pad.shape)]
    if listed:
        replaceable += [to_art(attractor.state) for attractor in listed.attractors]
    if pad.editing is None and pad.drawing in replaceable:
        pad = pad.but(drawing=to_art(grid))
    return cue_from_grid(pad, grid)


def store_state(pad: Pad, grid: Cells) -> Pad:
    """Return the pad with `grid` stored under the next free name. Any other drawing stays."""
    art = art_for(pad, grid)
    stored = edits.store(pad.but(drawing=art, drawing_name="", editing=None))
    if pad.drawing == art:
        return stored.but(editing=pad.editing)
    return stored.but(drawing=pad.drawing, drawing_name=pad.drawing_name, editing=pad.editing)
