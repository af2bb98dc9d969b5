from srmgen.figures import Panel, points
from srmgen.render.plots.scales import compute_scales


def test_integer_data_get_integer_ticks():
    x, y = compute_scales(Panel([points([1, 2, 3, 4], [-0.2, 0, 0.1, 0.3])]))
    assert [text for _, text in x.ticks] == ["1", "2", "3", "4"]
    assert [text for _, text in y.ticks] == ["−0.2", "−0.1", "0.0", "0.1", "0.2", "0.3"]
