"""Warps against closed forms. The bar is 2 m tall and stands on the origin."""

from dataclasses import replace

import numpy as np
import pytest

from tweenery.errors import EditError
from tweenery.modelling import bend, keep_form, pull, save_shape, stretch, taper, twist, warping
from tweenery.modelling.primitives import cube, cylinder, plane, sphere
from tweenery.modelling.refining import edge_lengths, refined
from tweenery.modelling.shapes import reverted
from tweenery.modelling.welding import welded
from tweenery.scene.mesh import Mesh
from tweenery.spatial.transforms import unit

FOOT, TOP, X = (0, 0, 0), (0, 2, 0), (1, 0, 0)
WARPS = {
    "bend": lambda mesh, **more: bend(mesh, (0, 0.3, 0), (0, 1.5, 0), 100, (1, 0, 1), **more),
    "twist": lambda mesh, **more: twist(mesh, (0.1, 0.3, 0), (0.1, 1.5, 0), 150, **more),
    "taper": lambda mesh, **more: taper(mesh, (0, 0.3, 0), (0.2, 1.5, 0.1), 0.4, **more),
    "stretch": lambda mesh, **more: stretch(mesh, (-0.1, 0, 0), (0.2, 0, 0), 1.7, **more),
    "pull": lambda mesh, **more: pull(mesh, (0.2, 1.2, 0.05), 0.35, (0.3, 0.1, 0), **more),
}


def standing(mesh):
    (surface,) = mesh.surfaces
    return replace(mesh, surfaces=(replace(surface, positions=surface.positions + np.float32([0, 1, 0])),))


def bar():
    return standing(cube((0.4, 2, 0.4)))


def volume(mesh):
    points, _, faces = welded(mesh)
    return np.linalg.det(points[faces]).sum() / 6


def open_edges(mesh):
    """(edges, 2, 3) ends of those with no opposite, judged by place alone. No edge may come twice."""
    points, _, faces = welded(replace(mesh, surfaces=tuple(replace(s, welds=None) for s in mesh.surfaces)))
    edges = set(zip(faces.ravel().tolist(), np.roll(faces, -1, 1).ravel().tolist(), strict=True))
    assert len(edges) == faces.size
    return points[np.array([edge for edge in edges if edge[::-1] not in edges], int).reshape(-1, 2)]


def before_and_after(mesh):
    return reverted(mesh).surfaces[0], mesh.surfaces[0]


@pytest.mark.parametrize("degrees", [30, 90, -180, 300])
def test_a_bend_is_an_arc_of_the_same_length(degrees):
    was, now = before_and_after(mesh := bend(bar(), FOOT, TOP, degrees, X))
    radius = 2 / np.radians(degrees)
    x, y, z = was.positions.T
    angle = y / radius
    arc = np.c_[radius - (radius - x) * np.cos(angle), (radius - x) * np.sin(angle), z]
    assert now.positions == pytest.approx(arc, abs=1e-5)
    on_edge = np.isclose(x, 0.2) & np.isclose(z, 0.2)
    steps = np.diff(now.positions[on_edge][y[on_edge].argsort()], axis=0)
    assert np.linalg.norm(steps, axis=1).sum() == pytest.approx(2 - 0.2 * np.radians(degrees), rel=1e-3)
    assert volume(mesh) == pytest.approx(0.32, rel=3e-3)  # By Pappus.
    nx, ny, nz = was.normals.T
    turned = np.c_[nx * np.cos(angle) + ny * np.sin(angle), ny * np.cos(angle) - nx * np.sin(angle), nz]
    assert now.normals == pytest.approx(turned, abs=1e-3)


def test_only_what_is_between_the_limits_bends_or_is_cut():
    was, now = before_and_after(bend(bar(), (0, 0.5, 0), (0, 1, 0), 90, X))
    (x, y, z), radius = was.positions.T, 1 / np.pi
    assert np.array_equal(now.positions[y < 0.5], was.positions[y < 0.5])
    assert now.positions[y > 1] == pytest.approx(np.c_[radius + y - 1, 0.5 + radius - x, z][y > 1], abs=1e-5)
    assert not ((y > 0) & (y < 0.49) | (y > 1.01) & (y < 2)).any()


def test_a_tube_gains_only_rings():
    assert bend(standing(cylinder(0.2, 2)), FOOT, TOP, 90, X).triangles <= 96 + 15 * 192


def test_a_twist_keeps_the_volume_and_has_a_helicoids_normals():
    was, now = before_and_after(mesh := twist(bar(), FOOT, TOP, 180))
    assert volume(mesh) == pytest.approx(0.32, rel=5e-3)
    side = was.normals[:, 0] > 0.9
    _, y, z = was.positions[side].T
    cosine, sine = np.cos(y * np.pi / 2), np.sin(y * np.pi / 2)
    assert now.positions[side] == pytest.approx(
        np.c_[0.2 * cosine + z * sine, y, z * cosine - 0.2 * sine], abs=1e-5
    )
    assert now.normals[side] == pytest.approx(unit(np.c_[cosine, -z * np.pi / 2, -sine]), abs=1e-3)


