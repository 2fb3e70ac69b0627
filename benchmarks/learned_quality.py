"""Learn on `train` and measure on `dev`: next moves, self-play BLEU, and lines withheld."""

from corpora import data_folder, sessions, star_next_turn, teach_next_act

import offbook
from offbook.study.evaluate import evaluate


def main():
    data = data_folder(__doc__)
    stories = {
        name: offbook.learn(data / name / "train.jsonl.gz") for name in ("star", "teach", "casino")
    }
    for name, story in stories.items():
        for role, lines in story.built.learned.lines.items():
            print(f"{name}: {1 - lines.withheld / lines.typed:.0%} of {role}'s lines may be said")
    accuracy = star_next_turn(stories["star"], data, sessions(data, "star", "dev"))
    print(f"STAR next turn: {accuracy:.1%}")
    teach, held_out = stories["teach"], sessions(data, "teach", "dev")
    print(f"TEACh next act: {teach_next_act(teach, held_out):.1%}")
    for seed in range(3):
        games = [game.session for game in offbook.selfplay(teach, 100, seed)]
        for each in evaluate(games, sessions(data, "teach", "train"), held_out, seed):
            print(
                f"TEACh BLEU, seed {seed}, {each.players}: {each.bleu:.3f}; "
                f"{each.words:.1f} words, {each.acts:.1f} acts; {each.novel} of {each.games} novel"
            )


if __name__ == "__main__":
    main()
