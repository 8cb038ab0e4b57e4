"""Rules and verdicts: what a program means, and how exactly it says it."""
