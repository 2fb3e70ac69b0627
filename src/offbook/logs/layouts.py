"""How chat programs lay out their logs. Each is a description, for a reader to follow."""

import re
from collections.abc import Collection, Mapping
from math import inf
from typing import NamedTuple


class TextLayout(NamedTuple):
    """A chat log in text. A line that is no message is the program's own."""

    name: str
    message: str  # a pattern for a whole line, with the groups role, text, and perhaps time
    sign: str = ""  # how a line opens that only this program writes
    day: str = ""  # a line that gives the `date` of those after it
    until: str = ""  # a message runs on over further lines, up to one like this
    markup: str = ""  # what is no part of a name or of speech
    notice: str = ""  # a message that the program wrote in somebody's name
    crowd: float = 1  # how many speakers it takes to be known without the sign


class Export(NamedTuple):
    """A chat log in JSON or a table, known by having all the headings in `columns` and `also`."""

    name: str
    columns: Mapping[str, str]
    also: str
    notice: str
    listed: str = ""  # the key of the messages, if they come inside one object


_CLOCK = r"\d\d?:\d\d(?::\d\d)?(?:[.,]\d{1,9})?(?:\s?[AaPp][Mm])?"
_DATE = r"(?:\d{1,4}[-/. ]{0,2}\w{1,9}[-/. ]{0,2}\d{2,4}\.?|(?:\w{3} )?\w{3} [ \d]\d)"
_WHEN = rf"(?P<time>(?:{_DATE},?[ T])?{_CLOCK}(?::\d{{3}}|Z| UTC| ?[-+]\d\d:?\d\d| \d{{4}})?)"
_STAMP = rf"[\[(]?{_WHEN}(?: [A-Z]{{4,5}})?[\])]?:?\s*"
_TAGS = r"(?:(?:\[[^]]{0,100}\]|\(\w{1,40}\)|#\S{1,50}):?\s*){0,6}"  # a thread, a channel, a rank
_NICK = r"<[ @+%&~]?(?:\[[^]]{1,30}\] )?(?P<role>[^\s<>/][^\s<>]{0,49})>(?:\s|$)(?P<text>.*)"

_DISCORD_NOTICE = (
    r"(Joined the server|Pinned a message|Started a thread|Left the group|(Added|Removed) a"
    r" recipient|Added .{1,40} to the group|Removed .{1,40} from the group|Changed the channel"
    r" (name|icon)|Started a call that lasted [\d,]+ minutes)\.|Changed the channel name: .*"
)
_TWITCH_NOTICE = (
    r"\S+ (subscribed (with Prime|at Tier \d)|gifted a Tier \d|is gifting \d+ Tier \d).*"
    r"|\d+ raiders from \S+ have joined.*"
)

TEXT_LAYOUTS = (
    TextLayout(
        "Discord",
        rf"\[(?P<time>{_DATE},?\s.{{0,4}}\d[:.]\d\d[^]]{{0,12}})\] (?P<role>.+?)(?: \(pinned\))?",
        sign=r"Guild: ",
        until=r"\{(Attachments|Embed|Stickers|Reactions|Components|Forwarded Message)\}|={62}",
        notice=_DISCORD_NOTICE,
        crowd=inf,
    ),
    TextLayout(
        "Minecraft",
        _STAMP + _TAGS + _NICK,
        sign=r"\[[^]]{5,30}(\] \[[^]]{1,60}/| )INFO\]",
        markup=r"§[\da-fk-orx]",
        crowd=inf,
    ),
    TextLayout(
        "IRC",
        rf"(?:{_STAMP})?{_TAGS}{_NICK}",
        day=r"(--- (Log opened|Day changed)|Session (Start|Time):|\*{4} BEGIN LOGGING AT)"
        r" (?P<date>.+)",
    ),
    TextLayout(  # WeeChat
        "IRC",
        r"(?P<time>[-\d]{10} [:\d]{8})\t[@+%&~]?(?P<role>[\w\[\]\\`^{|}][^\s]{0,49})\t(?P<text>.*)",
    ),
    TextLayout(  # as Twitch's servers send it
        "Twitch",
        r"(?:@(?>\S*?tmi-sent-ts=(?P<time>\d+))?+\S*+ )?:(?P<role>\w+)!\S+ PRIVMSG #\w+ :"
        r"(?P<text>[^\x01].*)",
    ),
    TextLayout(  # Chatterino, which may put a name in another script before the login
        "Twitch",
        rf"\[{_WHEN}\] +(?:[^\x00-\x7f]\S* )?(?P<role>\w+): (?P<text>.*)",
        sign=r"# Start logging at ",
        day=r"# Start logging at (?P<date>[-\d]{10}).*",
        crowd=inf,
    ),
    TextLayout(  # TwitchDownloader, and archives that name the channel on each line
        "Twitch",
        rf"\[{_WHEN}\] (?:#\w+ )?(?P<role>\w+): (?P<text>.*)",
        sign=r"\[[-\d]{10} [:.\d]{8,12}( UTC\] |\] #\w+ )\w+: ",
        notice=_TWITCH_NOTICE,
        crowd=8,
    ),
)

EXPORTS = (
    Export(  # DiscordChatExporter's CSV
        "Discord",
        {"role": "author", "time": "date", "text": "content"},
        "attachments",
        _DISCORD_NOTICE,
    ),
    Export(  # and its JSON
        "Discord",
        {"role": "author.name", "time": "timestamp", "text": "content"},
        "author.id",
        _DISCORD_NOTICE,
        listed="messages",
    ),
    Export(  # TwitchDownloader's JSON
        "Twitch",
        {
            "role": "commenter.display_name",
            "time": "content_offset_seconds",
            "text": "message.body",
        },
        "commenter",
        _TWITCH_NOTICE,
        listed="comments",
    ),
)

CHATS = {each.name for each in (*TEXT_LAYOUTS, *EXPORTS)}


def export_with(headings: Collection[str]) -> Export | None:
    """Return the export that has these headings. A file that has roles of its own is none."""
    for export in EXPORTS if "role" not in headings else ():
        if all(heading in headings for heading in (export.also, *export.columns.values())):
            return export
    return None


def is_speech(text: str, layout: TextLayout | Export) -> bool:
    """Whether somebody typed a message. One that is only a picture has no text."""
    return bool(text.strip()) and not (layout.notice and re.fullmatch(layout.notice, text))
