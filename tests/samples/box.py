"""A right Shut the Box, as a student might write it, for the referee's tests to break."""

import random
import sys

with open("runs", "a") as runs:  # seeded by counting its runs, so that the tests repeat exactly
    random.seed(runs.tell())
    runs.write(".")


def die():
    return random.randint(1, 6)


def lose():
    print("Game Over")
    sys.exit()


box = set(range(1, 10))
while box:
    print("".join(str(n) if n in box else "-" for n in range(1, 10)))
    roll = die() + die() if box & {7, 8, 9} else die()
    print("You rolled:", roll)
    count = int(input("How many levers to flip: "))
    if count > 9 or count < 0:
        lose()
    picks = []
    for _ in range(count):
        picks.append(int(input("Which lever to flip: ")))
    if len(set(picks)) < len(picks) or set(picks) - box or sum(picks) != roll:
        lose()
    box -= set(picks)
print("---------")
print("You win!")
