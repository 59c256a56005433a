import base64

import pytest

from bot.github.credentials import AppCredentials, credentials_path, load_credentials, save_credentials
from bot.model.errors import InputError
from tests import synthetic

KEY = synthetic.private_key()


@pytest.fixture(autouse=True)
def _data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("ASSAY_DATA_DIR", str(tmp_path / "data"))


@pytest.mark.parametrize(
    "pasted",
    [
        KEY,
        KEY.replace("\n", "\\n"),
        KEY.replace("\n", " "),
        KEY.replace("\n", "\r\n"),
        f'"{KEY}"',
        base64.encodebytes(KEY.encode()).decode(),
    ],
    ids=["plain", "escaped", "spaces", "crlf", "quoted", "base64"],
)
def test_a_key_is_taken_as_people_paste_it(monkeypatch, pasted):
    monkeypatch.setenv("GITHUB_APP_ID", "42")
    monkeypatch.setenv("GITHUB_PRIVATE_KEY", pasted)
    assert load_credentials().private_key == KEY


def test_half_a_set_of_variables_names_the_missing_one(monkeypatch):
    monkeypatch.setenv("GITHUB_APP_ID", "42")
    with pytest.raises(InputError, match="GITHUB_PRIVATE_KEY"):
        load_credentials()


def test_stored_credentials_are_for_the_owner_alone():
    assert load_credentials() is None
    credentials = AppCredentials("42", KEY, "shared")
    save_credentials(credentials)
    assert load_credentials() == credentials
    assert credentials_path().stat().st_mode & 0o777 == 0o600
    assert "shared" not in repr(credentials)


def test_the_first_format_of_the_file_opens():
    credentials_path().parent.mkdir()
    credentials_path().write_text('{"app_id":"42","private_key":"k","webhook_secret":"s"}')
    assert load_credentials() == AppCredentials("42", "k", "s")
