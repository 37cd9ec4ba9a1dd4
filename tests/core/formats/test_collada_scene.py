import math
import re

import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core.formats.collada_samples import (
    CORNER,
    DRESS,
    SHOWN,
    animation,
    collada,
    effect,
    geometry,
    morph,
    posed,
    puppet,
    read,
    skin,
    source,
)
from tests.core.formats.samples import material_of, nodes_of, opened, picture, tracks_of
from tweenery.errors import ReadError

TEXTURE = '<texture texture="sampler" texcoord="UV"/>'
SAMPLERS = {
    "1.4": '<newparam sid="surface"><surface><init_from>image</init_from></surface></newparam>'
    '<newparam sid="sampler"><sampler2D><source>surface</source><wrap_t>CLAMP</wrap_t>'
    "</sampler2D></newparam>",
    "1.5": '<newparam sid="sampler"><sampler2D><instance_image url="#image"/><wrap_t>CLAMP</wrap_t>'
    "</sampler2D></newparam>",
}


def dressed(folder, effects, **libraries):
    scene = f'<node><instance_geometry url="#mesh">{DRESS}</instance_geometry></node>'
    materials = '<material id="material"><instance_effect url="#effect"/></material>'
    return read(folder, scene, effects=effects, materials=materials, **libraries)


HOLED = picture([[(255, 0, 0, 0)]])


def camera(kind, values):
    lens = f"<{kind}>{values}</{kind}>"
    return f'<camera id="c"><optics><technique_common>{lens}</technique_common></optics></camera>'


@pytest.mark.parametrize(("axis", "place"), [("X", (0, 2.54, 0)), ("Y", (2.54, 0, 0)), ("Z", (2.54, 0, 0))])
def test_the_unit_and_up_axis_apply_to_keys_and_meshes(tmp_path, axis, place):
    scene = SHOWN.replace("<inst", '<translate sid="t">0 0 0</translate><inst')
    asset = f'<unit name="metre" meter="0.0254"/><up_axis>{axis}_UP</up_axis>'
    frame = posed(read(tmp_path, scene, asset, animations=animation("n/t.X", [0], [100])))
    towards = {"X": (-1, 0, 0), "Y": (0, 1, 0), "Z": (0, 0, -1)}[axis]
    assert_allclose(frame.vertices(0)[[0, 2]], [place, place + 0.0254 * np.array(towards)], atol=1e-7)


@pytest.mark.parametrize(
    ("step", "matrix"),
    [
        ("<lookat>5 0 0 0 0 0 0 2 0</lookat>", [[0, 0, 1, 5], [0, 1, 0, 0], [-1, 0, 0, 0]]),
        ("<skew>45 0 1 0 1 0 0</skew>", [[1, 1, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0]]),
        ("<rotate>1 1 1 120</rotate>", [[0, 0, 1, 0], [1, 0, 0, 0], [0, 1, 0, 0]]),
        ("<rotate>0 0 0 90</rotate><scale>0 -1 1</scale>", [[0, 0, 0, 0], [0, -1, 0, 0], [0, 0, 1, 0]]),
        ("<matrix>1 2 0 4 0 3 0 5 0 1 0 6 0 0 0 0</matrix>", [[1, 2, 0, 4], [0, 3, 0, 5], [0, 1, 0, 6]]),
    ],
)
def test_still_transforms(tmp_path, step, matrix):
    assert_allclose(posed(read(tmp_path, f"<node>{step}</node>")).world[0], matrix, atol=1e-9)


def test_instances_share_their_mesh_and_their_keys(tmp_path):
    part = SHOWN.replace("<inst", '<translate sid="t">0 0 0</translate><instance_geometry url="#mesh"/><inst')
    scene = '<node name="A"><instance_node url="#n"/><instance_node url="#n"/></node>'
    result = read(tmp_path, scene, nodes=part, animations=animation("n/t.Z", [0], [3]))
    assert posed(result).names == ("A", "N", "mesh", "N", "mesh")
    assert posed(result).world[1:, 2, 3].tolist() == [3] * 4
    assert len({id(node.model.mesh) for node in nodes_of(result)[1:]}) == 1


def test_a_file_of_parts_shows_them(tmp_path):
    result = read(tmp_path, "")
    assert (posed(result).names, "no scene" in result.warnings[0]) == (("mesh",), True)


@pytest.mark.parametrize(
    ("kind", "values", "field", "value"),
    [
        ("perspective", "<yfov>30</yfov><xfov>90</xfov>", "field_of_view", 30),
        ("perspective", "<xfov>90</xfov><aspect_ratio>2</aspect_ratio>", "field_of_view", 53.1301),
        ("orthographic", "<xmag>3</xmag><aspect_ratio>2</aspect_ratio>", "height", 3),
        ("orthographic", "<znear>2</znear><zfar>7</zfar>", "far", 7),
    ],
)
def test_cameras(tmp_path, kind, values, field, value):
    (node,) = nodes_of(
        read(tmp_path, '<node><instance_camera url="#c"/></node>', cameras=camera(kind, values))
    )
    assert (node.model.projection, getattr(node.model, field)) == (kind, pytest.approx(value))


