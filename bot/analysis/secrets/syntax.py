"""The ways in which code, configuration and prose give a name its value."""

import re
import string
from collections.abc import Iterator
from functools import cache

from msgspec import Struct

from bot.analysis.secrets.rulebook import rulebook
from bot.analysis.secrets.shapes import words_of

LONGEST_VALUE = 1000
NEIGHBOURHOOD = 120

# Each form starts where the name ends. They are compiled on first use, which takes milliseconds.
_CLOSE = r"""(?:\\*["'`]|&quot;|\*\*)?[\])]?"""
_TYPE = r"""(?:
      :[ ]?[&\w][\w\[\]<>.|?&' ]{0,30}?(?=[ ]?=)        # name: str =
    | [ ]+(?:As[ ])?[\[\]*]*(?:[Ss]tring|byte|str)      # name string =
    | \[\w*\] | [ ]\{[\w; ]+\}                          # name[] =, Name { get; } =
)?"""
_SIGN = r"""[ \t]*(?:=>|<-|(?:[:?+!]|\|\||\?\?)?={1,3}|:(?:\*\*)?|\|\||\?\?|\?:|[ ]or[ ]|\|)"""
_WRAPPER = r"""(?:
      (?:new[ ])?[\w.:\[\]]*
      (?:Secret\w{0,6}|[Ss]tring|[Bb]ytes?|from(?:hex)?|Some|[Oo]f|64(?:en|de)code|\(\)\.encode|sensitive|Ptr|str)\(
    | [\w.]+\(default=
    | [(\[]\s{0,60} | \{(?=["'][^\s"']+["']\})
)?"""
_FALLBACK = r"""[ ]?[\w.:$\[\]]+(?:
      \(["'][\w.:-]+["'],[ ]?(?:(?:default|fallback)[=:][ ]?)?            # getenv("A", …
    | (?:[(\[]["'][\w.:-]+["'][)\]])?[ ](?:\|\||\?\?|\?:|or)[ ]           # env.A || …
)"""
# The name is itself a value, and the secret follows under `value` or `default`.
_PAIRED = rf"""{_CLOSE}[:,{{\s]{{1,60}}(?i:
    (?:["']?(?:description|type|sensitive|nullable|noecho)\b[^\n]{{0,200}}\n\s{{0,60}}){{0,3}}
    (?:\\?["']|android:)?(?:default|parameter)?(?:value|default)(?:\\?["'])?[ ]*[:=][ ]*
)"""
_NEXT_ARGUMENT = r"""\\?["'](?:
      \]?,\s{0,60}(?:default[=:][ ]?)? | \)[ ]\{[ ]
    | \)\.(?:unwrap_or(?:_else)?|orElse|getOrElse|send_?[kK]eys|fill|type)\((?:\|_\|[ ])?
)"""
_STRING = rf"""(?:[bBrRuULNEf@]|u8|"(?=\\"))?(?P<quote>"{{3}}|'{{3}}|\\{{0,3}}["'`]|&quot;)
    (?P<value>(?:''(?=\w)|(?!(?P=quote))(?:\\.|.)){{1,{LONGEST_VALUE}}}+)(?P=quote)"""

_QUOTED = rf"""(?:
      {_PAIRED}
    | {_CLOSE}{_TYPE}{_SIGN}(?:{_FALLBACK}|[ \t]*(?:\\?\r?\n\s{{0,60}})?(?:(?:&|!!)\w+[ ])?{_WRAPPER})
    | (?P<argument>{_NEXT_ARGUMENT}|(?<=[A-Z]),[ ])
    | (?P<getter>\(\w*\)[^\n"'(]{{0,30}}\s{{1,60}}return[ ]|[ ]by[ ]lazy[ ]\{{[ ])
    | (?P<call>[({{]\s{{0,60}}{_WRAPPER})
    | (?P<spaced>[ \t]+(?:is:?[ ]|to[ ])?)
){_STRING}"""
_ELEMENT = rf"""(?:["']?(?:[ ][\w:]+="[^"<>]{{0,120}}"){{0,3}}>|</(?:key|name|param-name)>)
    (?:\s{{0,60}}<(?:string|[Vv]alue|param-value)>)?\s{{0,60}}(?:<!\[CDATA\[)?
    (?P<value>[^\s<>]{{1,{LONGEST_VALUE}}}?)(?:\]\]>)?\s{{0,60}}</"""
_BARE = rf"""(?:
      :[ ]*[|>][-+]?\r?\n\s{{1,60}}                      # a YAML block
    | {_PAIRED}
    | (?:\\?["']|\*\*|\])?[ \t]*(?P<sign>[:?]?=>?|:-(?![ ])|:(?!:)(?:\*\*)?|\|[ ])[ \t]*(?:(?:&|!!)\w+[ ])?
    | (?P<below>:[ ]*\r?\n[ ]{{1,60}}(?:-[ ])?|(?P<next_item>\r?\n[ ]{{0,60}}-[ ]))
    | (?P<spaced>[ \t]+(?P<verb>is:?[ ]|to[ ])?)
)(?P<value>[^\s"'`=]\S{{4,{LONGEST_VALUE}}}+)(?P<rest>[^\n]{{0,3}})"""

# What may come before the name.
_LINE_START = r"""\s*(?:[-#;]\s*|(?:export|ENV|ARG|set|SET)\s+)?$"""
_WORD_TAKER = r"""(?:^\s*|config[ ]set[ ]\S+|\b(?:
    ENV | ARG | [Ss]et[Ee]nv | setx | set(?:[ ]-\w+)? | \w+_header | (?:login|user|username)[ ]\S+
)\s+)$"""
_EARLIER_TARGETS = r"""\s*(?:(?:var|let|local|my)[ ])?\(?(?:[\w.$]+,[ ]?){1,3}$"""

