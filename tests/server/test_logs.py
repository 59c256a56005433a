import json
import subprocess
import sys

from tests import synthetic

PROGRAM = """
import logging, sys, structlog
from bot.server.logs import configure_logging
configure_logging()
structlog.contextvars.bind_contextvars(delivery="d-1", pull_request=7)
try:
    raise ValueError(sys.argv[1])
except ValueError as error:
    structlog.get_logger("bot.server").warning("run failed", exc_info=error)
    logging.getLogger("dbos").exception("a library choked on %s", sys.argv[2])
"""


def test_logs_name_the_delivery_but_quote_no_exception_or_token():
    password, token = synthetic.password(), synthetic.github_token()
    logged = subprocess.run(
        [sys.executable, "-c", PROGRAM, password, token], capture_output=True, text=True
    ).stderr
    lines = [json.loads(line) for line in logged.splitlines()]
    assert [(line["delivery"], line["pull_request"], line["error"]) for line in lines] == [
        ("d-1", 7, "ValueError")
    ] * 2
    assert password not in logged
    assert token not in logged
