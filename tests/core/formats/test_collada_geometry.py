import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core.formats.collada_samples import (
    CORNER,
    animation,
    geometry,
    inputs,
    listed,
    morph,
    posed,
    read,
    skin,
    source,
)
from tests.core.formats.samples import L_SHAPE, TRIANGLE, areas, nodes_of, surface_of
from tweenery.spatial.transforms import compose

SQUARE = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]
SKINNED = (
    '<node id="body"><instance_controller url="#skin"><skeleton>#a</skeleton></instance_controller></node>'
)


def joint(name, move, inner=""):
    return f'<node id="{name}" sid="{name.upper()}" name="{name}"><translate>{move}</translate>{inner}</node>'


@pytest.mark.parametrize(
    ("tag", "body", "count"),
    [
        ("triangles", "<p>0 1 2 0 2 3</p>", 2),
        ("triangles", "<p>0 1 2</p><p>0 2 3</p>", 2),
        ("polylist", "<vcount>2 4</vcount><p>0 1 0 1 2 3</p>", 2),
        ("polygons", "<p>0 1 2</p><p>0 2 3</p>", 2),
        ("tristrips", "<p>0 1 3 2</p>", 1),
        ("tristrips", "<p>0 0 0 1 3 2 2</p><p>0</p>", 2),
        ("trifans", "<p>0 1 2 3</p>", 1),
    ],
)
def test_every_kind_of_face_covers_a_square(tmp_path, tag, body, count):
    result = read(tmp_path, geometries=geometry(SQUARE, f'<{tag} count="{count}">{CORNER}{body}</{tag}>'))
    assert (areas(surface_of(result)).tolist(), result.warnings) == ([0.5, 0.5], ())


@pytest.mark.parametrize(("tag", "body"), [("lines", "<p>0 1 1 2</p>"), ("linestrips", "<p>0 1 2</p>")])
def test_lines(tmp_path, tag, body):
    result = read(tmp_path, geometries=geometry(SQUARE, f"<{tag}>{CORNER}{body}</{tag}>"))
    assert surface_of(result).indices.tolist() == [[0, 1], [1, 2]]


def test_a_concave_polygon(tmp_path):
    face = f"<polylist>{CORNER}<vcount>6</vcount><p>0 1 2 3 4 5</p></polylist>"
    cut = areas(surface_of(read(tmp_path, geometries=geometry(L_SHAPE, face))))
    assert (cut.sum(), cut.min() >= 0) == (3, True)


@pytest.mark.parametrize("seed", range(12))
def test_holes_stay_open(tmp_path, seed):
    chance = np.random.default_rng(seed)
    cells = chance.permutation([(x, y, 0) for x in range(1, 8, 2) for y in range(1, 8, 2)])[: 1 + seed]
    holes = [np.add(SQUARE, cell)[:: chance.choice([1, -1])] for cell in cells]
    rings = "".join(f"<h>{listed(np.arange(4) + 4 * number)}</h>" for number in range(1, len(holes) + 1))
    face = f"<polygons>{CORNER}<ph><p>0 1 2 3</p>{rings}</ph></polygons>"
    cut = areas(
        surface_of(read(tmp_path, geometries=geometry(np.vstack([np.multiply(SQUARE, 9), *holes]), face)))
    )
    assert (cut.sum(), cut.min() >= 0) == (81 - len(holes), True)


def test_accessors_skip_and_inputs_share_offsets(tmp_path):
    mixed = """<source id="uv"><float_array id="mixed" count="9">9 0.25 9 0.5 9 0.75 9 1 9</float_array>
    <technique_common><accessor source="#mixed" offset="1" count="2" stride="4">
    <param name="S" type="float"/><param type="float"/><param name="T" type="float"/>
    </accessor></technique_common></source>"""
    face = f"""{mixed}{source("normals", [[0, 0, 2], [0, 2, 0]])}
    {source("colours", [[1, 0, 0.5]] * 3)}<triangles>
    {inputs(VERTEX="vertices", TEXTANGENT="nothing", NORMAL="normals")}{inputs(COLOR="colours")}
    <input semantic="TEXCOORD" source="#uv" offset="2"/><p>0 7 0 1 7 1 2 7 0</p></triangles>"""
    surface = surface_of(read(tmp_path, geometries=geometry(primitives=face)))
    assert surface.uvs.tolist() == [[[0.25, 0.5], [0.75, 0], [0.25, 0.5]]]
    assert surface.normals.tolist() == [[0, 0, 1], [0, 1, 0], [0, 0, 1]]
    assert_allclose(surface.colours[0], [1, 0, 0.214, 1], atol=1e-3)


