import json

import jsonschema

from tests import synthetic
from tests.checking import Project
from tests.contract import published

pytestmark = published.needed


def test_sarif_output_follows_the_standards_schema(tmp_path):
    project = Project(tmp_path)
    project.commit(
        "Add a client", {"my client é.py": f'TOKEN = "{synthetic.github_token()}"\n', ".env": "A=1\n"}
    )
    project.commit(f"Use {synthetic.github_token(1)}", {"debug.log": "started\n"})
    document = json.loads(project.check("--format", "sarif").output)
    jsonschema.validate(document, json.loads(published.SARIF.read_bytes()))
    assert len(document["runs"][0]["results"]) >= 3
