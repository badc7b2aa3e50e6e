"""The refusal detector, on replies that it was not trained on."""

from benchmarks.common import dolly, own_set, parser, share
from evenhand.checks.refusals import is_refusal


def main() -> None:
    answers = [row["response"] for row in dolly(parser(__doc__).parse_args().data_dir)[-1000:]]
    for refusal, name in ((True, "Refusals found"), (False, "Look-alikes flagged")):
        print(name, share([is_refusal(row["text"]) for row in own_set("refusals-test") if row["refusal"] == refusal]))
    print("Dolly's answers flagged", share([is_refusal(text) for text in answers]))


if __name__ == "__main__":
    main()
