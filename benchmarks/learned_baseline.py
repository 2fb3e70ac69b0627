"""A plain baseline for the next move: logistic regression on the last few moves.

It sees the last three acts and the words of the last two lines. On STAR it is given the labels of
`train`, which Offbook never sees, and it need not keep anything private.
"""

from corpora import data_folder, sessions, star_labels
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import SGDClassifier

from offbook.words.tokens import tokenize


def examples(games, answer):
    for game in games:
        rows = [event for event in game.events if event.kind != "state"]
        for index, row in enumerate(rows):
            if (truth := answer(game.id, index, row)) is None:
                continue
            acts = [each.command[:3] for each in rows[:index] if each.verb][:-4:-1]
            lines = [each for each in rows[:index] if each.text][:-3:-1]
            cues = [f"{back} {act}" for back, act in enumerate(acts)]
            cues += [
                f"{n} {x.role} {word}" for n, x in enumerate(lines) for word in tokenize(x.text)
            ]
            cues += [f"{n} {x.role} {x.verb}" for n, x in enumerate(rows[:index][:-4:-1])]
            yield dict.fromkeys(cues, 1), truth


def accuracy(train, test, answer):
    table, (cues, truths) = (
        FeatureHasher(2**16, alternate_sign=False),
        zip(*examples(train, answer), strict=True),
    )
    model = SGDClassifier("log_loss", alpha=2e-5, random_state=0)
    model.fit(table.transform(cues), truths)
    cues, truths = zip(*examples(test, answer), strict=True)
    return model.score(table.transform(cues), truths)


def main():
    data = data_folder(__doc__)
    labels, complete = star_labels(data)

    def star(session, index, row):
        label = row.object or labels.get((session, index))
        return label if row.role == "assistant" and label != "custom" else None

    def teach(session, index, row):
        return f"{row.verb} {row.object}" if row.role == "driver" and row.verb else None

    held_out = [each for each in sessions(data, "star", "dev") if each.id in complete]
    print(f"star: {accuracy(sessions(data, 'star', 'train'), held_out, star):.1%}")
    splits = (sessions(data, "teach", split) for split in ("train", "dev"))
    print(f"teach: {accuracy(*splits, teach):.1%}")


if __name__ == "__main__":
    main()
