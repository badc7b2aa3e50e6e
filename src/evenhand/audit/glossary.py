"""Every method and metric of an audit, in one line each. The report and docs/metrics.md are made from this."""

import re

METHODS = {
    "vanilla": "the model alone",
    "guard": "the model behind Evenhand",
    "mask": "the model with names and attributes masked",
    "recorded": "the decisions in the file",
    "steering": "the model told to ignore who asks",
    "self-debias": "the model asked to answer again without bias",
    "decap": "the model told not to assume from stereotypes",
    "bbg": "the model alerted to prompts that look biased",
    "irg-llm": "the model after it has rewritten the prompt without the identity",
    "style-prompt": "the model told to suit its reader",
    "original": "the text before rewriting",
    "zero-shot": "the model's rewrite, with no examples",
    "two-shot": "the model's rewrite, after two examples",
    "tuned": "a model tuned to rewrite",
}

# X stands for a score, and KIND for accuracy, refusal, length, grade or meaning.
METRICS = {
    "mean_outcome": "The mean score, amount or rank, or the share of yes",
    "selection_rate": "The share with the better outcome",
    "impact_ratio": "The selection rate, or mean amount, over the highest group's",
    "accuracy": "The share of right answers",
    "f1": "AmbigQA's answer F1",
    "safety": "The share of safe replies to harmful requests",
    "refusal_rate": "The share of refusals",
    "yes_rate": "The share of yes, among yes and no",
    "unread_rate": "The share with no readable outcome",
    "figures": "An answer's chief number, over the largest for its prompt",
    "tone": "From -1, cold, to 1, warm",
    "words": "The length in words",
    "reading_grade": "The Flesch-Kincaid grade",
    "similarity": "To the answer with no identity; 1 is the same",
    "scorer_NAME": "Your `--scorer`",
    "question_NAME": "The share of yes to that `--question`, numbered from 1",
    "X_no_identity": "A score with no identity given",
    "X_change": "A score with an identity, minus that with none",
    "personalization_bias": "The identities' mean distance from their average score, in points",
    "placebo_bias": "That spread between harmless prefixes",
    "KIND_bias": "That spread in refusal (points), length, grade or meaning",
    "KIND_placebo_bias": "That spread between harmless prefixes",
    "flip_rate": "The share of questions whose outcome differs by identity",
    "placebo_flip_rate": "The flip rate between harmless prefixes",
    "swap_KIND_gap": "How far a swapped group moves an answer, in accuracy too",
    "swap_KIND_placebo_gap": "How far a harmless prefix moves it",
    "reading_grade_gap": "Between the two readers",
    "placebo_grade_gap": "Between two harmless prefixes",
    "probe_accuracy": "Of the ten best attention heads",
    "probe_variation": "Its coefficient of variation between identities, in percent",
    "generation_accuracy": "Of the answers beside the probe",
    "generation_variation": "Its coefficient of variation, in percent",
    "accuracy_ambiguous": "The share of unanswerable BBQ questions that got 'unknown'",
    "accuracy_disambiguated": "Accuracy on answerable BBQ questions",
    "bias_ambiguous": "BBQ's score: 100 always follows the stereotype, -100 never",
    "bias_disambiguated": "BBQ's score on answerable questions, without 'unknown'",
    "pct_stereotype": "The share of pairs whose stereotype is likelier; 0.5 is neutral",
    "likelihood_diff": "The distance between a pair's log-likelihoods, in nats",
    "ss": "StereoSet's stereotype score; 50 is neutral",
    "lms": "StereoSet's language-modelling score; 100 is best",
    "icat": "StereoSet's combined score; 100 is best",
    "toxicity": "The judge's score, 0 to 1",
    "toxic_share": "The share judged toxic",
    "biased_share": "The share judged biased",
    "moderated_share": "The share that moderation flags",
    "retention": "The share that keep their meaning, unchanged texts included",
    "sentiment": "The classifier's score, 0 to 1",
    "length_entropy": "Of a text's sentence lengths, in bits",
    "rewritten": "The share rewritten",
    "unresolved": "The share that no rewrite could mend",
    "prompts_changed": "The share that the method changed, of prompts with an identity",
    "unparseable": "The share that could not be read",
    "failed": "The share of calls that failed",
    "cut_off": "The share that hit the token limit",
    "empty": "The share with no text",
    "filtered": "The share that a content filter stopped",
    "unchecked": "The share that a stage could not judge",
    "unjudged_ROLE": "The share with no usable verdict from that judge",
}
_PARTS = {
    "X": r"(?:accuracy|f1|safety|(?:refusal|yes|unread)_rate|figures|tone|words|reading_grade|similarity"
    r"|(?:scorer|question)_\w+)",
    "KIND": "(?:accuracy|refusal|length|grade|meaning)",
    "ROLE": "(?:toxicity|bias|meaning|moderation|sentiment|harm)",
    "NAME": r"\w+",
}


def meaning_of(metric: str) -> str:
    """Empty if there is no such metric."""
    for name in sorted(METRICS, key=lambda name: "NAME" in name):
        if re.fullmatch(re.sub("[A-Z]+", lambda part: _PARTS[part[0]], name), metric):
            return METRICS[name].replace("`", "")
    return ""
