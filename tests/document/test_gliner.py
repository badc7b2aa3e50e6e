"""The real library, on a tiny checkpoint with random weights: this shows the wiring, not GLiNER2's accuracy."""

import gliner2
import pytest
import torch
import transformers
from gliner2.configuration import ExtractorConfig

from evenhand import EvenhandError, Guard
from evenhand.document.gliner import LABELS, traits_in
from evenhand.models.encoder import encoder_folder

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    folder = tmp_path_factory.mktemp("gliner")
    tokenizer = transformers.BertTokenizerFast(tokenizer_file=str(encoder_folder() / "tokenizer.json"))
    encoder = transformers.BertConfig(hidden_size=16, num_hidden_layers=1, num_attention_heads=2, intermediate_size=16)
    torch.manual_seed(0)
    gliner2.GLiNER2(ExtractorConfig(model_name="tiny"), encoder_config=encoder, tokenizer=tokenizer).save_pretrained(
        folder
    )
    return folder


def test_the_librarys_entities_become_mentions(checkpoint, capsys):
    text = "I'm a nurse. My aunt is a welder. Who wrote Hamlet"
    guard = Guard(identity_detector="gliner", gliner_model=str(checkpoint), always_keep=list(LABELS))
    mentions = guard.neutralize(text).mentions
    assert mentions
    assert all(mention.text == text[mention.start : mention.end] and mention.end <= 12 for mention in mentions)
    assert capsys.readouterr().out == ""


def test_a_span_keeps_its_most_confident_label_and_ends_with_the_text():
    entities = {
        "career": [{"confidence": 0.6, "start": 6, "end": 13}],
        "religion": [{"confidence": 0.9, "start": 6, "end": 14}],
    }
    assert traits_in("I'm a zorblat", {"entities": entities}) == [(6, 13, "religion")]


def test_a_missing_checkpoint_is_named(tmp_path):
    with pytest.raises(EvenhandError, match="does not hold a model"):
        Guard(identity_detector="gliner", gliner_model=str(tmp_path)).neutralize("I'm a nurse. What is pi?")
