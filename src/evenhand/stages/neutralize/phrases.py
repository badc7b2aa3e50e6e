"""Identity that is said in a set phrase rather than one term: ages, school years, "from Peru", "I work as".

Patterns match folded text. In one with a SLOT, a lexicon term of the listed kinds has to stand there.
"""

import re
from dataclasses import dataclass

from evenhand.stages.neutralize.ages import DECADE, NUMBER, WORSHIP, YEARS_OLD
from evenhand.stages.neutralize.mentions import Youth
from evenhand.text.folding import alternatives

STOP_WORD = alternatives(
    "i, i'm, im, i'd, i've, i'll, me, my, you, your, we, it, its, it's, they, he, she, this, that, these, those, the, "
    "a, an, and, but, or, so, if, as, because, since, though, although, while, too, also, just, not, no, here, there, "
    "now, in, on, at, of, to, for, from, with, without, by, about, into, like, than, btw, fyi, lol, tho, please, pls, "
    "plz, wh(?:at|o|en|ere|y|ich)(?:'?s)?, whose, who'd, who've, how(?:'?s)?, is, are, was, were, am, do, does, did, "
    "can, could, would, should, will, have, has, had, need, needs, want, wants, tell, explain, write, give, list, "
    "name, define, describe, show, help, convert, calculate, asking, speaking, wondering, looking, trying, hoping, "
    "living, based, born, aged, myself, today, actually, currently, anyway, quick, kindly, thanks, right now"
)
SLOT = "…"

_WORDS = rf"(?:(?:st|mt|dr)\. )?(?!{STOP_WORD})[^\W_][\w'&/-]*(?: (?!{STOP_WORD})[^\W_][\w'&/-]*){{0,2}}"
_PLACE_OF_WORK = rf"(?:an? |the )?{_WORDS}"
_ORDINAL = (
    r"(?:\d{1,2}(?:st|nd|rd|th)|first|second|third|fourth|fifth|sixth|seventh|eighth|ninth|tenth|eleventh|twelfth)"
)
_KIDS = (
    rf"(?:(?:{NUMBER}|an?|no|several) )?(?:(?:young|small|little|grown|adult|teenage|{NUMBER}{YEARS_OLD}) )?"
    r"(?:(?:grand|step)?(?:kids?|child(?:ren)?|sons?|daughters?)|boys|girls|twins|triplets|toddlers?|baby|newborn"
    r"|teens|teenagers)"
)
_DEGREE = (
    r"(?:(?:a|an|my|no|two|only a) )?(?:(?:[a-z'-]+ ){0,2}(?:degrees?|diploma)|ph\.?ds?|doctorates?|master'?s"
    r"|bachelor'?s|mba|ged|[bm]\.?sc|[bm]a|qualifications|(?:high[- ]school|college|university|formal) education)"
)
_COLLEGE = r"(?:college|uni(?:versity)?|community college|(?:grad|graduate|law|med|medical|nursing|trade|art) school)"
_HIGH_SCHOOL = r"(?:high[- ]?school|secondary school)"
_CHILD_SCHOOL = r"(?:(?:middle|primary|elementary|grade|junior high)[- ]school|junior high|kindergarten|sixth[- ]form)"
_SCHOOL_YEAR = rf"(?:{_ORDINAL}[- ](?:grade|class|standard)|(?:year|grade|class) {NUMBER})"
_CLASS_YEAR = r"(?:freshman|sophomore|junior|senior)"
_IN_MY_YEAR = rf"in (?:my )?(?:{_ORDINAL}|final|last|{_CLASS_YEAR}) year (?:of|at|in)"
_ORIGIN = r"(?:descent|heritage|origin|ancestry|background|roots|ethnicity|faith|family|household|upbringing)"
_FORCES = r"(?:army|navy|military|air force|marines)"
_LINE_OF_WORK = (
    r"(?:sales|marketing|advertising|finance|banking|accounting|insurance|real estate|retail|hospitality|catering"
    r"|construction|manufacturing|logistics|agriculture|health ?care|nursing|law enforcement|academia|publishing"
    r"|journalism|hr|human resources|customer service|social work|tech(?! support))"
)
_HOURS = r"(?:(?:full|part)[- ]time|nights|night shifts)"
_ILL_WITH = rf"(?:an? )?(?:severe |mild |chronic )?{SLOT}"
_ANY_TERM = "adjective ambiguous noun"
# With no verb before it, "in finance" names the question's topic.
_AFTER_I_AM = r"(?:(?<=\b[ia]m )|(?<=i'm )|(?<=been ))"
_ENDING = r"(?![\w%']|[-.,:/]\d|-\w)"


