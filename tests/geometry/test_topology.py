"""Half-edges, components and label borders on random input, against shapely and scipy."""

import numpy as np
import pytest
import shapely
from scipy import ndimage
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from jigsawstudio.geometry import halfedge, ragged
from jigsawstudio.geometry.chains import Polylines
from jigsawstudio.geometry.components import find_root, label_components, label_strong_components, unite
from jigsawstudio.geometry.labels import label_connected_cells, trace_borders
from jigsawstudio.model.assembly import assemble
from jigsawstudio.model.seams import NOTHING, SeamKind, Seams

seeded = pytest.mark.parametrize("seed", range(5))


def noded_lines(seed):
    """Random triangles, large and small, divided wherever they cross. Some lie as islands in others' faces."""
    random = np.random.default_rng(seed)
    large, small = random.uniform(5, 95, (4, 3, 2)), random.uniform(5, 95, (6, 1, 2)) + random.uniform(-3, 3, (6, 3, 2))
    return shapely.get_parts(
        shapely.node(shapely.multilinestrings(shapely.linearrings(np.concatenate([large, small]))))
    )


def chains_of(lines):
    return Polylines.of([shapely.get_coordinates(line) for line in lines]).chains()


def test_the_accessors_agree_with_each_other():
    seams = np.arange(5)
    forward, backward = halfedge.forward(seams), halfedge.backward(seams)
    assert sorted([*forward, *backward]) == list(range(10))
    assert (halfedge.twin(forward) == backward).all() and (halfedge.twin(backward) == forward).all()
    assert (halfedge.seam_of(forward) == seams).all() and (halfedge.seam_of(backward) == seams).all()
    assert [halfedge.side_of(6), halfedge.side_of(7), halfedge.direction_of(6), halfedge.direction_of(7)] == [
        0,
        1,
        1,
        -1,
    ]


@seeded
def test_each_half_edge_is_in_one_ring_and_leads_to_the_next(seed):
    chains = chains_of(noded_lines(seed))
    ends = halfedge.junctions_of(chains)[1]
    edges, starts = halfedge.trace_rings(chains, ends)
    assert sorted(edges) == list(range(2 * len(chains)))
    origins = ends.ravel()
    assert (origins[halfedge.next_in_ring(chains, ends)] == origins[halfedge.twin(np.arange(len(origins)))]).all()
    assert halfedge.ring_chains(chains, edges, starts).closed.all()
    assert halfedge.ring_areas(chains, edges, starts).sum() == pytest.approx(0, abs=1e-6)


@seeded
def test_the_pieces_of_a_cut_are_the_faces_that_shapely_finds(seed):
    lines, outline = noded_lines(seed), shapely.box(0, 0, 100, 100).exterior
    cut = assemble(Seams.concatenate(Seams.of(chains_of([outline]), kind=SeamKind.OUTLINE), Seams.of(chains_of(lines))))
    faces = shapely.get_parts(shapely.polygonize([outline, *lines]))
    pieces = [cut.piece_at(*face.point_on_surface().coords[0]) for face in faces]
    assert sorted(pieces) == list(range(len(cut.pieces)))
    assert cut.areas[pieces] == pytest.approx(shapely.area(faces), abs=1e-6)
    assert cut.perimeters[pieces] == pytest.approx(shapely.length(faces))
    assert cut.centroids[pieces] == pytest.approx(shapely.get_coordinates(shapely.centroid(faces)), abs=1e-3)
    assert cut.piece_boxes[pieces].reshape(-1, 4) == pytest.approx(shapely.bounds(faces))
    assert (cut.on_sides(cut.piece_ids, NOTHING) == cut.seams.side_ids).all()


@seeded
def test_both_kinds_of_union_find_agree_with_scipy(seed):
    pairs = np.random.default_rng(seed).integers(0, 200, (150, 2))
    count, expected = connected_components(coo_array((np.ones(150), pairs.T), shape=(200, 200)), directed=False)
    lowest = np.unique(expected, return_index=True)[1][expected]
    assert label_components(200, pairs).tolist() == lowest.tolist()
    parents = np.arange(200)
    assert sum(unite(parents, a, b) for a, b in pairs) == 200 - count
    assert all(find_root(parents, node) == find_root(parents, lowest[node]) for node in range(200))


@seeded
def test_connected_cells_are_those_of_scipy(seed):
    cells = np.pad(np.random.default_rng(seed).random((30, 40)) < seed / 6, 1)
    assert (label_connected_cells(cells) == ndimage.label(cells)[0] - 1).all()


@seeded
def test_borders_take_every_side_between_two_labels_once(seed):
    noise = ndimage.gaussian_filter(np.random.default_rng(seed).normal(size=(4, 30, 40)), (0, 2, 2))
    labels = noise.argmax(axis=0) - 1
    borders = trace_borders(labels)
    heads = borders.lines.heads
    middles = (borders.lines.points[heads] + borders.lines.points[heads + 1]) / 2
    expected = []
    for one, other, offset in ((labels[:-1], labels[1:], (0.5, 1)), (labels[:, :-1], labels[:, 1:], (1, 0.5))):
        expected += (np.argwhere((one != other) & (one >= 0) & (other >= 0))[:, ::-1] + offset).tolist()
    assert sorted(middles.tolist()) == sorted(expected)
    assert (borders.junctions[borders.ends] == borders.lines.chains().ends).all()


def test_the_border_of_an_island_is_one_closed_line_or_is_left_out():
    labels = np.pad(np.ones((2, 3), int), 2)
    assert trace_borders(labels).lines.chains().closed.tolist() == [True]
    assert len(trace_borders(labels, loops=False).lines) == 0


@seeded
def test_ragged_arrays_behave_as_lists_of_lists(seed):
    random = np.random.default_rng(seed)
    lists = [random.random(size) for size in random.integers(0, 5, 20)]
    flat, starts = np.concatenate(lists), ragged.starts_of([len(values) for values in lists])
    assert [lists[i][k] for i, k in zip(ragged.owners(starts), ragged.ranks(starts), strict=True)] == flat.tolist()
    assert ragged.sums(flat, starts) == pytest.approx([values.sum() for values in lists])
    chosen = random.integers(0, 20, 9)
    index, chosen_starts = ragged.gather(starts, chosen)
    assert [part.tolist() for part in np.split(flat[index], chosen_starts[1:-1])] == [lists[i].tolist() for i in chosen]


@seeded
def test_strong_components_are_scipys(seed):
    tails, heads = np.random.default_rng(seed).integers(0, 200, (2, 150 + 60 * seed))
    is_present = np.random.default_rng(seed).random((3, len(tails))) < [[1], [0.9], [0.6]]
    for arcs, labels in zip(is_present, label_strong_components(200, tails, heads, is_present), strict=True):
        graph = coo_array((np.ones(arcs.sum()), (tails[arcs], heads[arcs])), shape=(200, 200))
        expected = connected_components(graph, connection="strong")[1]
        assert ((labels == labels[:, None]) == (expected == expected[:, None])).all()
