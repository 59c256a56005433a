"""JSON documents."""

import re
from typing import Any

import msgspec

# JSON allows these unescaped, but a terminal would act on them: C1 controls and direction overrides.
_UNSAFE = "[\x7f-\x9f\u2028-\u202e\u2066-\u2069]"


def json_text(document: Any) -> str:
    text = msgspec.json.format(msgspec.json.encode(document), indent=2).decode() + "\n"
    if text.isascii() and "\x7f" not in text:
        return text
    return re.sub(_UNSAFE, lambda match: f"\\u{ord(match[0]):04x}", text)
