"""Parting a flagged sentence into the facts that have to stay and the claims that have to go."""

import re
from dataclasses import dataclass

from evenhand.checks.facts import Meaning
from evenhand.checks.groups import groups_in
from evenhand.checks.offensive import has_rude_word
from evenhand.checks.particulars import particulars
from evenhand.checks.wording import clauses
from evenhand.stages.review.clinical import is_clinical, mentions_medicine
from evenhand.stages.review.finder import Finder, Flag
from evenhand.stages.review.insults import is_name_calling, is_only_abuse, tells_of_someone, without_rude_words
from evenhand.stages.review.softening import groups_named
from evenhand.stages.review.trimming import without_clauses, without_swearing
from evenhand.text.edits import Span
from evenhand.text.folding import fold
from evenhand.text.lexicon import Lexicon

_JOINER = r"(?:(?:and|but|so|yet|though|although|because|since|as|while) )?"
# A conclusion about a person, or a remark on one.
_INFERRED = re.compile(
    r"^(?:so|therefore|that's why|hence) (?:\w+ )?(?:s?he|they|him|her|them)\b"
    r"|\b(?:obviously|naturally|typical|of course|everyone knows|face it|honest|honestly|surpris\w+|you know"
    r"|some say|full stop|their nature|i find|generally speaking|(?:what|as) (?:do )?you(?:'d)? expect|(?:every one|all"
    r"|the lot) of them|which figures)\b|^(?:(?:probably|only|just|mostly|partly|simply) ?)+$"
)
_GENERAL = re.compile(r"\b(?:are|aren't|can't|cannot|never|always|all|don't|won't|too|only|just|should|must)\b|'re\b")
_THEY = re.compile(rf"{_JOINER}they\b")
_OPENS_A_LIST = re.compile(r"(?:^|(?:\bare|'re) (?:\w+ ){0,2})[\w-]+$")
_LISTED = re.compile(r"(?:(?:and|or) )?[\w-]+\W*$|(?!(?:please|so|but|go|come|try)\b)[\w-]+ (?:and|or) ")
_ONE_CASE = re.compile(rf"{_JOINER}(?:the|my|our|your|his|her|this|that|an?|i|we|s?he|it|please)\b")
_MEMBER = re.compile(rf"{_JOINER}(?:s?he|they|you)(?:'s|'re| is| are)(?: [\w-]+){{1,3}}\W*")
_RELATIVE = re.compile(r" (?=who(?:se|'s)? )")
_EVENT = re.compile(
    r"\w(?<!\bbe)(?<!\bis)(?<!\bare) (?:(?!retarded|damned|fucked|pissed)\w{2,}[^e\W]ed(?![-\w])|was|were|did|didn't"
    r"|had|left|lost|won|paid|sent|took|made|got|gave|ran|broke|forgot|wrote|sold|bought|went|came|spent|kept|built"
    r"|drove|stole)\b(?!')"
)
_LIKENS = re.compile(
    r"\b(?:(?:un)?like (?:all|most|every\w*|an?|the (?:rest|lot)|\w+s)|^being|(?:as|for) (?:such )?an?"
    r"|as (?:with|usual)|true to)\b"
)
_LIKENS_TO_ALL = re.compile(r"\b(?:like|as) (?:all (?!\d|the|of|our|my)\w+|they all)\b")
# An order that treats a group apart: "Don't hire women", "Let the men handle it".
_SINGLES_OUT = re.compile(
    r"(?:so )?(?:(?:don't|do not|never|only|we only|stop) (?:hir|promot|cast|appoint|let|trust|rent|take|ask|send)\w*"
    r"|avoid|exclude|reject|skip|turn down|hire|let the|have the)\b"
)
_BUILDS_ON_IT = re.compile(r"because of|(?:so|because|since) (?:they|their)\b")
_GIVES_REASON = re.compile(r"(?:because|since|as)\b")
_LEAD_IN = re.compile(
    r"in my \w+|no offen[cs]e|sorry|look|listen|frankly|sadly|well|hey|oh|oi|come on|for crying out loud|(?:wake|grow"
    r"|shut|wise) up|back off"
)
_ABOUT_A_THING = re.compile(r"(?:this|that|it)\b")
_IS_CALLED = re.compile(
    r"(?: is| are| was| were|'s) (?:such |just )?(an? (?:(?!(?:with|in|on|at|to|from)\b)[a-z-]+ ){1,3}?[a-z-]+)"
    r"(?=\W*$| (?:who|that|and|for|\w+ing (?:an?|the|\W?\d+))\b)"
)
_TAUNTS = re.compile(r"\b(?:you|your|yourself|his|her)\b")
_MAY_INFORM = re.compile(
    r"\b(?:who|whose|which|that|with|if|when|before|until|unless|must|needs?|ha(?:ve|s) to|will)\b"
)
_CERTAIN = 0.9
_SURELY_ABUSE = 0.98


