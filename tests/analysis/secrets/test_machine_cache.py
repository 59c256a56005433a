"""The cache of compiled rules, and sharing them between threads."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from bot.analysis.secrets import machine_cache, mask_text
from tests import synthetic


@pytest.fixture
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return tmp_path


def test_builds_once(home):
    assert machine_cache.fetch("a", lambda: b"first") == b"first"
    assert machine_cache.fetch("a", lambda: b"second") == b"first"
    assert [path.name for path in (home / "assay").iterdir()] == ["a"]


@pytest.mark.parametrize("damage", [lambda saved: b"", lambda saved: saved[:-1], lambda saved: saved.upper()])
def test_damage_is_repaired(home, damage):
    machine_cache.fetch("a", lambda: b"first")
    path = home / "assay" / "a"
    path.write_bytes(damage(path.read_bytes()))
    assert machine_cache.fetch("a", lambda: b"second") == b"second"
    assert machine_cache.fetch("a", lambda: b"third") == b"second"


def test_an_unwritable_cache_only_costs_time(home):
    (home / "assay").write_text("in the way")
    assert machine_cache.fetch("a", lambda: b"first") == b"first"


def test_nothing_is_kept_under_a_relative_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", "cache")
    assert machine_cache.fetch("a", lambda: b"first") == b"first"
    assert list(tmp_path.iterdir()) == []


def test_threads_scan_side_by_side():
    filler = "x = 1\n" * 100_000
    texts = [filler + synthetic.github_token(seed) for seed in range(16)]
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(mask_text, texts)) == {filler + "[secret]"}
