"""A HouseRules value in words."""

from django import template

from games.house import words

register = template.Library()

register.filter("rules_name", words.name_of)
register.filter("departures", words.departures)
register.filter("sentences", words.sentences)
