"""Providers' formats, private keys and JSON Web Tokens."""

import base64
import json
import re
import textwrap

import pytest

from bot.analysis.secrets import checksums, rule_ids
from bot.analysis.secrets.detect import detect
from bot.analysis.secrets.rulebook import rulebook, rules_by_id
from tests import synthetic
from tests.analysis.secrets.specimens import specimen

FORMATS = [rule for rule in rulebook().rules if rule.body and rule.judge == "token" and "{}" not in rule.lead]


def found(text, path="src/app.txt"):
    return [(hit.rule.id, hit.doubt) for hit in detect(text.encode(), path)]


def line_with(rule, value):
    return f'{rule.names[0]}_api_key = "{value}"' if rule.names else f"x {specimen(rule.lead)}{value} y"


def test_there_are_enough_providers_and_each_is_described():
    assert len({rule.id for rule in FORMATS if rule.identifies_itself}) >= 200
    assert all(rules_by_id()[id_].name and re.fullmatch(r"[a-z0-9-]+", id_) for id_ in rule_ids())


@pytest.mark.parametrize("rule", FORMATS, ids=lambda rule: rule.id)
def test_each_format_is_found(rule):
    value = specimen(rule.prefix) + specimen(rule.body)
    hits = detect(line_with(rule, value).encode(), "src/app.txt")
    assert (rule.id, value.encode()) in [(hit.rule.id, hit.value) for hit in hits]


@pytest.mark.parametrize("rule", FORMATS, ids=lambda rule: rule.id)
def test_no_format_takes_a_placeholder_or_a_stump(rule):
    prefix, body = specimen(rule.prefix), specimen(rule.body)
    blanked = re.sub("[A-Z]", "A", re.sub("[a-z]", "a", re.sub("[0-9]", "0", body)))
    for value in prefix + re.sub("[A-Za-z0-9]", "x", body), prefix + blanked, prefix + body[:4]:
        assert rule.id not in dict(found(line_with(rule, value)))


def test_a_checksum_makes_the_difference_between_sure_and_doubtful():
    token = synthetic.github_token()
    assert found(token) == [("github-token", None)]
    assert found(token[:10] + token[10:20][::-1] + token[20:]) == [("github-token", "checksum")]


def test_bech32_agrees_with_its_standard():
    assert checksums.bech32("abcdef1qpzry9x8gf2tvdw0s3jn54khce6mua7lmqqqxw")
    assert not checksums.bech32("abcdef1qpzry9x8gf2tvdw0s3jn54khce6mua7lmqqqxx")


def jwt(**claims):
    parts = [json.dumps(part).encode() for part in ({"alg": "HS256", "typ": "JWT"}, claims)]
    signed = ".".join(base64.urlsafe_b64encode(part).decode().rstrip("=") for part in parts)
    return f"{signed}.{synthetic.random_text(43)}"


def test_both_forms_of_the_installation_token_are_found():
    assert found(synthetic.github_token(kind="s")) == [("github-installation-token", None)]
    assert found(f"ghs_481516_{jwt(installation=2342)}") == [("github-stateless-token", None)]


@pytest.mark.parametrize(
    ("claims", "expected"),
    [
        ({"sub": "u-4815"}, [("jwt", "guess")]),
        ({"iss": "supabase", "role": "service_role"}, [("jwt", None)]),
        ({"iss": "supabase", "role": "anon"}, []),
        ({"sub": "1234567890", "name": "John Doe"}, []),
    ],
)
def test_a_jwt_is_judged_by_its_claims(claims, expected):
    assert found(f'token = "{jwt(**claims)}"') == expected


def test_a_spent_jwt_is_passed_over_in_tests_only():
    old = f'token = "{jwt(exp=1_600_000_000)}"'
    assert found(old) == [("jwt", "guess")]
    assert found(old, "tests/a.py") == found(f'FAKE_TOKEN = "{jwt(user=4815)}"', "tests/a.py") == []
    assert found(f'token = "{jwt(user=4815)}"', "tests/a.py") == [("jwt", "sample")]


@pytest.mark.parametrize("before", ["", "=", "\\n", "%3D", "x_", "\x1b[31m", "\0", "é"])
def test_a_token_is_found_after_any_separator(before):
    assert found(before + synthetic.github_token()) == [("github-token", None)]