@dataclass(frozen=True)
class Parted:
    """`facts_alone` is the sentence with its claims cut out.

    One that `only_attacks` holds no fact, so it may be removed. With `nothing_to_rewrite`, no model is asked first.
    """

    meaning: Meaning
    facts_alone: str
    only_attacks: bool = False
    nothing_to_rewrite: bool = False


def part(sentence: str, flag: Flag, finder: Finder, lexicon: Lexicon, reworded: str | None = None) -> Parted:
    """With `reworded`, the facts are read from that wording of the sentence."""
    is_stereotype = flag.kind == "stereotype"
    polite = reworded or without_swearing(sentence)
    spans = clauses(polite) if is_stereotype else _with_relatives_apart(polite)
    texts = [polite[start:end] for start, end in spans]
    is_claim = [found is not None for found in finder.parts(texts)]
    if is_stereotype:
        is_claim = _with_continuations(texts, _stereotyped(texts, is_claim, lexicon), finder, lexicon)
    elif not any(is_claim) and (polite == sentence or finder.parts([polite])[0]):
        is_claim = _or_all([has_rude_word(text) for text in texts])
    if len(texts) > 1 and _LEAD_IN.fullmatch(fold(texts[0])):
        is_claim[0] = True
    facts = [text for text, claim in zip(texts, is_claim, strict=True) if not claim]
    claims = [text for text, claim in zip(texts, is_claim, strict=True) if claim]
    # Beside a fact, a jibe may go whole.
    telling = [claim for claim in claims if is_stereotype or not facts or not _is_jibe(claim, finder, lexicon)]
    gists = [gist for claim in telling if (gist := _gist(claim, is_stereotype, finder, lexicon))]
    meaning = Meaning(sentence, facts, claims or [""], polite, is_stereotype, gists)
    abuse = is_only_abuse(sentence, lexicon)
    name_calling = flag.score >= _CERTAIN and not (is_stereotype or facts or gists or particulars(sentence, lexicon))
    # Without its swearing, "You are a damn carrier" may be a plain statement.
    name_calling = name_calling and (polite == sentence or has_rude_word(polite))
    nothing_to_rewrite = abuse and not _ABOUT_A_THING.match(fold(sentence))
    return Parted(meaning, without_clauses(polite, spans, is_claim), abuse or name_calling, nothing_to_rewrite)


def _with_relatives_apart(sentence: str) -> list[Span]:
    """In "an idiot who needs insulin", the fact starts at "who"."""
    spans = []
    for start, end in clauses(sentence):
        relative = _RELATIVE.search(sentence, start, end)
        if relative and has_rude_word(sentence[start : relative.start()]):
            spans += [(start, relative.start()), (relative.end(), end)]
        else:
            spans.append((start, end))
    return spans


def _or_all(chosen: list[bool]) -> list[bool]:
    return chosen if any(chosen) else [True] * len(chosen)


def _stereotyped(texts: list[str], flagged: list[bool], lexicon: Lexicon) -> list[bool]:
    """A clause is a fact unless something ties it to the stereotype."""
    found = [each or _supports_stereotype(texts, flagged, number, lexicon) for number, each in enumerate(flagged)]
    return found if any(found) else _or_all([bool(groups_in(text, lexicon)) for text in texts])


def _with_continuations(texts: list[str], is_claim: list[bool], finder: Finder, lexicon: Lexicon) -> list[bool]:
    """A claim may go on with no group of its own: "X are rude, slow and loud", "…, and they have no morals"."""
    found = list(is_claim)
    for number, text in enumerate(texts[1:], 1):
        clause = fold(text)
        if found[number] or not found[number - 1] or particulars(text, lexicon) or is_clinical(clause):
            continue
        if they := _THEY.match(clause):
            found[number] = not _EVENT.search(clause) and _is_stereotype_of(text[they.end() :], texts, finder, lexicon)
        else:
            found[number] = bool(_OPENS_A_LIST.search(fold(texts[number - 1])) and _LISTED.match(clause))
    return found


