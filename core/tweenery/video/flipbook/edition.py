"""What a flipbook is of: one version of a project, as one view shows it."""

from dataclasses import dataclass, replace

from tweenery.evaluate.evaluator import Evaluator
from tweenery.evaluate.frame import Frame
from tweenery.evaluate.orbit import Orbit
from tweenery.render.framing import automatic_orbit
from tweenery.render.renderer import Renderer
from tweenery.render.view import View
from tweenery.scene.nodes import Style
from tweenery.scene.project import Project
from tweenery.values import Value
from tweenery.video.film import Film, Filming
from tweenery.video.flipbook.digests import Digest, Digests


@dataclass(frozen=True, eq=False)
class Edition(Value):
    project: Project
    shot: int | None
    """Its frames are numbered as on the time slider: n is at n / fps of shot time. None is the whole film."""
    size: tuple[int, int]
    """In the view's pixels, each of which is `pixel_ratio` of the picture's."""
    pixel_ratio: float = 1.0
    style: Style = Style.TEXTURED
    shadows: bool = True
    stepped: bool = False
    transparent: bool = False


class EditionFilm(Film):
    """It compiles and reads only what differs from an `earlier` one."""

    def __init__(self, edition: Edition, earlier: "EditionFilm | None" = None) -> None:
        project = edition.project
        evaluator = Evaluator(project) if earlier is None else earlier._evaluator.updated(project)
        filming = Filming(
            edition.size, shadows=edition.shadows, shot=edition.shot, transparent=edition.transparent
        )
        super().__init__(project, filming, evaluator.in_steps(edition.stepped))
        self._edition = edition
        self._digests: Digests = Digests(project, None if earlier is None else earlier._digests)

    def digest(self, number: int) -> Digest:
        return self._digests.of(self.exposures(number))

    def enlargement(self, renderer: Renderer) -> int:
        """A view has the samples that its renderer has."""
        return 1

    def _moments(self, number: int) -> list[tuple[int, float, float]]:
        """Without rounding errors, so that trimming one shot spares the pictures of the later ones."""
        if self._edition.shot is not None:
            return [(self._edition.shot, float(number / self.fps), 1.0)]
        return [(shot, self._snapped(time), weight) for shot, time, weight in super()._moments(number)]

    def _snapped(self, time: float) -> float:
        nearest = float(round(time * self.fps) / self.fps)
        return nearest if abs(nearest - time) < 1e-9 else time

    def _view(self, frame: Frame, camera: int | None) -> View:
        edition = self._edition
        return replace(super()._view(frame, camera), style=edition.style, pixel_ratio=edition.pixel_ratio)

    def _automatic_orbit(self, shot: int) -> Orbit:
        """That of an export: neither steps nor the rounding of the view's sides move it."""
        return automatic_orbit(
            self._evaluator.in_steps(False), shot, self.project.size[0] / self.project.size[1]
        )
