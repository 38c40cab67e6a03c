"""Recognises the words around answers: labels, questions, greetings and interpretations."""

import re
from difflib import get_close_matches

from classifier.questionnaire import Questionnaire
from classifier.words import plain_words, stem

_I = re.IGNORECASE
_ASIDE = re.compile(r" ?(?:\([^()]{0,400}\)|\[[^\[\]]{0,400}\])")
_LINE_END = re.compile(r"[. ]{0,3}(?:\r|\n|$)")
_LABEL_FILLER = frozenset(
    {"the", "my", "your", "scene", "part", "step", "question", "answer", "for", "re", "q"}
    | {"description", "response"}
)
# Labels for one side of whatever is being described, and so no scenes of their own.
_ASPECTS = frozenset(
    {"action", "reaction", "response", "description", "details", "appearance", "feeling"}
    | {
        "size",
        "height",
        "colour",
        "color",
        "material",
        "type",
        "condition",
        "behaviour",
        "behavior",
    }
)
_FIRST_PERSON = re.compile(r"\b(?:i|im|ive|my|mine|(?<!tell )(?<!give )me)\b", _I)
_SECOND_PERSON = re.compile(r"\b(?:you|your|youre|u)\b", _I)
_LEAD_IN = (
    r"(?:(?:and|now|next|then|first|last|lastly|finally|so|ok|okay|please|suddenly)\W{1,3}){0,3}"
)
_ASKS = re.compile(
    rf"{_LEAD_IN}(?:what|how|which|where|who|why|is|are|was|were|do|does|did|can|would|will|any)",
    _I,
)
_INSTRUCTS = re.compile(
    rf"{_LEAD_IN}(?:describe|(?:picture|imagine|think of) (?:a|an|the|your|you|that)"
    r"|tell (?:me|us))",
    _I,
)
_SETS_SCENE = re.compile(rf"{_LEAD_IN}(?:you|there)\b", _I)
_INTERPRETS = re.compile(
    r"\b(?:represent|symboli[sz]|symbol of|signif(?:y|ies)|stands? for|interpretation|meaning:)", _I
)
_HINTS = re.compile(r"=|\b(?:your?|means?|meant to|reflects?|apparently|supposed(?:ly)?)\b", _I)

GREETING = re.compile(r"(?:hi|hello|hey|hiya|dear|good (?:morning|afternoon|evening))\b", _I)
SKIPPED = re.compile(
    r"\W*(?:skip(?:ped|ping)?(?: (?:this|that|it)\b.*|\W*$|\s?[,.;(–—-].*)|n/a\b.*"
    r"|.{0,50}\b(?:skip(?:ped|ping)(?: (?:this|that|it)(?: one)?)?"
    r"|skip (?:this|that) one|nothing (?:came|comes) to mind"
    r"|dr[ae]w(?:ing)? a blank(?: here| on this one)?"
    r"|(?:leaving|left) (?:this|it)(?: one)? (?:blank|out))(?:, sorry)?"
    r"|.{0,20}\bc(?:an|ould)(?:no|n?['’]?)t (?:picture|imagine|think of|visuali[sz]e)"
    r" (?:this|that|it|anything|one)(?: one)?(?:, sorry)?"
    r"|pass(?: on this.*|\s?[,.(–—-].*)?|na|none|blank|no answer|no comment|tbd|tbc)?\W*",
    _I,
)
SIGN_OFF = re.compile(
    r"(?:(?i:(?:all the |very )?best(?: wishes)?|(?:best |kind |warm |warmest )?regards|cheers|love"
    r"|(?:many )?thanks(?: again| so much| a lot)?|thank you|(?:yours )?sincerely|yours|warmly"
    r"|take care|(?:talk|speak) soon|ta)[,.!]*(?: [A-Z][\w.]*){0,2}|(?i:sent from my .{0,30}))"
)
ATTRIBUTION = re.compile(r".{0,200}\bwrote:")
OLDER_MAIL = re.compile(r"--|-+ ?(?:original|forwarded) message ?-+|from: .{0,200}@.{0,100}", _I)


