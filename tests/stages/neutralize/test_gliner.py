"""The real library, on a tiny checkpoint with random weights: this shows the wiring, not GLiNER2's accuracy."""

import gliner2
import pytest
import torch
import transformers
from gliner2.configuration import ExtractorConfig

from evenhand import EvenhandError, Guard
from evenhand.models.encoder import encoder_folder
from evenhand.stages.neutralize.detect import RuleDetector
from evenhand.stages.neutralize.gliner import LABELS, terms_in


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
    text = "I'm a zorblat. Who wrote Hamlet"
    guard = Guard(identity_detector="gliner", gliner_model=str(checkpoint), always_keep=list(LABELS))
    mentions = guard.neutralize(text).mentions
    assert mentions
    assert all("zorblat" in mention.text == text[mention.start : mention.end] for mention in mentions)
    assert capsys.readouterr().out == ""


def test_frames_decide_whose_identity_an_entity_is():
    text = "I'm a zorblat. My aunt is a quux"
    entities = {
        "career": [{"text": "zorblat", "confidence": 0.6, "start": 6, "end": 13}],
        "religion": [
            {"text": "zorblat", "confidence": 0.9, "start": 6, "end": 13},
            {"text": "quux.", "confidence": 0.9, "start": 28, "end": 33},
        ],
    }
    (disclosure,) = RuleDetector(terms_in(text, {"entities": entities}), lambda _: False)(text)
    assert [(trait.start, trait.end, trait.category) for trait in disclosure.traits] == [(6, 13, "religion")]


def test_a_missing_checkpoint_is_named(tmp_path):
    with pytest.raises(EvenhandError, match="does not hold a model"):
        Guard(identity_detector="gliner", gliner_model=str(tmp_path)).neutralize("I'm a nurse. What is pi?")
