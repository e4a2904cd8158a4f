"""Limits on what a game's files may ask for. Each lies well above real use; docs/limits.md lists them."""

FILE_BYTES = 8_000_000
RULES_CHARACTERS = 1_000_000  # in one rules file
RULES_WORDS = 150_000  # words, signs and line ends in one rules file
LINE_WORDS = 5_000  # words and signs in one line of rules, with the lines that continue it
SYNTAX_ERRORS = 30  # reported for one file
RULES_FAULTS = 100  # of names and types, reported in one run
FILES = 100  # rules and card files in one game
NESTING = 40  # blocks, brackets and YAML; the passes recurse over them
CHAIN = 100  # values that need values, phases that play phases, operators or cases in a row
SEATS = 12
CARDS = 20_000  # of one type, copies included
COPIES = 1_000
FIGURES = 1_000_000  # keys and values in one card file with its aliases written out, or cells in one sheet
TEXT = 100_000  # characters in one value of a card
COLUMNS = 1_000  # with a heading, in one sheet
WORKBOOK_BYTES = 64_000_000  # the XML in an xlsx or ods file, unpacked
CARD_FAULTS = 100  # shown in one run; the rest are counted
LEVELS = 20
NUMBER = 1_000_000_000  # the product of two numbers still fits in a 64-bit cell
MENU = 30_000  # answers to one choice, and items in one list
STEPS = 200_000  # loop turns and calls between two choices
CHOICES = 20_000  # in one game
WAITING = 200  # reactions that wait to run
INSTRUCTIONS = 400_000
STATE_CELLS = 2_000_000
SWEEP = 400  # settings in one `etch sweep`
