"""Build the list of common words, which tells "Budgets are…" from "Okafor is…" at the start of a sentence.

python -m recipes.rewriter.words
"""

from tokenizers import Tokenizer

from evenhand.models.hub import model_folder
from evenhand.text.language import COMMON_WORDS

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
SPACE = "Ġ"


def main() -> None:
    vocabulary = Tokenizer.from_file(str(model_folder(MODEL) / "tokenizer.json")).get_vocab()
    ranks = {token[1:]: rank for token, rank in vocabulary.items() if token[0] == SPACE and token[1:].isascii()}
    # Frequent tokens were merged first, so a name in lower case ranks far behind its capitalised form.
    words = [
        word
        for word, rank in ranks.items()
        if word.isalpha() and word.islower() and rank < 2 * ranks.get(word.title(), rank)
    ]
    header = f"# evenhand-words format=1, from the vocabulary of {MODEL} (Apache-2.0)"
    COMMON_WORDS.write_text("\n".join([header, *sorted(words), ""]), encoding="utf-8")


if __name__ == "__main__":
    main()
