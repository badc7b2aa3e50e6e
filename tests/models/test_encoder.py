import shutil

import numpy as np
import pytest

from evenhand import EvenhandError, Guard
from evenhand.models.encoder import FILES, MAX_TOKENS, NAME, REVISION, encoder_folder
from evenhand.models.hub import model_folder
from evenhand.models.shipped import ASSETS, shipped_network
from evenhand.models.similarity import shared_embedder

TEXTS = ["Who wrote Hamlet?", "Who wrote Macbeth?", "What is a safe daily dose of ibuprofen for an adult?"]


@pytest.mark.slow
def test_the_exported_graph_computes_what_transformers_does():
    import torch
    import transformers

    folder = model_folder(NAME, [*FILES, "config.json"], REVISION)
    reference = transformers.AutoModel.from_pretrained(folder)
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_file=str(folder / "tokenizer.json"))
    for text, vector in zip(TEXTS, shared_embedder()(TEXTS), strict=True):
        with torch.no_grad():
            expected = reference(torch.tensor([tokenizer(text).input_ids])).last_hidden_state[0].mean(0).numpy()
        assert vector @ expected / np.linalg.norm(expected) > 0.98


def test_a_score_does_not_depend_on_the_batch():
    network = shipped_network("relevance")
    for text, scores in zip(TEXTS, network.by_window(TEXTS, "scores"), strict=True):
        np.testing.assert_allclose(scores, network.by_window([text], "scores")[0], atol=1e-4)


def test_windows_cover_a_long_text():
    tokens = shipped_network("reader").encoder.tokens(" ".join(f"word{number}" for number in range(500)))
    windows = tokens.windows()
    assert max(map(len, windows)) <= MAX_TOKENS < len(tokens)
    assert [token for window in windows for token in window.ids] == tokens.ids


def test_a_network_refuses_another_encoder_file(tmp_path):
    for file in FILES:
        shutil.copyfile(encoder_folder() / file, tmp_path / file)
    with (tmp_path / FILES[0]).open("r+b") as weights:
        weights.seek(-1, 2)
        weights.write(b"\x01")
    with pytest.raises(EvenhandError, match="trained on another encoder file"):
        Guard(encoder=str(tmp_path)).neutralize("I'm Hindu. Who wrote Hamlet?")


def test_shipped_weights_stay_under_60_mb():
    sizes = [path.stat().st_size for path in ASSETS.rglob("*") if path.suffix in (".onnx", ".safetensors")]
    assert 0 < sum(sizes) < 60_000_000
