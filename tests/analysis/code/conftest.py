from textwrap import dedent

import pytest

from bot.analysis.code.languages import language_of
from bot.analysis.code.profile import profile


@pytest.fixture
def profile_of():
    return lambda text, path="scan.py": profile(dedent(text).lstrip("\n"), language_of(path))
