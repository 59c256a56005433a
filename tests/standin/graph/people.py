"""Accounts as GraphQL shows them."""

from tests.standin.values import stable_id


def user(hub, login):
    number = stable_id(login)
    return {
        "__typename": "User",
        "id": f"U_{number}",
        "databaseId": number,
        "login": login,
        "name": hub.names.get(login),
        "url": f"{hub.url}/{login}",
    }


def actor(hub, login):
    """A bot's login has no `[bot]` here, unlike in `viewer` and in a commit's `user`."""
    if login is None:
        return None
    if login.endswith("[bot]"):
        return user(hub, login) | {"__typename": "Bot", "login": login.removesuffix("[bot]")}
    return user(hub, login)


def reviewer(hub, name):
    if "/" not in name:
        return actor(hub, name)
    slug = name.partition("/")[2]
    return {
        "__typename": "Team",
        "id": f"T_{stable_id(name)}",
        "slug": slug,
        "name": slug,
        "combinedSlug": name,
    }
