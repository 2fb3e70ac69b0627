"""People's orders at a coffee bar: those that are right, and other lines that are taken for one."""

from random import Random

from corpora import coffee_orders, data_folder, sessions, story_of


def main():
    data = data_folder(__doc__)
    train, held_out = sessions(data, "coffee", "train"), sessions(data, "coffee", "dev")
    for size in (40, 200):
        samples = {"the first": train[:size]}
        samples |= {f"random ({seed})": Random(seed).sample(train, size) for seed in range(3)}
        for name, games in samples.items():
            right, false = coffee_orders(story_of(games), held_out)
            print(f"{name} {size} games: {right:.1%} right, {false:.1%} false", flush=True)


if __name__ == "__main__":
    main()
