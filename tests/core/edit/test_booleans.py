from contextlib import closing, suppress
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

import tweenery
from tests.core.scenes import PAINT, at, line, project_of, sheet
from tests.core.solids import assert_watertight, corners_of, shape_of, volume
from tweenery.edit.booleans import combined, set_combined
from tweenery.edit.tree import add_node
from tweenery.errors import EditError
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.modelling import combine
from tweenery.modelling.booleans import Operation
from tweenery.modelling.primitives import cube, cylinder, sphere
from tweenery.render.renderer import create_renderer
from tweenery.render.view import View
from tweenery.scene.animation import WHOLE
from tweenery.scene.checks import check_project
from tweenery.scene.material import Material
from tweenery.scene.mesh import Mesh, Surface
from tweenery.scene.models import Camera, Projection, Shape, Skin
from tweenery.scene.nodes import Constants, Node
from tweenery.spatial.transforms import compose, turn_about, unit

JOIN, CUT, INTERSECT = Operation
BLOCK, TOOL, OTHER = 10, 11, 12
MATERIALS = [Material(base_colour=colour, specular_colour=(0, 0, 0)) for colour in ((1, 0, 0), (0, 1, 0))]
SHEAR = np.array([[1, 0.5, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1.0]])


def solid(node, mesh, **fields):
    materials = (PAINT + (node != BLOCK),) * len(mesh.surfaces)
    name = "Block" if node == BLOCK else "Tool"
    return Node(node, name, model=Shape(mesh, materials, (0.0,) * len(mesh.morph_names)), **fields)


def pair(block=None, tool=None, *others, keys=None, **placing):
    nodes = solid(BLOCK, block or cube()), solid(TOOL, tool or cube(), **placing), *others
    return project_of(*nodes, materials=MATERIALS, keys=keys)


def applied(project, operation, target=BLOCK, tools=(TOOL,), keep=False, time=0):
    frame = at(project, time)
    shape = combined(frame, operation, target, tools)
    check_project(project := set_combined(project, frame, target, shape, () if keep else tools))
    return project


def changed(mesh, **fields):
    return replace(mesh, surfaces=(replace(mesh.surfaces[0], **fields),))


@pytest.mark.parametrize(("operation", "expected"), [(JOIN, 2 - 0.28), (CUT, 0.72), (INTERSECT, 0.28)])
@pytest.mark.parametrize(
    "space",
    [np.eye(4), compose((9, 2, 1), turn_about((1, 2, 3), 40), (2, -1, 3)), SHEAR @ compose(scale=(-1, 2, 1))],
)
@pytest.mark.parametrize("mirror", [1, -1])
def test_two_cubes_have_their_closed_form_volumes_in_any_space(operation, expected, space, mirror):
    tool = solid(
        TOOL, cube(), translation=(0.5, 0.3, 0.2), scale=(mirror, 1, 1), constants=Constants(pre=space)
    )
    project = project_of(solid(BLOCK, cube(), constants=Constants(pre=space)), tool, materials=MATERIALS)
    corners = corners_of(at(applied(project, operation)), BLOCK)
    assert volume(corners) == pytest.approx(expected * np.linalg.det(space), rel=1e-6)


def test_a_sheared_drill_and_a_ball_take_their_closed_form_volumes():
    drilled = combine("cut", cube(2), (cylinder(0.3, 3), SHEAR)).mesh
    assert volume(drilled) == pytest.approx(8 - 2 * 24 * 0.3**2 * np.sin(np.pi / 24), rel=1e-6)
    lens = combine("intersect", ball := sphere(1, 60, 120), (ball, compose((1, 0, 0)))).mesh
    assert volume(lens) == pytest.approx(5 * np.pi / 12, rel=4e-3)


@pytest.mark.parametrize("size", [0.1, 0.3, 0.7, 0.9])
def test_a_cut_that_is_flush_with_a_face_leaves_no_film(size):
    mesh, origins = combine(CUT, cube(1.4), (cube(size), compose((0, 0.7 - size / 2 - 1e-7, 0))))
    outside = mesh.surfaces[origins.index((0, 0))]
    a, b, c = outside.positions[outside.indices.T]
    assert np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2 == pytest.approx(
        6 * 1.4**2 - size**2, 1e-5
    )


