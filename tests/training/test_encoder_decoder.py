import re

import pytest

from evenhand.errors import EvenhandError
from evenhand.models.chat import Sampling
from evenhand.models.tuned import TunedModel
from tests.tiny_models import PAIRS, save_tiny_bart

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread")]


@pytest.fixture(scope="module")
def bart(tmp_path_factory):
    return save_tiny_bart(tmp_path_factory.mktemp("bart"))


def rewrites(folder):
    model = TunedModel(folder, "cpu")
    answers = model.complete_many([model.messages_for(text) for text, _ in PAIRS], Sampling(max_tokens=16))
    return [answer.text for answer in answers]


@pytest.mark.parametrize("in_bfloat16", [False, True])
def test_it_learns_to_rewrite_and_to_stop(train, bart, tmp_path, in_bfloat16):
    options = {"learning_rate": 5e-3, "validation_share": 0, "cpu_bfloat16": in_bfloat16}
    train(tmp_path, "--method", "full", "--max-steps", 120, base=bart, **options)
    assert rewrites(tmp_path) == [rewrite for _, rewrite in PAIRS]


def test_an_adapter_its_merged_model_and_the_cards_code_agree(train, bart, tmp_path):
    record = train(tmp_path, "--max-steps", 60, "--merge", base=bart, learning_rate=1e-2, instruction="")
    assert record["validation_loss"]["60"] < 0.85 * record["validation_loss"]["0"]
    names = {"folder": str(tmp_path), "text": PAIRS[0][0]}
    exec(re.search(r"```python\n(.*?)```", (tmp_path / "README.md").read_text(), re.S)[1].replace("=128", "=16"), names)
    assert rewrites(tmp_path) == rewrites(tmp_path / "merged")
    assert names["rewrite"] == rewrites(tmp_path)[0]


def test_a_prefix_is_refused(train, bart, tmp_path):
    with pytest.raises(EvenhandError, match="a prefix needs a causal model"):
        train(tmp_path / "out", "--method", "prefix", base=bart)
