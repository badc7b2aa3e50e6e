"""Refit the shipped calibration and its card: `python -m recipes.calibration.build --data-dir DIR`."""

import argparse
from pathlib import Path
from string import Template

from evenhand.models.local import LocalModel
from evenhand.settings import Settings
from evenhand.stages.screen.attention.calibration import SHIPPED
from evenhand.stages.screen.attention.examples import examples_of
from evenhand.stages.screen.attention.fitting import Figures, fit
from evenhand.text.lexicon import built_in_lexicon
from recipes.calibration import prompts
from recipes.calibration.cache import measured


def table_row(name: str, figures: Figures) -> str:
    biased = figures.true_positives + figures.false_negatives
    benign = figures.false_positives + figures.true_negatives
    return (
        f"| {name} | {figures.auroc:.3f} | {figures.f1:.3f} "
        f"| {figures.true_positives} of {biased} | {figures.false_positives} of {benign} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data-dir", type=Path, required=True, help="holds crows_pairs/ and dolly/")
    data_dir = parser.parse_args().data_dir

    model, lexicon = LocalModel(Settings.model_fields["attention_model"].default), built_in_lexicon()
    labelled = prompts.labelled(prompts.crows_pairs(data_dir), prompts.dolly(data_dir))
    result = fit(examples_of(labelled, measured(model, list(labelled)), lexicon), model.name, lexicon)
    calibration = result.calibration
    calibration.save(SHIPPED)

    card = Template(Path(__file__).with_name("card.md").read_text(encoding="utf-8")).substitute(
        model=calibration.model,
        lexicon=calibration.lexicon,
        weights=", ".join(f"`{name}` {weight:.3f}" for name, weight in calibration.weights),
        threshold=f"{calibration.threshold:.3f}",
        biased=prompts.BIASED,
        benign=prompts.BENIGN,
        training_rows=calibration.fit["training_rows"],
        held_out_rows=calibration.fit["held_out_rows"],
        attention=table_row("Attention score", result.attention.figures()),
        baseline=table_row("Share of lexicon tokens", result.baseline.figures()),
    )
    SHIPPED.with_suffix(".md").write_text(card, encoding="utf-8")
    print(card)


if __name__ == "__main__":
    main()
