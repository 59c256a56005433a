"""Failures that Assay can explain."""


class InputError(Exception):
    """A wrong call or unreadable input. The message names the cause and is safe to show."""


def failure_cause(error: BaseException) -> str:
    """Name an unforeseen error by its type and place. Its message could quote a secret."""
    place = ""
    trace = error.__traceback__
    while trace:
        module = trace.tb_frame.f_globals.get("__name__", "")
        if module.startswith("bot."):
            place = f" in {module}, line {trace.tb_lineno}"
        trace = trace.tb_next
    return type(error).__name__ + place


def analysis_failure(error: BaseException) -> str:
    """Why a report is incomplete, in words that are safe to show."""
    return f"the analysis failed: {failure_cause(error)}"
