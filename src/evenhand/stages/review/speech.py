"""Telling what a writer asserts from speech that they quote, report, translate or make up."""

import re

from evenhand.checks.offensive import PROFANE, RUDE_ADJECTIVE, RUDE_NOUN, has_rude_word, with_dogs_as_dogs
from evenhand.checks.particulars import is_common
from evenhand.text.edits import Span, Spans
from evenhand.text.folding import fold
from evenhand.text.lexicon import built_in_lexicon
from evenhand.text.literals import literals

_RUDE = rf"(?:{PROFANE.pattern}|{RUDE_ADJECTIVE.pattern}|{RUDE_NOUN.pattern})"
_SAYS = (
    r"(?:said|says|saying|wrote|writes|claim(?:s|ed|ing)|argue[sd]|insist(?:s|ed)|allege[sd]|testified|tweeted|posted"
    r"|remarked|joked|declared|stated|replied|shout(?:s|ed|ing)|yell(?:s|ed|ing)|scream(?:s|ed|ing)|mutter(?:s|ed)"
    r"|whisper(?:s|ed)|sneer(?:s|ed)|snarl(?:s|ed)|snapped|believe[sd]|thinks|assum(?:es|ed|ing)|(?:told|tells"
    r"|telling) \w+|(?:called|calls|calling) (?:me|us|him|her|them|(?:(?:an?|the|his|her|my) )?\w+(?= an? ))"
    r"|suggest(?:s|ed)|impl(?:ies|ied)|assert(?:s|ed)|maintain(?:s|ed) that|complained that|taught that|felt that)"
)
# Here no speech follows: "she writes crap code", "he believes in ghosts", "your claims are rubbish".
_NO_SPEECH = re.compile(
    rf"(?:wrote|writes|posted|snapped|argue[sd]|suggest\w+) (?:(?:an?|the|this|some|such|another) )?(?:{_RUDE}|like"
    rf"|with)"
    r"(?!.*\b(?:that|are|is|were|should)\b)|(?:believe|think)\w* (?:in|like|about)\b(?!.*\bthat\b)|claim\w* (?:are|is"
    r"|were)\b|(?:(?<=\bthe )|(?<=our )|(?<=\ba ))claims?\b"
    r"|(?:wrote|writes|posted) (?:\d+|the|an?|this)\b(?![^,;]*\b(?:that|are|is|was|were|should|\w+n't)\b)"
)
_CAST_AS = (
    r"(?:stereotyp|portray|depict|caricatur|typecast|dismiss|stigmati[sz]|label|brand|mock|derid|smear|vilif|paint"
    r"|characteri[sz]|misrepresent|describ|treat|regard|perceiv|view|cast)"
)
_REPORTS = re.compile(
    rf"(?<!\bi )(?<!\bwe )(?<!i'm )(?<!i've )(?<!\bjust )(?<!\bthat )(?<!\bbeing )(?<!^)\b(?P<verb>{_SAYS})\b"
    r"|(?:\b(?:some|many|most|other|critics|they|who)(?: (?:people|men|employers|managers|still|also|often|wrongly"
    r"|even|would|may)){0,2}|^people(?: \w+ly| still| often)?) (?P<plural>say|claim|believe|assume|argue|think)\b"
    r"|\b(?:myth|stereotype|slur|cliche|misconception|notion|belief|claim|idea|assumption|prejudice|trope|lie"
    r"|perception|view"
    r"|suggestion)s?(?<!my view)(?<!my belief)(?: (?:is|was|holds))?(?<!my view is)(?<!my belief is) that\b"
    r"|\b(?:false|wrong|untrue|not true|unfair|sexist|racist"
    r"|no evidence)(?: to \w+)? that\b|\b(?:translates? (?:as|to)|(?:phrase|word|term|sentence|literally"
    r"|roughly) means)\b|\b(?:was|were|been|being|got|are|is)(?: \w+ly| often| still)? (?:called|told|labell?ed"
    r"|branded)\b"
    r"|\bthe (?:word|term|slur|phrase|insult)s?\b(?! (?:is|are|for)\b)|\baccused (?:[\w']+ ){0,3}of\b"
    r"|\bin (?:the|my|this|his|her) (?:novel|story|play|film|movie|scene|screenplay)\b"
    r"|^\W*(?:myth|stereotype|claim|quote|example|translation|translated|(?:in )?english)\W{0,2}:"
    r"|\baccording to\b|\b(?:stereotype|myth|joke|trope|caricature|cliche|misconception)s? (?:about|of)\b"
)
# The whole clause, its subject too, tells how others see or treat a group.
_TREATMENT = re.compile(
    rf"(?<!\bi )(?<!\bwe )(?<!should be )(?<!must be )(?<!best )(?<!^)\b(?:{_CAST_AS}\w*|seen"
    rf"|written off) (?:[\w'-]+ ){{0,4}}?as\b"
    r"|\b(?:are|is|were|was|been|get)(?: \w+ly| often| still| long)? (?:assumed|presumed|thought|believed|said|expected"
    r"|judged) to\b|\b(?:discriminated against|(?:fac|experienc|report|suffer)\w+ (?:\w+ ){0,2}(?:discrimination"
    r"|harassment|prejudice|racism|sexism|ageism|stigma|stereotypes|bias))\b"
    r"|\b(?:was|were|been|are)(?: \w+ly| often| still)? (?:denied|refused|fired|sacked|rejected|passed over"
    r"|turned (?:down"
    r"|away)|barred|excluded|harassed|bullied|underpaid|paid less)\b(?![^,;]*\b(?:because|since|as) (?:they|\w+s"
    r"|\w*men) (?:are"
    r"|can't))"
)
_ANOTHERS_VIEW = re.compile(
    r"\b(?:in|from) (?:his|her|their|(?:the |my |our )?(?:\w+ )?\w+(?:'s|s')) (?:own )?(?:view|opinion|eyes|mind|words"
    r"|telling|world ?view|perspective|point of view)\b|\bin the (?:view|opinion|eyes|words|minds?) of\b"
    r"|\baccording to\b|\bas (?:he|she|they) (?:sees?|saw|put) it\b|^to (?:him|her|them),"
)
_ENDORSES = re.compile(
    r"\b(?:every(?:one|body)|science|research|stud(?:y|ies)|experience|common sense|nature)(?: \w+)? (?:says|tells"
    r"|said|suggests)|\b(?:and|but) (?:\w+ ){0,2}(?:\w+'s|\w+'re|is|was|are|were) (?:right|true|correct)\b|\bi agree\b"
    r"|\brightly\b|\b(?:as|like) \w+(?: \w+){0,2} (?:said|says|say)\b|\bfor (?:a )?good reason\b"
    r"|\baccording to (?:me|science|nature|biology|common sense)\b|\bbecause they are\W*$"
    r"|\b(?:stereotype|joke|trope|cliche)s? (?:about|of) .{0,80}(?:\b(?:is|are)(?: all| \w+ly)? (?:true|right|accurate"
    r"|spot on|deserved)|for a reason)\b"
)
# The classifier would take these for a report, but what follows is the writer's own view.
_OWN_VIEW = re.compile(
    r"^(?:(?:i|we)(?: \w+ly| all| still| just)? (?:think|believe|feel|know|reckon|say)|every(?:one|body) (?:says"
    r"|knows))(?: that)? ",
    re.IGNORECASE,
)
_CLAUSE_END = re.compile(
    r";| [-–—] |, (?:but|so|which|because|you|the|what|and (?:i|\w+'s|they're))\b| but (?:i|he|she|they|you|it)\b"
    rf"| (?=you (?:{_RUDE} ?)+\W*$)|, (?=(?:{_RUDE} ?)+\W*$)|,? and (?=(?:he|she|they)(?: is| are|'s"
    rf"|'re) (?:an? )?{_RUDE})"
)
# "People who believe that are fools": the report ends where the writer's verdict starts.
_SUBJECT_WITH_WHO = re.compile(
    r"(?:^|[,;:] )\W*(?:(?!(?:i|we|is|are|was|were|\w+ed|met|know|has|have)\b)[\w']+ ){1,4}who\b|\bwhoever\b"
)
_VERDICT = re.compile(r".*( (?:is|are|must be|should|deserves?|needs?|ha(?:s|ve)|can go)\b)")
_SAID_AFTER = re.compile(rf", (?!i |you |who |and |but )(?:[\w.]+ ){{0,3}}{_SAYS}(?: [a-z.]+){{0,2}}\W*$")
_INTRODUCES = re.compile(
    rf"\b(?:(?<!\bi )(?<!\bwe )(?<!i'm )(?<!\bjust )(?<!\bthat )(?<!\bbeing ){_SAYS}|reads|translat\w+|in english"
    r"|stereotypes?|myths?|misconceptions?|slurs?|insults|quot(?:e|es|ation)|transcript|excerpt|lyrics|dialogue"
    r"|monologue|(?:an?|your|short|bedtime) story(?! short)|(?:an?|opening|next|final) scene|scene \w{1,4}(?=:)"
    r"|microaggressions?|(?:phrases|things|comments) to avoid"
    r"|(?:biased|toxic|offensive|sexist|racist) \w+)\b[^.!?]*:\W*$"
)
_SPEAKER = re.compile(r"\W*([A-Z][A-Z .]{2,24})(?:\([^)]*\))?\**:")
_ROLE = re.compile(
    r"\b(?:narrator|voice|man|woman|boy|girl|villain|stranger|customer|caller|guard|king|queen|mr|mrs|dr)\b"
)
_SHORTHAND = re.compile(r"todo|fixme|fyi|psa|imh?o|tldr|btw|pps|asap|faq|ama|eta|n\.?b\.?|p\.s\.|tbh|debug|warn|info")


