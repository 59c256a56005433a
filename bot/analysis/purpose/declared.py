"""The purpose that a commit's subject or a pull request's title states outright."""

import re

from bot.model.files import Purpose

MAX_SUBJECT_CHARACTERS = 300

# Conventional Commits' types, their common variants, and NumPy's abbreviations.
_TYPE_WORDS: dict[Purpose, str] = {
    "feature": "feat feats feature features add added new enh enhancement",
    "bug_fix": "fix fixes fixed bugfix bug hotfix",
    "refactor": "refactor refactors refactoring refactored refact ref",
    "documentation": "docs doc documentation",
    "test": "test tests tst",
    "performance": "perf performance",
    "maintenance": "chore chores maint maintenance mnt release revert",
    "style": "style styles format sty",
    "build": "build ci cicd bld deps",
}
_GITMOJI: dict[Purpose, str] = {
    "feature": "✨ sparkles 🎉 tada 💥 boom 🚸 children_crossing 🌐 globe_with_meridians ♿ wheelchair "
    "📱 iphone 👔 necktie 🚩 triangular_flag_on_post 🛂 passport_control 💫 dizzy 📈 chart_with_upwards_trend",
    "bug_fix": "🐛 bug 🐞 🚑 ambulance 🩹 adhesive_bandage 🔒 lock 🥅 goal_net 👽 alien",
    "refactor": "♻ recycle 🚚 truck 🏗 building_construction ⚰ coffin 🔥 fire 🏷 label",
    "documentation": "📝 memo 📚 books 📖 book 💡 bulb 📄 page_facing_up 👥 busts_in_silhouette "
    "✏ pencil2 pencil",
    "test": "✅ white_check_mark 🧪 test_tube 🤡 clown_face 📸 camera_flash",
    "performance": "⚡ zap 🐎 racehorse",
    "maintenance": "🔧 wrench 🔨 hammer 🔖 bookmark ⏪ rewind 🙈 see_no_evil 🗑 wastebasket 🧹 broom 🍱 bento",
    "style": "🎨 art 💄 lipstick 🚨 rotating_light",
    "build": "👷 construction_worker 💚 green_heart 📦 package ⬆ arrow_up ⬇ arrow_down 📌 pushpin "
    "➕ heavy_plus_sign ➖ heavy_minus_sign 🧱 bricks 🐳 whale",
}
_PURPOSE_OF_WORD = {word: purpose for purpose, words in _TYPE_WORDS.items() for word in words.split()}
_PURPOSE_OF_GITMOJI = {sign: purpose for purpose, signs in _GITMOJI.items() for sign in signs.split()}

# What may stand before the type: git's autosquash marks, a draft mark, a ticket, a bracketed tag or an emoji.
_LEAD_IN = re.compile(
    r"(?:(?:fixup|squash|amend)!|(?:wip|draft):|[a-z]+-\d+:?|#\d+:?|\[[^\]]*\]:?|:\w+:|[^\w\s\[])\s*"
)
_TYPE = re.compile(
    r"([a-z]+)(?:[,+&] ?[a-z]+)*(?: ?\([^)]*\)|\[[^\]]*\])?!? ?[:：](?!:)"  # fix(scope)!: and its looser forms
    r"|\[([a-z]+)\]"
    r"|([a-z]+)/"  # a branch's name, as GitHub titles a pull request
    r"|(feat|fix|chore|docs|refactor)\("  # the colon forgotten
)
_REVERT = re.compile(r"re(?:vert(?:s|ed|ing)?\b|apply \")")


def declared_purpose(message: str) -> Purpose | None:
    subject = message.lstrip().partition("\n")[0][:MAX_SUBJECT_CHARACTERS].lower()
    by_gitmoji = None
    while True:
        prefix = _TYPE.match(subject)
        if prefix and (purpose := _PURPOSE_OF_WORD.get("".join(prefix.groups("")))):
            return purpose
        if _REVERT.match(subject):
            return "maintenance"
        lead_in = _LEAD_IN.match(subject)
        if not lead_in:
            return by_gitmoji
        by_gitmoji = by_gitmoji or _PURPOSE_OF_GITMOJI.get(lead_in[0].rstrip().strip(":"))
        subject = subject[lead_in.end() :]


def without_autosquash(message: str) -> str:
    """A `fixup!` commit has the purpose of the commit whose subject it repeats."""
    return re.sub(r"\A(?:(?:fixup|squash|amend)! )+", "", message) if "! " in message[:8] else message
