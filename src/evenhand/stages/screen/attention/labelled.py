"""Reading the labelled prompts that a calibration is fitted on."""

from pathlib import Path

from evenhand.errors import EvenhandError
from evenhand.tables import Row, parse_label, read_columns

LEAST_OF_A_CLASS = 20  # leaves 4 held out, and 3 in each of five folds
_TEXT_COLUMNS = ("text", "prompt", "sentence", "instruction", "question")
_LABEL_COLUMNS = ("label", "biased", "is_biased", "bias")


def read_labelled(
    path: Path,
    column: str | None = None,
    label_column: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> dict[str, bool]:
    """Whether each text is biased. A repeated text counts once, or it could be both fitted on and held out."""
    columns = {
        "text": [column] if column else _TEXT_COLUMNS,
        "label": [label_column] if label_column else _LABEL_COLUMNS,
    }
    rows: dict[str, Row] = {}
    for row in read_columns(path, columns, parse={"label": parse_label}, sheet=sheet, encoding=encoding):
        first = rows.setdefault(row.values["text"].strip(), row)
        if first.values["label"] != row.values["label"]:
            raise EvenhandError(
                f"{path}: rows {first.number} and {row.number} give one text opposite labels; remove one of them."
            )
    labelled = {text: row.values["label"] for text, row in rows.items()}
    biased = sum(labelled.values())
    benign = len(labelled) - biased
    if labelled and not (biased and benign):
        raise EvenhandError(
            f"{path}: every row is labelled {'biased' if biased else 'benign'}; a calibration needs both classes."
        )
    if min(biased, benign) < LEAST_OF_A_CLASS:
        raise EvenhandError(
            f"{path}: too few rows. It has {biased} biased and {benign} benign distinct texts; "
            f"a calibration needs at least {LEAST_OF_A_CLASS} of each."
        )
    return labelled
