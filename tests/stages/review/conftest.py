import pytest

from evenhand import Guard
from evenhand.models.chat import Completion


class Scripted:
    """A chat model that gives these answers in turn, and then repeats the last. An error is raised."""

    name = "scripted"

    def __init__(self, answers, asked):
        self._answers = answers
        self._asked = asked
        self._calls = 0

    def complete(self, messages, sampling):
        answer = self._answers[min(self._calls, len(self._answers) - 1)]
        self._calls += 1
        self._asked.append(messages)
        if isinstance(answer, Exception):
            raise answer
        return Completion(answer)

    def stream(self, messages, sampling):
        yield self.complete(messages, sampling)


@pytest.fixture
def asked():
    """The messages of each call to a scripted model."""
    return []


@pytest.fixture
def scripted(asked):
    return lambda *answers, **settings: Guard("model", chat_model=Scripted(answers, asked), **settings)
