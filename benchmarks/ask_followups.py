"""People's follow-up questions on prose, each asked after the two that came before it.

Right: a sentence that the answer is in. Wrong: any other. A Yes or No is right if the person's
answer opens with the same word.
"""

import json
import re
from collections import Counter
from itertools import groupby

from corpora import arguments

import offbook


def opening(text):
    found = re.match(r"\W*(yes|no)\b(?! one)", text.casefold())
    return found and found[1]


def main():
    folder = arguments(__doc__).parse_args().data / "followups"
    rows = [*map(json.loads, (folder / "dev.jsonl").read_text("utf-8").splitlines())]
    counts = Counter()
    for name, own in groupby(rows, lambda row: row["story"]):
        story = offbook.load(folder / "dev" / f"{name}.md")
        for row in own:
            scene = story.start()
            *_, turn = map(scene.say, [*row["before"], row["question"]])
            if not (answer := turn.reply and turn.reply.answer):
                continue
            counts["right" if answer.line in row["lines"] else "wrong"] += 1
            if answer.text.startswith(("Yes.", "Yes,", "No.", "No,")):
                counts["verdicts"] += 1
                counts["agreed"] += opening(answer.text) == opening(row["answer"])
    right, wrong = (counts[each] / len(rows) for each in ("right", "wrong"))
    print(f"{len(rows)} questions: right {right:.1%}, wrong {wrong:.1%}")
    print(f"opening with Yes or No: {counts['agreed']} right of {counts['verdicts']}")


if __name__ == "__main__":
    main()
