"""What follows from a pad for the Landscape page, and the ways from there back into the pad."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from hebbpad.app.model import edits
from hebbpad.app.model.art import art_for
from hebbpad.app.model.cue_edits import cue_from_grid
from hebbpad.app.model.derivation import Derivation
from hebbpad.app.model.landscape.recall_path import RecallPath, recall_path
from hebbpad.app.model.memory.stored_memory import StoredMemory
from hebbpad.app.model.playback.replay import Replay, replay_of
from hebbpad.core.base.arrays import Cells, Mask
from hebbpad.core.base.grids import to_art
from hebbpad.core.base.progress import Progress
from hebbpad.core.display.text.energy import NO_ENERGY, has_energy
from hebbpad.core.display.text.sentences import caveat_sentence
from hebbpad.core.display.views.basin_view import BasinView
from hebbpad.core.landscape.attractors import Landscape
from hebbpad.core.landscape.basin_map import BasinMap, Pair, basin_map, spans_plane
from hebbpad.core.landscape.basins import repeated, settling
from hebbpad.core.memory.memory import Memory
from hebbpad.core.memory.spec import RecallSpec
from hebbpad.core.pad.fields import LandscapeSettings, Pad, blank


class DrawnBasins(NamedTuple):
    """The map of basins, as numbers and as something to draw."""

    basins: BasinMap
    basin_view: BasinView


def choose_pair(pad: Pad, first: str, second: str) -> Pad:
    """Return the pad with its map between the patterns of these names, until it has another cue."""
    return pad.but(landscape=LandscapeSettings(first, second, pad.clean_cue))


def follow_cue(pad: Pad) -> Pad:
    """Return the pad with no pair chosen for its map."""
    return pad.but(landscape=LandscapeSettings())


def cue_from_map(pad: Pad, grid: Cells, basins: BasinMap) -> Pad:
    """Return the pad with `grid` as its cue, and with the map of `basins` kept where it is."""
    first, second = ("" if index is None else basins.names[index] for index in basins.pair)
    return choose_pair(cue_from_grid(pad, grid), first, second)


def chosen_pair(pad: Pad, stored: StoredMemory) -> Pair | None:
    """Return the pair that the user has chosen for the map, or None if it is to follow the cue."""
    chosen = pad.landscape
    names = stored.names
    if chosen.cue not in ("", pad.clean_cue) or not {chosen.first, chosen.second} & set(names):
        return None
    first = names.index(chosen.first) if chosen.first in names else 0
    is_second = spans_plane(stored.memory, first) & (np.array(names) == chosen.second)
    return _pair(stored.memory, first, is_second)


def pair_for_cue(pad: Pad, replay: Replay, is_end_hidden: bool = False) -> Pair:
    """Return the cue's own pattern, and the pattern that its recall ends at or else a rival.

    So a recall that ends at a pattern or its inverse ends at a corner of the map. A cue that was
    made from no stored pattern counts as the nearest one's. While a question hides the end, the
    pair does not give it away.
    """
    memory = replay.stored.memory
    if not len(memory):
        return 0, None
    cue, end = replay.trace.states[[0, -1]].astype(np.float32)
    nearest = int(np.abs(memory.vectors @ cue).argmax())
    source = pad.cue.source
    first = nearest if source is None else replay.stored.places.get(source, nearest)
    wanted = spans_plane(memory, first)
    if not is_end_hidden:
        wanted &= np.abs(memory.vectors @ end) == memory.size
    return _pair(memory, first, wanted)


def _pair(memory: Memory, first: int, wanted: Mask) -> Pair:
    """The pattern `first` with the earliest that is `wanted`, or else with any that will do."""
    for candidates in (wanted, spans_plane(memory, first)):
        if candidates.any():
            return first, int(candidates.argmax())
    return first, None


def drawn_basins_of(pad: Pad, stored: StoredMemory, pair: Pair) -> Derivation[DrawnBasins]:
    """Return the mapping of the basins of `stored`, between this `pair` of its patterns."""
    return Derivation(_drawn_basins, (stored, pair, settling(pad.recall)))


def _drawn_basins(
    stored: StoredMemory,
    pair: Pair,
    recall: RecallSpec,
    progress: Progress,
    on_update: Callable[[BasinMap], object] | None = None,
) -> DrawnBasins:
    basins = basin_map(stored.memory, *pair, recall, stored.names, progress, on_update)
    return DrawnBasins(basins, basins.basin_view())


def whole_replay_of(pad: Pad, stored: StoredMemory) -> Derivation[Replay]:
    """Return the recall of the pad's cue.

    One step is repeated, as it is for the map, unless it is noisy and so would never end.
    """
    recall = pad.recall.active
    if not recall.temperature:
        recall = repeated(recall)
    return replay_of(pad.but(recall=recall), stored)


def recall_path_of(replay: Replay, drawn_basins: DrawnBasins) -> Derivation[RecallPath]:
    """Return the `replay` as a path on the map."""
    return Derivation(_recall_path, (replay, drawn_basins.basins))


def _recall_path(replay: Replay, basins: BasinMap, progress: Progress) -> RecallPath:
    return recall_path(replay.stored.memory, replay.trace, basins)


def suggestion(pad: Pad) -> str:
    """Return what to try on this page with the pad's patterns."""
    if pad.memory.sequence:
        return "Each pattern leads to the next. Click a cycle to watch it."
    return "Tick or untick a stored pattern, and see what else changes."


def caveats(pad: Pad, stored: StoredMemory | None) -> str:
    """Return sentences on how what the page shows departs from the pad's own recall."""
    sentences = []
    if stored:
        sentences.append(caveat_sentence(stored.memory))
        if not has_energy(stored.memory.network):
            sentences.append(NO_ENERGY)
    if pad.recall.temperature:
        sentences.append("Basins and fixed points ignore the temperature; the path does not.")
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
