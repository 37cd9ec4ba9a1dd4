"""The short film's set and props."""

from tweenery.examples.short import pictures
from tweenery.examples.workshop import Workshop, aim
from tweenery.modelling.primitives import cone, cube, cylinder, plane, sphere
from tweenery.scene.material import Image, MapRole, TextureMap
from tweenery.scene.models import Camera, Light, LightKind
from tweenery.spatial.colours import from_hex

_SUN = -3.0, 6.0, 5.0


def add_yard(shop: Workshop) -> None:
    """The crate stands on the origin, with the ball in it."""

    def textured(name: str, image: Image, across: float = 1, down: float = 1, roughness: float = 0.85) -> int:
        maps = {MapRole.BASE_COLOUR: TextureMap(image, scale=(across, down))}
        return shop.paint(name, "#ffffff", roughness=roughness, maps=maps)

    shop.solid("Ground", None, plane((36, 18)), textured("Paving", pictures.paving(), 20, 10), (0, 0, 5))
    wall = shop.solid(
        "Wall", None, cube((36, 1.5, 0.3)), textured("Bricks", pictures.bricks(), 24), (0, 0.75, -3)
    )
    shop.solid("Coping", wall, cube((36, 0.1, 0.44)), shop.paint("Stone", "#e6d8c3"), (0, 0.8, 0))
    clay, leaves = (
        shop.paint("Clay", "#3f6fb5", roughness=0.4),
        shop.paint("Leaves", "#4c9a47", roughness=0.9),
    )
    pot, stem, crown = cone(0.22, 0.45, 0.32, 24), cylinder(0.04, 0.7, 0, 8), sphere(0.48, 6, 9, faceted=True)
    bark = shop.paint("Bark", "#6e4620")
    for number, x in enumerate((-8.2, -5.0, -1.9, 2.4, 5.6), 1):
        tree = shop.solid(f"Tree {number}", None, pot, clay, (x, 0.225, -2.2))
        shop.solid(f"Stem {number}", tree, stem, bark, (0, 0.55, 0))
        shop.solid(f"Crown {number}", tree, crown, leaves, (0, 1.2, 0), rotation=(20, 50 * number, 0))

    wood, side = textured("Planks", pictures.planks()), cube((0.84, 0.8, 0.04))
    crate = shop.add("Crate")
    for number, (x, z) in enumerate([(0, 0.4), (0.4, 0), (0, -0.4), (-0.4, 0)]):
        shop.solid(
            f"Side {number + 1}",
            crate,
            side,
            wood,
            (x, 0.4, z),
            rotation=(0, 90 * number, 0),
            scale=(1 - 0.095 * (number % 2), 1, 1),
        )
    shop.solid(
        "Board",
        shop.add("Lid", crate, translation=(0, 0.8, -0.42)),
        cube((0.86, 0.05, 0.86)),
        wood,
        (0, 0.025, 0.42),
    )
    stripes = textured("Beach ball", pictures.beach_stripes(), roughness=0.25)
    shop.solid("Ball", None, sphere(0.33, 16, 32), stripes, (0, 0.33, 0))

    sun = Light(LightKind.DIRECTIONAL, from_hex("#fff1dc"), 2.4)
    shop.add("Sun", None, sun, translation=_SUN, rotation=aim(_SUN, (0, 0, 0)))
    shop.add("Camera", None, Camera(field_of_view=30, far=100))