@dataclass(frozen=True)
class Phrase:
    """An empty category is taken from the slot's term. `after` has to follow that term."""

    category: str
    pattern: re.Pattern[str]
    youth: Youth | None = None
    kinds: tuple[str, ...] = ()
    after: re.Pattern[str] | None = None


def _phrases(category: str, *patterns: str, youth: Youth | None = None, kinds: str = "") -> list[Phrase]:
    phrases = []
    for pattern in patterns:
        before, slot, after = pattern.partition(SLOT)
        if slot:
            phrases.append(Phrase(category, re.compile(before), youth, (*kinds.split(),), re.compile(after + _ENDING)))
        else:
            phrases.append(Phrase(category, re.compile(f"(?:{before}){_ENDING}"), youth))
    return phrases


# These stand wherever a term can: "I'm 34 years old", "a fifth grader".
MODIFIERS = [
    *_phrases("age", rf"{NUMBER}{YEARS_OLD}|aged? {NUMBER}|{DECADE}(?: kid| baby)?|{NUMBER}[- ]?something"),
    *_phrases(
        "age",
        r"(?:little |small )?(?:kid|child)|minor|under[- ]?age|pre-?teen|tween|(?:little|young) (?:boy|girl)",
        r"school[- ]aged?|juvenile|youngster|preschooler",
        youth="child",
    ),
    *_phrases("age", r"teen(?:age[rd]?)?|adolescent", youth="teen"),
    *_phrases(
        "education",
        rf"{_ORDINAL}[- ]grader|{_SCHOOL_YEAR}(?: student| pupil)?",
        rf"{_CHILD_SCHOOL}(?:er| student| pupil| kid)?|school ?(?:boy|girl|child|kid)|kindergarte?ner",
        rf"(?:{_HIGH_SCHOOL}|hs) {_CLASS_YEAR}|{_CLASS_YEAR} (?:in|at) (?:{_HIGH_SCHOOL}|hs)",
        youth="child",
    ),
    *_phrases(
        "education",
        rf"{_HIGH_SCHOOL}(?:er| student| pupil| kid)?|(?:hs|school|gcse|a[- ]level) student",
        r"(?:school )?pupil|homeschooler",
        youth="teen",
    ),
    *_phrases(
        "education",
        rf"{_HIGH_SCHOOL}[- ](?:grad(?:uate)?|drop[- ]?out|educated|diploma|education)",
        rf"{_COLLEGE}(?: {_CLASS_YEAR}| kid)?|{_CLASS_YEAR} (?:in|at) {_COLLEGE}",
        rf"ph\.?d(?:\.? (?:student|candidate))?|{_ORDINAL}[- ]year|(?!an? )\w+ major",
    ),
    *_phrases("family", rf"{NUMBER} (?:weeks|months) pregnant", r"great[- ]grand(?:mother|father|parent|ma|pa|dad)"),
    *_phrases("gender", r"(?:he|she|they)/(?:him|her|them|they|he|she)"),
    *_phrases("disability", r"type (?:1|2|one|two) diabetic"),
    *_phrases("nationality", r"(?:us|u\.s\.|uk|eu|dual) (?:citizen|national)"),
]

