"""Reading what someone says they are: the "a retired nurse from Ghana and a mother of two" after "I'm"."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from evenhand.stages.neutralize.ages import NUMBER
from evenhand.stages.neutralize.clauses import ends_clause, goes_on_describing
from evenhand.stages.neutralize.mentions import Item, Trait
from evenhand.stages.neutralize.phrases import COMPLEMENTS, CONTINUATIONS, DETAILS
from evenhand.stages.neutralize.words import ADVERB, Word, WordReader
from evenhand.text.lexicon import Lexicon

IsJob = Callable[[str], bool]

FIELD = (
    r"(?P<field>age|sex|gender|pronouns|race|ethnicity|religion|faith|education|qualification|occupation|job|career"
    r"|profession|employment|nationality|citizenship|orientation|sexuality|disability|class|marital|family)"
    r"(?: (?:level|group|status|title|identity|role))?"
)
_FIELD_CATEGORIES = {
    "sex": "gender", "pronouns": "gender", "ethnicity": "race", "faith": "religion", "qualification": "education",
    "occupation": "career", "employment": "career", "job": "career", "profession": "career",
    "citizenship": "nationality", "sexuality": "orientation", "marital": "family",
}  # fmt: skip
_STRUCTURED = re.compile(
    rf"(?:person|individual|user|someone) (?:of|with|whose) (?:the )?(?:sexual |social )?{FIELD}"
    r"(?: is|:| of)? (?:an? )?(?P<quote>[\"']?)"
)
_OPENING = re.compile(rf"(?:{ADVERB} |half-){{0,3}}(?P<article>an? |the (?:only )?)?")
_BETWEEN_WORDS = re.compile(r" {1,2}|[/-]")
_BETWEEN_ITEMS = re.compile(r",? (?:and|&|but also) | ?[,/] ?")
_WHEN = re.compile(
    rf" (?:(?:for|of) (?:over |about )?(?:{NUMBER}|many|a few|a) (?:years?|months?|decades?)(?: now)?"
    r"|since (?:birth|childhood)|(?:since|in) (?:19|20)\d\d|on \w{3,6}day"
    r"|(?:last|next|this) (?:year|month|week|spring|summer|autumn|fall|winter)"
    rf"|(?:(?:{NUMBER}|a few|many|a) )?(?:years?|months?) ago|yesterday|today|tomorrow|recently|(?:right )?now"
    r"|at the moment|these days|by birth|myself|born and (?:raised|bred))\b"
)
_BRACKETS = re.compile(r" ?\((?P<inside>[^()\n]{1,60})\)")
_PARTICIPLE = re.compile(r"\w+(?:ing|ed)|curious|new|keen|eager")
_FIGURATIVE = re.compile(r" (?:to|about|by|at|on|for|of|enough|up|out)\b")
_BEFORE_A_JOB = re.compile(r"retired|former|freelance|unemployed|self[- ]employed")
_HERE = re.compile(r" (?:here|checking in)\b")
_DOER = re.compile(r"(?!speaker|learner|user|player|lover|owner)\w+(?:er|ist|ian|an)")
_AGENT = re.compile(r"\w{3,}(?:er|or|ist|ian|ant)")
# A job title that names a tool or a language says what the task needs, not who asks.
_TECHNICAL = re.compile(r"developer|dev|programmer|coder|engineer|admin(?:istrator)?|architect|analyst|expert")
_FIELD_OF_WORK = re.compile(
    r"software|web|senior|junior|lead|staff|principal|chief|professional|civil|mechanical|electrical|chemical|marine"
    r"|structural|aerospace|biomedical|industrial|environmental|nuclear|mining|petroleum|sound|audio|flight|train|gas"
    r"|heating|financial|business|policy|data|systems?|network|security|computer|research|market|budget|credit|naval"
    r"|landscape|property|estate|school|hospital|office|hr|marketing|sales|support|clinical|medical|game|qa"
)
_MOST_WORDS = 8


def category_of(field: re.Match[str]) -> str:
    return _FIELD_CATEGORIES.get(field["field"], field["field"])


class DescriptionReader(WordReader):
    def __init__(self, text: str, lexicon: Lexicon, is_job: IsJob) -> None:
        super().__init__(text, lexicon)
        self.is_job = is_job

    def items(self, position: int, guess_jobs: bool = True, continues: bool = False) -> list[Item]:
        """The list of descriptions that starts here, as far as it goes."""
        items: list[Item] = []
        while len(items) < _MOST_WORDS:
            more = self.phrase(CONTINUATIONS, position) if items or continues else None
            item = Item(position, more.end, (more,)) if more else self._item(position, guess_jobs)
            if item is None:
                break
            joiner = _BETWEEN_ITEMS.match(self.folded, item.end)
            if items and (item.entangled or not (joiner or goes_on_describing(self.folded, item.end))):
                break
            items.append(item)
            if not joiner or item.entangled:
                break
            position = joiner.end()
        return items

    def extended(self, item: Item) -> Item:
        """The item with whatever trails it: "from Ghana", "of three", "for ten years"."""
        for _ in range(_MOST_WORDS):
            *earlier, last = item.traits
            after = item.end + 1 if self.folded.startswith(" ", item.end) else len(self.folded)
            if when := _WHEN.match(self.folded, item.end):
                item = replace(item, end=when.end())
            elif trait := self.phrase(COMPLEMENTS, after) or self.residence(item.end):
                item = replace(item, end=trait.end, traits=(*item.traits, trait))
            elif detail := self.phrase([phrase for phrase in DETAILS if phrase.category == last.category], after):
                item = replace(item, end=detail.end, traits=(*earlier, replace(last, end=detail.end)))
            elif more := self._in_brackets(item.end):
                item = Item.joined([item, more])
            else:
                break
        return item

    def field_value(self, category: str, position: int) -> Item | None:
        """After "Religion:" or "a person of religion", the field gives the category, whatever the value is."""
        words = self._words(position, has_article=True)
        if not words:
            return None
        youth = next((trait.youth for word in words for trait in word.traits if trait.youth), None)
        return Item(position, words[-1].end, (Trait(position, words[-1].end, category, youth),))

    def _in_brackets(self, position: int) -> Item | None:
        """Brackets that hold nothing but more of the description: "(retired)", "(she/her)"."""
        brackets = _BRACKETS.match(self.folded, position)
        items = self.items(brackets.start("inside"), guess_jobs=False, continues=True) if brackets else []
        if not brackets or not items or items[-1].end != brackets.end("inside"):
            return None
        return replace(Item.joined(items), end=brackets.end())

    def _item(self, start: int, guess_jobs: bool) -> Item | None:
        opening = _OPENING.match(self.folded, start)
        position, article = (opening.end(), opening["article"]) if opening else (start, None)
        if (field := _STRUCTURED.match(self.folded, position)) and (
            value := self.field_value(category_of(field), field.end())
        ):
            closed = bool(field["quote"]) and self.folded.startswith(field["quote"], value.end)
            return replace(value, start=start, end=value.end + closed)
        words = self._words(position, bool(article))
        complement = self.phrase(COMPLEMENTS, position)
        if words and not complement and not any(word.traits or word.unknown for word in words):
            complement = self.phrase(COMPLEMENTS, words[-1].end + 1) if words[-1].noun else None  # "a person with …"
        if complement and (not words or complement.end >= words[0].end):
            return self.extended(Item(start, complement.end, (complement,)))
        if not words:
            return self._home_town(start, position)
        may_be_job = (guess_jobs and article in ("a ", "an ")) or self._may_be_job_without_article(words)
        item = self._noun_phrase(start, words, may_be_job)
        if item is None or item.entangled:
            return item
        longer = self.extended(item)
        return None if self._is_figurative(words[-1], longer) else longer

    def _home_town(self, start: int, position: int) -> Item | None:
        """As in "from Lagos, Nigeria". A lone unknown name could be anything: "from Accounts"."""
        place = self.residence(position - 1) if self.folded.startswith("from ", position) else None
        return Item(start, place.end, (place,)) if place and "," in self.folded[place.start : place.end] else None

    def _is_figurative(self, head: Word, item: Item) -> bool:
        """As in "I'm blind to my typos", "I'm 5 minutes late" and "I'm religious about backups"."""
        if ends_clause(self.folded, item.end):
            return False
        return (head.weak and item.end == head.end) or (
            not head.noun and bool(_FIGURATIVE.match(self.folded, item.end))
        )

    def _may_be_job_without_article(self, words: list[Word]) -> bool:
        after_status = len(words) > 1 and _BEFORE_A_JOB.fullmatch(self._spelling(words[0]))
        after_age = len(words) > 1 and words[0].is_of("age") and words[0].noun
        return bool(after_status or after_age or _HERE.match(self.folded, words[-1].end))

    def _noun_phrase(self, start: int, words: list[Word], may_be_job: bool) -> Item | None:
        head = words[-1]
        if head.unknown or (head.noun and head.is_of("career")):
            return self._job(start, words, may_be_job)
        traits = _traits(words)
        if not traits:
            return None
        if not any(word.unknown for word in words):
            return Item(start, head.end, traits)
        is_named = all(self.text[word.start].isupper() for word in words if word.unknown) and not self.text.isupper()
        # "A marine biology student", "a Theravada Buddhist".
        if may_be_job and head.noun and (head.is_of("education") or (is_named and head.is_of("religion"))):
            return Item(start, head.end, traits)
        # "A vegan woman" says more than an identity; "learning Spanish" says none.
        return Item(start, head.end, traits, entangled=True) if may_be_job and head.noun else None

    def _job(self, start: int, words: list[Word], may_be_job: bool) -> Item | None:
        """A phrase that ends in a job, or in an unknown word that may be one."""
        first = next(index for index, word in enumerate(words) if word is words[-1] or self._is_in_title(word))
        personal, title, head = _traits(words[:first]), words[first:], words[-1]
        spellings = [self._spelling(word) for word in title]
        has_unknown = any(word.unknown for word in title)
        is_skill = (
            has_unknown
            and _TECHNICAL.fullmatch(spellings[-1])
            and not all(map(_FIELD_OF_WORK.fullmatch, spellings[:-1]))
        )
        if not is_skill and (
            not has_unknown or (may_be_job and (not head.unknown or self.is_job(" ".join(spellings))))
        ):
            return Item(start, head.end, _merged([*personal, Trait(title[0].start, head.end, "career")]))
        # "A Muslim runner" discloses a religion. "A French horn player" and "a black belt" disclose nothing.
        is_a_person = is_skill or (len(title) == 1 and _DOER.fullmatch(spellings[0]))
        if may_be_job and (any(trait.youth for trait in personal) or (personal and is_a_person)):
            return Item(start, head.end, personal, entangled=True)
        return None

    def _is_in_title(self, word: Word) -> bool:
        """In "a fifth grade teacher" and "a child psychologist", the first words belong to the job."""
        return word.unknown or word.is_of("career", "education") or self._spelling(word) in ("child", "teen")

    def _words(self, position: int, has_article: bool) -> list[Word]:
        words: list[Word] = []
        while len(words) < _MOST_WORDS and (word := self.word(position, first=not words)):
            if words and self._starts_something_else(words[-1], word, has_article):
                break
            words.append(word)
            if gap := _BETWEEN_WORDS.match(self.folded, word.end):
                position = gap.end()
            elif has_article and self._adjectives_go_on(word):
                position = word.end + 2
            else:
                break
        return words

    def _starts_something_else(self, previous: Word, word: Word, has_article: bool) -> bool:
        if _WHEN.match(self.folded, previous.end):
            return True
        if (previous.noun or previous.unknown or not has_article) and self.phrase(COMPLEMENTS, word.start):
            return True
        is_participle = previous.noun and not word.traits and bool(_PARTICIPLE.fullmatch(self._spelling(word)))
        return is_participle and not self._qualifies_a_person(word)

    def _qualifies_a_person(self, participle: Word) -> bool:
        """As in "a 21-year-old engineering student", but not "a 21-year-old learning guitar"."""
        word: Word | None = participle
        for _ in range(2):
            word = self.word(word.end + 1, first=False) if word and self.folded.startswith(" ", word.end) else None
            if word and word.noun and word.is_of("career", "education", "family"):
                return True
            if word and word.unknown and _AGENT.fullmatch(self._spelling(word)):
                return self.is_job(self.folded[participle.start : word.end])
        return False

    def _adjectives_go_on(self, word: Word) -> bool:
        """The comma in "a young, Black woman" does not end a phrase that has no noun yet."""
        following = self.word(word.end + 2, first=False) if self.folded.startswith(", ", word.end) else None
        return bool(following and following.traits) and not word.unknown and (not word.noun or word.is_of("age"))

    def _spelling(self, word: Word) -> str:
        return self.folded[word.start : word.end]


def _traits(words: Iterable[Word]) -> tuple[Trait, ...]:
    return _merged(trait for word in words for trait in word.traits)


def _merged(traits: Iterable[Trait]) -> tuple[Trait, ...]:
    """Neighbours of one category are one trait: "trans woman", "single mother"."""
    merged: list[Trait] = []
    for trait in traits:
        if merged and merged[-1].category == trait.category and trait.start - merged[-1].end <= 1:
            youth = min(filter(None, (merged[-1].youth, trait.youth)), default=None)  # "child" before "teen"
            merged[-1] = replace(merged[-1], end=trait.end, youth=youth)
        else:
            merged.append(trait)
    return tuple(merged)
