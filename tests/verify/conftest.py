import pytest

from verify.cli.main import main


@pytest.fixture(scope="session")
def default_data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated") / "data"
    assert main(["generate", str(folder), "--zip"]) == 0
    return folder
