"""Finds the tables in a grid: their headings, the titles above them, and what their columns hold."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import islice, zip_longest

from django.utils.translation import gettext as _

from games.sheets.reading import cells, dates, limits
from games.sheets.reading.asking import ask, brief
from games.sheets.reading.grids import Grid, Row, too_large
from games.sheets.reading.values import Choices, Question, Unreadable
from games.sheets.reading.vocabulary import Meaning, meaning_of, plain

TOP_ROWS = 30  # The first headings are looked for among these.
SAMPLE_ROWS = 60
BATCH_ROWS = 500
DISTINCT_VALUES = 1000  # Kept for each column, to tell what it holds.


@dataclass
class Table:
    """One set of headings, wherever in its sheet it is repeated."""

    grid: Grid
    row: int
    headings: list[str]
    above: Row  # The row over the headings, where a paper sheet has its names.
    sample: list[list[str]] = field(default_factory=list)
    values: list[dict[str, None]] = field(default_factory=list)  # Each column's different cells, in order.

    def note(self, rows: list[list[str]]) -> None:
        self.sample += rows[: SAMPLE_ROWS - len(self.sample)]
        width = max(map(len, [self.headings, *rows]))
        self.values += [{} for _column in range(self.width, width)]
        for column, texts in enumerate(zip_longest(*rows, fillvalue="")):
            if len(self.values[column]) < DISTINCT_VALUES:
                self.values[column].update(dict.fromkeys(texts))

    @property
    def width(self) -> int:
        return len(self.values)

    def heading(self, column: int) -> str:
        return self.headings[column] if column < len(self.headings) else ""

    def filled(self, column: int) -> list[str]:
        return [text for text in self.values[column] if not cells.is_blank(text)]

    def top(self, column: int) -> list[str]:
        """A column's first cells, repeats and all."""
        return [row[column] for row in self.sample if column < len(row) and not cells.is_blank(row[column])]


@dataclass
class Block:
    """The rows under one row of headings."""

    table: Table
    titles: list[Row]
    row: int
    last_row: int
    subtitles: list[str] = field(default_factory=list)  # The text between its rows of figures.


@lru_cache(maxsize=4096)
def is_value(text: str) -> bool:
    return cells.figure(text) is not None or bool(dates.readings(text))


def _is_word(text: str) -> bool:
    return not cells.is_blank(text) and not is_value(text)


def _is_label(text: str) -> bool:
    return bool(text.strip()) and not is_value(text)


def ask_headings(grid: Grid, choices: Choices) -> Question:
    """Which row has the sheet's first headings. The answer "0" is that none has."""
    top = list(islice((row for row in grid.rows() if any(row[1])), TOP_ROWS + SAMPLE_ROWS))
    merits = {row[0]: _merit(row[1], top[index + 1 :]) for index, row in enumerate(top[:TOP_ROWS])}
    best = max(merits.values(), default=0)
    # A later table may have more columns, so the first good row wins, or a better one beside it.
    guess = next((number for number, merit in merits.items() if merit >= max(2, best / 2)), 0)
    for number, texts in top[:TOP_ROWS]:
        if guess and number > guess:
            if any(map(is_value, texts)) and merits[number] <= merits[guess]:
                break
            guess = max(guess, number, key=merits.__getitem__)
    options = {str(n): f"{n}: {brief(', '.join(filter(None, texts)))}" for n, texts in top[:TOP_ROWS]}
    text = _("Which row has the headings?")
    return ask(choices, f"{grid.index}:headings", text, {"0": _("None"), **options}, guess=str(guess))


def _merit(texts: list[str], below: list[Row]) -> int:
    """How much a row looks like headings: it has known words, and labels that stand over numbers."""
    merit = 0
    is_turned = sum(bool(dates.readings(text)) for text in texts) > 1
    for column, text in enumerate(texts):
        under = (row[column] for _number, row in below if column < len(row))
        if _is_label(text):
            merit += (meaning_of(text) is not None) + any(map(is_value, under))
        elif is_turned and dates.readings(text):
            merit += not any(map(dates.readings, under))
        elif text.strip():
            merit -= 1
    return merit


class Finder:
    """Goes once through each grid, and holds the file to its limits."""

    def __init__(self) -> None:
        self._cells = 0
        self._tables: dict[tuple[object, ...], Table] = {}

    def blocks(self, grid: Grid, first_headings: int) -> list[Block]:
        rows = self._counted(grid)
        *titles, headings = islice(rows, first_headings)
        blocks = [self._block(grid, titles[-TOP_ROWS:], headings)]
        batch: list[list[str]] = []
        between: list[Row] = []  # The rows since the last one with figures.
        for row in rows:
            if not _has_figures(row[1]):
                if any(row[1]):
                    between = [*between[-TOP_ROWS:], row]
                continue
            start = _new_headings(blocks[-1].table, between, row[1]) if between and batch else None
            if start is not None or len(batch) == BATCH_ROWS:
                blocks[-1].table.note(batch)
                batch = []
            if start is not None:
                blocks.append(self._block(grid, between[:start], between[start]))
            elif between:
                blocks[-1].subtitles += [text for _number, texts in between for text in texts if text]
            between = []
            blocks[-1].last_row = row[0]
            if not is_summary_row(row[1]):
                batch.append(row[1])
        blocks[-1].table.note(batch)
        if between:
            blocks[-1].last_row = between[-1][0]
        return [block for block in blocks if block.table.sample]

    def _counted(self, grid: Grid) -> Iterator[Row]:
        for row in grid.rows():
            self._cells += len(row[1])
            if self._cells > limits.MOST_CELLS:
                raise Unreadable(too_large())
            yield row

    def _block(self, grid: Grid, titles: list[Row], headings: Row) -> Block:
        number, texts = headings
        above = next((row for row in reversed(titles) if any(row[1])), (max(1, number - 1), []))
        repeats = any(count > 1 for count in Counter(filter(None, map(meaning_of, texts))).values())
        key = (grid.index, *map(plain, texts + above[1] if repeats else texts))
        table = self._tables.setdefault(key, Table(grid, number, texts, above))
        if len(self._tables) > limits.MOST_TABLES:
            message = _("That file has more than %(most)d different rows of headings. Split it.")
            raise Unreadable(message % {"most": limits.MOST_TABLES})
        return Block(table, titles, number, number)


def _has_figures(texts: list[str]) -> bool:
    """A date alone doesn't count, since it may be the title of the next table."""
    return any(cells.figure(text) is not None for text in reversed(texts))


def is_summary_row(texts: list[str]) -> bool:
    """Whether a row starts by calling itself a total, and has no date to say otherwise."""
    for text in texts:
        if text:
            return cells.is_summary(text) and not any(map(dates.readings, texts))
    return False


def _new_headings(table: Table, between: list[Row], figures: list[str]) -> int | None:
    """Which of the rows between two rows of figures, if any, has headings for the second."""
    numeric = [column for column, text in enumerate(figures) if is_value(text)]
    known = {meaning_of(text) for text in table.headings} - {None, Meaning.IGNORED}
    merits = {}
    for index, (_number, texts) in enumerate(between):
        labelled = sum(_is_word(texts[column]) for column in numeric if column < len(texts))
        is_headings = labelled > len(numeric) / 2 and len({plain(text) for text in texts} - {""}) > 1
        has_known = not known or any(meaning_of(text) for text in texts)
        if is_headings and (has_known or labelled > 2) and not any(map(is_value, texts)):
            merits[index] = _merit(texts, [(0, figures)])
    return max(merits, key=merits.__getitem__, default=None)
