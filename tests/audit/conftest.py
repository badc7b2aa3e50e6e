import pytest

from tests.audit.kit import Audits, write_data


@pytest.fixture(scope="session")
def data(tmp_path_factory):
    return write_data(tmp_path_factory.mktemp("data"))


@pytest.fixture
def audit(upstream, data, tmp_path):
    return Audits(upstream, data, tmp_path / "out")
