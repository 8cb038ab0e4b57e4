"""A right RWX, as a student might write it, for the referee's tests to break."""

import os
import random

with open("runs", "a") as runs:  # seeded by counting its runs, so that the tests repeat exactly
    random.seed(runs.tell())
    runs.write(".")

with open("banner.txt") as file:
    BANNER = file.read()
table = []
if os.path.exists("high_scores.txt"):
    with open("high_scores.txt") as file:
        table = [(line.split()[0], float(line.split()[1])) for line in file]


def enter(score):
    while True:
        name = input("Please enter a 3 character name: ").upper()
        if len(name) != 3 or not name.isalpha():
            print("Invalid name! Please enter a 3 letter name")
        elif name in dict(table):
            print("Somebody has that name.")
        else:
            break
    table.append((name, score))
    table.sort(key=lambda row: -row[1])
    del table[5:]
    print("____Top Scores____")
    for name, score in table:
        print(f"{name}: {score:.2f} points")
    with open("high_scores.txt", "w") as file:
        file.writelines(f"{name} {score}\n" for name, score in table)


def game(target):
    tries = 0
    while True:
        guess = input("Please enter a guess: ")
        if len(guess) != 3 or not guess.isdigit():
            print("Invalid guess! Please enter 3 digits from 0-9")
            continue
        if len(set(guess)) < 3:
            print("Invalid guess! The 3 digits must be unique")
            continue
        tries += 1
        if guess == target:
            score = max(10000 * 0.9 ** (tries - 1), 1000)
            print(f"Congratulations!\n{target} was the correct answer!")
            print(f"You guessed the correct answer in {tries} tries and scored {score:.2f} points.")
            if len(table) < 5 or score > table[-1][1]:
                enter(score)
            return
        if tries == 23:
            print("Sorry, the game is now over.")
            print(f"The correct answer was {target}, but you didn't guess it in 23 attempts.")
            return
        marks = ["R" if g == t else "X" for g, t in zip(guess, target) if g in target]
        print(f"Your guess, {guess}, was incorrect")
        print("Your current hint is:", "".join(sorted(marks)) or "W")


again = "y"
while again in ("y", "Y"):
    print(BANNER)
    game("".join(random.sample("0123456789", 3)))
    again = ""
    while again not in ("y", "Y", "n", "N"):
        again = input("Would you like to play again (Y/N)? ")
print("-----Thank you for playing!-----")