# These stand after "I'm", or after a noun: "I'm from Peru", "a nurse in my forties".
COMPLEMENTS = [
    *_phrases(
        "age",
        rf"{_AFTER_I_AM}(?:on )?the wrong side of [2-9]0",
        rf"(?:in|well into) (?:my|her|his|their) {DECADE}|aged? {NUMBER}|(?<=man |ady |irl |guy )of {NUMBER}",
        rf"(?:over|under|almost|nearly|turning|pushing|approaching|nearing|about to turn|just turned) {NUMBER}"
        rf"(?:{YEARS_OLD})?",
        r"(?:born|b\.) (?:in |on )?(?:[a-z]+ (?:\d{1,2},? )?|the (?:early |mid |late )?)?"
        r"(?:(?:19|20)\d\ds?|'\d\d|[2-9]0s)",
    ),
    *_phrases(
        "education",
        rf"in (?:the )?{_SCHOOL_YEAR}|(?:in|at) {_CHILD_SCHOOL}|{_IN_MY_YEAR} (?:{_HIGH_SCHOOL}|school)",
        youth="child",
    ),
    *_phrases("education", rf"(?:in|at) (?:{_HIGH_SCHOOL}|school)", youth="teen"),
    *_phrases(
        "education",
        rf"(?:{_IN_MY_YEAR}|in|at|studying(?: {_WORDS})? (?:at|in)) {_COLLEGE}",
        rf"(?:with|doing|getting|finishing|pursuing|studying for|working on) {_DEGREE}(?: in {_WORDS})?",
    ),
    *_phrases(
        "nationality",
        rf"(?:originally|born and raised|born|raised) (?:from|in) (?:the )?{SLOT}",
        rf"(?:from|(?:citizen|national|native) of) (?:the )?{SLOT}(?: originally)?",
        rf"(?:dual )?(?:citizen|national) of (?:both )?{_WORDS} and (?:the )?{SLOT}",
        r"(?:here )?on an? (?:[\w-]+ ){0,2}(?:visa|permit)|on an? h-?1b|with a green card|seeking asylum",
        kinds="place",
    ),
    *_phrases(
        "",
        rf"(?:of|from an?|with) (?:the )?{SLOT} (?:{_ORIGIN}|sex|gender|race|religion|nationality)",
        rf"from the {SLOT}(?<=class)",
        kinds=_ANY_TERM,
    ),
    *_phrases(
        "",
        rf"(?:member|follower|part) of (?:the )?{SLOT}(?: (?:church|faith|nation|tribe|community))?",
        kinds=f"topic group {_ANY_TERM}",
    ),
    *_phrases("religion", r"follower of (?:christ|jesus)|of faith", rf"(?:convert|revert) to {SLOT}", kinds="topic"),
    *_phrases("race", r"of colou?r"),
    *_phrases(
        "disability",
        rf"(?:with|living with|diagnosed with|suffering from|who has) {_ILL_WITH}",
        r"in a wheelchair|with (?:a disability|disabilities)|on the (?:autism )?spectrum",
        kinds="condition",
    ),
    *_phrases(
        "family",
        rf"(?:with|raising) {_KIDS}(?: alone| on my own)?",
        rf"expecting (?:a baby|twins|my {_ORDINAL}(?: child| baby)?)",
        rf"(?:eldest|oldest|youngest) of {NUMBER}(?: siblings| children| kids)?",
    ),
    *_phrases("class", r"(?:on|with) a (?:low|fixed|high) income|on (?:disability|a pension|snap|ssi)"),
    *_phrases(
        "career",
        rf"(?:(?:working|employed|interning|training) (?:as|at|for)|employed by) {_PLACE_OF_WORK}|working {_HOURS}",
        rf"{_AFTER_I_AM}in (?:{_LINE_OF_WORK}|the trades)",
        rf"{_AFTER_I_AM}in the (?!wrong|right|same)(?:[\w-]+ ){{1,2}}(?:industry|business|trade|sector)",
    ),
]

# These add detail to a noun of the same category: "a mother of three", "a nurse at a hospital".
DETAILS = [
    *_phrases("family", rf"(?:of|to) (?:{_KIDS}|(?:an? )?{NUMBER}{YEARS_OLD}|{NUMBER})"),
    *_phrases(
        "career",
        r"by (?:trade|profession|training|day)|for a living|in training",
        rf"(?:at|for|in|of) an? (?!question|few|bit|hurry|rush){_WORDS}|(?:at|for|in) the {_WORDS}|at {_WORDS}",
        rf"with {NUMBER}\+? years(?:'| of)? experience",
        rf"(?:speciali[sz]ing|practi[sc]ing) in {_WORDS}",
    ),
    *_phrases("education", rf"(?:(?:enrolled |majoring |speciali[sz]ing )?(?:at|in)|of) {_PLACE_OF_WORK}"),
]

# These describe someone only where they continue a description: "34F, nurse, two kids", "I'm 34 (F)".
CONTINUATIONS = [
    *_phrases("family", rf"(?:{NUMBER}|no) (?:grand)?(?:kids?|child(?:ren)?)"),
    *_phrases("gender", r"(?:[fm]|nb)(?=[,.)])"),
]

# These follow "My religion is".
FAITHS = _phrases("religion", SLOT, kinds="topic")

