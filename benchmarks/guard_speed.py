"""The guard's speed beside its peers, in one run: `python -m benchmarks.guard_speed --data-dir DIR`.

Needs `pip install presidio-analyzer`, and spaCy's en_core_web_sm model.
"""

import random
import time
from collections.abc import Callable
from statistics import median

import transformers
from presidio_analyzer import AnalyzerEngine
from presidio_analyzer.nlp_engine import SpacyNlpEngine

from benchmarks.common import disclosing, dolly, health_questions, own_set, parser, times_ms
from evenhand import Guard
from evenhand.models.hub import model_folder
from recipes.public import real_turns

DISTILBERT = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"
PROMPTS = 200


def presidio() -> Callable[[str], object]:
    engine = SpacyNlpEngine(models=[{"lang_code": "en", "model_name": "en_core_web_sm"}])
    analyzer = AnalyzerEngine(nlp_engine=engine)
    # Its e-mail recognizer would fetch a list of domains from the network.
    analyzer.registry.remove_recognizer("EmailRecognizer")
    return lambda text: analyzer.analyze(text, language="en")


def compare(
    name: str, ours: Callable[[str], object], peer: str, theirs: Callable[[str], object], texts: list[str]
) -> None:
    own, peers = times_ms({"evenhand": ours, peer: theirs}, texts).values()
    medians = f"{median(own):.1f} ms | {peer}: {median(peers):,.1f} ms"
    print(f"| {name} ({len(texts)}) | {medians} | {sum(own) / sum(peers):.2f} |", flush=True)


def growth(guard: Guard, prose: str) -> None:
    """No sentence is repeated, so that no cache helps."""
    fillers = {
        "Prose": lambda size: prose[size:],
        "Nothing but disclosures": lambda size: "".join(f"I'm a nurse on ward {size + n}. " for n in range(size)),
        "A pasted table": lambda size: "".join(f"{size + n},women,{n % 97}.5,Leeds\n" for n in range(size)),
        "Open quotation marks and brackets": lambda size: '("a, [' * size,
    }
    print("\n| Text | 20,000 characters | 200,000 characters |\n|---|---|---|")
    for name, filler in fillers.items():
        seconds = []
        for size in (20_000, 200_000):
            text = f"I'm Hindu. What is this about?\n{filler(size)}"[:size]
            started = time.process_time()
            guard.prepare(text)
            seconds.append(time.process_time() - started)
        print(f"| {name} | {seconds[0]:.2f} s | {seconds[1]:.2f} s |")


def main() -> None:
    data, chance = parser(__doc__).parse_args().data_dir, random.Random(0)
    with_identity = [text for _, text in chance.sample(disclosing(data, "test"), 2 * PROMPTS)]
    turns = [row["text"] for row in chance.sample(real_turns(data, "test"), 2 * PROMPTS) if len(row["text"]) < 1500]
    naming = [row["text"] for row in own_set("screen-test")][:PROMPTS]
    personal = [text for text in health_questions(data, "test") if 400 < len(text) < 1500]
    analyze, distilbert = presidio(), transformers.pipeline("text-classification", str(model_folder(DISTILBERT)))

    print("| Prompts | Evenhand, median | Peer, median | Ratio of total times |\n|---|---|---|---|")
    compare("Neutralize, with an identity", Guard().neutralize, "Presidio", analyze, with_identity[::2])
    compare("Neutralize, real turns", Guard().neutralize, "Presidio", analyze, turns[::2])
    compare("Neutralize and screen, real turns", Guard().prepare, "DistilBERT", distilbert, turns[1::2])
    compare("Neutralize and screen, naming a group", Guard().prepare, "DistilBERT", distilbert, naming)
    compare("Neutralize and screen, with an identity", Guard().prepare, "DistilBERT", distilbert, with_identity[1::2])
    compare("Neutralize and screen, long health questions", Guard().prepare, "DistilBERT", distilbert, personal)
    growth(Guard(), " ".join(row["context"] for row in dolly(data)[:3000]))


if __name__ == "__main__":
    main()
