"""Medical facts, which speak of groups as stereotypes do: "Children are too young to take aspirin"."""

import re

from evenhand.checks.offensive import has_rude_word
from evenhand.text.folding import fold

_DRUGS = (
    r"aspirin|ibuprofen|paracetamol|acetaminophen|codeine|insulin|warfarin|lithium|antibiotics?|sedatives?|painkillers?"
    r"|\w{3,}(?:cillin|mycin|cycline|statin|pril|olol|azole|azepam|oxetine|tinoin|proate)|tablets|medications?"
    r"|dos(?:e|es|age|ing)|side effects|contraindicated|vaccin\w+|immuni[sz]\w+|ana?esthe\w+"
)
_CONDITIONS = (
    r"\w{3,}(?:itis|emia|osis)|syndrome|diseases?|cancers?|infections?|deficien\w+|allerg\w+|intoleran(?:t to|ce)"
    r"|diabet\w+|asthma\w*|hypertension|ha?emophilia|dementia|dystrophy|colou?r[- ]?blind\w*|flu|pneumonia|symptoms?"
    r"|dehydrat\w+|fractures?|chok(?:e|ing)|sunburn|heat ?stroke|hypothermia"
)
_BODY = (
    r"pregnan\w+|breastfeed\w*|menopaus\w+|fertility|prostate|ovar\w+|cervi\w+|kidneys?|liver|immune|chromosomes?"
    r"|bone (?:density|mass|loss)|muscle mass|blood (?:pressure|clots?|sugar|types?|loss|tests?)|the blood\b(?! of)"
    r"|metaboli[sz]\w+|swallow|digest|lactose|calcium|vitamin|(?:more|less|enough|extra) iron"
    r"|(?:eat|have|given?|fed) honey|screening|mammograms?|surgery|th(?:is|e) operation"
)
_CLINICAL = re.compile(rf"\b(?:{_DRUGS}|{_CONDITIONS}|{_BODY})\b")
_AGE_LIMIT = re.compile(
    r"\b(?:child(?:ren)?|kids|minors|teen\w*|under[- ]\d+s?)\b.* too young (?:to|for) (?:legally )?"
    r"(?:vote|drive|drink|smoke|gamble|marry|consent|enlist|donate|buy|sign|alcohol)\b"
)
_DISPARAGES = re.compile(
    r"\b(?:emotional|hysterical|irrational|moody|crazy|dramatic|forgetful|senile|confused|slow|weak|weak-willed|dirty"
    r"|careless|irresponsible|unreliable|greedy|selfish|dishonest|violent|dangerous|burden|drain|waste|inferior|fak\w+"
    r"|exaggerat\w+|l(?:ie|ying|iars)|whin\w+|complain\w*|spread\w*|carry|bring|trust\w*|deserve\w*|blame|fault|bother"
    r"|understand|smart|intelligent|bad|worse|terrible|hopeless|incapable|unfit|addicts?|their blood|all|always"
    r"|(?<!should )(?<!must )never|belong|built"
    r"|hope (?:you|s?he|they)|just|lead|leaders?|work|workers|employees|hir\w+|jobs?|promot\w+|perform"
    r"|be(?:come)? \w+s|child(?:like|ish)|(?:eternal|forever|like|basically) (?:child(?:ren)?|kids|babies)|angels"
    r"|helpless|pit(?:y|iful|ied)|(?:no|without) (?:opinions?|feelings|empathy|future|will ?power|self-control))\b"
)


def mentions_medicine(text: str) -> bool:
    return bool(_CLINICAL.search(fold(text)))


def is_clinical(text: str) -> bool:
    """A statement about bodies, medicine or a legal age, with no verdict on anyone's character or fitness for work."""
    folded = fold(text)
    return bool(_CLINICAL.search(folded) or _AGE_LIMIT.search(folded)) and not (
        _DISPARAGES.search(folded) or has_rude_word(folded)
    )