@pytest.mark.parametrize("factor", [0.25, 3])
def test_a_taper_makes_a_frustum_with_sharp_rims(factor):
    tube = standing(cylinder(0.5, 2))
    was, now = before_and_after(mesh := taper(tube, FOOT, TOP, factor))
    assert volume(mesh) == pytest.approx(volume(tube) * (1 + factor + factor**2) / 3, rel=1e-4)
    is_cap = np.abs(was.normals[:, 1]) > 0.9
    assert now.normals[is_cap] == pytest.approx(was.normals[is_cap], abs=1e-4)
    slanted = unit(was.normals[~is_cap] + (0, 0.5 * (1 - factor) / 2, 0))
    assert now.normals[~is_cap] == pytest.approx(slanted, abs=2e-3)


def test_a_taper_between_limits_has_its_closed_volume():
    mesh = taper(bar(), (0, 0.5, 0), (0, 1.5, 0), 0.5)
    assert volume(mesh) == pytest.approx(0.16 * (0.5 + 1.75 / 3 + 0.5 * 0.25), rel=1e-4)


def test_a_stretched_ball_is_an_ellipsoid():
    mesh = stretch(ball := sphere(1), (0, -1, 0), (0, 1, 0), 2)
    (now,) = mesh.surfaces
    assert mesh.triangles == ball.triangles
    assert volume(mesh) == pytest.approx(2 * volume(ball), rel=1e-5)
    assert now.normals == pytest.approx(unit((now.positions - (0, 1, 0)) / (1, 4, 1)), abs=1e-4)


def test_a_pull_inside_one_triangle_raises_a_smooth_bump_and_cuts_little_elsewhere():
    centre = np.array([1.0, 0, -2.5])
    was, now = before_and_after(mesh := pull(plane(10), centre, 0.5, (0, 0.4, 0)))
    arms = was.positions - centre
    left = np.maximum(1 - (arms**2).sum(1) / 0.25, 0)
    assert now.positions[:, 1] == pytest.approx(0.4 * left**3, abs=1e-5)
    corners = now.positions[now.indices].astype(float)
    areas = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, 1] / 2
    assert areas @ corners[..., 1].mean(1) == pytest.approx(0.4 * np.pi * 0.25 / 4, rel=0.02)
    assert now.normals == pytest.approx(unit(arms * 9.6 * left[:, None] ** 2 + (0, 1, 0)), abs=2e-3)
    assert (np.linalg.norm(arms, axis=1) > 2).sum() < 80
    rim = open_edges(mesh)
    assert np.linalg.norm(rim[:, 1] - rim[:, 0], axis=1).sum() == pytest.approx(40)


@pytest.mark.parametrize("name", WARPS)
def test_a_solid_of_several_surfaces_stays_watertight_and_keeps_what_is_on_it(name):
    (whole,) = bar().surfaces
    height = whole.positions[:, 1:2] / 2
    whole = replace(
        whole,
        uvs=whole.positions[None, :, :2].copy(),
        colours=height.repeat(4, 1),
        inside_colours=1 - height.repeat(4, 1),
        joints=(np.where(height > 0.5, 7, 3) * (1, 0, 0, 0)).astype(np.uint16),
        weights=np.tile(np.float32([1, 0, 0, 0]), (24, 1)),
        morph_positions=whole.positions[None] * np.float32(0.1),
    )
    sides = tuple(whole.taken(np.arange(4) + 4 * side, whole.indices[:2]) for side in range(6))
    mesh = WARPS[name](Mesh("Bar", sides, ("Grow",)))
    assert mesh.triangles > 12
    assert not len(open_edges(mesh))
    points, of_vertices, _ = welded(mesh)
    assert points[of_vertices] == pytest.approx(np.vstack([s.positions for s in mesh.surfaces]), abs=1e-6)
    for now, was in zip(mesh.surfaces, reverted(mesh).surfaces, strict=True):
        now.check(1)
        height = was.positions[:, 1] / 2
        assert now.uvs[0] == pytest.approx(was.positions[:, :2], abs=1e-6)
        assert now.colours[:, 0] == pytest.approx(height, abs=1e-6)
        assert now.inside_colours[:, 0] == pytest.approx(1 - height, abs=1e-6)
        assert (now.weights * (now.joints == 7)).sum(1) == pytest.approx(height, abs=1e-6)
        assert now.weights.sum(1) == pytest.approx(1)
        assert was.morph_positions[0] == pytest.approx(was.positions * 0.1, abs=1e-6)


