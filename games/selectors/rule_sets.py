"""The sets of like rules that a page of statistics can be shown for."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from django.utils.translation import gettext as _

from games import rules
from games.house.presets import PRESETS
from games.stats.totals import Totals

RULE_SETS_OFFERED = 20


@dataclass(frozen=True)
class RuleSet:
    house: rules.HouseRules

    @property
    def key(self) -> str:
        """For an address: the options that aren't standard."""
        standard = asdict(rules.STANDARD)
        changed = (f"{name}-{value}" for name, value in asdict(self.house).items() if value != standard[name])
        return ".".join(changed).lower() or "standard"

    @property
    def name(self) -> str:
        return next((str(p.name) for p in PRESETS if p.house.like == self.house), _("House rules"))


@dataclass(frozen=True)
class RuleSets:
    offered: list[RuleSet]
    chosen: RuleSet

    @property
    def are_all_standard(self) -> bool:
        return all(offered.house == rules.STANDARD for offered in self.offered)


def rule_sets(totals: Iterable[Totals], *, key: str = "") -> RuleSets:
    """The sets of rules that these totals hold.

    Standard rules come first, then the most played. An unknown key chooses the first.
    """
    played: Counter[rules.HouseRules] = Counter()
    for scores in (scores for each in totals for scores in each.all_scores):
        played[scores.house] += scores.played
    return most_played(played, first=rules.STANDARD, key=key)


def most_played(played: Counter[rules.HouseRules], *, first: rules.HouseRules, key: str) -> RuleSets:
    """The sets in order of their games, but with `first` ahead. `key` chooses one."""
    found = [RuleSet(house) for house in sorted(played, key=lambda house: (house != first, -played[house]))]
    chosen = next((each for each in found if each.key == key), found[0] if found else RuleSet(first))
    return RuleSets(found[:RULE_SETS_OFFERED], chosen)
