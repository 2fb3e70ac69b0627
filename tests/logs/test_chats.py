"""One evening's talk, as each chat program writes it."""

import csv
import io
import json
from datetime import datetime, timedelta

import pytest

import offbook
from offbook.authoring.forgetting import forget_everywhere
from offbook.authoring.upkeep import add_logs
from offbook.logs import limits
from offbook.logs.read import read_sessions

START = datetime(2026, 3, 13, 23, 58)
TALK = [  # it runs past midnight, and goes on after two hours
    (START + timedelta(minutes=minutes), who, text)
    for minutes, who, text in [
        (0, "mira", "got any rope"),
        (1, "Old_Tom", 'note: <b> costs 3, "new"'),
        (3, "mira", "ça va 🙂"),
        (123, "7even", "anyone here"),
        (124, "Old_Tom", "yes"),
    ]
]
EXPECTED = [
    [(0, "mira", "got any rope"), (60, "old_tom", TALK[1][2]), (180, "mira", "ça va 🙂")],
    [(0, "7even", "anyone here"), (60, "old_tom", "yes")],
]
RULE = "=" * 62


def lines(form, top="", between="", midnight=""):
    said = [
        form.format(t=t, who=who, text=text, ms=int(t.timestamp() * 1000)) for t, who, text in TALK
    ]
    parts = [top, said[0], between, said[1], midnight, *said[2:]]
    return "".join(f"{part}\n" for part in parts if part)


def discord_text(when):
    stamp = f"[{when}]".format(t=START)
    others = f"{{Reactions}}\n👍 (2)\n\n{stamp} zed\nJoined the server.\n\n\n"
    others += f"{stamp} zed (pinned)\n\n\n{{Attachments}}\nhttps://example.com/a.png\n\n"
    top = f"{RULE}\nGuild: Inn\nChannel: Text / play\nTopic: rope\n{RULE}\n"
    messages = lines(f"[{when}] {{who}}\n{{text}}\n\n", top, others)
    return f"{messages}{RULE}\nExported 7 message(s)\n{RULE}\n"


WITH_NOTICES = [*TALK[:1], (START, "zed", "Joined the server."), (START, "zed", ""), *TALK[1:]]


def discord_csv():
    writer = csv.writer(out := io.StringIO(), quoting=csv.QUOTE_ALL)
    for t, who, text in WITH_NOTICES:
        writer.writerow([f"id-{who}", who, f"{t.isoformat()}.0000000+01:00", text, "", ""])
    return "AuthorID,Author,Date,Content,Attachments,Reactions\r\n" + out.getvalue()


def discord_json():
    messages = [
        {
            "id": str(number),
            "type": "Default",
            "timestamp": f"{t.isoformat()}+01:00",
            "content": text,
            "author": {"id": f"id-{who}", "name": who, "nickname": "x", "roles": [{"id": "1"}]},
            "attachments": [],
            "mentions": [{"id": "2", "name": "zed"}],
        }
        for number, (t, who, text) in enumerate(WITH_NOTICES)
    ]
    whole = {"guild": {"name": "Inn"}, "messages": messages, "messageCount": len(messages)}
    return json.dumps(whole, indent=2)


def twitch_json():
    comments = [
        {
            "_id": "c",
            "content_offset_seconds": (t - START).total_seconds() + 5,
            "commenter": {"display_name": who, "_id": f"id-{who}", "name": who.lower()},
            "message": {"body": text, "fragments": [{"text": text}], "user_badges": []},
        }
        for t, who, text in [*TALK, (START, "zed", "zed subscribed with Prime. ")]
    ]
    return json.dumps({"streamer": {"name": "inn"}, "comments": comments, "embeddedData": None})