@pytest.mark.parametrize(
    ("kind", "names"), [("Name", ["A", "B"]), ("IDREF", ["a", "b"]), ("Name", ["a", "b"])]
)
def test_a_skin_follows_the_formula(tmp_path, kind, names):
    binds, pulls = [compose((-1, 0, 0)), np.eye(4)], [{0: 2.0}, {0: 0.5, 1: 0.5}, {-1: 0.5, 1: 0.5}]
    scene = joint("a", "1 0 3", joint("b", "0 4 0")) + SKINNED.replace("<inst", "<scale>5 5 5</scale><inst")
    result = read(
        tmp_path, scene, controllers=skin(names, pulls, binds, "mesh", kind, compose(scale=(2, 2, 2)))
    )
    assert_allclose(posed(result).vertices(0), [[0, 0, 3], [2.5, 2, 3], [0.5, 4, 1.5]], atol=1e-6)
    assert [node.options.joint for node in nodes_of(result)] == [True, True, False]


def test_the_eight_strongest_of_nine_joints(tmp_path):
    scene = "".join(joint(f"j{index}", f"0 0 {index}") for index in range(9)) + SKINNED
    pulls = [{index: index + 1.0 for index in range(9)}] * 3
    result = read(tmp_path, scene, controllers=skin([f"J{index}" for index in range(9)], pulls))
    assert posed(result).vertices(0)[0, 2] == pytest.approx(sum(n * (n + 1) for n in range(1, 9)) / 44)
    assert "8 joints" in result.warnings[0]


def test_each_skeleton_root_has_its_own_joints(tmp_path):
    skeletons = joint("a", "0 0 1", '<node sid="bone"/>') + joint("b", "0 0 2", '<node sid="bone"/>')
    scene = skeletons + SKINNED.replace("#a", "#b") + SKINNED
    frame = posed(read(tmp_path, scene, controllers=skin(["bone"], [{0: 1}] * 3)))
    assert [frame.vertices(item)[0, 2] for item in range(2)] == [2, 1]


def test_each_instance_of_a_character_has_its_own_joints(tmp_path):
    scene = "".join(joint(f"place{z}", f"0 0 {z}", '<instance_node url="#rig"/>') for z in (1, 2))
    rig = f'<node id="rig">{SKINNED}{joint("a", "0 0 0")}</node>'
    frame = posed(read(tmp_path, scene, nodes=rig, controllers=skin(["A"], [{0: 1}] * 3)))
    assert [frame.vertices(item)[0, 2] for item in range(2)] == [1, 2]


def test_joint_names_with_spaces_and_a_missing_joint(tmp_path):
    result = read(
        tmp_path, joint("a b", "0 0 1") + SKINNED, controllers=skin(["a b", "gone"], [{0: 1}, {1: 1}, {}])
    )
    assert posed(result).vertices(0)[:, 2].tolist() == [1, 0, 0]
    assert "'gone'" in result.warnings[0]


@pytest.mark.parametrize(("method", "far"), [("NORMALIZED", 1.5), ("RELATIVE", 2.25)])
@pytest.mark.parametrize("target", ["weights(1)", "weights-array(1)"])
def test_a_skin_over_animated_morphs(tmp_path, method, far, target):
    shapes = geometry(np.add(TRIANGLE, (0, 0, 4)), "", "up") + geometry(np.multiply(TRIANGLE, 2), "", "big")
    result = read(
        tmp_path,
        joint("a", "0 0 10") + SKINNED,
        geometries=geometry() + shapes,
        controllers=morph(["up", "big"], [0.25, 0], method) + skin(["A"], [{0: 1}] * 3, of="morph"),
        animations=animation(target, [0, 2], [0, 1]),
    )
    assert_allclose(posed(result, 1).bounds(), [[0, 0, 11], [far, far, 11]])
    assert nodes_of(result)[1].model.mesh.morph_names == ("up", "big")


def test_shape_keys_to_which_nothing_links(tmp_path):
    shapes = geometry() + geometry(np.multiply(TRIANGLE, 3), "", "big") + geometry(SQUARE, "", "other")
    result = read(tmp_path, geometries=shapes, controllers=morph(["other", "big"], [1, 0.5]))
    assert posed(result).bounds()[1].tolist() == [2, 2, 0]
    assert "'other'" in result.warnings[0]
