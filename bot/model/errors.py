"""Failures that Assay can explain."""


class InputError(Exception):
    """A wrong call or unreadable input. The message names the cause and is safe to show."""
