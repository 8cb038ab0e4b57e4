"""A program's dialogue against a recorded one. docs/comparing.md states each rule named here."""
