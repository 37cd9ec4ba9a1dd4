import numpy as np
import pytest
from numpy.testing import assert_allclose

from tests.core.formats.samples import (
    Gltf,
    material_of,
    picture,
)
from tweenery.scene.material import MapRole, Wrap


def painted(file, **material):
    file.add("nodes", mesh=file.mesh(material=file.add("materials", **material)))
    return file


@pytest.mark.parametrize(("mode", "opacity"), [("OPAQUE", 1), ("MASK", 0.25), ("BLEND", 0.25)])
def test_factors(tmp_path, mode, opacity):
    extensions = {
        "KHR_materials_specular": {"specularFactor": 0.5, "specularColorFactor": [1, 0.5, 0]},
        "KHR_materials_emissive_strength": {"emissiveStrength": 4},
        "KHR_materials_unlit": {},
    }
    factors = {"baseColorFactor": [0.1, 0.2, 0.3, 0.25], "roughnessFactor": 0.7}
    file = painted(Gltf(), pbrMetallicRoughness=factors, alphaMode=mode, extensions=extensions)
    material = material_of(file.open(tmp_path))
    assert (material.base_colour, material.opacity) == ((0.1, 0.2, 0.3), opacity)
    assert (material.metallic, material.roughness, material.specular_colour) == (1, 0.7, (0.5, 0.25, 0))
    assert (material.emission_strength, material.unlit, material.double_sided) == (4, True, False)


def test_maps_share_their_picture_and_keep_their_sampler_and_transform(tmp_path):
    file = Gltf(samplers=[{"wrapS": 33071, "wrapT": 33648, "magFilter": 9728}])
    transform = {
        "KHR_texture_transform": {"offset": [1, 2], "scale": [3, 4], "rotation": np.pi, "texCoord": 1}
    }
    packed = {"metallicRoughnessTexture": {"index": file.texture(picture())}}
    normal = {"index": file.texture(picture(), sampler=0), "extensions": transform}
    maps = material_of(painted(file, pbrMetallicRoughness=packed, normalTexture=normal).open(tmp_path)).maps
    found = maps[MapRole.NORMAL]
    assert maps[MapRole.METALLIC].image is maps[MapRole.ROUGHNESS].image is found.image
    assert (found.offset, found.scale, found.rotation, found.uv_set) == ((1, 2), (3, 4), 180, 1)
    assert (found.wrap, found.smooth) == ((Wrap.CLAMP, Wrap.MIRROR), False)


def test_webp_is_preferred_to_its_fallback(tmp_path):
    file, webp = Gltf(), picture(form="WEBP")
    extensions = {"EXT_texture_webp": {"source": file.add("images", bufferView=file.view(webp))}}
    painted(file, emissiveTexture={"index": file.texture(picture(), extensions=extensions)})
    assert material_of(file.open(tmp_path)).maps[MapRole.EMISSION].image.content == webp


@pytest.mark.parametrize(
    "uri", ["gone.png", "data:image/png;base64,AAAA", "data:image/png;base64,!", ".", "\0"]
)
def test_a_missing_or_damaged_picture_is_a_warning(tmp_path, uri):
    file = Gltf(images=[{"uri": uri}], textures=[{"source": 0}])
    result = painted(file, emissiveTexture={"index": 0}, emissiveFactor=[1, 1, 1]).open(tmp_path)
    assert (material_of(result).maps, material_of(result).emission) == ({}, (0, 0, 0))
    assert len(result.warnings) == 1


@pytest.mark.parametrize("metallic", [0, 0.5, 1])
def test_specular_glossiness_gives_back_the_metal_it_was_made_from(tmp_path, metallic):
    base = np.array([0.8, 0.5, 0.2])
    specular = 0.04 * (1 - metallic) + base * metallic
    diffuse = base * 0.96 * (1 - metallic) / (1 - specular.max())
    glossy = {"diffuseFactor": [*diffuse, 1], "specularFactor": [*specular], "glossinessFactor": 0.75}
    material = material_of(
        painted(Gltf(), extensions={"KHR_materials_pbrSpecularGlossiness": glossy}).open(tmp_path)
    )
    assert_allclose(
        [*material.base_colour, material.metallic, material.roughness], [*base, metallic, 0.25], atol=1e-5
    )


def test_specular_glossiness_maps_are_converted_pixel_by_pixel(tmp_path):
    file = Gltf()
    glossy = {
        "diffuseTexture": {"index": file.texture(picture([[(200, 0, 0), (0, 0, 0)]]))},
        "specularGlossinessTexture": {
            "index": file.texture(picture([[(56, 56, 56, 0), (255, 200, 90, 255)]]))
        },
    }
    maps = material_of(
        painted(file, extensions={"KHR_materials_pbrSpecularGlossiness": glossy}).open(tmp_path)
    ).maps
    assert_allclose(
        np.asarray(maps[MapRole.BASE_COLOUR].image.decoded())[0, :, :3], [(200, 0, 0), (255, 200, 90)], atol=1
    )
    assert np.asarray(maps[MapRole.METALLIC].image.decoded())[0, :, 1:].tolist() == [[255, 0], [0, 255]]
