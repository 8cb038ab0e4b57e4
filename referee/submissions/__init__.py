"""From what was handed in to a running program."""
