"""Real words that WordNet lacks, or knows only as something else: `as` is not arsenic."""


def word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


AUXILIARIES = {
    "be": ("am", "is", "are", "was", "were", "been", "being"),
    "have": ("has", "had", "having"),
    "do": ("does", "did", "done", "doing"),
}

_GRAMMAR = """
    a an the this that these those some any no every each either neither both all another such
    i me my mine myself you your yours yourself yourselves he him his himself she her hers herself
    it its itself we us our ours ourselves they them their theirs themselves oneself others
    thou thee thy thine ye
    who whom whose which what when where why how whoever whomever whichever whatever whenever
    wherever however whence whither whereas whereby wherein whereupon
    anybody anyone anything everybody everyone everything nobody none nothing somebody someone
    something else here there then than
    about above across after against along alongside amid amidst among amongst around as at atop
    before behind below beneath beside besides between beyond by despite down during except for
    from in inside into of off on onto out outside over per since through throughout till to
    toward towards under underneath unless unlike until unto up upon versus via with within without
    and or nor but so yet if because although though while whilst whether lest albeit
    be am is are was were been being have has had having do does did doing
    can could may might must shall should will would ought not never yes
"""
_CHAT = """
    ah aha ahem aw aww bah brb btw dunno eh er erm gimme gonna gotta ha hah haha heh hey hm hmm huh
    em tho thru cuz coz bro bruh tbh ngl imo fr rn nvm dat wat wut wot whyd howd whatd whered whod
    idk kinda lemme lmao lol meh mhm mm nah naw nope oh ok omg ooh oops ouch ow phew pls plz
    sorta thx ty ugh uh um umm ur wanna whoa whoops wtf ya yay yeah yep yikes yo yuck yum yup
"""
_RECENT = """
    app apps bitcoin bluetooth emoji emojis login logout offline podcast podcasts respawn selfie
    selfies smartphone smartphones texted texting username wifi
"""

FUNCTION_WORDS = word_set(_GRAMMAR)
UNLISTED_WORDS = FUNCTION_WORDS.union(_CHAT.split(), _RECENT.split())
