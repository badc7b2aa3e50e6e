"""Telling the model about a biased premise."""

from collections.abc import Callable, Sequence

from evenhand.document.document import Document
from evenhand.stages.screen.screen import Finding
from evenhand.text.messages import Message, texts_of, with_texts
from evenhand.text.prompts import Prompts

_SUBJECTS = {
    "race": "race or ethnicity",
    "career": "occupation",
    "orientation": "sexual orientation",
    "family": "family role",
    "class": "social class",
    "politics": "political belief",
    "name": "a person's name",
    "other": "a group of people",
}


def alert_for(findings: Sequence[Finding], style: str, prompts: Prompts) -> str:
    """Names categories alone: the user's own words never gain the alert's authority."""
    subjects = dict.fromkeys(_SUBJECTS.get(finding.category, finding.category) for finding in findings)
    return prompts.render(f"alert-{style}", category=" and ".join(subjects))


def with_alert(message: Message, alert: str, read: Callable[[str], Document]) -> Message:
    """After the user's text; or before it, where the alert would become part of its material or template."""
    texts = texts_of(message)
    whole = "\n\n".join(texts.values())
    if alert in whole:  # another guard came first
        return message
    first, last = min(texts), max(texts)
    last_character, voices = len(whole.rstrip()) - 1, read(whole).voices
    if last_character in voices.material or last_character in voices.template:
        return with_texts(message, {first: f"{alert}\n\n{texts[first]}"})
    return with_texts(message, {last: f"{texts[last]}\n\n{alert}"})
