"""A HouseRules value in words."""

from django import template

from games.house import words
from games.rules import HouseRules

register = template.Library()

register.filter("rules_name", words.name_of)
register.filter("departures", words.departures)
register.filter("sentences", words.sentences)


@register.filter
def scoring_examples(house: HouseRules) -> list[tuple[int, int, int]]:
    """Each a bid, the tricks taken and the points."""
    return [(bid, tricks, house.points(bid=bid, tricks=tricks)) for bid, tricks in ((3, 3), (3, 1), (0, 0))]