@pytest.mark.parametrize(("axis", "halfway", "warnings"), [("y", 90, 0), ("x", 53.1301, 1)])
def test_a_zoom(tmp_path, axis, halfway, warnings):
    lens = camera("perspective", f'<{axis}fov sid="f">60</{axis}fov><aspect_ratio>2</aspect_ratio>')
    keys = animation("c/f", [0, 2], [60, 120])
    result = read(tmp_path, '<node><instance_camera url="#c"/></node>', cameras=lens, animations=keys)
    assert tracks_of(result)["field_of_view"].sample(1) == pytest.approx(halfway, 2e-4)
    assert len(result.warnings) == warnings


def test_a_lamp_is_as_bright_on_the_shapes_as_the_file_says(tmp_path):
    lamp = """<light id="l"><technique_common><spot><color sid="c">1 0.5 0</color>
    <linear_attenuation>0.1</linear_attenuation><falloff_angle>50</falloff_angle></spot></technique_common></light>"""
    scene = SHOWN + '<node><translate>0.5 0.5 10</translate><instance_light url="#l"/></node>'
    result = read(
        tmp_path, scene, '<unit meter="0.1"/>', lights=lamp, animations=animation("l/c.B", [0, 2], [0, 1])
    )
    node = nodes_of(result)[1]
    light = posed(result, 1).animated(node.id, node.model)
    assert (light.colour, light.intensity, light.outer_cone) == (
        (1, 0.5, 0.5),
        pytest.approx(math.pi / 2),
        25,
    )


@pytest.mark.parametrize("shader", ["phong", "blinn", "lambert", "constant"])
def test_colours_by_value_and_by_parameter(tmp_path, shader):
    values = '<emission><color>0 1 0 1</color></emission><diffuse><param ref="tint"/></diffuse>'
    parameter = '<newparam sid="tint"><float4>1 0 0 1</float4></newparam>'
    material = material_of(
        dressed(tmp_path, effect(values, shader, parameter, "<double_sided>1</double_sided>"))
    )
    assert (material.unlit, material.double_sided) == (shader == "constant", True)
    assert material.base_colour == ((0, 1, 0) if material.unlit else (1, 0, 0))


@pytest.mark.parametrize(
    ("mode", "colour", "amount", "opacity"),
    [
        ("", "0 0 0 0.5", 0.5, 0.25),
        ("A_ONE", "0 0 0 0.5", 0.5, 0.25),
        ("A_ZERO", "0 0 0 0.5", 0.5, 0.75),
        ("RGB_ONE", "0.2 0.2 0.2 1", 1, 0.2),
        ("RGB_ZERO", "0.2 0.2 0.2 1", 1, 0.8),
        ("", "1 1 1 1", 0, 1),
        ("A_ONE", "1 1 1 0", 1, 0),
    ],
)
def test_transparency(tmp_path, mode, colour, amount, opacity):
    values = f'<transparent opaque="{mode}"><color>{colour}</color></transparent>'
    values += f"<transparency><float>{amount}</float></transparency>"
    assert material_of(dressed(tmp_path, effect(values))).opacity == pytest.approx(opacity)


def test_a_file_whose_solids_have_no_transparency_means_the_opposite(tmp_path):
    effects = "".join(effect(f"<transparency><float>{amount}</float></transparency>") for amount in (0.25, 0))
    assert material_of(dressed(tmp_path, effects)).opacity == 0.75


def test_a_damaged_material_is_no_reason_to_refuse_the_model(tmp_path):
    result = dressed(tmp_path, effect("<shininess><float>high</float></shininess>"))
    assert (material_of(result).name, "found 'high'" in result.warnings[0]) == ("material", True)


def test_a_fade_keeps_its_keys(tmp_path):
    values = '<transparent opaque="RGB_ZERO"><color>1 1 1 1</color></transparent>'
    values += '<transparency><float sid="t">1</float></transparency>'
    result = dressed(tmp_path, effect(values), animations=animation("effect/common/t", [0, 1], [1, 0.25]))
    assert_allclose(tracks_of(result)["opacity"].values, [[0], [0.75]], atol=1e-9)