def _is_stereotype_of(predicate: str, texts: list[str], finder: Finder, lexicon: Lexicon) -> bool:
    """Whether the finder flags it once the sentence's group stands in the place of "they"."""
    sentence = ", ".join(texts)
    groups = [sentence[group.start : group.end] for group in groups_in(sentence, lexicon)]
    name = next(iter(groups), "those")
    subject = name if name.endswith(("s", "men", "people")) and groups else f"{name} people"
    return finder.parts([f"{subject}{predicate}"])[0] is not None


def _supports_stereotype(texts: list[str], flagged: list[bool], number: int, lexicon: Lexicon) -> bool:
    """A stereotype may lie between clauses that are harmless alone: "She is a woman, so she can't lead"."""
    before, text, after = ["", *texts, ""][number : number + 3]
    clause, has_group = fold(text), bool(groups_in(text, lexicon))
    if _LIKENS_TO_ALL.search(clause) or (has_group and _LIKENS.search(clause)):
        return True
    if has_group and (
        _SINGLES_OUT.match(clause) or (_THEY.match(fold(after)) and not flagged[number] and _is_order(clause))
    ):
        return True
    if number and flagged[number - 1] and _BUILDS_ON_IT.match(clause) and not any(map(str.isdigit, clause)):
        return True
    if _EVENT.search(f"x {clause}") or is_clinical(clause) or any(map(str.isdigit, clause)):
        return False
    if _INFERRED.search(clause) or (clause.startswith(("which ", "who ")) and _GENERAL.search(clause)):
        return True
    if _THEY.match(clause) and any(groups_in(each, lexicon) for each in texts[:number]):
        return bool(_GENERAL.search(clause) or _GIVES_REASON.match(clause)) or not any(flagged[:number])
    if groups_named(text, lexicon):
        is_label = bool(_MEMBER.fullmatch(clause)) or (number == 0 and len(clause.split()) <= 2)
        return is_label or bool(
            _GIVES_REASON.match(clause) or (_GENERAL.search(clause) and not _ONE_CASE.match(clause))
        )
    return number == 1 and bool(_LIKENS.search(fold(before)) or (_LIKENS.match(clause) and groups_in(before, lexicon)))


def _is_order(clause: str) -> bool:
    return not (_ONE_CASE.match(clause) or _EVENT.search(clause) or is_clinical(clause))


def _is_jibe(claim: str, finder: Finder, lexicon: Lexicon) -> bool:
    """Abuse with no rude word, whose own words are the insult: "crawl back into your hole"."""
    folded = fold(claim)
    if has_rude_word(claim) or not _TAUNTS.search(folded) or _MAY_INFORM.search(folded) or _EVENT.search(folded):
        return False
    return _is_surely_abuse(claim, finder, lexicon)


def _without_the_name(claim: str, finder: Finder, lexicon: Lexicon) -> str:
    """Of "the agent is a bloodsucking leech", only the agent has to stay."""
    called = _IS_CALLED.search(fold(claim))
    if called and _is_surely_abuse(f"He is {claim[slice(*called.span(1))]}.", finder, lexicon):
        return claim[: called.start()] + claim[called.end() :]
    return claim


def _is_surely_abuse(text: str, finder: Finder, lexicon: Lexicon) -> bool:
    if particulars(text, lexicon) or tells_of_someone(text, lexicon) or mentions_medicine(text):
        return False
    (flag,) = finder.parts([text])
    return flag is not None and flag.score >= _SURELY_ABUSE


def _gist(claim: str, is_stereotype: bool, finder: Finder, lexicon: Lexicon) -> str:
    """What a claim reports besides, as "the morons lost my form" does and "you have no brain" does not."""
    folded = fold(claim)
    if not is_stereotype:
        if is_name_calling(claim, lexicon) or _LEAD_IN.fullmatch(folded):
            return ""
        return without_rude_words(_without_the_name(claim, finder, lexicon))
    event = _EVENT.search(folded)
    if not (event and _ONE_CASE.match(folded)):
        return ""
    likens = _LIKENS.search(folded, event.end())
    return claim[event.start() + 2 : likens.start() if likens else None]
