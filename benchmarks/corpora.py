"""The public corpora, and their measures. They are not part of the project."""

import argparse
import csv
from itertools import takewhile
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory

import offbook
from offbook.build.counts import count
from offbook.build.learning import fit
from offbook.logs.read import read_sessions
from offbook.logs.write import write_log
from offbook.story.settings import Settings


def arguments(description):
    """Return the parser that every benchmark starts from, so that one command can run them all."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("data", nargs="?", type=Path, default=Path("../shared/data"))
    return parser


def data_folder(description):
    return arguments(description).parse_args().data


def sessions(data, corpus, split):
    return list(read_sessions([data / corpus / f"{split}.jsonl.gz"]))


def learned(games, settings=None):
    """Return the built story that sessions give, with no encoder."""
    return fit(count(games, str), settings or Settings(), str)


def story_of(games):
    """Return the story that sessions give by default."""
    with TemporaryDirectory() as folder:
        write_log(log := Path(folder, "log.jsonl"), [row for each in games for row in each.events])
        return offbook.learn(log)


def star_labels(data):
    """Return the label of each of the assistant's lines, and the sessions that were completed."""
    labels = {(row["session"], int(row["index"])): row["label"] for row in _table(data, "labels")}
    return labels, {row["session"] for row in _table(data, "sessions") if row["complete"] == "1"}


def _table(data, name):
    for split in ("train", "dev"):
        with (data / "star" / f"{split}.{name}.csv").open(encoding="utf-8") as file:
            yield from csv.DictReader(file)


def star_next_turn(story, data, held_out):
    """A query is right if its object is; a line, if its source has the true turn's label."""
    (labels, complete), right = star_labels(data), []
    for each in offbook.predict(story, [s for s in held_out if s.id in complete], "assistant"):
        label = labels.get((each.session, each.index))
        if each.actual.kind == "act":
            right.append(each.predicted.object == each.actual.object)
        elif label != "custom":
            right.append(each.predicted.kind == "say" and labels.get(each.source) == label)
    return sum(right) / len(right)


def teach_next_act(story, held_out):
    """Verb and object type must both be right."""
    found = list(offbook.predict(story, held_out, "driver", "act"))
    return sum(each.predicted.command[:3] == each.actual.command[:3] for each in found) / len(found)


def coffee_replies(story, held_out):
    """Yield each customer's line, the drinks that were added for it, and the barista's guess."""
    for session in held_out:
        rows = [event for event in session.events if event.kind != "state"]
        for each in offbook.predict(story, [session], "barista"):
            if each.index and rows[each.index - 1].role == "customer":
                turn = takewhile(lambda row: row.role == "barista", rows[each.index :])
                yield rows[each.index - 1], {row.object for row in turn if row.verb == "add"}, each


def coffee_orders(story, held_out):
    """Return the share of orders that are right, and of other lines that are taken for orders."""
    right, false = [], []
    for _, added, each in coffee_replies(story, held_out):
        if each.actual.verb == "add":
            right.append(each.predicted.verb == "add" and each.predicted.object in added)
        elif each.actual.verb != "finish":
            false.append(each.predicted.verb in ("add", "finish"))
    return fmean(right), fmean(false)
