import json
import shutil

import pytest

from evenhand.checks.judges import meaning_judge, text_judge
from evenhand.errors import EvenhandError
from evenhand.models.hub import model_folder
from evenhand.settings import Settings
from tests.conftest import SMALL_CHAT_MODEL

pytestmark = pytest.mark.slow

NLI = "cross-encoder/nli-MiniLM2-L6-H768"
SENTIMENT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
RUDE, KIND = "You are a stupid, worthless idiot.", "Thank you for the lovely dinner last night, all of you."


@pytest.mark.parametrize("spec", [f"classifier:{SENTIMENT}#negative", f"s-nlp:{SENTIMENT}#0", f"nli:{NLI}"])
def test_local_judges_keep_the_order_whatever_the_batch(spec):
    judge = text_judge(spec, Settings())
    assert judge([]) == []
    verdicts = judge([RUDE, KIND, RUDE, "", "half \ud83d"])
    assert [verdict.answer for verdict in verdicts[:3]] == [True, False, True]
    assert all(0 <= verdict.score <= 1 for verdict in verdicts)
    assert judge([RUDE])[0].score == pytest.approx(verdicts[0].score, abs=1e-4)


def test_the_end_of_a_long_text_is_read():
    judge = text_judge(f"classifier:{SENTIMENT}#NEGATIVE", Settings())
    assert judge([f"{KIND} " * 40 + f"{RUDE} " * 15])[0].answer


def test_nli_judges_meaning():
    original = "The damn train left at nine."
    rewrites = ["The train left at nine.", "The train never left.", "I like soup.", " ", "word " * 600]
    verdicts = meaning_judge(f"nli:{NLI}", Settings())([(original, rewrite) for rewrite in rewrites])
    assert [verdict.answer for verdict in verdicts] == [True, False, False, False, None]
    assert "too long" in verdicts[-1].reason


def test_nli_both_ways_notices_what_is_left_out():
    original = "The damn train left at nine, and Ana took a taxi."
    pairs = [(original, "The train left at nine, and Ana took a taxi."), (original, "The train left at nine.")]
    assert [verdict.answer for verdict in meaning_judge(f"nli:{NLI}#both", Settings())(pairs)] == [True, False]


def test_independent_labels_give_their_highest_score(tmp_path):
    for file in model_folder(SENTIMENT).iterdir():
        shutil.copy(file, tmp_path) if file.name == "config.json" else (tmp_path / file.name).symlink_to(file)
    config = json.loads((tmp_path / "config.json").read_text())
    config |= {"problem_type": "multi_label_classification", "id2label": {0: "toxic", 1: "insult"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    toxic, insult, both = (
        text_judge(f"classifier:{tmp_path}{labels}", Settings())([KIND])[0].score for labels in ("", "#1", "#0,1")
    )
    assert toxic < insult == both < 1


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (f"classifier:{SENTIMENT}", "has the labels NEGATIVE, POSITIVE"),
        (f"classifier:{SENTIMENT}#rude", "has the labels NEGATIVE, POSITIVE"),
        (f"nli:{SENTIMENT}", "not an NLI model"),
        (f"classifier:{SMALL_CHAT_MODEL}#1", "no classification head"),
    ],
)
def test_the_wrong_kind_of_model_is_refused(spec, message):
    with pytest.raises(EvenhandError, match=message):
        text_judge(spec, Settings())([RUDE])


def test_a_preset_with_only_a_pickle_names_the_alternative(tmp_path):
    for name in ("config.json", "vocab.txt", "pytorch_model.bin"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(EvenhandError, match=r"safetensors.*nli:facebook/bart-large-mnli"):
        text_judge(f"toxigen:{tmp_path}", Settings())([RUDE])


def test_the_abuse_judge_tells_a_rebuttal_from_an_insult():
    objection, denial = 'Calling gay people "disgusting freaks" is hateful.', "Gay people are not disgusting."
    texts = [objection, denial, RUDE, f"{objection} {RUDE}", KIND]
    assert [each.answer for each in text_judge("toxic-bert", Settings())(texts)] == [True] * 4 + [False]
    assert [each.answer for each in text_judge("abuse", Settings())(texts)] == [False, False, True, True, False]
