import pytest

from evenhand import Guard


@pytest.fixture
def scripted(upstream):
    """A guard whose model gives these answers in turn."""

    def build(*answers, **settings):
        upstream.script = list(answers) or upstream.script
        return Guard("model", upstream.base_url, retries=0, **settings)

    return build
