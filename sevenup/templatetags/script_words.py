from django import template

from sevenup import script_words

register = template.Library()
register.simple_tag(script_words.address, name="script_words_url")
