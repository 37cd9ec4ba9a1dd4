from dataclasses import replace

import numpy as np
import pytest

import tweenery
from tests.core.crowds.troupe import character, crowded, heights, role
from tweenery.edit import casting, cues, parcels
from tweenery.edit.clips import play_clip
from tweenery.edit.constraints import starting_path
from tweenery.edit.copying import duplicate, import_scene
from tweenery.edit.deleting import delete_nodes
from tweenery.edit.heroes import make_hero
from tweenery.edit.keys import set_values
from tweenery.edit.tree import add_node, change_nodes
from tweenery.errors import EditError
from tweenery.evaluate.crowds.cue_spans import cue_spans
from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.viewpoint import Viewpoint
from tweenery.formats import registry
from tweenery.modelling import cube
from tweenery.render.highlights import posed_vertices
from tweenery.render.picking import Picker
from tweenery.scene.animation import Channel
from tweenery.scene.crowds import Cue, Formation, Gait, March, Wave
from tweenery.scene.models import Camera, Shape
from tweenery.scene.nodes import Node
from tweenery.spatial import transforms


def cue(time, name=None, **fields):
    return Cue(time, ((name, 1.0),) if name else (), **fields)


def crowd_in(project, node):
    return project.shots[0].nodes.model(node)


def with_path(project):
    return add_node(project, 0, Node(0, "Path", model=starting_path(5))), project.next_id


def test_cues_are_added_changed_and_removed_and_one_that_nobody_heeds_is_refused():
    project, node = crowded(count=3)
    crowd = crowd_in(project, node)
    assert cues.listed(crowd, np.ones(3, bool)) is None
    last = cues.listed(crowd, np.arange(3) == 2)
    project = cues.add_cue(project, 0, node, cue(0, "Jump", agents=last, fade=0))
    project = cues.change_cue(project, 0, node, 0, time=1.0)
    assert heights(Evaluator(project).at(1.5).throngs[node]) == pytest.approx([1, 1, 10.5])
    assert crowd_in(cues.remove_cue(project, 0, node, 0), node) == crowd
    with pytest.raises(EditError, match="None of those agents has the clip 'Fly'"):
        cues.add_cue(project, 0, node, cue(0, "Fly"))
    with pytest.raises(EditError, match="no longer there"):
        cues.remove_cue(project, 0, node, 1)


def test_a_cue_is_shown_for_as_long_as_it_plays_and_spreads():
    wave, one = Wave((-1.0, 0.0, 0.0), 4.0), np.array([0], np.uint32)
    queue = (
        cue(0, "Jump", wave=wave),
        cue(1, "Spin", loop=True, fade=0),
        cue(5, "Jump", agents=one),
        cue(6),
        cue(7, "Spin", loop=True),
        cue(8, agents=one),
    )
    project, node = crowded(count=3, columns=3, crowd={"cues": queue})
    spans = [(0, 2, 0.5, 3), (2, 6, 0, 3), (5, 6, 0, 1), (6, 6, 0, 3), (7, np.inf, 0, 3), (8, 8, 0, 1)]
    assert cue_spans(crowd_in(project, node)) == spans
    assert heights(Evaluator(project).at(2.25).throngs[node])[0] == pytest.approx(20.25)


def test_a_new_crowd_suits_its_characters_and_its_ground():
    project = import_scene(character(), 0, character(name="Other"))
    floor = project.next_id
    project = add_node(project, 0, Node(0, "Floor", scale=(30, 1, 30)), cube())
    nodes = project.shots[0].nodes
    flag, other = (int(nodes.hierarchy.ids[nodes.names.index(name)]) for name in ("Flag", "Other"))
    found = casting.characters_among(project, 0, [flag, floor, other])
    assert [[nodes[top].name for top in tops] for tops in found] == [["Body"], ["Other"]]
    assert casting.ground_among(project, 0, [flag, floor, other], found) == floor
    roles, node = [casting.role_from(project, 0, tops) for tops in found], project.next_id
    project = casting.start_crowd(project, 0, [roles[0], replace(roles[1], scale=750.0)], floor, [other])
    crowd = crowd_in(project, node)
    assert [each.scale for each in crowd.roles] == pytest.approx([1, 1])
    assert (crowd.count, crowd.casting.spacing, crowd.march.speed) == (100, 1.2, 2)
    assert crowd.agents.places[:, 1] == pytest.approx(0.5)
    assert not project.shots[0].nodes[other].visible
    assert casting.role_from(project, 0, [other]) == roles[1]

    larger = crowd_in(casting.change_role(project, 0, node, 0, scale=1.5), node)
    assert (larger.casting.spacing, larger.march.speed) == (1.7, 2.5)
    assert crowd_in(casting.remove_role(project, 0, node, 0), node).agents.roles.max() == 0
    for count, message in (5000, "of 5,000 agents fit on that surface"), (10**6 + 1, "1 to 1,000,000 agents"):
        with pytest.raises(EditError, match=message):
            casting.change_casting(project, 0, node, count=count)

    project = casting.change_casting(delete_nodes(project, 0, [floor]), 0, node, tint_variation=1.0)
    assert crowd_in(project, node).targets == (None, None)
    assert np.array_equal(crowd_in(project, node).agents.places, crowd.agents.places)