def test_an_unlisted_format_with_a_telling_prefix_warns():
    assert found(f"connect(acme_live_{synthetic.api_key()})") == [("generic-key", "guess")]


def test_an_unlisted_webhook_warns_but_a_page_about_webhooks_does_not():
    assert found(f"https://chat.corp.io/hooks/{synthetic.api_key()}") == [("webhook-url", "guess")]
    assert found("https://corp.io/webhooks/configure-outgoing-webhooks-for-events") == []


def test_a_providers_name_must_start_a_word():
    value = synthetic.random_text(32, synthetic.HEX)
    assert found(f"DD_API_KEY={value}") == [("datadog-key", None)]
    assert found(f"ADD_API_KEY={value}") == [("generic-key", "guess")]


def test_neighbouring_tokens_are_all_found():
    assert len(found(",".join(synthetic.github_token(seed) for seed in range(5)))) == 5


def test_an_unlabelled_aws_secret_is_found_beside_its_id():
    assert found(",".join(synthetic.aws_key_pair())) == [("aws-access-key", None), ("aws-secret-key", None)]


@pytest.mark.parametrize(
    "text",
    [
        "AKIA" + "IOSFODNN7" + "EXAMPLE",
        "ghp_" + "0123456789abcdefghijklmnopqrstuvwxyz",
        "xoxb-" + "1234567890-your-bot-token-goes-here",
        f"apiKey: 'AIza{synthetic.random_text(35)}', authDomain: 'app.firebaseapp.com'",
        f"{synthetic.random_text(60)}/{synthetic.aws_key_pair()[0]}+{synthetic.random_text(70)}",
        f"?X-Amz-Credential={synthetic.aws_key_pair()[0]}%2F20300101&X-Amz-Signature=0",
        f"-----BEGIN CERTIFICATE-----\nMIID{synthetic.random_text(60)}\n-----END CERTIFICATE-----",
        f"deploy_key: ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{synthetic.random_text(43)} ci",
        "\n".join(synthetic.private_key().splitlines()[:2]) + "\n...\n",
        'HEADER = "-----BEGIN RSA PRIVATE KEY-----"\nFOOTER = "-----END RSA PRIVATE KEY-----"',
        f"-----BEGIN PRIVATE KEY-----\n{'X' * 64}\n{'X' * 64}\n-----END PRIVATE KEY-----",
    ],
    ids=range(11),
)
def test_look_alikes_are_passed_over(text):
    assert found(text) == []


KEY = synthetic.private_key()


@pytest.mark.parametrize(
    "text",
    [
        KEY.replace("\n", "\r\n"),
        KEY.replace("\n", " "),
        KEY.replace("\n", ""),
        json.dumps({"key": KEY}),
        json.dumps({"key": KEY}).replace("/", "\\/"),
        json.dumps(json.dumps({"key": KEY})),
        "key: |\n" + textwrap.indent(KEY, "    "),
        textwrap.indent(KEY, "// "),
        " +\n".join(f'    "{line}\\n"' for line in KEY.splitlines()),
        "\n".join(f'builder.append("{line}");' for line in KEY.splitlines()),
        "".join(KEY.splitlines()[1:-1]),
        "tls.key: " + base64.b64encode(KEY.encode()).decode(),
        "tls.key: |\n" + textwrap.indent(base64.encodebytes(KEY.encode()).decode(), "  "),
    ],
    ids=range(13),
)
def test_a_private_key_is_one_value_however_it_is_written(text):
    assert [hit.value for hit in detect(text.encode(), "a.yaml")] == [detect(KEY.encode())[0].value]


def test_kinds_of_private_key():
    body = "\n".join(KEY.splitlines()[1:-1])
    assert found(KEY) == [("private-key", None)]
    assert found(KEY, "tests/data/server.key") == [("private-key", "sample")]
    assert found(synthetic.private_key(label="ENCRYPTED PRIVATE KEY")) == [("private-key", "encrypted")]
    assert found(f"-----BEGIN PGP PRIVATE KEY BLOCK-----\nVersion: 2\n\n{body}") == [("private-key", None)]
    assert found(f"Private-Lines: 25\n{body}\nPrivate-MAC: 00") == [("private-key", None)]
    assert found(json.dumps({"kty": "EC", "d": synthetic.random_text(43)})) == [("private-key", None)]
    account = json.dumps({"type": "service_account", "private_key": KEY})
    assert found(account) == [("google-service-account", None)]
