"""The rules language: parsing, then checking names and types."""