@pytest.mark.parametrize("version", SAMPLERS)
@pytest.mark.parametrize(
    "image",
    [
        "<init_from>file:///C:/Art/My%20SKIN.png</init_from>",
        "<init_from><ref>my skin.png</ref></init_from>",
        f'<init_from><hex format="PNG">{HOLED.hex(" ")}</hex></init_from>',
        f"<data>{HOLED.hex()}</data>",
    ],
    ids=["path", "ref", "hex", "data"],
)
def test_textures(tmp_path, version, image):
    (tmp_path / "my skin.png").write_bytes(HOLED)
    sets = "".join(
        f'<input semantic="TEXCOORD" source="#uv" offset="0" set="{number}"/>' for number in (3, 7)
    )
    face = f'{source("uv", [[0, 0]] * 3)}<triangles material="skin">{CORNER}{sets}<p>0 1 2</p></triangles>'
    values = f"<diffuse>{TEXTURE}</diffuse><transparent>{TEXTURE}</transparent>"
    effects = effect(values, "lambert", SAMPLERS[version], f"<bump>{TEXTURE}</bump>")
    material = material_of(
        dressed(
            tmp_path,
            effects,
            geometries=geometry(primitives=face),
            images=f'<image id="image">{image}</image>',
        )
    )
    assert (set(material.maps), material.base_colour, material.alpha_mode) == (
        {"base_colour", "normal"},
        (1, 1, 1),
        "blend",
    )
    base = material.maps["base_colour"]
    assert (base.image.content, base.uv_set, base.wrap) == (HOLED, 1, ("repeat", "clamp"))


def test_other_files_are_never_opened(tmp_path):
    (tmp_path / "other.dae").write_text(collada())
    (tmp_path / "names.dtd").write_text("this would be an error")
    text = collada(SHOWN.replace("#mesh", "other.dae#mesh")).replace(
        "?>", '?><!DOCTYPE COLLADA SYSTEM "names.dtd">'
    )
    result = opened(tmp_path / "model.dae", text)
    assert (posed(result).bounds(), result.warnings) == (
        None,
        ("Links to other files are left out: 'other.dae#mesh'.",),
    )


def test_a_namespace_prefix_and_a_declared_encoding(tmp_path):
    text = re.sub("<(/?)(?=[A-Za-z])", r"<\1c:", puppet()).replace("xmlns=", "xmlns:c=")
    clean = opened(tmp_path / "m.dae", puppet().replace("Café", "腰"))
    assert (
        opened(tmp_path / "m.dae", text.replace("Café", "腰").replace("utf-8", "Shift_JIS").encode("sjis"))
        == clean
    )


def doubling(count):
    return "".join(
        f'<node id="d{n}">' + f'<instance_node url="#d{n + 1}"/>' * 2 + "</node>" for n in range(count)
    )


FAULTS = {
    "line 1: the file has XML": '<!DOCTYPE a [<!ENTITY b SYSTEM "model.dae">]><COLLADA>&b;</COLLADA>',
    "expected <COLLADA>": "<svg/>",
    "line 6 <float_array>: its count is 90, but it holds 9": collada().replace('count="9"', 'count="90"'),
    "line 6 <float_array>: expected a number, found 'one'": collada().replace(">0 0 0 1", ">0 0 0 one"),
    "line 7 <accessor>: its 99999999999 rows need": collada().replace('count="3"', 'count="99999999999"'),
    "<triangles>: POSITION 3 is used, but line 5 <source> has 3": collada().replace("0 1 2<", "0 1 3<"),
    "<triangles>: its count is 2, but it holds 1": collada().replace('count="1"', 'count="2"'),
    "<source>: vertex 1 is NaN": collada().replace(">0 0 0 1", ">0 0 0 -1.#IND"),
    "<matrix>: expected 16 numbers, found 3": collada("<node><matrix>1 2 3</matrix></node>"),
    "<unit>: a unit cannot be 0 metres": collada(asset='<unit meter="0"/>'),
    "<node>: it has an instance of itself": collada(
        '<node id="a"><node><instance_node url="#a"/></node></node>'
    ),
    "more than 500,000 nodes": collada(doubling(60)),
    "nested more than 1,000 deep": collada("<node>" * 1001 + "</node>" * 1001),
    "<skin>: it is under another <skin> or itself": collada(
        SHOWN.replace("#mesh", "#skin"), controllers=skin(["n"], [{0: 1}] * 3, of="skin")
    ),
    "<vertex_weights>: joint 1 is used, but there are 1": collada(
        SHOWN.replace("#mesh", "#skin"), controllers=skin(["n"], [{1: 1}] * 3)
    ),
    "<sampler>: it has 2 key times": collada(animations=animation("n/visibility", [0, 1], [0, 1, 2])),
    "would unpack to more than": collada(
        geometries=geometry(np.zeros((10_000, 3), int)),
        controllers=morph(["mesh"] * 5000, [0] * 5000),
    ),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_named_with_its_place(tmp_path, fault):
    with pytest.raises(ReadError, match=re.escape(fault)):
        opened(tmp_path / "model.dae", FAULTS[fault])


def test_decimal_commas_and_comments_among_numbers(tmp_path):
    odd = puppet().replace("0.5", "0,5").replace("0 0 1 30", "0 0 <!-- about Z -->1 3E+001")
    assert opened(tmp_path / "model.dae", odd) == opened(tmp_path / "model.dae", puppet())
