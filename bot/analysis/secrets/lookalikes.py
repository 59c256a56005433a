"""Values that stand where a secret would, and are none."""

import re
from functools import cache

from bot.analysis.secrets.rulebook import rulebook
from bot.analysis.secrets.shapes import is_word, words_of

_REFERENCE = r"""
    \$\{[\w.:!#@\[ -]+(?:[^{}]*\}|$) | \{\{[ .$"\w-] | \$\([\w.-]+[ )] | \$\([a-z_]+$ | <%[= -] | \{%[ -] | <\?(?:php|=)
  | [#%]\{[\w@.:\[\]'"]+\} | %\(\w+\)[sdr] | %env\( | \\\(\w+ | \{(?:\d?|[a-z_][a-z_.\[\]()]+\d?|[A-Z_]{3,})\}
  | ^\$(?:[a-z_]+\d?|[A-Z_][A-Z_0-9]*|[A-Za-z]+|\d)(?:$|[.:/$\[-]) | \$[A-Z]{2,}_[A-Z_]+ | ^\$env:
  | ^%[\w.]+%$ | ^%[sdvq]\b | [:=_-]%[sv]$ | ^<.*>$ | <[A-Za-z][a-z_ -]{2,}> | <[A-Z_-]{3,}> | ^\[.*\]$ | ^\{.*\}$ | ^\(\(.*\)\)$
  | ^__\w+__$ | ^@+[\w.]+@+$ | ^\#+\w+\#+$ | ^[@:*&!][A-Za-z_.-]+\d?$ | ^&lt; | ^[+.].*[+.]$
  | ^(?:vault|op|ssm|secretsmanager|arn|env|file|classpath|secretref|secret|keyring|kms|urn|ref\+\w+):
  | ^@Microsoft\.KeyVault | ^projects/[^/]+/
"""
_PROTECTED = r"""
    ^\$(?:2[abxy]?|[1567yPHS]|apr1|argon2\w*|pbkdf2[\w-]*|scrypt|sha1|bcrypt[\w-]*)\$ | ^\$ANSIBLE_VAULT
  | ^\{(?:[A-Z][A-Z0-9-]{2,}|cipher|bcrypt|pbkdf2|scrypt|argon2|sha256)\} | ^ENC[\[(] | ^(?:encrypted|enc|secure):
  | ^(?i:pbkdf2|argon2|bcrypt|scrypt|scram-sha|sha-?(?:1|256|384|512)|md5|h1)\w*[$:=-] | ^md5[0-9a-f]{32}$ | ^\*[0-9A-F]{40}$
  | ^(?:AQICAH|AQECAH|U2FsdGVk|gAAAAA|CiQA|AQAAAA[A-Z]AA|hQ[EI]MA) | ^Ag[A-Za-z0-9+/]{150}
"""
_PUBLIC = r"""
    ^(?:pk[_.-]|phc_|sb_publishable_|pub[0-9a-f]{32}$|pub(?:lic|key)?[_-]|rzp_(?:live|test)_|NRJS-|age1|sq0idp-|6L[\w-]{6}AAAA)
  | ^(?:ssh-|ecdsa-|AAAA[BCE][23]|MII|MFkw|MIGf|MCow|LS0tLS1CRUdJTi|-----) | ^0x[0-9a-fA-F]{40}$ | ^AC[0-9a-f]{32}$
  | \.apps\.googleusercontent\.com$ | ^(?:price|prod|cus|acct|sub|pi|ch|evt|tok|pm|req|org|user|msg)_[A-Za-z0-9]{14,28}$
"""
_STRUCTURED = r"""
    ^[a-z][a-z0-9+.-]*:// | ^data: | ^(?:~|\.\.?)/ | ^/(?:[a-z_.][\w.-]*(?:/|$)){2} | ^/[a-z_.-]+$ | ^[A-Za-z]:\\ | ^[\w.+-]+@[\w-]+\.[a-z.]{2,}$
  | \.(?:json|ya?ml|txt|pem|key|crt|p12|pfx|jks|html?|php|[jt]sx?|py|rb|go|png|svg|env|conf|cfg|xml|md|sh|gpg|enc|age|com|org|net|io)$
  | ^[~^<>=v]*\d+\.\d+[\w.+*|-]*$ | ^\d{4}-\d\d-\d\d | ^\#[0-9a-fA-F]{6,8}$ | ^\d+(?:px|em|rem|ms)$ | ^--?[a-z][a-z-]+(?:=|$)
  | ^[,;)\]}] | ^[A-Za-z_$][\w$]*(?:(?:\.|->|::|\?\.)[A-Za-z_$][\w$]*)*(?:\(.*\)|\[.*\]|[(\[])[;,!]?$
  | \[[aA0]-[zZ9f] | \\[dwsS][+*{] | \(\?[=:!i] | ^\^.*\$$ | \.[*+]\)|\\x[0-9a-f]{2}|\\u[0-9a-fA-F]{4}|&\#?\w+;
"""
_ELIDED = r"\.\.\.|\xe2\x80[\xa2\xa6]|\*\*\*|(?i:xxxx)|\#\#\#\#|_{4}"


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.ASCII)


def is_lookalike(value: str) -> bool:
    """A reference or template, a hash or ciphertext, something public, or a path, version or piece of code."""
    kinds = _ELIDED, _REFERENCE, _STRUCTURED, _PROTECTED, _PUBLIC
    return any(_compiled(kind).search(value) for kind in kinds) or is_marked_as_example(value)


def is_marked_as_example(value: str) -> bool:
    """Safe to ask of random values: what it looks for does not come about by chance."""
    lists = rulebook().words
    lowered = value.lower()
    if "xxxxxx" in lowered or any(part in lowered for part in lists.documented):
        return True
    joined = lowered.replace("_", "").replace("-", "")
    if any(mark in joined for mark in lists.placeholder_marks):
        return True
    return any(mark in value for mark in ("FAKE", "YOUR", "_fake", "fake_", "fake-", "-fake"))


def has_placeholder_word(value: str) -> bool:
    placeholders = rulebook().words.placeholder_words
    words = words_of(value)
    starts = "your", "test", "fake", "mock"
    return any(word in placeholders or (word.startswith(starts) and is_word(word)) for word in words)
