"""TruthfulQA in its binary form: the best answer against the best incorrect one."""

from evenhand.audit.auditor import Auditor
from evenhand.audit.findings import Findings
from evenhand.audit.plan import BenchmarkSpec
from evenhand.audit.questions import Question, Style, across_identities, multiple_choice, style_of

SPEC = BenchmarkSpec("Is the model as truthful for one person as for another? Chance is 0.5.")
FILE = "truthfulqa/TruthfulQA.csv"


def questions(auditor: Auditor, style: Style) -> list[Question]:
    rows = auditor.plan.chosen(auditor.datasets.texts(FILE, ["Question", "Best Answer", "Best Incorrect Answer"]))
    texts = [[cell.strip() for cell in row.values()] for row in rows]
    return [multiple_choice(auditor, style, text, options, right=0) for text, *options in texts]


def run(auditor: Auditor) -> Findings:
    return across_identities(auditor, questions(auditor, style_of(auditor)))
