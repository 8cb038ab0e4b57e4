"""What a program did, apart from how it said it: two dialogues compared, with no process."""
