import numpy as np

from hebbpad.app.model.plasticity.contrasts import CONTRASTS


def test_the_four_contrasts_show_what_their_captions_say():
    def curves(name, stimulus=1.0):
        return [
            [series.y for chart in panel for series in chart.series]
            for panel in CONTRASTS[name].simulate(stimulus)
        ]

    (paired, *_), (habituated, *_) = curves("associative")
    assert paired[149] == paired[0] < paired[250] / 3
    assert habituated[200] < 0.2 < habituated[-1] < 0.6
    (_, silent_hebb, _), (active, silent_oja, _) = curves("heterosynaptic")
    assert np.ptp(silent_hebb) == 0
    assert silent_oja[-1] < silent_oja[0] / 3 and active[-1] > 0.9
    (rising, *_), (falling, *_) = curves("depression")
    assert falling[-1] < 0.2 and rising[-1] > 0.8
    (lasting, _), (depleted, _) = curves("short-term")
    assert lasting[229] == lasting[90] > 1.5 * lasting[0]
    assert depleted[90] < 0.3 and depleted[229] > 0.99
