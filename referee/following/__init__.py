"""Playing a game by its rules: what a program means, and how exactly it says it."""
