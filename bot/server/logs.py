"""Structured logs that cannot hold a secret, ours or a library's."""

import logging
import os
import sys

import structlog
from structlog.typing import EventDict, Processor, WrappedLogger

from bot.analysis.secrets import mask_text
from bot.model.errors import InputError, failure_cause


def configure_logging() -> None:
    name = os.environ.get("ASSAY_LOG_LEVEL", "").strip().upper() or "INFO"
    if name not in logging.getLevelNamesMapping():
        raise InputError("ASSAY_LOG_LEVEL must be debug, info, warning or error.")
    shared: list[Processor] = [
        structlog.contextvars.merge_contextvars,
        structlog.stdlib.add_log_level,
        structlog.processors.TimeStamper(fmt="iso"),
        _without_secrets,
    ]
    renderer: Processor = structlog.processors.JSONRenderer()
    if sys.stderr.isatty():
        renderer = structlog.dev.ConsoleRenderer(repr_native_str=True)
    formatter = structlog.stdlib.ProcessorFormatter
    handler = logging.StreamHandler()
    handler.setFormatter(
        formatter(processors=[formatter.remove_processors_meta, renderer], foreign_pre_chain=shared)
    )
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("bot").setLevel(name)
    # DBOS prints its own logs, tracebacks and all, unless its logger already has a handler.
    logging.getLogger("dbos").handlers = [handler]
    logging.getLogger("dbos").propagate = False
    structlog.configure(
        processors=[structlog.stdlib.filter_by_level, *shared, formatter.wrap_for_formatter],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )


def _without_secrets(logger: WrappedLogger, method: str, event: EventDict) -> EventDict:
    """An exception's message can quote what it choked on, so only its type and place are kept."""
    raised = event.pop("exc_info", None)
    error = raised[1] if isinstance(raised, tuple) else sys.exception() if raised is True else raised
    if isinstance(error, BaseException):
        event["error"] = str(error) if isinstance(error, InputError) else failure_cause(error)
    for key in ("event", "error"):
        if key in event and method not in ("info", "debug"):
            event[key] = mask_text(str(event[key]))
    return event
