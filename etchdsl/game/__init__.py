"""The one door to the language, the cards and the machine."""