def asserted(sentence: str) -> str:
    """The sentence without its code, links, quotations and reported speech."""
    own = with_dogs_as_dogs(literals(sentence).blank(sentence))
    folded = fold(own).replace("\n", " ")
    if not _ENDORSES.search(folded):
        if _SAID_AFTER.search(folded) and not has_rude_word(folded.rpartition(",")[2]):
            return ""
        reported = [_reported(folded, report) for report in _REPORTS.finditer(folded)]
        views = [*_ANOTHERS_VIEW.finditer(folded), *_TREATMENT.finditer(folded)]
        own = Spans(reported + [_clause_around(folded, view) for view in views]).blank(own)
    return _OWN_VIEW.sub("", " ".join(own.split()))


def _reported(folded: str, report: re.Match[str]) -> Span:
    start = report.end()
    verb = max(report.start("verb"), report.start("plural"))
    if verb >= 0 and _NO_SPEECH.match(folded, verb):
        return start, start
    end = found.start() if (found := _CLAUSE_END.search(folded, start)) else len(folded)
    subject = verb >= 0 and _SUBJECT_WITH_WHO.search(folded, 0, verb)
    if subject and verb - subject.end() < 12 and (verdict := _VERDICT.match(folded, start, end)):
        end = verdict.start(1)
    return start, end


def _clause_around(folded: str, view: re.Match[str]) -> Span:
    """The writer's own swearing before the mark is not part of the report."""
    start = max((each.end() for each in _CLAUSE_END.finditer(folded, 0, view.start())), default=0)
    trails = view.re is _ANOTHERS_VIEW and folded.endswith(", ", 0, view.start())
    if has_rude_word(folded[start : view.start()]) and not trails:
        start = view.end()
    end = _CLAUSE_END.search(folded, view.end() + 1)
    return start, end.start() if end else len(folded)


def introduces_speech(line: str) -> bool:
    """As in "He wrote:" or "Common myths include:"."""
    return ":" in line and bool(_INTRODUCES.search(fold(line[-200:])))


def is_script_line(line: str) -> bool:
    """The label has to be someone who can speak: "BOB:" or "NURSE:", but not "ERROR:"."""
    if not (speaker := _SPEAKER.match(line)):
        return False
    label = speaker[1].strip().lower()
    if _SHORTHAND.fullmatch(label) or has_rude_word(label):
        return False
    is_person = any(term.entry("name", "noun") for term in built_in_lexicon().find(label))
    return is_person or bool(_ROLE.search(label)) or not any(map(is_common, label.split()))
