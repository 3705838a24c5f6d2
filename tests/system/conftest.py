import pytest

from tests.server import Server


@pytest.fixture
def make_server(tmp_path):
    made = []

    def make(folder="data", **env):
        made.append(Server(tmp_path / folder, **env))
        return made[-1]

    yield make
    for server in made:
        server.kill()
