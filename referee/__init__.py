"""Checks console programs: against the rules of a game, or against transcripts."""

__version__ = "2.1.0"
