import pytest

from offbook.events import Event, Session
from offbook.words.personal import Details, written_names

CONTACTS = """
ring me on 555 0142 | 555-0142 | +44 20 7946 0958 | (202) 555-0142 | 2025550142 | 555.0142
five five five oh one four two | 5 5 5 0 1 4 2 | jq@example.com | jq at example dot com
see https://example.com/me | www.example.org | example.com | discord.gg/abcd | i am @jq_plays
my discord is quilly | quilly#1234 | 42 elm street | I live at 221b Baker St. | come to 7 Mill Close
PO Box 12 | SW1A 1AA | 12 rue des lilas | Hauptstraße 5
oh seven seven double oh nine double oh one two three | im at flat 3b, rosewood court
come to 221b baker | twitch tv/frogking | my password is hunter2 | gamertag is NightOwl77
"""
NAMES = """
my name is Jane Quill | my name is jane quill | MY NAME IS JANE QUILL | Hello Jane Quill | hi jane
hello mark | Thanks, Priya! | Priya Raghunathan | priya raghunathan | I'm Oluwaseun | i am xiaoming
Dr. Okafor will see you | mr quill is here | tell siobhan i said hi | Hello Amber Quill | Mike
Is that Jane's coat? | Siobhán will bring it | my name is Will | Sit down, Zog. | call me Bob
a table for Mark Quill | me llamo Inés | my name's hope | It was Tom who did it | this is kwame
everyone calls me bex | Nguyen is my last name | Hunter Green here
"""
HARMLESS = """
hello there | Hi, how can I help? | thank you sir | I am hungry | i'm mad | that is 12.50 please
table 12 at 7:30 | it costs 1,000,000 gold | on 2026-03-13 | from 1990-1995 | 1 2 3 4 5 6 7 go
the bill please | Bill, please | mark the spot | I will have a Bloody Mary | a Caesar salad
We fly to London on Friday | I like Italian food | First, make coffee. | Hmmm, maybe | ok.thanks
We have Vanilla, Sugar Free Vanilla | 20 degrees Celsius | a burger and fries | what is your name
it is 5 minutes down the road | two cortados please | my name is not important | Good Morning Sir
the password is swordfish | nobody is here | what is my name | Hot soup here
"""


def lines(*blocks):
    return [each.strip() for each in "".join(blocks).replace("\n", "|").split("|") if each]


@pytest.mark.parametrize("line", lines(CONTACTS, NAMES))
def test_a_detail_is_found(line):
    assert Details().find(line)


@pytest.mark.parametrize("line", lines(HARMLESS))
def test_a_harmless_line_has_none(line):
    assert not Details().find(line)


def test_what_the_author_wrote_is_the_storys_own():
    text = "Jane keeps the inn at 42 Elm Street."
    details = Details.of([], written_names(text))
    found = {"Hello Jane": False, "is jane home": False, "go to 42 elm street": False}
    found |= {"Hello Jane Quill": True, "Hello Priya": True, "go to 43 Elm Street": True}
    assert {line: bool(details.find(line)) for line in found} == found


def test_in_another_language_only_a_sure_name_counts():
    found = {"Ein großes Bier bitte": False, "Danke, Herr Quill": True, "Wo sitzt Jane": True}
    rows = [Event(session="1", kind="say", role="gast", text=line) for line in found]
    details = Details.of([Session("1", rows)])
    assert {line: bool(details.find(line)) for line in found} == found
