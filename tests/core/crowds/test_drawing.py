"""Crowds in pictures, by both renderers."""

from contextlib import closing
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from tests.core.crowds.troupe import crowded, role
from tests.core.scenes import CUBE, PAINT, at, image, line, project_of, sheet
from tweenery.characters.actors import role_of
from tweenery.edit.crowds import change_crowd
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.examples.crowd.reveller import reveller
from tweenery.modelling.primitives import sphere
from tweenery.render.crowds import parade as parades
from tweenery.render.crowds.levels import levels_of
from tweenery.render.crowds.parade import GreenRoom, Parade
from tweenery.render.crowds.squads import Sight
from tweenery.render.gl import skins
from tweenery.render.renderer import create_renderer
from tweenery.render.view import View
from tweenery.scene.animation import WHOLE
from tweenery.scene.crowds import Cue
from tweenery.scene.material import AlphaMode, MapRole, Material, TextureMap
from tweenery.scene.models import Camera, Shape
from tweenery.scene.nodes import Node, Options, Style
from tweenery.scene.project import Environment
from tweenery.spatial.colours import to_linear
from tweenery.spatial.transforms import look_at
from tweenery.video.film import Film, Filming
from tweenery.video.flipbook.edition import Edition, EditionFilm

PATCHES = [[(250, 30, 30, 255), (30, 30, 250, 0)], [(30, 200, 30, 255)] * 2]
HALVES = TextureMap(image(np.kron(PATCHES, np.ones((8, 8, 1)))))
MAPPED = Material(base_colour=(1, 1, 1), maps={MapRole.BASE_COLOUR: HALVES})
FLOOR = Node(12, "Floor", None, Shape(sheet(), (PAINT,)), (0, 0, 0), (-90, 0, 0), (60, 60, 1))


@pytest.fixture(scope="module")
def renderers():
    with closing(create_renderer("gl")) as gl, closing(create_renderer("scanline")) as scanline:
        yield gl, scanline


def view(eye, target=(0, 0.8, 0), size=(160, 120), **fields):
    fields = {"samples": 1, "shadows": False} | fields
    return View(Viewpoint(look_at(eye, target), Camera(field_of_view=40), size), **fields)


def difference(first, second):
    return np.abs(first[..., :3].astype(int) - second[..., :3]).mean()


def dressed(material):
    """A ball that bobs and turns."""
    ball = Node(10, "Ball", 11, Shape(sphere(0.5, 8, 10), (PAINT,)), (0, 0.5, 0))
    idle = {(10, "translation", WHOLE): line((0, 0.5, 0), (0, 0.9, 0)), (10, "rotation", 1): line(0, 50)}
    return project_of(Node(11, "Top"), ball, materials=[material], clips={"Idle": idle})


def with_node(project, node, **fields):
    shot = project.shots[0]
    return project.with_shot(
        0, replace(shot, nodes=shot.nodes.with_node(replace(shot.nodes[node], **fields)))
    )


@cache
def revellers():
    return role_of(reveller())


@cache
def balls():
    return role(dressed(MAPPED))


def mixed(count=60, **fields):
    """Of two characters, each agent with a pose and a look of its own."""
    varied = {"phase_variation": 1, "tint_variation": 0.4, "size_variation": 0.2, "heading_variation": 90}
    return crowded([revellers(), balls()], count=count, spacing=1.4, **varied, **fields)


def test_an_agent_in_full_detail_is_the_character_posed_alone(renderers):
    alone, pose = dressed(MAPPED), Cue(0, (("Idle", 1.0),), loop=True, fade=0)
    crowd, node = crowded([balls()], count=1, crowd={"cues": (pose,)})
    placing = {"translation": (0.3, 0, 0), "rotation": (0, 40, 10), "scale": (-1.5, 1, 0.8)}
    alone, crowd = (
        with_node(alone, 11, **placing),
        with_node(crowd, node, **placing),
    )
    for renderer in renderers:
        for seen in view((2, 2, 4), full_detail=True), view((20, 20, 40), full_detail=True):
            first, second = (renderer.draw(at(project, 0.4), seen) for project in (alone, crowd))
            assert (first != first[0, 0]).any()
            assert (np.abs(first.astype(int) - second) > 2).any(2).sum() <= 2


