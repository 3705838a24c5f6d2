"""Works through the reviews that people have asked for, one round at a time."""

import asyncio
import logging
from contextlib import suppress

from django.db import connection

from games import jobs
from games.bots import worker
from games.bots.review import review_round
from games.live import database
from games.live.thinking import Thinkers
from games.models import Game, Review
from games.services import reviews

logger = logging.getLogger(__name__)

ROUND_PATIENCE = 300  # Seconds. On a busy server this work comes last.


@jobs.task(reviews.JOB, tries=4)
def review_game(*, code: str) -> None:
    """Reviews the rounds that are left, in a process of the lowest priority that ends with the job."""
    engine = worker.at_lowest_priority()
    with engine, suppress(Game.DoesNotExist, Review.DoesNotExist):  # A deleted game needs no review.
        while task := reviews.next_round(code):
            if not connection.in_atomic_block:
                connection.close()  # PostgreSQL's pool can use it meanwhile.
            standing = {"totals": task.totals, "final_round": task.final_round}
            thinking = engine.apply_async(review_round, (task.dealt, task.moves), standing)
            reviews.store(code, task.dealt.number, thinking.get(ROUND_PATIENCE))


async def work_through(thinkers: Thinkers) -> None:
    """Does the waiting reviews on the caller's own workers. The server uses `review_game` instead."""
    while code := await database.run(reviews.claim):
        try:
            while task := await database.run(reviews.next_round, code):
                async with asyncio.timeout(ROUND_PATIENCE):
                    result = await thinkers.run(
                        review_round, task.dealt, task.moves, totals=task.totals, final_round=task.final_round
                    )
                await database.run(reviews.store, code, task.dealt.number, result)
        except database.OUTAGE:
            raise
        except Game.DoesNotExist:
            pass
        except Exception:
            logger.exception("The review of /games/%s/ failed, and will be tried again.", code)
