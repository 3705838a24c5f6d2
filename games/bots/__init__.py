"""Bots: a seat's view goes in, and a legal move comes out."""

from games.bots import easy
from games.rules import Move, SeatView

LEVELS = ("easy",)


def choose(view: SeatView, level: str) -> Move:
    return easy.choose(view)