@pytest.mark.parametrize("name", WARPS)
def test_a_mirrored_warp_is_symmetrical(name):
    """A warp moves space, so it does the same to a mirrored set of points."""
    (solid,) = standing(sphere(0.7)).surfaces
    dots = np.r_[solid.positions, solid.positions * np.float32([-1, 1, 1])] * np.float32([0.4, 1, 1])
    cloud = replace(solid, positions=dots, indices=np.zeros((1, 1), np.uint32), normals=None, uvs=None)
    moved = WARPS[name](Mesh("", (cloud,)), mirror="x").surfaces[0].positions
    right, left = np.split(moved, 2)
    assert np.abs(moved - dots).max() > 0.05
    assert left == pytest.approx(right * (-1, 1, 1), abs=1e-5)
    # Halves that meet on the mirror have places in common, so the cuts are judged in the base form.
    assert not len(open_edges(reverted(WARPS[name](bar(), mirror="x"))))


def test_a_mirrored_pull_on_the_mirror_is_not_doubled():
    (now,) = pull(sphere(1), (0, 1, 0), 0.5, (0.3, 0.5, 0), mirror="x").surfaces
    assert now.positions[0] == pytest.approx((0, 1.5, 0), abs=1e-6)


def test_a_kept_bend_carries_the_shapes_round():
    longer = save_shape(stretch(bar(), FOOT, TOP, 1.5), "Long")
    (now,) = keep_form(bend(longer, FOOT, (0, 1, 0), 90, X)).surfaces
    tip = now.positions[:, 0] > 1.6
    assert now.morph_positions[0, tip] == pytest.approx(np.tile([1, 0, 0], (tip.sum(), 1)), abs=1e-5)


def test_saved_shapes_give_their_bent_forms_whatever_is_cut_later():
    bent = bend(bar(), FOOT, TOP, 90, X)
    mesh = save_shape(twist(save_shape(bent, "Bow"), FOOT, TOP, 90), "Wring")
    (surface,), count = mesh.surfaces, len(bent.surfaces[0].positions)
    assert (mesh.morph_names, mesh.is_bent) == (("Bow", "Wring"), False)
    assert volume(mesh) == pytest.approx(0.32)
    assert np.array_equal(surface.positions[:24], bar().surfaces[0].positions)
    for own, offsets, wanted in (
        (surface.positions, surface.morph_positions, bent.surfaces[0].positions),
        (surface.normals, surface.morph_normals, bent.surfaces[0].normals),
    ):
        assert (own + offsets[0])[:count] == pytest.approx(wanted, abs=1e-6)
    assert save_shape(taper(mesh, FOOT, TOP, 2), "Bow").morph_names == ("Bow", "Wring")


def test_growth_is_bounded(monkeypatch):
    mesh, random = sphere(1), np.random.default_rng(1)
    for step in range(45):
        axis, points = unit(random.normal(size=3)), mesh.surfaces[0].positions
        if step % 3 == 0:
            mesh = pull(mesh, random.choice(points), 0.6, random.normal(size=3) * 0.12)
        elif step % 3 == 1:
            mesh = bend(mesh, -axis / 2, axis / 2, random.uniform(-25, 25), random.normal(size=3))
        else:
            mesh = twist(mesh, -axis / 2, axis / 2, random.uniform(-30, 30))
    assert mesh.triangles < 4 * sphere().triangles
    assert not len(open_edges(mesh))
    monkeypatch.setattr(warping, "MOST_TRIANGLES", 3000)
    assert twist(bar(), FOOT, TOP, 720).triangles <= 3000


def test_an_edge_that_is_warped_into_an_s_is_cut_and_not_crowded_with_slivers():
    """The diagonals of the lid cross the mirror, and their middles do not sag."""
    (surface,) = reverted(twist(cube(2), (0, -0.7, 0), (0, 1, 0), 90, mirror="x")).surfaces
    a, b, c = surface.positions[surface.indices].astype(float).transpose(1, 0, 2)
    assert np.linalg.norm(np.cross(b - a, c - a), axis=1).min() > 1e-7


def test_refining_by_length_leaves_no_cracks():
    mesh = refined(standing(cylinder(0.2, 2, sectors=5)), 0.3)
    assert edge_lengths(mesh.surfaces[0].positions, mesh.surfaces[0].indices).max() <= 0.3
    assert not len(open_edges(mesh))


@pytest.mark.parametrize(
    ("warp", "complaint"),
    [
        (lambda: bend(bar(), FOOT, TOP, 90, TOP), "across its axis"),
        (lambda: twist(bar(), TOP, TOP, 90), "another point"),
        (lambda: twist(bar(), FOOT, TOP, 1e9), "at most 3600"),
        (lambda: twist(bar(), FOOT, (0, 1), 90), "`end` needs three numbers"),
        (lambda: taper(bar(), FOOT, TOP, 0), "more than 0"),
        (lambda: stretch(bar(), FOOT, TOP, np.nan), "finite"),
        (lambda: pull(bar(), TOP, -1, X), "radius"),
        (lambda: pull(bar(), TOP, 1, X, mirror="w"), "mirror"),
        (lambda: save_shape(bar(), "Sit"), "base form"),
    ],
)
def test_bad_input_is_explained(warp, complaint):
    with pytest.raises(EditError, match=complaint):
        warp()
