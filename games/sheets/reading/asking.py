"""Puts a person's answers in the place of guesses."""

from collections.abc import Iterable, Mapping

from django_stubs_ext import StrOrPromise

from games.sheets.reading.values import Choices, Question
from sevenup.text import tidy

EXAMPLES = 3
EXAMPLE_LENGTH = 40


def ask(
    choices: Choices,
    key: str,
    text: str,
    options: Mapping[str, StrOrPromise],
    *,
    guess: str | None,
    examples: Iterable[str] = (),
) -> Question:
    """An answer that is no longer among the options is passed over."""
    given = choices.answers.get(key)
    return Question(
        key=key,
        text=text,
        options=tuple((str(value), str(label)) for value, label in options.items()),
        answer=given if given in options else guess,
        examples=tuple(brief(example) for example in list(examples)[:EXAMPLES]),
    )


def brief(text: str) -> str:
    text = tidy(text[: 10 * EXAMPLE_LENGTH])
    return text if len(text) <= EXAMPLE_LENGTH else text[: EXAMPLE_LENGTH - 1] + "…"
