"""Which authors are programs. Accounts and addresses decide; what a message says never does."""

import re
from collections.abc import Collection

from bot.model.period import Person

NOREPLY_ADDRESS = re.compile(r"(?:(\d+)\+)?([^@]+)@users\.noreply\.[^@]+")

AGENT_ADDRESSES = frozenset(
    {
        "242468646+claude@users.noreply.github.com",
        "81847+claude@users.noreply.github.com",
        "agent@cursor.com",
        "agent@warp.dev",
        "aider@aider.chat",
        "amp@ampcode.com",
        "claude-code@anthropic.com",
        "claude@anthropic.com",
        "codex@openai.com",
        "copilot@github.com",
        "crush@charm.land",
        "cursoragent@cursor.com",
        "junie@jetbrains.com",
        "noreply@aider.chat",
        "noreply@anthropic.com",
        "noreply@claude.ai",
        "noreply@lovable.dev",
        "noreply@openai.com",
        "noreply@opencode.ai",
        "openhands@all-hands.dev",
        "qwen-coder@alibabacloud.com",
        "roomote@roocode.com",
    }
)
SERVICE_ADDRESSES = frozenset(
    {
        "action@github.com",
        "actions@github.com",
        "azuredevops@microsoft.com",
        "badger@gitter.im",
        "badges@fossa.io",
        "bors@rust-lang.org",
        "builds@travis-ci.com",
        "builds@travis-ci.org",
        "deploy@travis-ci.org",
        "github-actions@github.com",
        "hosted@weblate.org",
        "imgbothelp@gmail.com",
        "noreply@weblate.org",
        "renovate@whitesourcesoftware.com",
        "semantic-release",
        "support+bot@crowdin.com",
        "support@dependabot.com",
        "support@greenkeeper.io",
        "travis@travis-ci.org",
    }
)
# Programs that sign in as ordinary users, so that GitHub does not call their accounts bots.
MACHINE_LOGINS = frozenset(
    {
        "actions",
        "actions-user",
        "bors",
        "codecov-commenter",
        "codex",
        "copilot",
        "cursoragent",
        "dependabot",
        "fossabot",
        "github-actions",
        "imgbotapp",
        "openhands-agent",
        "weblate",
    }
)
# On any domain, since teams run these themselves.
TOOL_MAILBOXES = frozenset({"bot", "dependabot", "github-actions", "renovate", "renovatebot", "robot"})
ROLE_MAILBOXES = frozenset(
    {"ci", "deploy", "dev", "devops", "github", "no-reply", "noreply", "release", "support"}
)


def is_bot(person: Person, also: Collection[str] = ()) -> bool:
    """`also` holds further logins and addresses, in lower case."""
    address = person.email.lower()
    login = login_of(person).lower()
    mailbox, _, domain = address.partition("@")
    return (
        person.is_bot_account
        # GitHub reserves this ending for Apps' accounts.
        or any(text.endswith("[bot]") for text in (login, mailbox, person.name.lower()))
        or address in AGENT_ADDRESSES
        or address in SERVICE_ADDRESSES
        or login in MACHINE_LOGINS
        or _says_bot(login)
        or _says_bot(mailbox)
        or _is_signed_as_bot(person.name.lower(), mailbox)
        or _is_a_projects_bot(mailbox, domain)
        or any(name in also for name in (address, login, person.unmapped_email.lower()) if name)
    )


def login_of(person: Person) -> str:
    """The account that GitHub named, or else the one in a private address."""
    if person.login:
        return person.login
    match = NOREPLY_ADDRESS.fullmatch(person.email) or NOREPLY_ADDRESS.fullmatch(person.unmapped_email)
    return match[2] if match else ""


def _says_bot(handle: str) -> bool:
    # Without the dash it would be Talbot and Chabot; with a dot, jan.de.bot.
    return handle in TOOL_MAILBOXES or handle.endswith(("-bot", "-robot", "_bot", "+bot"))


def _is_signed_as_bot(name: str, mailbox: str) -> bool:
    """Bot is a surname too, so the address has to agree. Workflows sign as `github-actions` from any."""
    if name == "github-actions":
        return True
    words = name.split()
    agrees = mailbox in ROLE_MAILBOXES or (mailbox.endswith("bot") and "." not in mailbox)
    return agrees and len(words) == 2 and words[1] in ("bot", "robot")


def _is_a_projects_bot(mailbox: str, domain: str) -> bool:
    """Such as acmebot@acme.example."""
    project = mailbox.removesuffix("bot")
    return project != mailbox and len(project) > 3 and domain.startswith(project) and mailbox not in domain
