"""Small COLLADA files, built by the tests that read them."""

import numpy as np

from tests.core.formats.samples import TRIANGLE, opened
from tweenery import Evaluator

CORNER = '<input semantic="VERTEX" source="#vertices" offset="0"/>'
ONE_TRIANGLE = f'<triangles material="skin" count="1">{CORNER}<p>0 1 2</p></triangles>'
SHOWN = '<node id="n" name="N"><instance_geometry url="#mesh"/></node>'
DRESS = """<bind_material><technique_common><instance_material symbol="skin" target="#material">
<bind_vertex_input semantic="UV" input_semantic="TEXCOORD" input_set="7"/>
</instance_material></technique_common></bind_material>"""


def listed(values):
    return " ".join(map(str, np.ravel(values).tolist()))


def source(identity, values, kind="float"):
    rows = np.reshape(values, (len(values), -1))
    parameters = "".join(f'<param name="P{column}" type="{kind}"/>' for column in range(rows.shape[1]))
    return f"""<source id="{identity}">
<{kind}_array id="{identity}-array" count="{rows.size}">{listed(rows)}</{kind}_array>
<technique_common><accessor source="#{identity}-array" count="{len(rows)}" stride="{rows.shape[1]}">
{parameters}</accessor></technique_common></source>\n"""


def inputs(**sources):
    return "".join(
        f'<input semantic="{semantic}" source="#{identity}" offset="{offset}"/>'
        for offset, (semantic, identity) in enumerate(sources.items())
    )


def geometry(points=TRIANGLE, primitives=ONE_TRIANGLE, identity="mesh"):
    """Like many writers, it gives the parts of every mesh the same ids."""
    vertices = f'<vertices id="vertices">{inputs(POSITION="points")}</vertices>'
    return (
        f'<geometry id="{identity}"><mesh>{source("points", points)}{vertices}{primitives}</mesh></geometry>'
    )


def animation(target, times, values, kinds="LINEAR", tangents=(), identity="move", attributes=""):
    names = [kinds] * len(times) if isinstance(kinds, str) else kinds
    sources = source("times", times) + source("values", values) + source("kinds", names, "Name")
    links = inputs(INPUT="times", OUTPUT="values", INTERPOLATION="kinds")
    if tangents:
        sources += source("in", tangents[0]) + source("out", tangents[1])
        links += inputs(IN_TANGENT="in", OUT_TANGENT="out")
    return f"""<animation id="{identity}" name="{identity}">{sources}
<sampler id="sampler" {attributes}>{links}</sampler>
<channel source="#sampler" target="{target}"/></animation>"""


def skin(joints, pulls, binds=None, of="mesh", kind="Name", bind_shape=None):
    """`pulls` has a {joint: weight} for each point."""
    pairs = [pair for point in pulls for pair in point.items()]
    return f"""<controller id="skin"><skin source="#{of}">
<bind_shape_matrix>{listed(np.eye(4) if bind_shape is None else bind_shape)}</bind_shape_matrix>
{source("joints", joints, kind)}{source("binds", binds or [np.eye(4)] * len(joints))}
{source("pulls", [weight for _, weight in pairs])}
<joints>{inputs(JOINT="joints", INV_BIND_MATRIX="binds")}</joints>
<vertex_weights count="{len(pulls)}">{inputs(JOINT="joints", WEIGHT="pulls")}
<vcount>{listed([len(point) for point in pulls])}</vcount>
<v>{listed([(joint, index) for index, (joint, _) in enumerate(pairs)])}</v>
</vertex_weights></skin></controller>"""


def morph(targets, weights, method="NORMALIZED"):
    return f"""<controller id="morph"><morph source="#mesh" method="{method}">
{source("targets", targets, "IDREF")}{source("weights", weights)}
<targets>{inputs(MORPH_TARGET="targets", MORPH_WEIGHT="weights")}</targets></morph></controller>"""


