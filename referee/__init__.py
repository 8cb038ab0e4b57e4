"""Checks console programs: against the rules of a game, or against transcripts."""

__version__ = "4.0.0"
