"""Ratings, by openskill's Plackett-Luce model."""

from collections.abc import Sequence
from typing import NamedTuple

from openskill.models import PlackettLuce

_model = PlackettLuce()


class Skill(NamedTuple):
    mu: float = _model.mu
    sigma: float = _model.sigma

    @property
    def rating(self) -> int:
        """A cautious estimate, so that one lucky game doesn't top the board. A newcomer has 1000."""
        return round(1000 + 20 * (self.mu - 3 * self.sigma))


def after_game(skills: Sequence[Skill], places: Sequence[int]) -> list[Skill]:
    teams = [[_model.rating(skill.mu, skill.sigma)] for skill in skills]
    rated = _model.rate(teams, ranks=[float(place) for place in places])
    return [Skill(team[0].mu, team[0].sigma) for team in rated]
