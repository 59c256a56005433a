"""Tell logs, terminal sessions and commands from code."""

import re

_TRANSCRIPT_LANGUAGES = frozenset(
    {"console", "shell-session", "sh-session", "shellsession", "terminal", "log", "logs", "output"}
    | {"stdout", "stderr", "traceback", "pytb", "stacktrace", "pycon", "mermaid"}
)
_SHELLS = frozenset({"sh", "bash", "zsh", "fish", "shell", "powershell", "pwsh", "ps1", "cmd", "bat"})
_UNTAGGED = frozenset({"", "text", "txt", "plain", "plaintext", "none"})
_LINE_OPENING = 200  # characters that are looked at

_PROMPT = re.compile(
    r"(?:\([\w.-]+\) )?(?:[$%❯➜] +[\w./~]|[\w.-]+@[\w.-]+[: ][^$#%]*[$#%] |(?:PS )?[A-Z]:\\[^>]*>)"
    r"|>>> |In \[\d+\]:"
)
_CRASH = re.compile(
    r"Traceback \(most recent call last\)|panic: |goroutine \d+ \[|thread '.*' panicked|npm (?:ERR!|error)"
    r"|Exception in thread|error(?:\[\w+\]| TS\d+):|(?:Uncaught )?[\w.]*[a-z](?:Error|Exception): \w+ \w"
)
_LOG_LINE = re.compile(
    r"\[?\d{4}[-/]\d\d[-/]\d\d[T ]\d\d:|\[?\d\d:\d\d:\d\d|at \S.*:\d+\)?$|File \".*\", line \d"
    r"|\[?(?:TRACE|DEBUG|INFO|WARN|WARNING|ERROR|FATAL|FAIL|FAILED|PASS|PASSED)\b(?! *[=,(])"
    r"|(?i:error|warning|fatal): \S+ .*[^;,]$|\S+\.\w+:\d+[: ]|--- (?:FAIL|PASS)|={4,} |E {3}|[✓✔✗✖×] "
    r"|\d+ (?:passed|failed|passing|failing)"
)
_COMMAND = re.compile(
    r"(?:sudo|git|gh|cd|npm|npx|yarn|pnpm|pip3?|uv|poetry|python3?|pytest|cargo|go|make|docker|kubectl"
    r"|curl|brew|apt|apt-get|bundle|mvn|dotnet) +[\w.-]|\./\w"
)
_CODE = re.compile(r"\w[(\[]|[^=]=[^=]|[{};]$|:$|^</?\w|^(?:- )?[\w\"-]+: |^(?:import|from|return) |^@\w")
_SCRIPT = re.compile(r"#!|set -|(?:if|for|while|case|function) |\w+\(\) *\{|\w+=")


def is_transcript(language: str, lines: list[str]) -> bool:
    """Something that a program printed, with or without the commands that made it do so."""
    if language in _TRANSCRIPT_LANGUAGES:
        return True
    openings = _openings(lines)
    if "Coverage Diff" in openings[0]:  # a coverage bot's table, tagged `diff` for its colours
        return True
    if _PROMPT.match(openings[0]) or _CRASH.match(openings[0]):
        return True
    log_share = sum(1 for line in openings if _LOG_LINE.match(line)) / len(openings)
    if language in _UNTAGGED or language in _SHELLS:
        return log_share >= 0.3 or any(_PROMPT.match(line) or _CRASH.match(line) for line in openings)
    return log_share > 0.6


def is_commands(language: str, lines: list[str]) -> bool:
    """Lines to type at a prompt, as opposed to a script."""
    openings = _openings(lines)
    if language in _SHELLS:
        return not any(map(_SCRIPT.match, openings))
    return language in _UNTAGGED and all(_COMMAND.match(line) or line[0] == "#" for line in openings)


def is_prose(language: str, lines: list[str]) -> bool:
    """Sentences or a table, fenced only to keep their layout."""
    openings = _openings(lines)
    return language in _UNTAGGED and sum(1 for line in openings if _CODE.search(line)) < 0.3 * len(openings)


def _openings(lines: list[str]) -> list[str]:
    return [line[:_LINE_OPENING] for line in map(str.strip, lines) if line]
