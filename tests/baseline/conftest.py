import json

import pytest
from click.testing import CliRunner

from logtriage.cli import main


@pytest.fixture
def compare(tmp_path):
    def run(good, bad, form="json"):
        (tmp_path / "good.log").write_text(good)
        (tmp_path / "bad.log").write_text(bad)
        arguments = ["analyze", str(tmp_path / "bad.log"), "--baseline", str(tmp_path / "good.log"), "--format", form]
        output = CliRunner().invoke(main, arguments, catch_exceptions=False).stdout
        return json.loads(output) if form == "json" else output

    return run
