"""Drives the games as child processes, and replays, records and updates their transcripts."""
