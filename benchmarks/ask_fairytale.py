"""FairytaleQA: typed questions on plain prose, with default settings.

Right: an answer from the question's own paragraph. Declined: no answer to a question about another
story. Overlap: F1 of words, less articles, between people's answers and ours from the right
paragraph. Stories go to two halves by turns, in order of name; settings were chosen on the first.
"""

import csv
from collections import Counter, defaultdict
from statistics import mean

from corpora import arguments

import offbook
from offbook.words.tokens import plain_words


def overlap(ours, theirs):
    a, b = (Counter(plain_words(text)) for text in (ours, theirs))
    for article in ("a", "an", "the"):
        del a[article], b[article]
    return 2 * (a & b).total() / max(a.total() + b.total(), 1)


def measure(story, name, questions, figures):
    for row in questions:
        answer = story.ask(row["question"]).answer
        if row["story"] != name:
            figures["declined"].append(answer is None)
            continue
        right = bool(answer and answer.line == int(row["line"]))
        figures["right"].append(right)
        if right:
            figures["overlap"].append(overlap(answer.short, row["answer"]))
            figures["overlap of the whole sentence"].append(overlap(answer.full, row["answer"]))


def main():
    parser = arguments(__doc__)
    folder = parser.parse_args().data / "fairytale"
    with (folder / "dev.csv").open(newline="", encoding="utf-8") as file:
        questions = list(csv.DictReader(file))
    results = defaultdict(lambda: defaultdict(list))
    for number, path in enumerate(sorted(folder.glob("dev/*.md"))):
        story = offbook.load(path)
        by_words = offbook.Story(story.built.by_words())
        for install, each in (("by meaning", story), ("by words", by_words)):
            figures = defaultdict(list)
            measure(each, path.stem, questions, figures)
            for part in ("all", f"half {number % 2 + 1}"):
                for name, values in figures.items():
                    results[install, part][name] += values
    for (install, part), figures in sorted(results.items()):
        shown = ", ".join(f"{name} {mean(values):.1%}" for name, values in sorted(figures.items()))
        print(f"{install}, {part} ({len(figures['right'])} questions): {shown}")


if __name__ == "__main__":
    main()
