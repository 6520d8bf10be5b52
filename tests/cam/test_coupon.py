import numpy as np
import pytest
import shapely
from cutting import cut_lines, svg_paths

from jigsawstudio import Machine, Material
from jigsawstudio.cam.coupon import coupon_layout
from jigsawstudio.writers.exporting import export_job


@pytest.mark.parametrize(
    ("machine", "growths"),
    [(Machine(), [0.12, 0.16, 0.2, 0.24, 0.28]), (Machine(tool=3.175), [0, -0.05, -0.1, -0.15, -0.2])],
)
def test_the_coupon_steps_its_offsets_and_labels_each_half(tmp_path, machine, growths):
    (path,) = export_job(coupon_layout(Material(), machine), machine, [tmp_path / "coupon.svg"]).paths
    paths = svg_paths(path.read_bytes())
    halves = np.array([shapely.Polygon(line) for line in cut_lines(paths)])
    widths = np.diff(shapely.bounds(halves)[:, ::2]).reshape(5, 2)
    assert widths - 5 * max(4, 2 * machine.tool) == pytest.approx(np.transpose([growths] * 2), abs=0.003)
    labels = [shapely.linestrings(points) for layer, points in paths if layer == "score-numbers"]
    assert np.bincount(shapely.STRtree(labels).query(halves, "contains")[0]).tolist() == [4] * 10
    assert shapely.distance(halves[0], halves[1:]).min() > 1 + machine.tool