MINECRAFT = "[23:50:00] [Server thread/INFO]: "
LOGS = {
    "bare.txt": lines("[{t:%H:%M}] <{who}> {text}"),
    "znc.log": lines("[{t:%T}] <{who}> {text}", between="[23:58:30] *** Joins: zed (~z@host)"),
    "mirc.log": lines(
        "\x0301[{t:%H:%M}] <@{who}> \x02{text}\x0f",
        "Session Start: Fri Mar 13 23:50:00 2026\nSession Ident: #inn",
        "[23:58] * mira waves",
        "Session Time: Sat Mar 14 00:00:00 2026",
    ),
    "irssi.log": lines(
        "{t:%H:%M} < {who}> {text}",
        "--- Log opened Fri Mar 13 23:50:00 2026",
        "23:58 -!- zed [~z@host] has joined #inn",
        "--- Day changed Sat Mar 14 2026",
    ),
    "hexchat.log": lines(
        "{t:%b %d %T} <{who}>\t{text}",
        "**** BEGIN LOGGING AT Fri Mar 13 23:50:00 2026\n",
        "Mar 13 23:58:30 *\tzed has quit",
    ),
    "hexchat-de.log": lines("{t:%b %d %T} <{who}>\t{text}").replace("Mar", "Mär"),
    "irssi-de.log": lines("{t:%H:%M} <{who}> {text}", "--- Log opened Fr Mär 13 23:50:00 2026"),
    "inn.weechatlog": lines(
        "{t:%F %T}\t+{who}\t{text}", between="2026-03-13 23:58:30\t-->\tzed has joined"
    ),
    "lounge.log": lines("[{t:%FT%T}.000Z] <{who}> {text}"),
    "vanilla.log": lines(
        "[{t:%T}] [Server thread/INFO]: [Not Secure] <{who}> {text}",
        f"{MINECRAFT}Preparing spawn area: 2%\n" * 1100 + "java.io.IOException: no\n\tat a.b(c)",
        f"{MINECRAFT}zed issued server command: /msg <mira> psst",
    ),
    "paper.log": lines("[{t:%T} INFO]: <{who}> {text}", "[23:50:00 INFO]: Done (3.1s)!"),
    "forge.log": lines("[{t:%d%b%Y %T}.000] [Server thread/INFO] [net.mc.Server/]: <{who}> {text}"),
    "client.log": lines("[{t:%T}] [Render thread/INFO]: [System] [CHAT] <§a{who}§r> {text}"),
    "fabric.log": lines("[{t:%T}] [Server thread/INFO] (Minecraft) <{who}> {text}"),
    "discord.txt": discord_text("{t.month}/{t.day}/{t:%Y %I:%M\u202f%p}"),
    "discord-de.txt": discord_text("{t:%d.%m.%Y %H:%M}"),
    "discord-fi.txt": discord_text("{t.day}.{t.month}.{t:%Y %H.%M}"),
    "discord-old.txt": discord_text("{t:%d-%b-%y %I:%M %p}"),
    "discord.csv": discord_csv(),
    "discord.json": discord_json(),
    "twitch.json": twitch_json(),
    "twitch.txt": lines("[{t:%F %T} UTC] {who}: {text}"),
    "archive.txt": lines("[{t:%F %T}] #inn {who}: {text}"),
    "chatterino.log": lines(
        "[{t:%T}]  {who}: {text}",
        "# Start logging at 2026-03-13 23:50:00 CET\n[23:50:00] connected",
        "[23:58:30] zed has been timed out for 10s.",
        "# Start logging at 2026-03-14 00:00:00 CET",
    ),
    "raw.log": lines(
        "@color=;tmi-sent-ts={ms};user-id=1 :{who}!a@a.tmi.twitch.tv PRIVMSG #inn :{text}",
        "PING :tmi.twitch.tv",
    ),
}


def talk_in(*paths):
    return [
        [(row.time - each.events[0].time, row.role, row.text) for row in each.events]
        for each in read_sessions(paths)
    ]


