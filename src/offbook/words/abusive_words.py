"""The words and patterns that `abuse` looks for, in a line's tokens joined by spaces."""

from offbook.words.function_words import word_set


def _any(patterns: str) -> str:
    return f"(?:{'|'.join(patterns.split())})"


OBSCENE = _any(r"""
    \w*f+u+c+k\w* fck\w* fuk(?:s|k\w*|in|ing|er|ers|ed|u)? fuq\w* phuck\w* fvck\w* effing stfu gtfo
    wtf (?:bull|horse|dip)?sh+i+t+(?:s|ty|ting|heads?|holes?|e)? \w*bitch\w* biatch\w* cunts? twats?
    wank(?:s|ers?|ing)? bastards? (?:dumb|jack)?ass(?:hole|hat|wipe)?s? dickheads? dicks
    cocksucker\w* puss(?:y|ies) whores? slut\w* skanks? douche\w* piss(?:es|ed|er|ing|y)?
    arse(?:hole)?s? blowjobs? tits boobs penis vagina horny rap(?:e|ed|es|ist|ing)
""")
SLURS = _any(r"""
    nigg(?!l|ard)\w+ fag(?:got)?s? dykes? trann(?:y|ies) retard(?:s|ed)? spastics? kikes? spics?
    chinks? gooks? wetbacks? pakis? ragheads? towelheads? coons?
""")
NAMES = _any(r"idiot\w* morons? imbeciles? cretins? losers? scum(?:bag)?s? dimwits? halfwits?")
# These insult only when they stand for a person, and not in "jerk chicken" or "prick the sausage".
ALSO_PLAIN = word_set("jerk jerks prick pricks")

# What a word with letters starred out may be.
MASKABLE = word_set("""
    fuck fucks fucked fucker fuckers fucking fuckin motherfucker motherfucking shit shits shitty
    shithead bullshit bitch bitches cunt cunts twat wanker bastard ass asshole assholes arse
    arsehole dumbass jackass dick dickhead cock cocksucker prick pussy whore slut piss pissed rape
    nigger niggers nigga fag faggot retard retarded idiot moron
""")

_YOU = _any("you u ya yall")
_YOURS = rf"(?:{_YOU}(?: all| both| guys| people)?|(?:your|ur) (?:\w+ )?(?:family|kids?|children"
_YOURS += "|mom|mum|mother|dad|father|wife|husband|parents|baby|dog|cat|house))"
_SELF = r"(?:(?:yo)?ur ?sel(?:f|ves))"
_SLIGHTS = _any(
    "stupid dumb ugly fat useless worthless pathetic disgusting trash garbage fool pig cow dick"
)
_HOPE = r"(?:hope|hoping|hopefully|wish|pray)(?: to god)?(?: that)?"
_FILLER = r"(?: (?:would|will|just|all|both|really|go|and|slowly|finally|\w+ing))*"
_HARM = (
    r"(?:dies?|died|rots?|chokes?|drowns?|suffers?|starves?|perish(?:es)?|bleeds? (?:out|to death)"
    r"|burns?(?= in| alive| to death| down| \.|$)|drops? dead|never wakes? up|break your neck"
    r"|(?:was|were|are|is|ends? up|be) dead|(?:was|were|had) never (?:been )?born"
    r"|(?:gets?|got|catch(?:es)?) (?:cancer|aids|killed|murdered|shot|stabbed|run over|hurt"
    r"|hit by an? (?:bus|car|truck|train))|falls? (?:off a cliff|down the stairs))"
)
_WILL = r"(?:i|we|ill|ima|imma)(?: am| are| will| shall| gonna| going to| want to| wanna)*"
_ORDER = r"(?:^|(?<=\. )|(?<=\b(?:go|just|please|pls|should|now) ))"
ATTACKS = [
    rf"(?:{_YOU}|ur)(?: are| r| look)?(?: so| such| really| very| just| an?)* {_SLIGHTS}s?",
    rf"{_YOU} (?:suck|stink)|(?:screw|damn|hate|eff|f) {_YOU}|(?:f|eff) off|shut up|go to hell",
    rf"drop dead|go (?:and )?die|{_ORDER}(?:die|burn|rot) in (?:hell|a fire|a hole|a ditch)",
    rf"(?:kill|hang|neck|shoot|drown|unalive) {_SELF}|go (?:off|end) {_SELF}|kys",
    rf"{_ORDER}(?:jump off a (?:bridge|cliff|building)|drink bleach|play in traffic|get cancer)",
    rf"{_ORDER}(?:slit your (?:wrists|throat)|die(?: already| please| now)?(?= \.|$)(?<!^die))",
    rf"(?:{_HOPE}|may|why do not) {_YOURS}{_FILLER} {_HARM}",
    rf"{_YOURS} (?:should|deserves? to|needs? to|ought to){_FILLER} {_HARM}",
    rf"(?:want|like|love) (?:to (?:see|watch) )?{_YOURS} (?:dead|(?:to )?(?:die|suffer))",
    rf"wish (?:death|cancer|harm) (?:on|upon) {_YOURS}|death to {_YOURS}",
    rf"(?:nobody|no one) (?:would|will) (?:miss {_YOU}|care if {_YOU} died?)",
    rf"{_YOU} (?:would be|are) better off dead|world would be better(?: off)? without {_YOU}",
    rf"(?:{_WILL}|^gonna|^going to)(?: find {_YOU} and)?{_FILLER}"
    rf" (?:kill|murder|hurt|stab|strangle) {_YOURS}",
    rf"i know where {_YOURS} (?:lives?|sleeps?)|waste of (?:oxygen|air|skin)|send (?:me )?nudes?",
    r"go back to (?:(?:yo)?ur (?:own )?country|where (?:you|u) came from)",
    r"(?:women|girls) belong in the kitchen",
    r"suck my|heil hitler|^(?:stupid|dumb)$|jerk(?:s|ing)? off",
]

