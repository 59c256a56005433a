"""Random strings that fit a rule's pattern."""

import random
import string
from re import _constants as codes
from re import _parser as parser

CATEGORIES = {
    codes.CATEGORY_DIGIT: string.digits,
    codes.CATEGORY_WORD: string.ascii_letters + string.digits + "_",
    codes.CATEGORY_SPACE: " ",
    codes.CATEGORY_NOT_SPACE: string.ascii_letters + string.digits,
}


def specimen(pattern, seed=0):
    return _expand(parser.parse(pattern), random.Random(f"{pattern} {seed}"))


def _expand(nodes, chooser):
    return "".join(_expand_node(code, argument, chooser) for code, argument in nodes)


def _expand_node(code, argument, chooser):
    match code:
        case codes.LITERAL:
            return chr(argument)
        case codes.IN:
            return chooser.choice(_alphabet(argument))
        case codes.BRANCH:
            return _expand(chooser.choice(argument[1]), chooser)
        case codes.SUBPATTERN:
            return _expand(argument[3], chooser)
        case codes.MAX_REPEAT:
            least, most, item = argument
            count = chooser.randint(least, min(most, least + 8))
            return "".join(_expand(item, chooser) for _ in range(count))
    raise ValueError(f"no specimen for {code}")


def _alphabet(items):
    if items[0][0] is codes.NEGATE:
        return string.ascii_letters
    parts = {
        codes.LITERAL: chr,
        codes.RANGE: lambda span: "".join(map(chr, range(span[0], span[1] + 1))),
        codes.CATEGORY: CATEGORIES.__getitem__,
    }
    return "".join(parts[code](argument) for code, argument in items)