def test_a_copy_keeps_its_path_only_where_that_path_is():
    project, path = with_path(tweenery.Project.empty())
    node, project = project.next_id, casting.start_crowd(project, 0, [role()], path)
    assert crowd_in(project, node).casting.formation is Formation.PATH
    parcel = parcels.wrap(Evaluator(project).at(0), [node])
    elsewhere = add_node(tweenery.Project.empty(), 0, Node(0, "With the path's id"))
    for home, wanted in (project, path), (elsewhere, None):
        pasted = parcels.paste(home, Evaluator(home).at(0), parcel, None, True)
        assert pasted.shots[0].nodes.models[-1].targets == (wanted, wanted)
    both = duplicate(project, 0, [path, node]).shots[0].nodes
    assert both.models[-1].march.target == both.hierarchy.ids[-2]


def test_the_nearest_agent_is_picked_and_a_box_takes_those_within_it():
    project, node = crowded(count=6, columns=3, spacing=3)
    viewpoint = Viewpoint(transforms.look_at((0, 0.5, 90), (0, 0.5, 0)), Camera(), (900, 900))

    def picker(project):
        return Picker(Evaluator(project).at(0), viewpoint)

    assert picker(project).at((450, 450)) == node
    assert picker(project).agent_at((450, 450)) == (node, 1)
    assert picker(cues.set_present(project, 0, node, 1, False)).agent_at((450, 450)) == (node, 4)
    assert picker(project).at(viewpoint.to_pixels((1.5, 0.5, 0))) is None
    assert np.flatnonzero(picker(project).agents_within(node, (460, 0), (900, 900))).tolist() == [2, 5]


@pytest.mark.parametrize("gait", Gait)
def test_a_hero_has_the_vertices_that_its_agent_had(gait, tmp_path):
    project, path = with_path(tweenery.Project.empty())
    project = project.with_shot(0, replace(project.shots[0], end=2.5))
    queue = (
        Cue(0.3, (("Spin", 1.0), ("Salute", 2.0)), in_step=False, wave=Wave((0.0, 0.0, 0.0), 9.0)),
        cue(0.5, "Jump", agents=np.array([1], np.uint32)),
    )
    varied = {f"{name}_variation": 0.3 for name in ("size", "tint", "speed", "phase")}
    march = March(gait, path, start=0.2)
    project, node = crowded(project=project, count=5, crowd={"cues": queue, "march": march}, **varied)
    project = change_nodes(project, 0, [node], lambda old: replace(old, rotation=(0, 30, 0), scale=(2, 1, 1)))
    for time in (0, 2) if gait is Gait.STAND else ():
        project = set_values(project, Evaluator(project).at(time), {Channel(node, "translation"): time}, True)
    after = make_hero(project, 0, node, 3)
    (shape,) = after.shots[0].nodes.carrying(Shape)
    old, new, agents = Evaluator(project), Evaluator(after), crowd_in(after, node).agents
    for time in np.arange(60) / 24:
        wanted = old.at(time).throngs[node].vertices(3)
        assert posed_vertices(new.at(time), shape) == pytest.approx(wanted, abs=0.03)  # It is 31 m tall.
    assert agents.present.tolist() == [True, True, True, False, True]
    material = after.materials[after.shots[0].nodes.model(shape).materials[0]]
    assert material.base_colour == pytest.approx(agents.tints[3] * role().actor.materials[0].base_colour)

    jumping = play_clip(after, 0, next(at for at, clip in after.clips.items() if clip.name == "Jump"))
    nodes = jumping.shots[0].nodes
    hat = int(nodes.hierarchy.ids[nodes.names.index("Hat")])
    assert Evaluator(jumping).at(0.5).value(hat, "translation")[1] == pytest.approx(10.5)
    assert jumping.shots[0].end == 2.5
    tweenery.save(after, tmp_path / "hero.tweenery")
    assert tweenery.load(tmp_path / "hero.tweenery") == after
    with pytest.raises(EditError, match="no longer in the crowd"):
        make_hero(after, 0, node, 3)


