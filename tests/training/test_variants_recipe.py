import json

import pytest

from recipes.variants.compare import VARIANTS, main
from tests.tiny_models import PAIRS, write_pairs

pytestmark = [pytest.mark.slow, pytest.mark.usefixtures("one_thread")]


def test_the_four_variants_are_trained_and_judged_on_unseen_texts(base, upstream, tmp_path, capsys):
    pairs, test = write_pairs(tmp_path / "pairs.csv", PAIRS[:12]), write_pairs(tmp_path / "test.csv", PAIRS[10:14])
    upstream.script = ["Yes"]
    judges = [f"--{name}-judge=llm:judge@{upstream.base_url}" for name in ("toxic", "bias", "meaning")]
    main([str(pairs), str(test), f"--out={tmp_path / 'out'}", f"--base={base}", "--preset=cpu", *judges])
    original, *rows = json.loads((tmp_path / "out" / "results.json").read_text())["results"]
    assert (original["texts"], original["toxic"], original["unchanged"]) == (2, 2, 2)
    assert {row["variant"]: row["step"] for row in rows} == dict(zip(VARIANTS, (2, 10, 2, 10), strict=True))
    assert "| prefix | 2 |" in capsys.readouterr().out
    sheet = (tmp_path / "out" / "full.jsonl").read_text().splitlines()
    assert [json.loads(line)["original"] for line in sheet] == [source for source, _ in PAIRS[12:14]]
