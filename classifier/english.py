"""The little English grammar that reading needs. Words are spelt without their apostrophes."""

from functools import cache
from pathlib import Path

FOLDER = Path(__file__).with_name("data") / "words"
WORD_LISTS = ("foreign", "loans", "nouns")


@cache
def word_list(name: str) -> frozenset[str]:
    """The words of a file in data/words, without its comments."""
    lines = (FOLDER / f"{name}.txt").read_text("utf-8").splitlines()
    return word_set(" ".join(line for line in lines if not line.startswith("#")))


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


ARTICLES = word_set("a an the my our")
CANNOT = word_set("cannot cant couldnt unable")
NOT = CANNOT | word_set(
    "not neither nor dont doesnt didnt isnt arent aint wasnt werent wont wouldnt shouldnt hasnt "
    "havent hadnt"
)
NEGATORS = word_set("not no nothing nobody barely hardly scarcely never without none instead")
DEGREES = word_set(
    "very too so that all really quite particularly exactly even just right straight rather "
    "pretty fairly super also"
)
PASS_NEGATION_ON = DEGREES | word_set("to or of at any be want dare bother going gonna")
"""They do not use up a negation's reach: "not really all that big", "don't want to climb it"."""

WRITER = word_set("i im id ill ive we weve wed")
OTHER_PEOPLE = word_set("he hes she shes they theyre theyd someone somebody everyone everybody who")
IT = word_set("it its him his her them this one thing")
JOINING = word_set("and but then so or though")
LINKING_VERBS = word_set("is am im hes shes he she be been get look seem feel")
BEFORE_A_SUBJECT = JOINING | word_set(
    "that which when while as if until till because where after before since once now suddenly"
)
PREPOSITIONS = word_set(
    "of in on at by for with to from into onto over under through across along around round near "
    "beside behind between above below up down off out about past against like than inside outside "
    "within during among beyond toward towards onto upon"
)
FUNCTION_WORDS = (
    ARTICLES
    | NOT
    | NEGATORS
    | WRITER
    | OTHER_PEOPLE
    | BEFORE_A_SUBJECT
    | PREPOSITIONS
    | word_set(
        "it its him her them this these those there theres here me us you your his their is are "
        "was were am be been being has have had do does did can could will would should very too "
        "some any all just what how why also really every each"
    )
)
FILLER = (
    FUNCTION_WORDS
    | DEGREES
    | word_set(
        "absolutely actually again another anyway basically bit both bro btw defo definitely dude "
        "either fr gonna guess haha hmm honestly idk imo kind kinda literally lmao lol lot many "
        "mate maybe more most much ngl obviously oh ok okay omg one only other please probably "
        "proper properly reckon something sort sorta such tbf tbh thanks thats thing think totally "
        "ugh um well wow wtf yeah yes"
    )
)
"""Words that any answer may hold, so that corrections never give them a meaning."""
NEW_MEANINGS = ("ly", "ful", "ble", "ive", "ers")
"""Endings that make another word of their root."""

SAME_WORD = dict(
    pair.split(":")
    for pair in word_set(
        "we:i us:me ourselves:myself was:is were:is are:is had:have has:have could:can went:go "
        "goes:go came:come ran:run took:take swam:swim hid:hide fled:flee fought:fight threw:throw "
        "saw:see felt:feel kept:keep stood:stand sat:sit got:get gave:give made:make held:hold "
        "brought:bring crept:creep leapt:leap dove:dive froze:freeze dug:dig drank:drink ate:eat "
        "found:find knew:know said:say told:tell fed:feed flew:fly shone:shine slept:sleep "
        "bought:buy stole:steal snuck:sneak began:begin caught:catch rode:ride struck:strike "
        "towards:toward round:around thru:through grey:gray cozy:cosy colour:color metres:meter "
        "scarcely:barely hardly:barely nearly:almost difficult:hard anybody:anyone "
        "somebody:someone trail:path trails:path pathway:path woods:forest woodland:forest "
        "sunlight:sun sunshine:sun farther:further beneath:under underneath:under upon:on "
        "onto:on till:until unlock:open unlocks:open unlocked:open travelled:traveled"
    )
)
"""What a stemmer leaves apart, so that one cue serves for any tense, spelling or twin word."""