def effect(values, shader="phong", parameters="", extra=""):
    return f"""<effect id="effect"><profile_COMMON>{parameters}<technique sid="common">
<{shader}>{values}</{shader}><extra><technique profile="X">{extra}</technique></extra>
</technique></profile_COMMON></effect>"""


def collada(scene=SHOWN, asset="", **libraries):
    libraries = {"geometries": geometry()} | libraries
    body = "".join(f"<library_{name}>\n{text}\n</library_{name}>\n" for name, text in libraries.items())
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset>{asset}</asset>
{body}<library_visual_scenes><visual_scene id="scene">
{scene}
</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>
"""


def read(folder, *arguments, **libraries):
    return opened(folder / "model.dae", collada(*arguments, **libraries))


def posed(result, time=0.0):
    return Evaluator(result.project).at(time)


def puppet():
    """A little of everything."""
    normals = f'{source("normals", [[0.0, 0.0, 1.0]])}<polylist material="skin" count="1">'
    polygon = normals + inputs(VERTEX="vertices", NORMAL="normals")
    polygon += "<vcount>3</vcount><p>0 0 1 0 2 0</p></polylist>"
    holed = f"<polygons count='1'>{CORNER}<ph><p>0 1 2</p><h>0 1 2</h></ph></polygons>"
    tangents = [[-0.5, 0.0], [0.5, 80.0]], [[0.25, 5.0], [1.5, 90.0]]
    return collada(
        f"""<node id="hip" sid="hip" name="Café" type="JOINT"><translate sid="move">0.5 1.5 0</translate>
<rotate sid="jointOrientZ">0 0 1 30</rotate><rotate sid="turn">1 0 0 0</rotate>
<node id="knee" sid="knee" type="JOINT"><matrix sid="matrix">{listed(np.eye(4))}</matrix></node></node>
<node id="body"><instance_controller url="#skin"><skeleton>#hip</skeleton>{DRESS}</instance_controller></node>
<node id="eye"><lookat sid="aim">0 0 5 0 0 0 0 1 0</lookat><skew>10 0 1 0 1 0 0</skew>
<instance_camera url="#camera"/><instance_light url="#lamp"/><instance_node url="#prop"/></node>""",
        '<unit meter="0.5"/><up_axis>Z_UP</up_axis>',
        geometries=geometry(primitives=polygon + holed) + geometry(np.add(TRIANGLE, 0.5), polygon, "big"),
        controllers=morph(["big"], [0.5])
        + skin(["hip", "knee"], [{0: 1.0}, {0: 0.5, 1: 0.5}, {-1: 1.0}], of="morph"),
        nodes='<node id="prop"><scale>1 2 3</scale><instance_geometry url="#big"/></node>',
        cameras='<camera id="camera"><optics><technique_common><perspective><xfov sid="fov">40</xfov>'
        "<znear>0.5</znear></perspective></technique_common></optics></camera>",
        lights='<light id="lamp"><technique_common><spot><color>1 1 1</color>'
        "<linear_attenuation>0.5</linear_attenuation></spot></technique_common></light>",
        materials='<material id="material"><instance_effect url="#effect"/></material>',
        effects=effect(
            "<diffuse><color>1 0.5 0 1</color></diffuse><transparency><float>0.5</float></transparency>"
        ),
        animations=animation("hip/turn.ANGLE", [0, 1], [0, 90], "BEZIER", tangents)
        + animation("knee/matrix", [0, 1], [np.eye(4), np.diag([-1, -1, 1, 1])], identity="bend")
        + animation("eye/aim(0)", [0, 1], [0, 1], "HERMITE", identity="look")
        + animation("camera/fov", [0, 1], [40, 50], identity="zoom")
        + animation("weights(0)", [0, 1], [0, 1], "STEP", identity="swell"),
        animation_clips='<animation_clip name="Part" start="0.25" end="0.75">'
        '<instance_animation url="#move"/><instance_animation url="#bend"/></animation_clip>',
    )