def test_two_characters_never_get_each_others_vertices(renderers):
    """Each role alone, with the other's agents away, makes its own pixels of the whole."""
    project, node = mixed(12)
    agents, seen = project.shots[0].nodes.model(node).agents, view((0.1, 14, 3), transparent=True)
    for renderer in renderers:
        whole, parts = renderer.draw(at(project, 0.7), seen), []
        for number in 0, 1:
            only = change_crowd(project, 0, node, agents=replace(agents, present=agents.roles == number))
            parts.append(renderer.draw(at(only, 0.7), seen))
        assert all(part[..., 3].any() for part in parts)
        assert np.array_equal(whole[..., 3], parts[0][..., 3] | parts[1][..., 3])
        assert ((whole == parts[0]).all(2) | (whole == parts[1]).all(2)).all()


def test_culling_changes_no_pixel(renderers, monkeypatch):
    project, _ = mixed(200)
    seen = view((1, 2, 3), (6, 0, -4), shadows=True)

    def drawn():
        parade = Parade(at(project, 0.7), seen, GreenRoom())
        count = sum(len(run.agents) for run in parade.opaque + parade.tiny)
        return count, [renderer.draw(at(project, 0.7), seen) for renderer in renderers]

    (few, culled), plain = drawn(), Sight.of
    monkeypatch.setattr(Sight, "of", lambda *of: plain(*of)._replace(bounds=np.zeros((0, 4))))
    everyone, unculled = drawn()
    assert few < everyone / 2
    assert np.array_equal(culled, unculled)


def test_small_textures_and_rounds_change_no_pixel(renderers, monkeypatch):
    project, seen = mixed()[0], view((6, 5, 9), shadows=True, full_detail=True)
    roomy = [renderer.draw(at(project, 0.7), seen) for renderer in renderers]
    monkeypatch.setattr(skins, "MOST_ROWS", 1)
    monkeypatch.setattr(parades, "MOST_VERTICES", 3000)
    assert np.array_equal(roomy, [renderer.draw(at(project, 0.7), seen) for renderer in renderers])


@pytest.mark.parametrize("clip", ["Idle", "Greet"])
def test_a_far_crowd_keeps_its_cover_and_colour(renderers, clip):
    """In Greet, a parasol has grown from next to nothing."""
    project, _ = mixed(144, crowd={"cues": (Cue(0, ((clip, 1.0),), loop=True, fade=0, in_step=False),)})
    frame, triangles = at(project, 0.7), []
    for distance in 8, 16, 30, 60, 120:
        seen, means = view(np.array([0.4, 0.6, 0.7]) * distance, samples=4, transparent=True), []
        for in_full in False, True:
            # Whole agents are drawn larger, or the maps would blur their unseen sides in.
            ratio = max(distance / 30, 1) if in_full else 1
            picture = renderers[0].draw(frame, replace(seen, full_detail=in_full, pixel_ratio=ratio)) / 255
            cover = picture[..., 3:]
            means.append([cover.mean(), *(to_linear(picture[..., :3]) * cover).sum((0, 1)) / cover.sum()])
        assert means[0][0] == pytest.approx(means[1][0], rel=0.2)
        assert means[0][1:] == pytest.approx(means[1][1:], abs=0.05)
        parade = Parade(frame, seen, GreenRoom())
        runs = parade.opaque + parade.tiny
        triangles.append(parade.triangles(runs) / sum(len(run.agents) for run in runs))
    assert triangles == sorted(triangles, reverse=True)
    assert triangles[-1] <= 6


def test_levels_are_whole_meshes_and_are_made_once():
    levels = levels_of(revellers().actor)
    assert levels is levels_of(revellers().actor)
    for level in levels.every:
        for surface in level.mesh.surfaces:
            surface.check(0)
            assert surface.weights.sum(1) == pytest.approx(1, abs=1e-5)


