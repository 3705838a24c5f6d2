"""Works through the reviews that people have asked for, one round at a time."""

import asyncio
import logging

from games.bots.review import review_round
from games.live import database
from games.live.thinking import Thinkers
from games.models import Game
from games.services import reviews

logger = logging.getLogger(__name__)

ROUND_PATIENCE = 300  # Seconds. On a busy server this work comes last.


async def work_through(thinkers: Thinkers) -> None:
    while code := await database.run(reviews.claim):
        try:
            while task := await database.run(reviews.next_round, code):
                async with asyncio.timeout(ROUND_PATIENCE):
                    result = await thinkers.run(review_round, task.dealt, task.moves, totals=task.totals)
                await database.run(reviews.store, code, task.dealt.number, result)
        except database.OUTAGE:
            raise
        except Game.DoesNotExist:
            pass
        except Exception:
            logger.exception("The review of /games/%s/ failed, and will be tried again.", code)
