"""A report for the terminal. Laid out by hand: importing a table library would cost a quarter of the run."""

from collections.abc import Iterator

from bot.model.report import Report
from bot.render import wording
from bot.render.commit_commands import commit_commands
from bot.render.escape import terminal_text

_RED, _YELLOW, _GREEN, _DIM, _BOLD = "1;31", "1;33", "1;32", "2", "1"
_STYLES = {
    **dict.fromkeys(("blocked", "incomplete", "block", "unread", "RED FLAG"), _RED),
    **dict.fromkeys(("attention", "warn", "out-of-context", "uncertain"), _YELLOW),
    "clean": _GREEN,
    "note": _DIM,
}
_MAX_PADDED_WIDTH = 90  # one long cell must not push every row aside


def terminal_report(report: Report, *, colour: bool) -> str:
    return _Layout(report, colour).text()


class _Layout:
    def __init__(self, report: Report, colour: bool) -> None:
        self.report = report
        self.colour = colour

    def text(self) -> str:
        sections = (self.verdict(), self.findings(), self.files(), self.extras(), self.groups())
        return "\n\n".join(filter(None, map("\n".join, sections))) + "\n"

    def styled(self, text: str, style: str | None = None) -> str:
        style = style or _STYLES.get(text.strip())
        return f"\x1b[{style}m{text}\x1b[0m" if self.colour and style else text

    def verdict(self) -> Iterator[str]:
        report = self.report
        subject = f"{wording.short(report.base)}..{wording.short(report.head)}" if report.head else "staged"
        yield f"Assay: {self.styled(report.verdict)}, {wording.headline(report)} ({subject})"
        if report.files:
            yield wording.overview(report)
        elif not (report.only or report.unscanned):
            yield "No files changed." if report.head else "Nothing is staged."

    def findings(self) -> Iterator[str]:
        for finding in self.report.findings:
            if finding.level == "note" and finding.kind == "red-flag" and not finding.allowed:
                continue  # the table has these
            places = map(wording.place_name, (wording.main_place(finding), *wording.other_places(finding)))
            identity = self.styled(terminal_text(f"[{finding.rule} {finding.fingerprint}]"), _DIM)
            yield f"{self.styled(finding.level.ljust(6))} {terminal_text(', '.join(places))}  {identity}"
            yield f"       {terminal_text(wording.explanation(finding))}"
        for gap in self.report.unscanned:
            yield f"{self.styled('unread')} {terminal_text(f'{gap.path}: {gap.reason}' if gap.path else gap.reason)}"

    def files(self) -> Iterator[str]:
        rows = [
            (terminal_text(file.path), label, terminal_text(signal), notes)
            for file, label, signal, notes in wording.ranked_files(self.report)
        ]
        if not rows:
            return
        heading = ("File", "Classification", "Signal", "Notes")
        widths = [
            min(_MAX_PADDED_WIDTH, max(map(len, column))) for column in zip(heading, *rows, strict=True)
        ]
        yield self.styled("  ".join(map(str.ljust, heading, widths)).rstrip(), _BOLD)
        for row in rows:
            path, label, signal, _ = map(str.ljust, row, widths)
            yield f"{path}  {self.styled(label)}  {signal}  {row[3]}"

    def extras(self) -> Iterator[str]:
        if suggestions := self.report.suggestions:
            yield f"{wording.suggestion_count(suggestions)}:"
            width = len(str(len(suggestions.items)))
            for number, item in enumerate(suggestions.items, 1):
                lines = f":{item.lines[0]}" if item.lines else ""
                place = f"{item.path}{lines}" if item.path else ""
                name = wording.snippet_name(item) if item.markdown_line or not place else ""
                details = "  ".join(filter(None, (name, place, item.reason, item.url)))
                yield terminal_text(
                    f"  {number:{width}}. {item.patch_class:5} {item.similarity:4.0%}  {details}"
                )
        for file, text in wording.code_patterns(self.report):
            yield terminal_text(f"{file.path}: {text}")
        yield from map(terminal_text, self.report.remarks)

    def groups(self) -> Iterator[str]:
        report = self.report
        if report.head is None and (commands := commit_commands(report)):
            yield self.styled("To commit group by group, leaving any other file staged, paste:", _BOLD)
            yield commands
        elif report.split_advised:
            yield self.styled("This could be split into separate changes:", _BOLD)
            for group in report.groups:
                yield terminal_text(f"  {group.message}: {', '.join(group.files)}")