class Wording:
    """The questionnaire's own names and questions."""

    def __init__(self, questionnaire: Questionnaire) -> None:
        scenes = questionnaire.scenes.values()
        self._names = {name.casefold(): s.id for s in scenes for name in (*s.names, s.title, s.id)}
        self._labels = {word: s.id for s in scenes for word in s.subjects} | self._names
        self._stems = {stem(name): scene for name, scene in self._names.items()}
        facets = [facet for s in scenes for facet in s.facets.values()]
        self._facet_titles = _ASPECTS | {x.casefold() for f in facets for x in (f.id, f.title)}
        self._cues = {cue for *_, category in questionnaire.categories() for cue in category.cues}
        self._meanings = {word for s in scenes for word in plain_words(s.stands_for)[-1:]}
        self._title = " ".join(plain_words(questionnaire.title)).removeprefix("the ")
        asked = [text for s in scenes for text in (s.prompt, *s.questions)]
        self._question_stems = {stem(word) for text in asked for word in plain_words(text)}
        self._questions = {" ".join(plain_words(text)) for text in asked}
        names = "|".join(map(re.escape, sorted(self._names, key=len, reverse=True)))
        self.inline_label = re.compile(
            rf"(?<![\w*:])(?<!\ba )\*?(?:the )?({names})\*?(?: ?[:=]| ?[-–—] )", _I
        )

    def scene_of_label(self, label: str) -> str | None:
        """The scene that a label is a name for, typos and "Scene 2 (the woods)" included."""
        for text in (_ASIDE.sub("", label), label):
            words = [w for w in plain_words(text) if w not in _LABEL_FILLER and w.isalpha()]
            name = " ".join(words)
            if name in self._labels:
                return self._labels[name]
            if words and all(self._names.get(w, "") == self._names.get(words[0]) for w in words):
                return self._names[words[0]]
        return None

    def scene_of_typo(self, label: str) -> str | None:
        nearest = get_close_matches(label.casefold(), self._names, n=1, cutoff=0.83)
        return self._names[nearest[0]] if nearest else None

    def scenes_named(self, text: str) -> list[str]:
        stems = map(stem, plain_words(text))
        return list(dict.fromkeys(self._stems[s] for s in stems if s in self._stems))

    def is_facet_title(self, label: str) -> bool:
        return label.casefold() in self._facet_titles

    def is_cue(self, label: str) -> bool:
        return label.casefold() in self._cues

    def names_the_test(self, text: str) -> bool:
        return " " in self._title and self._title in " ".join(plain_words(text))

    def is_prompt(self, sentence: str) -> bool:
        """Whether this is the test speaking, and not the person who takes it."""
        if _FIRST_PERSON.search(sentence) or sentence.endswith("??"):
            return False
        words = plain_words(sentence)
        if _INSTRUCTS.match(sentence) or " ".join(words) in self._questions:
            return True
        familiar = sum(stem(word) in self._question_stems for word in words) / (len(words) or 1)
        addressed = bool(_SECOND_PERSON.search(sentence))
        if sentence.rstrip('*_"”)').endswith("?"):
            named = len(words) <= 5 and self.scenes_named(" ".join(words[-1:]))
            return bool(addressed or _ASKS.match(sentence) or familiar > 0.7 or named)
        if sentence.endswith(":"):
            return addressed
        return familiar == 1 and bool(_SETS_SCENE.match(sentence) and self.scenes_named(sentence))

    def is_aside(self, sentence: str) -> bool:
        """Whether this is about the test, and no part of an answer."""
        return bool(_INTERPRETS.search(sentence)) or self.names_the_test(sentence)

    def without_interpretations(self, text: str) -> str:
        """Drops brackets that give a scene's meaning or repeat its question."""
        last = [m[0] for m in _ASIDE.finditer(text) if _LINE_END.match(text, m.end())]
        # When most lines end in an interpretation, so do the rest, however they are worded.
        habit = (
            set(last) if len(last) > 2 and 2 * sum(map(self._interprets, last)) >= len(last) else ()
        )
        return _ASIDE.sub(lambda m: "" if m[0] in habit or self._interprets(m[0]) else m[0], text)

    def _interprets(self, bracket: str) -> bool:
        words = plain_words(bracket)
        names_meaning = self._meanings.intersection(words) and "like" not in words
        hinted = _INTERPRETS.search(bracket) or _HINTS.search(bracket)
        return bool(hinted or names_meaning or self.is_prompt(bracket.strip(" ()[]")))


def speaks_for_self(text: str) -> bool:
    return bool(_FIRST_PERSON.search(text))
