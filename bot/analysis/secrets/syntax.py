"""The ways in which code, configuration and prose give a name its value."""

import re
from functools import cache

from msgspec import Struct

from bot.analysis.secrets.rulebook import rulebook
from bot.analysis.secrets.shapes import words_of

LONGEST_VALUE = 1000

# Each form starts where the name ends, and stops where the value starts.
_CLOSE = r"""(?:\\*["'`]|&quot;|\*\*)?[\])]?"""
_TYPE = r"""(?::[ ]?[&\w][\w\[\]<>.|?&' ]{0,30}?(?=[ ]?=)|[ ]+(?:As[ ])?[\[\]*]*(?:[Ss]tring|byte|str)|\[\w*\]|[ ]\{[\w; ]+\})?"""
_ASSIGNED = (
    rf"""{_CLOSE}{_TYPE}[ \t]*(?:=>|<-|(?:[:?+!]|\|\||\?\?)?={{1,3}}|:(?:\*\*)?|\|\||\?\?|\?:|[ ]or[ ])"""
)
_WRAPPED = r"""(?:(?:new[ ])?[\w.:\[\]]*(?:Secret\w{0,6}|[Ss]tring|[Bb]ytes?|from|Some|[Oo]f|[Ee]ncode|sensitive|Ptr|str)\(|[(\[]\s*)?"""
_FALLBACK = r"""[ ]?[\w.:$\[\]]+(?:\(["'][\w.:-]+["'],[ ]?(?:default[=:][ ]?)?|(?:[(\[]["'][\w.:-]+["'][)\]])?[ ](?:\|\||\?\?|\?:|or)[ ])"""
_PAIRED = rf"""{_CLOSE}(?:</\w+>|>)?[,{{\s]{{1,60}}
    (?:["']?(?:description|type|sensitive|nullable|noecho)\b[^\n]{{0,200}}\n\s{{0,60}}){{0,3}}
    (?:\\?["'])?(?:value|default|defaultvalue|parametervalue)(?:\\?["'])?[ ]*[:=][ ]*"""
_ELEMENT = r"""(?:["']?(?:[ ][\w:]+="[^"<>]{0,60}"){0,3}>|</(?:key|name|param-name)>)
    (?:\s{0,60}<(?:string|value|param-value)>)?\s{0,60}(?:<!\[CDATA\[)?"""
_QUOTED = rf"""(?:[bBrRuULNEf@]|u8)?(?P<quote>"{{3}}|'{{3}}|\\{{0,3}}["'`]|&quot;)
    (?P<value>(?:(?!(?P=quote))(?:\\.|.)){{1,{LONGEST_VALUE}}}+)(?P=quote)"""

_BEFORE_QUOTES = rf"""(?:
      {_ASSIGNED}(?:{_FALLBACK}|[ \t]*(?:\\?\r?\n\s{{0,60}})?{_WRAPPED})
    | (?i:{_PAIRED})
    | (?P<argument>\\?["'](?:\]?,\s{{0,60}}(?:default[=:][ ]?)?|\)[ ]\{{[ ]|\)\.(?:unwrap_or|orElse|getOrElse)\())
    | (?P<call>(?:\.equals)?\(\s{{0,60}}(?:\[\]byte\()?)
    | (?P<spaced>[ \t]+(?:is:?[ ]|to[ ])?)
)"""
_QUOTED_FORMS = _BEFORE_QUOTES + _QUOTED
_ELEMENT_FORM = rf"""{_ELEMENT}(?P<value>[^\s<>]{{1,{LONGEST_VALUE}}}?)(?:\]\]>)?\s{{0,60}}</"""
_BARE_FORMS = rf"""(?:
      :[ ]*[|>][-+]?\r?\n\s{{1,60}}
    | (?:\\?["']|\*\*|\])?[ \t]*(?P<sign>[:?]?=>?|:-(?![ ])|:(?:\*\*)?)[ \t]*
    | (?i:{_PAIRED})
    | (?P<spaced>[ \t]+(?P<verb>is:?[ ]|to[ ])?)
)(?P<value>[^\s"'`]\S{{4,{LONGEST_VALUE}}}+)(?P<rest>[^\n]{{0,3}})"""

_STARTS_LINE = r"""\s*(?:[-#;]\s*|(?:export|ENV|ARG|set|SET)\s+)?$"""
_TAKES_WORD = (
    r"""(?:^\s*|\b(?:ENV|ARG|[Ss]et[Ee]nv|setx|set(?:[ ]-\w+)?|login[ ]\S+|username[ ]\S+)\s+|(?:^|\s)--?)$"""
)
_INLINE_END = r"""["'`<]|\\[nr"]|;(?=[ ]?[\w ]+=|$|["'\\])|[&,](?=[\w.;-]+=)|[,;)}\]]+$|[,;)}\]]+(?=["'`])"""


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
    if match := _compiled(_QUOTED_FORMS).match(text, name_end):
        first_word = words_of(name.rpartition(".")[2])[:1]
        if match["call"] and not rulebook().words.fetching_verbs.isdisjoint(first_word):
            return None
        return Binding(*match.span("value"), quoted=True, loose=bool(match["argument"] or match["spaced"]))
    if match := _compiled(_ELEMENT_FORM).match(text, name_end) if "<" in before else None:
        return Binding(*match.span("value"), quoted=True)
    match = _compiled(_BARE_FORMS).match(text, name_end)
    return _bare(match, name, before) if match else None


def _bare(match: re.Match[str], name: str, before: str) -> Binding | None:
    start, end = match.span("value")
    value = match["value"]
    is_option = name.startswith("-")
    if match["spaced"] and not (match["verb"] or is_option or _compiled(_TAKES_WORD).search(before)):
        return None
    if before.endswith("${"):
        return Binding(start, start + len(value.partition("}")[0]), quoted=True)

    fills_line = not match["rest"].strip() or match["rest"].lstrip().startswith(("#", ";", "\\", "//"))
    if fills_line and _compiled(_STARTS_LINE).match(before):
        end = start + len(value.rstrip(",;"))
        return Binding(start, end, quoted=False, loose=bool(match["spaced"]) and not before.strip())
    if stop := _compiled(_INLINE_END).search(value):
        end, fills_line = start + stop.start(), True
    is_sentence = bool(match["verb"]) or (not fills_line and match["sign"] != "=" and not is_option)
    if is_sentence:
        end = start + len(match.string[start:end].rstrip(".,"))
    return Binding(start, end, quoted=False, loose=is_sentence)