# Where a value without quotes stops when it shares its line.
_INLINE_END = r"""["'`<]|\\[nr"]|;(?=[ ]?[\w ]+=|$|["'\\])|[&,](?=[\w.;-]+=)|[,;)}\]]+(?=["'`]|$)"""
_NEIGHBOUR = (
    r"""["'`](?P<quoted>[^\s"'`\\]{10,200})\\?["'`] | (?<=\s)(?P<bare>[^\s"'`]{10,200}?)[.,;]?(?=\s|$)"""
)
_OTHER_NAME = r"""(?<!\w)(?!(?i:default|value|text|content|data))\w+\\?["']?[ ]?(?:=>?|:)[ ]?\\?$"""
_LATER_ITEM = r""",[ ]?(?P<quote>["'])(?P<value>[^"'\n]{1,200})(?P=quote)"""


class Binding(Struct, frozen=True, gc=False):
    """Where a name's value stands."""

    start: int
    end: int
    quoted: bool
    loose: bool = False  # neighbours rather than an assignment, so the value must speak for itself


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.ASCII)


def binding_of(text: str, name: str, name_end: int, before: str) -> Binding | None:
    """`before` is the line up to the name."""
    if match := _compiled(_QUOTED).match(text, name_end):
        return _quoted(match, name, before)
    if match := _compiled(_ELEMENT).match(text, name_end) if "<" in before else None:
        return Binding(*match.span("value"), quoted=True)
    match = _compiled(_BARE).match(text, name_end)
    return _bare(match, name, before) if match else None


def neighbours_of(text: str, name_end: int) -> Iterator[Binding]:
    """For a syntax that is not known: what follows in the name's line, unless it has a name of its own."""
    rest = text[name_end : name_end + NEIGHBOURHOOD].partition("\n")[0]
    for match in _compiled(_NEIGHBOUR).finditer(rest):
        is_cut_off = match.end() == NEIGHBOURHOOD
        is_taken = match["quoted"] and _compiled(_OTHER_NAME).search(rest, 0, match.start())
        if not is_cut_off and not is_taken:
            start, end = match.span("quoted" if match["quoted"] else "bare")
            yield Binding(name_end + start, name_end + end, quoted=bool(match["quoted"]), loose=True)


def _quoted(match: re.Match[str], name: str, before: str) -> Binding | None:
    if match["call"] and not _is_setter(name):
        return None
    if match["argument"] and not (name.startswith("-") or name.isupper() or _is_first_of_pair(match, before)):
        return None
    if match["spaced"] and (name.lower() == "pass" or name.endswith(".")):
        return None
    link = match.string[match.start() : match.start("quote")]
    opening = before.rstrip(string.ascii_letters + " ")[-1:]
    if opening == match["quote"] and opening not in link and before.count(opening) % 2:
        return None  # in "Password: " + x + "…", that quote ends a string
    loose = bool(match["argument"] or match["getter"] or match["spaced"]) or link.rstrip().endswith("[")
    if before.rstrip().endswith(",") and _compiled(_EARLIER_TARGETS).match(before):
        for _ in range(before.count(",")):  # user, password = "a", "b"
            match = _compiled(_LATER_ITEM).match(match.string, match.end()) or match
    return Binding(*match.span("value"), quoted=True, loose=loose)


def _is_setter(name: str) -> bool:
    """`setPassword(…)` and `.password(…)`, unlike `getSecret(…)` and `password.encode(…)`."""
    words = words_of(name.removesuffix(".equals").rpartition(".")[2])
    lists = rulebook().words
    is_about_secret = bool(words) and words[-1].endswith(("key", "token", "secret", *lists.password_names))
    return is_about_secret and words[0] not in lists.fetching_verbs


def _is_first_of_pair(match: re.Match[str], before: str) -> bool:
    """Unlike the end of a sentence, an item of a list, or a value before an object's next key."""
    is_listed = before.endswith(('", "', "', '", '","')) and ".set(" not in before
    return not (is_listed or before.endswith(" ") or match.string.startswith(":", match.end()))


def _bare(match: re.Match[str], name: str, before: str) -> Binding | None:
    start, end = match.span("value")
    value = match["value"]
    is_option = name.startswith("-")
    if match["spaced"] and not (
        (match["verb"] and name.lower() != "pass") or is_option or _compiled(_WORD_TAKER).search(before)
    ):
        return None
    if match["next_item"] and not is_option:
        return None
    if match["sign"] == "| " and not before.startswith("|"):
        return None  # a pipe, not a table's row
    if before.endswith("${"):
        is_default = not value.startswith(("?", "+"))
        return Binding(start, start + len(value.partition("}")[0]), quoted=True) if is_default else None

    rest = match["rest"].strip()
    is_last = not rest or rest.startswith(("#", ";", "\\", "//", "|"))
    if match["below"]:
        return Binding(start, end, quoted=False, loose=True) if not rest and not value.endswith(":") else None
    if is_last and not is_option and _compiled(_LINE_START).match(before):
        end = start + len(value.rstrip(",;"))
        return Binding(start, end, quoted=False, loose=bool(match["spaced"]) and not before.isupper())
    if stop := _compiled(_INLINE_END).search(value):
        end, is_last = start + stop.start(), True
    is_sentence = bool(match["verb"]) or not (is_last or match["sign"] == "=" or is_option)
    if is_sentence:
        end = start + len(match.string[start:end].rstrip(".,"))
    is_neighbour = match["sign"] == "| " or (bool(match["spaced"]) and not is_option)
    return Binding(start, end, quoted=False, loose=is_sentence or is_neighbour)
