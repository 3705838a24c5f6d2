"""Guesses a table's layout and what each column means. None stands for unclear."""

import re
from collections import Counter
from itertools import groupby, pairwise
from statistics import median

from games.sheets.reading import cells, dates, exported, vocabulary
from games.sheets.reading.tables import Table
from games.sheets.reading.values import Kind
from games.sheets.reading.vocabulary import Meaning, meaning_of, name_and_meaning, plain

LEFT_OUT = "none"
SCORES = (Meaning.SCORE, Meaning.TOTAL)
PER_PLAYER = (Meaning.BID, Meaning.TRICKS, Meaning.MADE, Meaning.MISSED, *SCORES)
_WHEN = (Meaning.DATE, Meaning.TIME, Meaning.GAME)
_PEOPLE = (Meaning.PLAYER, Meaning.MARKS, Meaning.BOT, Meaning.RULES)
MEANINGS = {
    Kind.WIDE: (*_WHEN, Meaning.SCORE, Meaning.PLAYER),
    Kind.TURNED: (Meaning.PLAYER, Meaning.SCORE),
    Kind.LONG: (*_WHEN, *_PEOPLE, Meaning.SCORE),
    Kind.ROUNDS: (*_WHEN, *_PEOPLE, Meaning.ROUND, Meaning.CARDS, *PER_PLAYER, Meaning.LENGTH),
    Kind.PAPER: (*_WHEN, Meaning.ROUND, Meaning.CARDS, *PER_PLAYER),
}
SHORTENED = re.compile(r":\s*\d+\D+(\d\d?)\D*$")  # As in "Shortened game: 3 of 13 rounds".
SEAT_NUMBER = re.compile(r"\b(?:p|player|jugador|joueur|spieler) ?\d+|\d+(?:st|nd|rd|th)?")


