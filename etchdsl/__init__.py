"""Etch: a rules language and workbench for card games."""