@pytest.mark.parametrize("seed", range(2))
def test_fifty_random_booleans_with_coplanar_faces_stay_watertight(seed, tmp_path):
    """Boxes on a grid share faces, edges and corners. Until the round tools, its cells give the volume."""
    random, cells = np.random.default_rng(seed), np.zeros((8, 8, 8), bool)
    cells[2:6, 2:6, 2:6] = True
    space = Constants(pre=compose((3, 1, 2), turn_about((1, 2, 3), 40)))
    project, done = project_of(solid(BLOCK, cube(0.4), constants=space)), 0
    while done < 50:
        operation = [JOIN, CUT, INTERSECT][random.choice(3, p=(0.5, 0.42, 0.08))]
        size = random.integers(*((5, 8) if operation is INTERSECT else (1, 5)), 3)
        low, tool = random.integers(0, 9 - size), project.next_id
        mesh = cube() if done < 35 else [cube(), cylinder(sectors=12), sphere(0.5, 6, 12)][done % 3]
        place, scale = (low + size / 2 - 4) / 10, size * random.choice((-1, 1), 3) / 10
        node = Node(0, "Tool", translation=tuple(place), scale=tuple(scale), constants=space)
        with suppress(EditError):
            project = applied(add_node(project, 0, node, mesh), operation, tools=[tool])
            box = np.zeros_like(cells)
            box[tuple(map(slice, low, low + size))] = True
            cells, done = {JOIN: cells | box, CUT: cells & ~box, INTERSECT: cells & box}[operation], done + 1
            if done % 10 == 0:
                tweenery.save(project, tmp_path / "solid.tweenery")
                project = tweenery.load(tmp_path / "solid.tweenery")
            assert_watertight(result := shape_of(project, BLOCK).mesh)
            assert done > 35 or volume(result) == pytest.approx(cells.sum() / 1000, rel=1e-5)


def test_a_green_ball_cuts_a_green_hollow_in_a_red_cube():
    frame = at(applied(pair(cube(2), sphere(0.6), translation=(0, 0, 1)), CUT))
    front = Viewpoint(compose((0, 0, 5)), Camera(Projection.ORTHOGRAPHIC, height=4), (32, 32))
    with closing(create_renderer()) as renderer:
        picture = renderer.draw(frame, View(front, samples=1, shadows=False))[..., :3]
    assert (picture[16, 16] > 80).tolist() == [False, True, False]
    assert (picture[9, 9] > 80).tolist() == [True, False, False]


def test_faces_keep_their_normals_textures_and_both_colours():
    def painted(mesh):
        places = mesh.surfaces[0].positions
        colours = np.c_[places + 0.5, np.ones(len(places))].astype(np.float32)
        return changed(
            mesh, colours=colours, inside_colours=1 - colours, uvs=np.stack([places[:, :2], places[:, 1:]])
        )

    placing = compose((0.5, 0.1, 0), turn_about((0, 0, 1), 30), (-0.8, 0.5, 0.6))
    mesh, origins = combine(CUT, cube(), (painted(sphere()), placing))
    flat, hollow = mesh.surfaces
    assert origins == ((0, 0), (1, 0))
    assert (flat.colours, len(flat.uvs)) == (None, 1)
    a, b, c = flat.positions[flat.indices.T].astype(float)
    assert_allclose(flat.normals[flat.indices], unit(np.cross(b - a, c - a))[:, None].repeat(3, 1), atol=1e-4)
    back = np.linalg.inv(placing)
    own = hollow.positions @ back[:3, :3].T + back[:3, 3]
    assert_allclose(hollow.normals, -unit(own @ back[:3, :3]), atol=1e-4)
    assert_allclose(hollow.colours[:, :3], own + 0.5, atol=1e-5)
    assert_allclose(hollow.inside_colours[:, :3], 0.5 - own, atol=1e-5)
    assert_allclose(hollow.uvs, [own[:, :2], own[:, 1:]], atol=1e-5)


@pytest.mark.parametrize("winding", [1, -1])
def test_loose_triangles_are_welded_even_if_inside_out_and_stay_flat(winding):
    corners = (box := cube().surfaces[0]).positions[box.indices[:, ::winding]].reshape(-1, 3)
    corners = corners + np.random.default_rng(0).uniform(-1e-7, 1e-7, corners.shape).astype(np.float32)
    wire = Surface(np.float32([[0, 0, 0], [0, 3, 0]]), np.uint32([[0, 1]]))
    soup = Mesh("Soup", (wire, Surface(corners, np.arange(36, dtype=np.uint32).reshape(-1, 3))))
    mesh, origins = combine(CUT, soup, (cube(), compose((0.5, 0.5, 0.5))))
    assert_watertight(mesh)
    assert volume(mesh) == pytest.approx(7 / 8, rel=1e-5)
    assert mesh.surfaces[origins.index((0, 1))].normals is None
    assert_allclose(mesh.surfaces[origins.index((0, 0))].positions, wire.positions)


BOX = cube().surfaces[0]


@pytest.mark.parametrize(
    ("project", "operation", "words"),
    [
        (pair(tool=sheet()), JOIN, "'Tool' is not a closed solid.*4 open edges"),
        (pair(changed(cube(), indices=BOX.indices[1:])), CUT, "'Block' is not a closed solid.*3 open edges"),
        (
            pair(changed(cube(), indices=np.r_[BOX.indices[:1, ::-1], BOX.indices[1:]])),
            CUT,
            "is out along 3 edges",
        ),
        (pair(scale=(1, 0, 1)), JOIN, "'Tool' is scaled to nothing"),
        (pair(), CUT, "Nothing would be left: 'Block' lies wholly inside 'Tool'"),
        (pair(translation=(1, 0, 0)), INTERSECT, "have no space in common"),
        (pair(translation=(1, 0, 0)), CUT, "nothing to cut"),
    ],
)
def test_what_cannot_be_done_is_explained(project, operation, words):
    with pytest.raises(EditError, match=words):
        applied(project, operation)