class Guesser:
    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns = range(table.width)
        self.filled = [table.filled(column) for column in self.columns]
        self.figures = [[n for n in map(cells.figure, texts) if n is not None] for texts in self.filled]
        self.known = [self._by_heading(column) for column in self.columns]
        self._find_date()
        self._find_cards()

    def _is_numeric(self, column: int) -> bool:
        return 0 < len(self.filled[column]) <= 2 * len(self.figures[column])

    def _mostly_dates(self, column: int) -> bool:
        return 2 * sum(bool(dates.readings(text)) for text in self.filled[column]) > len(self.filled[column])

    def _by_heading(self, column: int) -> Meaning | None:
        """What the heading says, unless the cells say otherwise."""
        heading, texts = self.table.heading(column), self.filled[column]
        meaning = meaning_of(heading)
        if not texts:
            return Meaning.IGNORED
        if plain(heading) == "note" and all(map(SHORTENED.search, texts)):
            return Meaning.LENGTH
        if meaning in (Meaning.MADE, Meaning.MISSED):
            if max(self.figures[column], default=0) > 1:
                return Meaning.TRICKS if plain(heading) == "made" else None
            says = any(cells.was_made(text, yes_means=True) is not None for text in texts)
            return meaning if says else Meaning.IGNORED
        if meaning is Meaning.PLAYER and self._is_numeric(column) and not self._is_ours():
            return Meaning.IGNORED  # A count of players, or their numbers.
        if meaning is Meaning.TRICKS and not self.figures[column]:
            return Meaning.IGNORED
        return meaning

    def _is_ours(self) -> bool:
        return {"player", "taken", "points", "total"} <= set(map(plain, self.table.headings))

    def _find_date(self) -> None:
        """Cells that are dates count for more than a heading such as Day, which may stand over weekdays."""
        dated = [c for c in self.columns if self._mostly_dates(c) and self.known[c] not in SCORES]
        named = [c for c in self.columns if self.known[c] is Meaning.DATE]
        if dated:
            best = next((c for c in dated if c in named), dated[0])
            for column in {*dated, *named}:
                self.known[column] = Meaning.DATE if column == best else Meaning.IGNORED

    def _find_cards(self) -> None:
        """A column headed Hand or Round that counts down is the size of the hand."""
        if Meaning.ROUND in self.known and Meaning.CARDS not in self.known:
            column = self.known.index(Meaning.ROUND)
            steps = [n for n, _run in groupby(map(cells.figure, self.table.top(column))) if n is not None]
            if any(before > 2 and after == before - 1 for before, after in pairwise(steps)):
                self.known[column] = Meaning.CARDS

    def _unknown(self, *, numeric: bool) -> list[int]:
        return [c for c in self.columns if self.known[c] is None and self._is_numeric(c) == numeric]

    def _compound(self, column: int) -> Meaning | None:
        """The meaning in a heading such as "Mum bid"."""
        split = name_and_meaning(self.table.heading(column)) if self.known[column] is None else None
        return split[1] if split else None

    def _names_before_scores(self) -> list[int]:
        """The columns of names, under headings such as "Player 1, Score 1, Player 2, Score 2"."""
        found = [
            column
            for column, following in pairwise(self.columns)
            if self.filled[column]
            and not any(text.strip()[0].isdigit() for text in self.filled[column])
            and not self._is_numeric(column)
            and meaning_of(self.table.heading(column)) not in (Meaning.DATE, *PER_PLAYER)
            and meaning_of(SEAT_NUMBER.sub(" ", plain(self.table.heading(following)))) in SCORES
        ]
        return found if len(found) > 1 else []

    def kind(self) -> str | None:
        has = Counter(self.known)
        compound = Counter(map(self._compound, self.columns))
        has_scores = has[Meaning.SCORE] or has[Meaning.TOTAL]
        in_rounds = has[Meaning.ROUND] or has[Meaning.CARDS]
        if self.table.grid.hidden:
            return LEFT_OUT
        if exported.is_export(self.table.headings):
            return Kind.ROUNDS
        if sum(bool(dates.readings(heading)) for heading in self.table.headings) > 1:
            return Kind.TURNED
        if not has[Meaning.DATE] and not vocabulary.STANDINGS.isdisjoint(map(plain, self.table.headings)):
            return LEFT_OUT
        if self._names_before_scores() and not in_rounds:
            return Kind.WIDE
        unknown = len(self._unknown(numeric=True))
        has_names = has[Meaning.PLAYER] or (has_scores == 1 and self._unknown(numeric=False) and not unknown)
        if has_names and (
            has[Meaning.SCORE] or has[Meaning.BID] or (unknown < 2 and (unknown or has_scores))
        ):
            if in_rounds and (has[Meaning.BID] or has[Meaning.TRICKS]):
                return Kind.ROUNDS
            if has[Meaning.ROUND] and (has[Meaning.CARDS] or has[Meaning.GAME]):
                return Kind.ROUNDS
            return None if in_rounds or has[Meaning.BID] else Kind.LONG
        if has[Meaning.BID] + compound[Meaning.BID] > 1:
            return Kind.PAPER
        if unknown < 2 and has[Meaning.SCORE] < 2:
            # With a needed column missing, it is better to say which than to leave the table out.
            if has[Meaning.BID]:
                return Kind.ROUNDS
            if has[Meaning.GAME] and (has_scores or has_names):
                return Kind.LONG
            may_be_a_list = has[Meaning.DATE] and has[Meaning.GAME] and self._unknown(numeric=False)
            return None if may_be_a_list and unknown else LEFT_OUT
        if not in_rounds:
            return Kind.WIDE
        if not has[Meaning.DATE] or (has[Meaning.ROUND] and (has[Meaning.CARDS] or has[Meaning.GAME])):
            return Kind.PAPER
        days = self.table.top(self.known.index(Meaning.DATE))
        return Kind.WIDE if len(set(days)) == len(self.table.sample) else None

    def meanings(self, kind: Kind) -> list[Meaning | None]:
        if kind is Kind.TURNED:
            return self._turned()
        guesses: list[Meaning | None]
        if exported.is_export(self.table.headings):
            guesses = [
                exported.HEADINGS.get(plain(self.table.heading(c)), Meaning.IGNORED) for c in self.columns
            ]
        elif kind is Kind.WIDE and (names := self._names_before_scores()):
            return self._in_pairs(names)
        elif kind in (Kind.WIDE, Kind.PAPER):
            guesses = self._across(kind)
        else:
            guesses = self._down(kind)
        guesses = [m if m is None or m in MEANINGS[kind] else Meaning.IGNORED for m in guesses]
        shared = PER_PLAYER if kind in (Kind.WIDE, Kind.PAPER) else ()
        rivals = {m for m in guesses if guesses.count(m) > 1} - {Meaning.IGNORED, *shared}
        return [None if meaning in rivals else meaning for meaning in guesses]

    def _turned(self) -> list[Meaning | None]:
        names = [c for c in self.columns if self.known[c] is Meaning.PLAYER] or self._unknown(numeric=False)
        guesses: list[Meaning | None] = [Meaning.IGNORED for _column in self.columns]
        for column in self._unknown(numeric=True):
            guesses[column] = None
        for column in names[:1]:
            guesses[column] = Meaning.PLAYER
        return [Meaning.SCORE if dates.readings(self.table.heading(c)) else guesses[c] for c in self.columns]

    def _in_pairs(self, names: list[int]) -> list[Meaning | None]:
        guesses: list[Meaning | None] = [m if m in _WHEN else Meaning.IGNORED for m in self.known]
        for column in self._unknown(numeric=True):
            guesses[column] = None
        for column in names:
            guesses[column : column + 2] = Meaning.PLAYER, Meaning.SCORE
        return guesses

    def _down(self, kind: Kind) -> list[Meaning | None]:
        """For layouts with a column of names. An unknown column matters only if a needed one is missing."""
        guesses = list(self.known)
        if kind is Kind.LONG:
            for stand_in, meaning in ((Meaning.TOTAL, Meaning.SCORE), (Meaning.ROUND, Meaning.GAME)):
                if meaning not in guesses:
                    guesses = [meaning if guess is stand_in else guess for guess in guesses]
        words, numbers = self._unknown(numeric=False), self._unknown(numeric=True)
        has_names = Meaning.PLAYER in guesses
        has_figures = any(meaning in guesses for meaning in SCORES)
        if kind is Kind.ROUNDS:
            has_outcome = not {Meaning.TRICKS, Meaning.MADE, Meaning.MISSED}.isdisjoint(guesses)
            has_figures = has_figures and has_outcome and Meaning.BID in guesses
        for column in words:
            guesses[column] = Meaning.IGNORED if has_names else Meaning.PLAYER
        for column in numbers:
            # Figures with no heading may have been pushed along by a comma in a name.
            guesses[column] = Meaning.IGNORED if has_figures and column < len(self.table.headings) else None
        return guesses

    def _across(self, kind: Kind) -> list[Meaning | None]:
        """For layouts with the players side by side."""
        guesses = [self.known[column] or self._compound(column) for column in self.columns]
        counts = Counter(guesses)
        for column, guess in enumerate(guesses):
            if self.known[column] is None and (guess not in PER_PLAYER or counts[guess] < 2):
                guesses[column] = self._player_or_not(column)
            elif guess in PER_PLAYER and counts[guess] < 2:
                guesses[column] = Meaning.IGNORED  # One Total among the players is the row's sum.
            elif guess is Meaning.PLAYER:
                guesses[column] = Meaning.IGNORED
            elif guess is Meaning.TOTAL and kind is Kind.WIDE and not counts[Meaning.SCORE]:
                guesses[column] = Meaning.IGNORED if self._is_about_another(column) else Meaning.SCORE
        if kind is Kind.PAPER and counts[Meaning.BID] > 1 and any(counts[score] > 1 for score in SCORES):
            for column in self._unknown(numeric=True):
                if guesses[column] is Meaning.SCORE and not self._compound(column):
                    guesses[column] = None
        return guesses

    def _player_or_not(self, column: int) -> Meaning | None:
        heading, figures = self.table.heading(column), self.figures[column]
        if not figures:
            return Meaning.IGNORED
        top = [cells.figure(text) for text in self.table.top(column)]
        counts_up = len(top) > 2 and all(a is not None and b == a + 1 for a, b in pairwise(top))
        if not heading.strip():
            return Meaning.IGNORED if counts_up else None
        if split := name_and_meaning(heading):
            return Meaning.IGNORED if self._is_about_another(column) or meaning_of(split[0]) else None
        if counts_up or not self._is_numeric(column) or self._is_unlike_scores(column):
            return None
        return Meaning.SCORE

    def _is_about_another(self, column: int) -> bool:
        """Whether a heading such as "Mum total" names someone who has a column of their own."""
        split = name_and_meaning(self.table.heading(column))
        return split is not None and plain(split[0]) in map(plain, self.table.headings)

    def _is_unlike_scores(self, column: int) -> bool:
        """Whether a column is of another size than its neighbours, or is worked out from them."""
        others = [c for c in self._unknown(numeric=True) if c != column]
        if len(others) < 2:
            return False
        rows = [
            (own, [n for c in others if c < len(row) and (n := cells.figure(row[c])) is not None])
            for row in self.table.sample
            if column < len(row) and (own := cells.figure(row[column])) is not None
        ]
        if rows and all(own == sum(rest) and len(rest) > 2 for own, rest in rows):
            return True
        if plain(self.table.heading(column)) in vocabulary.EXTREMES:
            return bool(rows) and all(rest and own in (min(rest), max(rest)) for own, rest in rows)
        size = median(map(abs, self.figures[column]))
        usual = median(median(map(abs, self.figures[c])) for c in others)
        return usual >= 20 and not usual / 4 <= size <= usual * 4
