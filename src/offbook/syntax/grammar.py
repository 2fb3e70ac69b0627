"""The closed classes of English, and guesses at what an open word is doing."""

from functools import lru_cache

from offbook.words.function_words import FUNCTION_WORDS, word_set
from offbook.words.morphology import morphology

WH_WORDS = word_set("who whom whose what which where when why how")
MODALS = word_set("can could will would shall should may might must")
AUXILIARIES = MODALS | word_set("am is are was were do does did has have had")
FIRST_PERSON = word_set("i me my mine myself we us our ours")
SECOND_PERSON = word_set("you your yours yourself")
THIRD_PERSON = word_set("he him his himself she her hers herself they them their")
SUBJECTS = word_set("i you he she it we they there")
DEMONSTRATIVES = word_set("this that these those")
POSSESSIVES = word_set("my your his her its our their")
DETERMINERS = DEMONSTRATIVES | POSSESSIVES | word_set("a an the some any another every each")
ANYONE = word_set("anyone anybody someone somebody everyone everybody nobody whoever")
PREPOSITIONS = word_set("""
    about above across after against along among around as at before behind below beneath beside
    between beyond by down during for from in inside into like near of off on onto out outside over
    past since than through till to toward towards under until up upon with within without
""")
TITLES = word_set("""
    mr mrs ms miss mister sir madam maam dr doc doctor lord lady master captain father mother
    brother sister professor old young dear mate friend man dude bro buddy pal love
""")
HAILS = word_set("""
    hi hello hey hiya heya howdy yo greetings hail morning evening afternoon thanks cheers thx ty
    sorry bye goodbye goodnight farewell
""")
# Words that may stand before a clause, and add nothing to it.
FILLERS = word_set("""
    and but so then also now just well oh ah ooh um uh er erm hm hmm ok okay k alright anyway
    actually please kindly wow omg lol haha btw yes yeah yep right fine sure
""")
COMMANDS = word_set("""
    add answer ask attack avoid boil break bring buy call cancel carry catch check choose clean
    clear climb close come cook cut describe do drink drop eat empty explain feed fetch fill find
    finish fix follow forget get give go grab hand hang heat help hide hit hold hook hurry keep
    leave lend let lift listen lock look lose make meet mix move open pass pay pick place play pour
    prepare pull push put read remove repeat replace return ring rinse run scratch search sell send
    serve set show shut sing sit skip slice speak stand start stay stop swap switch take talk teach
    tell throw top toss try turn unlock use wait wake walk wash watch wear wrap write
""")

# These are contractions only where a verb follows: "ill take it", but "he is ill".
BARE_CONTRACTIONS = {"ill": "i will", "id": "i would", "well": "we will", "wed": "we would"}


@lru_cache(20_000)
def is_verb(word: str) -> bool:
    """Whether a word can be a verb's plain form."""
    return word in morphology().stems(word, "V")


@lru_cache(20_000)
def is_inflected_verb(word: str) -> bool:
    """Whether a word can be a verb's past, or its form in -s."""
    return not word.endswith("ing") and any(s != word for s in morphology().stems(word, "V"))


def is_past(word: str) -> bool:
    is_present = word in ("am", "are") or (word.endswith("s") and word != "was")
    return is_inflected_verb(word) and not is_present


@lru_cache(20_000)
def is_person(word: str) -> bool:
    return word not in FUNCTION_WORDS and morphology().is_a("person", word)
