import pytest

from caulk.sandbox import install


@pytest.fixture(scope="session")
def worker():
    with install.confined("helm") as executor:
        yield executor
