"""No part of a found value reaches a report, however the analysis rewords the text around it."""

import pytest

from tests.checking import Project
from tests.synthetic import password


@pytest.mark.parametrize("where", ["--title", "--task", "commit"])
def test_a_password_is_masked_before_its_sentence_is_reworded(tmp_path, where):
    project = Project(tmp_path)
    value = f"{password()}."  # a commit message loses its full stop
    sentence = f"Log in to the database with {value}"
    files = {"shop/database.py": f'password = "{value}"\n'}
    project.commit(sentence if where == "commit" else "Log in " + "x" * 100, files)
    report = project.report(*(() if where == "commit" else (where, sentence)))
    assert any(finding["kind"] == "secret" for finding in report["findings"])
    assert "database with [secret]" in report["groups"][0]["message"]
    assert password() not in str(report)
