from bot.model.job import Job
from bot.server.review.services import Services


async def review(job: Job, services: Services, last_try: bool = False) -> None:
    raise NotImplementedError