@pytest.mark.parametrize("name", LOGS)
def test_every_layout_gives_the_same_talk(save, name, request, monkeypatch):
    assert talk_in(save(LOGS[name], name)) == EXPECTED
    request.getfixturevalue("little_memory")
    monkeypatch.setattr(limits, "HELD", 0)
    on_windows = "\ufeff" + LOGS[name].replace("\r", "").replace("\n", "\r\n").rstrip()
    assert talk_in(save(on_windows, name)) == EXPECTED


def test_a_folder_gives_its_chats_and_not_other_programs_logs(save, tmp_path):
    for name in LOGS:
        save(LOGS[name], name)
    save("INFO: up\nWARN: slow\n" * 3, "debug.log")
    save(f"{MINECRAFT}Done\n", "quiet-day.log")
    assert talk_in(tmp_path) == EXPECTED * len(LOGS)


@pytest.mark.parametrize(
    "name", ["irssi.log", "discord.txt", "discord.csv", "discord.json", "twitch.json"]
)
@pytest.mark.parametrize("is_added", [True, False])
def test_a_speaker_can_be_forgotten_and_other_sessions_stay(save, tmp_path, name, is_added):
    story = tmp_path / "story"
    if is_added:
        assert [*add_logs(story, [save(LOGS[name], name)]).values()] == [2]
        assert not add_logs(story, [save(LOGS[name], f"again-{name}")])
    else:
        save(LOGS[name], f"story/logs/{name}")
    forget_everywhere(story, "mira" if name.endswith(("log", "txt")) else "id-mira").check()
    assert talk_in(story / "logs") == EXPECTED[1:]
    assert "any rope" not in next((story / "logs").iterdir()).read_text("utf-8")


def test_one_persons_evenings_are_not_three_players(save):
    def learned(nicks):
        said = (f"[1{n}:00] <{x}> my cat is ill\n[1{n}:01] <tom> oh\n" for n, x in enumerate(nicks))
        return offbook.learn(save("".join(said), "inn.log"), encoder=False).built.learned

    alone, three = learned(["mira"] * 3), learned(["mira", "ann", "bo"])
    assert (alone.sessions, alone.lines["mira"].withheld) == (3, 3)
    assert three.lines["mira"].withheld == 0


def test_a_long_line_of_tags_is_passed_over(save):
    assert talk_in(save(LOGS["raw.log"] + "@" + "tmi-sent-ts=1" * 200_000, "raw.log")) == EXPECTED


def test_a_discord_message_keeps_its_lines(read):
    text = discord_text("{t:%F %H:%M}").replace("got any rope", "got:\n\n# any\n[21:03] <a> rope")
    assert read(text, "inn.txt")[0].text == "got:\n\n# any\n[21:03] <a> rope"


def test_an_export_may_be_longer_than_a_row(save, monkeypatch):
    monkeypatch.setattr(limits, "MAX_ROW", 600)
    assert talk_in(save(LOGS["discord.json"], "inn.json")) == EXPECTED


def test_a_flag_overrules_an_export_but_one_meant_for_other_logs_does_not(read):
    assert read(LOGS["discord.json"], "inn.json", role="author.nickname")[0].role == "x"
    assert read(LOGS["discord.csv"], role="speaker", text="message")[0].role == "mira"


def test_the_same_time_on_a_later_day_is_another_session(save):
    log = "--- Log opened Fri Mar 13 21:00:00 2026\n21:03 <a> hi\n"
    log += "--- Log opened Sun Mar 15 21:00:00 2026\n21:04 <a> hi\n"
    assert len(talk_in(save(log, "inn.log"))) == 2


def test_a_streams_chat_is_told_from_a_transcript_by_its_crowd(read):
    def players(speakers):
        said = "".join(f"[0:00:{n:02}] fan{n % speakers}: hi\n" for n in range(20))
        return {row.player for row in read(said, "vod.txt")}

    assert (players(2), len(players(10))) == ({None}, 10)


def test_a_tag_in_a_transcript_does_not_make_it_irc(read):
    assert [row.role for row in read("a: write\n<b> so\nb: ok\n", "talk.txt")] == ["a", "b"]
