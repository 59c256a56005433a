"""Keep users' text as text."""


def terminal_text(text: str) -> str:
    """Spell out control characters, line breaks and direction overrides."""
    if text.isprintable():
        return text
    return "".join(char if char.isprintable() else char.encode("unicode_escape").decode() for char in text)