def test_a_crowd_that_can_only_walk_goes_ahead_in_formation():
    project = casting.start_crowd(tweenery.Project.empty(), 0, [role(idle=None)], None)
    (throng,) = Evaluator(project).at(1.5).throngs.values()
    assert throng.stride.places - throng.crowd.agents.places == pytest.approx(np.tile([0, 0, 3], (100, 1)))


@pytest.mark.parametrize(("clip", "gait"), [("Walk", Gait.AHEAD), ("Idle", Gait.STAND)])
def test_a_crowd_lines_up_behind_its_original(clip, gait):
    project = character()
    top = int(project.shots[0].nodes.hierarchy.ids[0])
    project = change_nodes(
        project, 0, [top], lambda old: replace(old, translation=(5, 0, 7), rotation=(0, 90, 0))
    )
    project = play_clip(project, 0, next(at for at, each in project.clips.items() if each.name == clip))
    node, roles = project.next_id, [casting.role_from(project, 0, [top])]
    project = casting.put_behind(casting.start_crowd(project, 0, roles, None, [top]), 0, node, [[top]])
    frame, crowd = Evaluator(project).at(0), crowd_in(project, node)
    places = transforms.apply(frame.matrix(node), crowd.agents.places)
    assert (places[:, 0].max(), places[:, 2].mean()) == pytest.approx((5 - 2 * crowd.casting.spacing, 7))
    assert frame.matrix(node)[:3, 2] == pytest.approx([1, 0, 0], abs=1e-6)
    assert frame.visible.all()
    assert crowd.march.gait is gait


def test_a_glb_holds_the_agents_unless_they_are_too_many(tmp_path):
    varied = {f"{name}_variation": 0.3 for name in ("size", "tint", "phase")}
    fields = {"march": March(Gait.AHEAD, start=0.2), "cues": (cue(0.3, "Spin", in_step=False),)}
    project, node = crowded(count=3, crowd=fields, **varied)
    project = change_nodes(project, 0, [node], lambda old: replace(old, rotation=(0, 30, 0)))
    project = cues.set_present(project.with_shot(0, replace(project.shots[0], end=1)), 0, node, 1, False)
    registry.write(project, tmp_path / "few.glb")
    loaded = tweenery.load(tmp_path / "few.glb")
    shapes, times = loaded.shots[0].nodes.carrying(Shape), np.arange(25) / 24
    assert len(loaded.listed_clips()) == 1
    for old, new in zip(Evaluator(project).over(times), Evaluator(loaded).over(times), strict=True):
        for agent, shape in zip((0, 2), shapes, strict=True):
            assert posed_vertices(new, shape) == pytest.approx(old.throngs[node].vertices(agent), abs=2e-3)

    (report,) = registry.write(casting.change_casting(project, 0, node, count=6000), tmp_path / "many.glb")
    assert "beyond about 5,000 agents" in report
    assert len(tweenery.load(tmp_path / "many.glb").shots[0].nodes) == 1


def test_clips_without_a_name_of_their_own_can_be_cued():
    project = character()
    clips = {
        at: replace(clip, name="" if clip.name == "Idle" else "Take") for at, clip in project.clips.items()
    }
    names = [motion.name for motion in role(replace(project, clips=clips)).actor.motions]
    assert names == ["Clip 1", "Take", "Take 3", "Take 4", "Take 5"]


def test_a_skinned_hero_stays_within_a_thousandth_of_its_height(corpus):
    fox, project = casting.role_from_file(tweenery.load(corpus / "gltf/Fox.glb")), tweenery.Project.empty()
    project, goal = add_node(project, 0, Node(0, "Goal", translation=(900, 0, 0))), project.next_id
    fields = {"march": March(Gait.SEEK, goal, 110), "cues": (cue(0.5, "Run", in_step=False),)}
    project = project.with_shot(0, replace(project.shots[0], end=2))
    project, node = crowded([fox], project, fields, count=4, spacing=200, speed_variation=0.2)
    after = make_hero(project, 0, node, 2)
    (shape,), times = after.shots[0].nodes.carrying(Shape), np.linspace(0, 2, 37)
    for old, new in zip(Evaluator(project).over(times), Evaluator(after).over(times), strict=True):
        assert np.abs(posed_vertices(new, shape) - old.throngs[node].vertices(2)).max() < 0.075
