"""Transcripts: their format, and how they are replayed, recorded and updated."""
