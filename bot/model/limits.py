"""How much Assay reads. Whatever lies past a limit is reported as unread."""

MB = 1024 * 1024

MAX_FILE_BYTES = 100 * MB
MAX_CHANGE_BYTES = 300 * MB
MAX_FILES = 50_000
MAX_COMMITS = 5_000

# Whole files are wanted for code profiles and suggestions; their absence hides no secret.
MAX_WHOLE_FILE_BYTES = 500_000

# Before a branch began, for `Change.earlier_authors`. GitHub gives at most 100 in one query.
EARLIER_COMMITS = 100