def test_the_renderers_agree(renderers):
    ground = Environment(ground=True)
    project, node = mixed(project=project_of(Node(11, "Box", None, CUBE, (0, 0.5, 7)), environment=ground))
    near, far = (5, 3, 8), (14, 10, 24)
    views = [view(near, shadows=True), view(far, shadows=True), view(near, outlined=frozenset([node]))]
    views += [view(near, style=style) for style in (Style.FLAT, Style.WIREFRAME, Style.BOX)]
    for seen in views:
        assert difference(*(renderer.draw(at(project, 0.7), seen) for renderer in renderers)) < 3
    for mode in AlphaMode.MASK, AlphaMode.BLEND:
        veiled = role(dressed(replace(MAPPED, alpha_mode=mode, opacity=0.7)))
        frame = at(crowded([veiled, revellers()], count=30, spacing=1.4, tint_variation=0.5)[0])
        assert difference(*(renderer.draw(frame, view(near)) for renderer in renderers)) < 1


def test_what_hides_a_crowd_and_what_marks_it(renderers):
    project, node = mixed(9, project=project_of(FLOOR))
    seen = view((3, 6, 6), shadows=True)
    for renderer in renderers:
        shown, floor = (renderer.draw(at(one), seen) for one in (project, project_of(FLOOR)))
        assert np.array_equal(renderer.draw(at(with_node(project, node, visible=False)), seen), floor)
        assert np.array_equal(renderer.draw(at(project), replace(seen, only=frozenset([12]))), floor)
        bare = (
            renderer.draw(at(project), replace(seen, only=frozenset([node]), transparent=True))[..., 3] == 0
        )
        assert (shown[bare, 0] < 0.8 * floor[bare, 0]).sum() > 100, "its shadows"
        marked = replace(seen, outlined=frozenset([node]), outline_colour=(1.0, 0.0, 1.0))
        for style in None, Style.WIREFRAME, Style.BOX:
            picture = renderer.draw(at(with_node(project, node, options=Options(style=style))), marked)
            assert ((picture[..., 0] > 200) & (picture[..., 1] < 130) & (picture[..., 2] > 200)).sum() > 50


def test_a_tint_multiplies_the_colour(renderers):
    project, node = crowded([role(dressed(Material(base_colour=(0.8, 0.8, 0.8), unlit=True)))], count=1)
    agents = replace(project.shots[0].nodes.model(node).agents, tints=np.float32([[1, 0.5, 0.25]]))
    frame = at(change_crowd(project, 0, node, agents=agents))
    for renderer in renderers:
        for distance in 4, 40:
            middle = renderer.draw(frame, view((0, 0.8, distance), (0, 0.5, 0)))[60, 80, :3]
            assert to_linear(middle / 255) == pytest.approx([0.8, 0.4, 0.2], abs=0.01)


def test_a_film_without_a_camera_frames_its_crowd_and_can_ask_for_full_detail(renderers):
    project, _ = mixed()
    film = Film(project, Filming((160, 120), samples=1, shadows=False, transparent=True, full_detail=True))
    cover = film.picture(0, renderers[0])[..., 3] > 0
    assert cover.mean() > 0.05
    assert cover.sum() == cover[1:-1, 1:-1].sum()
    parade = Parade(*film.exposures(0)[0][:2], GreenRoom())
    assert parade.triangles(parade.opaque) == 30 * sum(
        one.actor.mesh.triangles for one in (revellers(), balls())
    )


def test_the_flipbook_tells_a_crowds_frames_apart_and_draws_them_the_same_again(renderers):
    film = EditionFilm(Edition(mixed(9)[0], 0, (80, 60), shadows=False))
    assert film.digest(3) == film.digest(3) != film.digest(9)
    first, other, again = (film.picture(number, renderers[0]) for number in (3, 9, 3))
    assert np.array_equal(first, again)
    assert not np.array_equal(first, other)
