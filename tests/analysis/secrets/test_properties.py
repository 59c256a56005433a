"""What holds for any text."""

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.analysis.secrets import mask_text
from bot.analysis.secrets.detect import detect
from tests import synthetic

PIECES = [
    *[
        "password",
        "api_key",
        "token",
        "key",
        "secret",
        "value",
        "Bearer ",
        "Basic ",
        "://a:",
        "@db.io",
        "curl -u a:",
    ],
    *[
        "=",
        ": ",
        '"',
        "'",
        "\\",
        "\n",
        "\r\n",
        " ",
        "(",
        ")",
        "<",
        ">",
        "</",
        "${",
        "}",
        ",",
        "%",
        "é",
        "\0",
        "²",
    ],
    *["-----BEGIN PRIVATE KEY-----", "Private-Lines: 1", "eyJ", "ghp_", "QUJDREVGR0hJSktMTU5PUFFSU1RV"],
    *[synthetic.password(), synthetic.api_key(), synthetic.github_token(), "_______", "12345678"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=14).map("".join)
quick = settings(derandomize=True, deadline=None, max_examples=300)


@quick
@given(texts, st.sampled_from([None, "a.py", "tests/a.yaml"]))
def test_hits_lie_in_the_text_and_have_a_value(text, path):
    data = text.encode()
    assert all(hit.value and 0 <= hit.start < hit.end <= len(data) for hit in detect(data, path))


@quick
@given(texts)
def test_whatever_is_found_is_masked(text):
    masked = mask_text(text).encode()
    assert not any(hit.value in masked for hit in detect(text.encode()))