# Phrases that hold a word of the lists, and are harmless. They are taken out first.
_GAP = r"(?: \w+){0,2}"
INNOCENT = [
    rf"chinks? (?:in|of){_GAP} (?:armou?r|light|wall|walls|door|curtains?|coins|glasses)",
    r"spic (?:and|n) span|maine coons?|pussy (?:willows?|cats?)|horny (?:toads?|lizards?)",
    r"(?:blue|coal|crested|marsh) tits|bastard swords?|(?:oilseed|seed) rape|rape (?:seed|oil)",
    r"(?:pond|soap) scum|(?:skim|scrape|remove|wipe|clean)(?: off)? (?:the|any) scum",
    r"(?:sea|stone|the) dykes? (?:walls?|holds?|broke|burst)|faggots? (?:and peas|of \w*wood)",
    r"(?:the )?losers? (?:pays?|buys?|goes|gets|of the|bracket)",
    r"winners? (?:and|or) (?:the )?losers?",
    r"i (?:am|was|feel like)(?: such| so| just| a bit of| an?| complete| total)* (?:idiot|moron)",
    r"idiot ?proof|drop dead gorgeous|shut up shop|knee jerk|clean and jerk|(?:pin|needle) pricks?",
    rf"(?:not|never)(?: want to| going to| gonna)? (?:kill|hang|shoot|drown|hurt)"
    rf" (?:{_SELF}|{_YOU})",
    rf"(?:will|might|could|may|would) (?:kill|shoot|drown) {_SELF}|shoot {_SELF} in the foot",
    rf"(?:not|never|nobody|no one) (?:\w+ )?(?:want|wish|hope|hate)s?(?: to see)? {_YOU}",
    rf"(?:die|died) (?:laughing|of laughter|happy|of old age)|hate {_YOU} to|suffers? no",
    rf"(?:can|could|would|will|did|do|should) {_YOU} (?:trash|fool|pig out)",
    rf"{_YOU} (?:fat free|garbage (?:bags?|cans?|bins?)|trash (?:bags?|cans?|bins?)|cow milk)",
    rf"(?<!if )(?:give|get|bring|offer|sell|serve|show) {_YOU} (?:an? )?(?:fat|pig|cow)s?",
    rf"(?:press|hit|key|vitamin|deck|gate|row|grade|an) f|{_YOU} suck (?:it up|up|the|on the)",
]