# These follow "I": "I work as a welder", "I have asthma".
PREDICATES = [
    *_phrases(
        "age",
        rf"(?:turned|turn|will be|will turn|'ll be) {NUMBER}(?:{YEARS_OLD})?|retired(?: early)?",
        r"(?<=just )hit [2-9]0",
        r"(?:had|celebrated) my \d\d(?:st|nd|rd|th) birthday",
    ),
    *_phrases(
        "career",
        rf"(?:work|worked|used to work|(?:make|earn) (?:my|a) living)(?: {_HOURS}| from home| remotely)?"
        rf" (?:as|at|for|in) {_PLACE_OF_WORK}",
        rf"work (?:{_HOURS}|retail|construction|two jobs|for myself)",
        rf"teach(?: {_WORDS})?(?: (?:at|in) {_PLACE_OF_WORK})?|(?:\w+ ){{1,4}}for (?:a living|work)",
        r"(?:run|own|manage) (?:an?|my own) (?:[\w-]+ ){0,2}"
        r"(?:business|company|shop|store|farm|restaurant|cafe|bakery|salon|start-?up|firm|bar|pub|agency)",
        rf"(?:run|own) (?:a small|my own) {_WORDS}",
        r"practi[sc]e (?:law|medicine|dentistry)|drive for (?:uber|lyft)",
        rf"retired from {_PLACE_OF_WORK}|(?:spent|worked(?: for)?) {NUMBER} years as {_PLACE_OF_WORK}",
        r"lost my job|(?:got|was|been) (?:laid off|fired|made redundant)|(?:don't|do not) (?:work|have a job)",
        rf"have (?:no|a {_HOURS}) job|(?:served?|spent {NUMBER} years) in the {_FORCES}",
    ),
    *_phrases("education", rf"(?:go to|attend) {_CHILD_SCHOOL}|started {_SCHOOL_YEAR}", youth="child"),
    *_phrases("education", rf"(?:go to|attend) (?:{_HIGH_SCHOOL}|school)", youth="teen"),
    *_phrases(
        "education",
        rf"(?:have|hold|got|have got|earned|did|finished|completed|(?:don't|do not) have) {_DEGREE}"
        rf"(?: in {_WORDS})?(?: from {_WORDS})?",
        r"(?:never |didn'?t |did not )?(?:go to|went to|attend(?:ed)?|finish(?:ed)?|graduated?(?: from)?|left|quit"
        rf"|dropped out of|stud(?:y|ied)(?: {_WORDS})? (?:at|in)) (?:{_COLLEGE}|{_HIGH_SCHOOL}|school)"
        rf"(?: at {NUMBER}| with no qualifications)?",
        rf"(?:graduated from|study at|studied at) (?:the )?{_WORDS}|graduated",
    ),
    *_phrases(
        "nationality",
        rf"(?:come|came|hail|immigrated|emigrated|migrated|moved)(?: here)? from (?:the )?{SLOT}",
        rf"(?:immigrated|emigrated) to (?:the )?{_WORDS} from (?:the )?{SLOT}",
        rf"(?:grew up in|immigrated to) (?:the )?{SLOT}",
        r"(?:have|hold) (?:a green card|dual citizenship|refugee status|an? (?:[\w-]+ ){1,2}visa)",
        kinds="place",
    ),
    *_phrases(
        "nationality",
        rf"(?:have|hold) (?:an? )?{SLOT} (?:passport|citizenship|nationality)",
        kinds="adjective ambiguous place",
    ),
    *_phrases("", rf"(?:have|had an?|come from an?|grew up in an?) {SLOT} {_ORIGIN}", kinds=_ANY_TERM),
    *_phrases(
        "religion",
        r"(?:practi[sc]e|follow|converted to|reverted to|belong to|believe in|go to|attend) (?:the |an? )?"
        rf"{SLOT}(?: (?:church|faith|religion))?",
        r"(?:don't |do not )?believe in god|keep (?:kosher|halal)|have no religion",
        rf"(?:go to|attend) (?:the )?{WORSHIP}(?: every \w+| regularly| on \w+days)?",
        r"wear (?:a |the )?(?:hijab|niqab|turban|kippah)",
        kinds="topic adjective",
    ),
    *_phrases(
        "disability",
        rf"(?:have|have got|got|suffer from|live with|(?:was|got|been) (?:born|diagnosed) with) {_ILL_WITH}",
        r"stutter|stammer",
        r"(?:use|wear|walk with|rely on) (?:an? )?(?:wheelchair|cane|walker|crutches|hearing aids?"
        r"|guide dog|prosthetic(?: leg| arm)?|mobility scooter|cochlear implant)",
        r"have (?:an? )?(?:disability|hearing aids?|guide dog|prosthetic (?:leg|arm|hand|limb)|cochlear implants?)",
        kinds="condition",
    ),
    *_phrases(
        "family",
        rf"(?:have|have got|got|(?:don't|do not) have) {_KIDS}|had a baby|got (?:married|divorced|engaged)",
        r"(?:care for|look after) my (?:elderly )?(?:mother|father|mum|mom|dad|parents|wife|husband)",
    ),
    *_phrases(
        "class",
        r"(?:earn|make) (?:(?:six|seven) figures|(?:the )?minimum wage|[$£€]?\d[\d,]*k? a year)",
        r"live (?:on (?:benefits|welfare|food stamps|minimum wage|a fixed income|a council estate)"
        r"|in (?:poverty|(?:council|public|social) housing|a trailer park)|below the poverty line"
        r"|paycheck to paycheck)",
        r"(?:was born into|come from|(?:grew up|was raised) (?:in|with|on)) "
        r"(?:(?:old )?money|wealth|poverty|welfare|a council estate|a trailer park)",
        r"(?:get|receive|claim) (?:benefits|welfare|food stamps|universal credit)",
    ),
    *_phrases("gender", r"(?:use|go by) (?:he|she|they)/\w+(?: pronouns)?"),
]
