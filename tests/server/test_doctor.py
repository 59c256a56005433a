import pytest

from tests.checking import assay


@pytest.fixture(autouse=True)
def _installed_app(github, monkeypatch, tmp_path):
    for name, value in {**github.environment(), "ASSAY_DATA_DIR": str(tmp_path)}.items():
        monkeypatch.setenv(name, value)
    github.install("acme")


def faults():
    outcome = assay("doctor")
    lines = outcome.output.splitlines()
    found = {
        line[7:].partition(":")[0]: f"{line} {lines[n + 1]}"
        for n, line in enumerate(lines)
        if "FAULT" in line
    }
    assert outcome.status == bool(found)
    assert all("Fix: " in text for text in found.values())
    return found


def test_a_sound_set_up_has_no_fault():
    assert faults() == {}


def test_each_fault_is_named_with_its_fix(github, monkeypatch, tmp_path):
    github.app.permissions["checks"] = "read"
    github.app.events.remove("merge_group")
    github.app.webhook_url = "https://assay.example/"
    monkeypatch.setenv("DYNO", "web.1")
    monkeypatch.setenv("PATH", str(tmp_path))
    found = faults()
    assert found.keys() == {"permissions", "events", "webhook", "git", "database"}
    assert "checks: write" in found["permissions"]
    assert "merge_group" in found["events"]
    assert "DATABASE_URL" in found["database"]


@pytest.mark.parametrize(("name", "value"), [("GITHUB_APP_ID", "1"), ("GITHUB_PRIVATE_KEY", "not a key")])
def test_a_wrong_key_is_a_fault(monkeypatch, name, value):
    monkeypatch.setenv(name, value)
    assert faults().keys() == {"key"}
