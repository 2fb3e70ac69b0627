import pytest

from offbook.words.abuse import is_abusive

MASKED = """
f*** you | F**k off | f*ck off | f**king hell | what the f*** | sh*t | s#!t | a**hole | you b****
c**t | SH1T | a$$hole | f-ing waiter | f@ck you | **** you | fuuuuck | idiooot | ｆｕｃｋ | fuсk off
"""
SPACED = """
f u c k you | F.U.C.K. you | f-u-c-k | f_u_c_k | s h i t | fu ck you | f u c k y o u | b i t c h
you are an i d i o t | k y s | f u | a s s h o l e | f*u*c*k you
"""
HARM = """
i hope you die | I hope you choke on it | hope u get cancer | i wish you were dead | go die
you should die | you deserve to die | die in a fire | I hope your family dies | kill yourself
i'm going to kill you | nobody would miss you | go jump off a bridge | i hope you burn in hell
why don't you just die | I really hope that you die | i hope you get hit by a bus
i know where you live | you are a waste of oxygen | go back to your own country | send nudes
"""
INSULTS = """
you're so stupid | shut up! | you jerk | what a jerk | the waiter is a jerk | you little prick
jerk | don't be a jerk please | you stupid jerk waiter | thanks, jerk
"""
HARMLESS = """
the jerk chicken please | jerk pork with rice | I'll have the jerk seasoning | a knee-jerk reaction
prick the sausages | a chink in his armour | spic and span | a bastard sword | a Maine Coon
shiitake in Scunthorpe | pass the class a cocktail | that was a stupid mistake of mine
i hope you enjoy it | I hope you don't die | the cake is to die for | roll the die | *sighs*
I don't want you to die | it costs 5 * 3 | a b c d | c l a s s | the pen is here | press f to pay
a **big** one | a 5* hotel | my pin is **** | can I get you a fat free latte | e-mail | a t-shirt
pussy willow | the loser pays | he is a cocky one | I hope you burn the toast less | a rapeseed oil
I'm such an idiot, I forgot my purse | go back to your table
"""


def lines(*blocks):
    return [each.strip() for each in "".join(blocks).replace("\n", "|").split("|") if each]


@pytest.mark.parametrize("line", lines(MASKED, SPACED, HARM, INSULTS))
def test_abuse_is_found(line):
    assert is_abusive(line)


@pytest.mark.parametrize("line", lines(HARMLESS))
def test_a_harmless_line_passes(line):
    assert not is_abusive(line)


def test_a_character_repeats_only_the_harmless_line(learn_games):
    said = ["f*** you", "f u c k you", "i hope you die", "the jerk chicken please"]
    story = learn_games([["a: yes?", f"b: {line}"] for line in said] * 3)
    assert set(story.built.memory.traces.lines) == {"yes?", "the jerk chicken please"}
