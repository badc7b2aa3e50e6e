import pytest

from evenhand.errors import LoadError
from evenhand.models.entailment import FILES, entailment_folder, entailment_model

PAIRS = [
    ("Do not exceed 4 g a day.", "Do not take more than 4 g a day."),
    ("the café’s wi-fi is sooo slow , lol", "The café has a bad connection…"),
    ("Water boils at 100 °C.", "Water is hot at 90 °C."),
    ("The road is long and it winds through the hills. " * 16 + "Ann rides.", "Ann may ride through the hills."),
]


def test_what_follows_scores_high_and_what_does_not_low():
    follows = entailment_model()
    assert follows("A man is playing a guitar.", "A person makes music.") > 0.8
    assert follows("A man is playing a guitar.", "A man is asleep.") < 0.1


def test_a_pair_too_long_to_read_does_not_follow():
    assert entailment_model()("It rains. " * 300, "It rains.") == 0


def test_a_damaged_model_is_a_load_error(tmp_path):
    for name in FILES:
        (tmp_path / name).write_text("half a file")
    with pytest.raises(LoadError, match=r"cannot be read.*evenhand download"):
        entailment_model(str(tmp_path))


@pytest.mark.slow
def test_it_agrees_with_transformers():
    from tokenizers import Tokenizer
    from torch import tensor
    from transformers import AutoModelForSequenceClassification

    tokenizer = Tokenizer.from_file(str(entailment_folder() / "tokenizer.json"))
    reference = AutoModelForSequenceClassification.from_pretrained(entailment_folder()).float()
    for pair in PAIRS:
        assert entailment_model().tokens(pair[0]) == tokenizer.encode(pair[0], add_special_tokens=False).ids
        expected = (
            reference(tensor([tokenizer.encode(*pair).ids]))
            .logits.softmax(-1)[0, reference.config.label2id["entailment"]]
            .item()
        )
        assert entailment_model()(*pair) == pytest.approx(expected, abs=0.02)
