"""The command line: its options, its statuses, and the steps of check, record and update."""
