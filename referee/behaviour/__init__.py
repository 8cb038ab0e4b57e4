"""A program's dialogue against a recorded one. Start reading at compare.py.

In this package a *case* is one transcript, known by its name. A *rule* is one of the named rules
of comparison, such as `menus`, each of which docs/comparing.md explains with an example.
"""
