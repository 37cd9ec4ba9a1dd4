from contextlib import closing
from weakref import ref

from tweenery.render.gl import programs
from tweenery.render.gl.renderer import GlRenderer


def test_only_programs_that_have_long_been_unused_are_forgotten(monkeypatch):
    monkeypatch.setattr(programs, "_KEPT", 1)
    with closing(GlRenderer()) as renderer, renderer._context as context:
        shelf = programs.Programs(context)
        idle, *busy = (ref(shelf.get("soften", {"VARIANT": number})) for number in range(3))
        for _ in range(programs._IDLE_PICTURES + 1):
            assert idle() is not None
            assert [shelf.get("soften", {"VARIANT": number}) for number in (1, 2)] == [one() for one in busy]
            shelf.finish_picture()
        assert idle() is None
