"""Checks console programs: against the rules of a game, or against transcripts."""
