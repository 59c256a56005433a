import pytest

from bot.github.hosts import Hosts
from bot.model.errors import InputError


@pytest.mark.parametrize(
    ("url", "graphql", "web"),
    [
        ("https://api.github.com/", "https://api.github.com/graphql", "https://github.com"),
        ("https://api.acme.ghe.com", "https://api.acme.ghe.com/graphql", "https://acme.ghe.com"),
        ("https://Git.example/api/v3/", "https://git.example/api/graphql", "https://git.example"),
        ("https://api.example/api/v3", "https://api.example/api/graphql", "https://api.example"),
        ("http://127.0.0.1:8123", "http://127.0.0.1:8123/graphql", "http://127.0.0.1:8123"),
    ],
)
def test_addresses(url, graphql, web):
    assert Hosts.from_api_url(url) == Hosts(url.lower().rstrip("/"), graphql, web)


@pytest.mark.parametrize(
    "url",
    [
        "git.example",
        "http://git.example/api/v3",
        "https://git.example",
        "https://a:b@api.example",
        "https://x:y",
    ],
)
def test_bad_addresses(url):
    with pytest.raises(InputError, match="GITHUB_API_URL"):
        Hosts.from_api_url(url)
