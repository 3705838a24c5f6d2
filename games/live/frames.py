"""What the server sends. docs/protocol.md describes each field."""

from collections.abc import Iterable
from typing import Any

from games import refusals, rules
from games.models import Game
from games.selectors import timing
from games.selectors.table import Said, Table

Frame = dict[str, Any]


def public_state(table: Table) -> Frame:
    """A watcher's state. Each seat's is this, with its own few fields laid over."""
    view = table.view(None)
    host, mover = table.host_seat, table.to_move
    state: Frame = {
        "type": "state",
        "version": table.version,
        "step": table.step,
        "phase": "lobby" if table.status == Game.Status.LOBBY else "playing" if table.in_play else "finished",
        "status": table.status,
        "you": None,
        "round": table.round_number,
        "rounds": len(table.house.hand_sizes),
        "cards": None,
        "dealer": None,
        "turn": mover and mover.position,
        "movers": [seat.position for seat in table.movers],
        "seconds_left": timing.seconds_left(table),
        "timed_out": table.timed_out,
        "idle": table.idle,
        "trump_card": None,
        "trump": None,
        "hand": [],
        "foreheads": [],
        "legal": [],
        "why_not": None,
        "trick": [],
        "winning": None,
        "last_trick": _last_trick(table),
        "last_round": _last_round(table),
        "seats": [
            {
                "name": seat.name,
                "bid": view.bids[seat.position] if view else None,
                "has_bid": bool(view and view.has_bid[seat.position]),
                "tricks": view.taken[seat.position] if view else 0,
                "score": score,
                "bot": seat.bot_level or None,
                "minded": seat.is_moved_by_bot and not (seat.bot_level or table.real_cards),
            }
            for seat, score in zip(table.seats, table.totals, strict=True)
        ],
        "host": host and host.position,
        "paused": table.paused,
        "coached": table.coached,
        "house": table.house,
        "real_cards": table.real_cards,
        "may_take_back": table.may_take_back,
        "take_back": _take_back(table),
        "watchers_allowed": table.watchers_allowed,
        "call_url": None,
        "rematch": table.rematch_code if table.watchers_allowed else None,
    }
    if view:
        state.update(cards=view.cards, dealer=view.dealer, trump_card=view.trump_card, trump=view.trump)
    if view and table.in_play:
        winning = rules.winning_play(view.trick, view.trump).seat if view.trick else None
        state.update(phase=view.phase.value, trick=_plays(view.trick), winning=winning)
    return state


def seat_state(table: Table, position: int, public: Frame) -> Frame:
    state = {**public, "you": position, "call_url": table.call_url or None, "rematch": table.rematch_code}
    if table.in_play and (view := table.view(position)):
        why_not = view.restriction and refusals.explain(view.restriction)
        state.update(hand=view.hand, legal=view.legal, why_not=why_not, foreheads=_plays(view.foreheads))
        if table.house.secret_bids:
            state["seats"] = [
                seat | {"bid": bid} for seat, bid in zip(public["seats"], view.bids, strict=True)
            ]
    return state


def talk(table: Table, said: Iterable[Said], *, fresh: bool) -> Frame:
    positions = {seat.user_id: seat.position for seat in table.seats}
    messages = [
        {
            "id": message.id,
            "kind": message.kind,
            "seat": positions.get(message.author_id),
            "name": message.name,
            "text": message.text,
            "target": message.target,
            "at": message.sent_at.isoformat(),
        }
        for message in said
    ]
    return {"type": "talk", "fresh": fresh, "messages": messages}


def presence(away: frozenset[int]) -> Frame:
    return {"type": "presence", "away": sorted(away)}


def error(refusal: refusals.Refusal) -> Frame:
    return {"type": "error", "code": refusal.code, "message": refusal.message}


def _plays(plays: Iterable[rules.Play]) -> list[Frame]:
    return [{"seat": play.seat, "card": play.card} for play in plays]


def _last_trick(table: Table) -> Frame | None:
    last = table.last_trick
    if last is None:
        return None
    return {
        "round": last.round_number,
        "number": last.number,
        "winner": last.trick.winner,
        "plays": _plays(last.trick.plays),
    }


def _take_back(table: Table) -> Frame | None:
    asked = table.take_back
    if asked is None or not table.in_play:
        return None
    return {
        "id": asked.id,
        "seat": asked.position,
        "move": "bid" if asked.is_bid else "card",
        "status": asked.status,
        "waiting_for": table.yet_to_agree,
    }


def _last_round(table: Table) -> Frame | None:
    if not table.sheet:
        return None
    last = table.sheet[-1]
    scores = [{"bid": score.bid, "tricks": score.tricks, "points": score.points} for score in last.scores]
    return {"round": last.number, "cards": last.cards, "seats": scores}