def test_the_tool_goes_with_its_keys_and_its_children_stay_in_place_under_the_result():
    keys = {(node, "translation", WHOLE): line((x, 0, 0), (x, 1, 0)) for node, x in ((BLOCK, 0), (TOOL, 0.5))}
    before = pair(
        None, None, Node(OTHER, "Child", TOOL, translation=(1, 2, 3)), keys=keys, rotation=(0, 30, 0)
    )
    after = applied(before, JOIN, time=0.5)
    nodes = after.shots[0].nodes
    assert (TOOL in nodes, nodes[OTHER].parent, shape_of(after, BLOCK).materials) == (
        False,
        BLOCK,
        (PAINT, PAINT + 1),
    )
    assert_allclose(at(after, 0.5).matrix(OTHER), at(before, 0.5).matrix(OTHER), atol=1e-9)
    assert len(after.clips[after.shots[0].own_clip].tracks) == 1


def test_a_tool_that_is_the_parent_of_the_result_leaves_it_in_place():
    block = solid(BLOCK, cube(), parent=TOOL, translation=(0.5, 0, 0))
    after = applied(project_of(solid(TOOL, cube(), translation=(0, 4, 0)), block, materials=MATERIALS), CUT)
    assert_allclose(at(after).bounds(), [(0.5, 3.5, -0.5), (1, 4.5, 0.5)])


def test_a_kept_tool_and_a_shared_mesh_are_untouched_and_one_material_makes_one_surface():
    before = pair(
        mesh := cube(), mesh, solid(OTHER, mesh, translation=(-0.5, -0.5, -0.5)), translation=(0.5,) * 3
    )
    after = applied(before, CUT, tools=(TOOL, OTHER), keep=True)
    assert shape_of(after, TOOL).mesh is mesh
    assert shape_of(after, BLOCK).materials == (PAINT, PAINT + 1)
    assert_watertight(shape_of(after, BLOCK).mesh)
    assert volume(shape_of(after, BLOCK).mesh) == pytest.approx(0.75)


@pytest.mark.parametrize("operation", Operation)
def test_morph_targets_are_kept_and_the_seam_stays_shut(operation):
    ball = sphere()
    ball = replace(
        changed(ball, morph_positions=ball.surfaces[0].positions[None] * np.float32([0, 1, 0])),
        morph_names=("Tall",),
    )
    keys = {(BLOCK, "weights", WHOLE): line(0, 1)}
    after = applied(pair(ball, sphere(0.2), keys=keys, translation=(0.3, 0.35, 0)), operation)
    mesh = shape_of(after, BLOCK).mesh
    assert mesh.morph_names == ("Tall",)
    assert_allclose(mesh.surfaces[0].morph_positions[0], mesh.surfaces[0].positions * (0, 1, 0), atol=1e-6)
    assert_watertight(mesh, at(after, 1), BLOCK)
    assert volume(corners_of(at(after, 1), BLOCK)) > 1.5 * volume(mesh)


def test_a_posed_skin_is_cut_where_the_tool_is_seen_and_the_hollow_follows_the_joints():
    upper = (BOX.positions[:, 1] > 0).astype(np.uint16)
    mesh = changed(
        cube(), joints=upper[:, None] * np.uint16([1, 0, 0, 0]), weights=np.float32([[1, 0, 0, 0]] * 24)
    )
    block = solid(BLOCK, mesh)
    block = replace(block, model=replace(block.model, skin=Skin((20, 21), compose([(0, 0, 0)] * 2))))
    joints = Node(20, "Low", translation=(5, 0, 0)), Node(21, "High", 20)
    keys = {(21, "translation", WHOLE): line((0, 0, 0), (0, 1, 0))}
    tool = solid(TOOL, cube(), translation=(5.5, 0.5, 0.5))
    after = applied(project_of(block, tool, *joints, materials=MATERIALS, keys=keys), CUT)
    assert volume(shape_of(after, BLOCK).mesh) == pytest.approx(7 / 8)
    assert_watertight(shape_of(after, BLOCK).mesh, at(after, 1), BLOCK)
    assert volume(corners_of(at(after, 1), BLOCK)) == pytest.approx(7 / 4, rel=0.02)


def test_a_tool_is_used_as_its_morph_targets_show_it():
    wide = replace(
        changed(cube(0.2), morph_positions=BOX.positions[None] * np.float32([2, 0, 0])), morph_names=("Wide",)
    )
    after = applied(pair(None, wide, keys={(TOOL, "weights", WHOLE): line(0, 1)}), CUT, time=1)
    assert volume(mesh := shape_of(after, BLOCK).mesh) == pytest.approx(1 - 0.2**2)
    assert mesh.morph_names == ()
