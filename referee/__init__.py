"""Checks console programs: against the rules of a game, or against transcripts."""

__version__ = "1.3.0"
