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
_ROUND_LABELS = (Meaning.ROUND, Meaning.CARDS)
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
    """`known` holds each column's meaning where its heading and cells settle it, whatever the layout."""

    def __init__(self, table: Table) -> None:
        self.table = table
        self.columns = range(table.width)
        self.filled = [table.filled(column) for column in self.columns]
        self.figures = [[n for n in map(cells.figure, texts) if n is not None] for texts in self.filled]
        self.known = [self._by_heading(column) for column in self.columns]
        self._find_date()
        self._find_cards()

    def _is_numeric(self, column: int) -> bool:
        """Whether at least half of its filled cells are figures."""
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
            if max(self.figures[column], default=0) > 1:  # A count, and not a yes or no.
                return Meaning.TRICKS if plain(heading) == "made" else None
            says = any(cells.was_made(text, yes_means=True) is not None for text in texts)
            return meaning if says else Meaning.IGNORED
        if meaning is Meaning.PLAYER and self._is_numeric(column) and not self._is_one_games_csv():
            return Meaning.IGNORED  # A count of players, or their numbers.
        if meaning is Meaning.TRICKS and not self.figures[column]:
            return Meaning.IGNORED
        return meaning

    def _is_one_games_csv(self) -> bool:
        """Whether this is a scoreboard's own download, in which a name may well be a number."""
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
        """The columns of figures, or of words, whose meaning isn't known."""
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

    def _has(self, *meanings: Meaning) -> int:
        """How many columns are known to have one of these meanings."""
        return sum(meaning in meanings for meaning in self.known)

    def kind(self) -> str | None:
        """The table's layout, or LEFT_OUT if it holds no games. The surest signs are tried first."""
        headings = self.table.headings
        if self.table.grid.hidden:
            return LEFT_OUT
        if exported.is_export(headings):
            return Kind.ROUNDS
        if sum(bool(dates.readings(heading)) for heading in headings) > 1:
            return Kind.TURNED
        if not self._has(Meaning.DATE) and not vocabulary.STANDINGS.isdisjoint(map(plain, headings)):
            return LEFT_OUT
        if self._names_before_scores() and not self._has(*_ROUND_LABELS):
            return Kind.WIDE
        if self._has_column_of_names() and self._has_figures_of_one_player():
            return self._kind_with_names_down()
        if self._has(Meaning.BID) + list(map(self._compound, self.columns)).count(Meaning.BID) > 1:
            return Kind.PAPER
        if len(self._unknown(numeric=True)) > 1 or self._has(Meaning.SCORE) > 1:
            return self._kind_with_players_across()
        return self._kind_with_a_column_missing()

    def _has_column_of_names(self) -> bool:
        if self._has(Meaning.PLAYER):
            return True
        scores = self._has(Meaning.SCORE) or self._has(Meaning.TOTAL)
        # Beside a single column of scores, any column of words will do.
        return scores == 1 and bool(self._unknown(numeric=False)) and not self._unknown(numeric=True)

    def _has_figures_of_one_player(self) -> bool:
        if self._has(Meaning.SCORE, Meaning.BID):
            return True
        unknown = len(self._unknown(numeric=True))
        return unknown == 1 or (unknown == 0 and self._has(Meaning.TOTAL) > 0)

    def _numbers_its_rounds(self) -> bool:
        """A column headed Round may number the games, unless there are cards or games beside it."""
        return bool(self._has(Meaning.ROUND) and self._has(Meaning.CARDS, Meaning.GAME))

    def _kind_with_names_down(self) -> Kind | None:
        in_rounds = self._has(*_ROUND_LABELS)
        if self._numbers_its_rounds() or (in_rounds and self._has(Meaning.BID, Meaning.TRICKS)):
            return Kind.ROUNDS
        return None if in_rounds or self._has(Meaning.BID) else Kind.LONG

    def _kind_with_players_across(self) -> Kind | None:
        if not self._has(*_ROUND_LABELS):
            return Kind.WIDE
        if not self._has(Meaning.DATE) or self._numbers_its_rounds():
            return Kind.PAPER
        days = self.table.top(self.known.index(Meaning.DATE))
        has_a_day_each = len(set(days)) == len(self.table.sample)
        return Kind.WIDE if has_a_day_each else None

    def _kind_with_a_column_missing(self) -> str | None:
        """It is better to name a layout, and then the column that it lacks, than to leave the table out."""
        if self._has(Meaning.BID):
            return Kind.ROUNDS
        if not self._has(Meaning.GAME):
            return LEFT_OUT
        if self._has(Meaning.PLAYER, *SCORES):
            return Kind.LONG
        may_be_games = (
            self._has(Meaning.DATE) and self._unknown(numeric=False) and self._unknown(numeric=True)
        )
        return None if may_be_games else LEFT_OUT

    def meanings(self, kind: Kind) -> list[Meaning | None]:
        """What each column means in this layout. If two claim a meaning that takes one, both are unclear."""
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
        """For the layout with a row for each player, and a date over each column of scores."""
        names = [c for c in self.columns if self.known[c] is Meaning.PLAYER] or self._unknown(numeric=False)
        guesses: list[Meaning | None] = [Meaning.IGNORED for _column in self.columns]
        for column in self._unknown(numeric=True):
            guesses[column] = None
        for column in names[:1]:
            guesses[column] = Meaning.PLAYER
        return [Meaning.SCORE if dates.readings(self.table.heading(c)) else guesses[c] for c in self.columns]

    def _in_pairs(self, names: list[int]) -> list[Meaning | None]:
        """For rows in which each name is followed by its score."""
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
        """SCORE if the column looks like the scores of whoever its heading names."""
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
