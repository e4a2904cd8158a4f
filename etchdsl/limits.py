"""Limits on what a game's files may ask for, and why each exists.

Each lies well above real use. docs/limits.md lists them for designers.
"""

# Files

# A file is read whole, so a video named by mistake must not fill the memory.
FILE_BYTES = 8_000_000
# Files in one game. With FILE_BYTES it bounds all reading, and how deep `use` recurses.
FILES = 100
# A saved game holds all of its files, and is read whole too.
SAVE_BYTES = 100_000_000

# Rules

# Characters in one rules file. Comments and texts are scanned too, though they make few words.
RULES_CHARACTERS = 1_000_000
# Words, signs and line ends in one rules file. Each costs time to parse and to check.
RULES_WORDS = 150_000
# Words and signs in one line, with those that continue it. To explain an error, the parser reads
# the line again several times.
LINE_WORDS = 5_000
# Blocks, brackets, groups or YAML inside one another. The passes recurse over them.
NESTING = 40
# Operators or cases in a row, values that need values, phases that play phases. Each link is one
# more level of recursion, in Etch and in the compiled game.
CHAIN = 100
# Words gained by writing out each value that is a list where it is used. Each such value may
# double the last, so thirty short lines could keep the compiler busy for ever.
UNFOLDED = 20_000
# Instructions in one program. Both back ends take time to compile each.
INSTRUCTIONS = 400_000
# In one phase, the names in reach times the branches that they are carried through. The work of
# finding what a choice must save grows with this product.
CARRIED = 1_000_000
# Numbers in one position. Undo, previews and the bots' search copy it whole.
STATE_CELLS = 2_000_000
# Players. Each card keeps a bit and a label for every seat, and the table shows them all.
SEATS = 12
# Rows or columns of a grid, and its squares with every player's. The table reads each square for
# each thing that happens, and the lines from each square are worked out in advance.
GRID_SIDE = 50
SQUARES = 2_500
# The size of a number. The product of two must fit in a 64-bit cell before it is checked.
NUMBER = 1_000_000_000

# Cards

# Cards of one type, copies included. Every pile and line keeps room for all of them.
CARDS = 20_000
# Copies of one card. More is a slip of the pen, and is best blamed on that card.
COPIES = 1_000
# Levels of a card. Each repeats the card's figures in the card table and in print.
LEVELS = 20
# Keys and values in one card file, or cells in one sheet. YAML's aliases and a sheet's repeated
# cells let a tiny file stand for billions.
FIGURES = 1_000_000
# Characters in one value of a card. Texts are wrapped and measured for the screen and for print.
TEXT = 100_000
# Columns with a heading in one sheet. Each heading is matched against the fields, typos included.
COLUMNS = 1_000
# The XML in an xlsx or ods file. It is zipped, so a small file can unpack to gigabytes.
WORKBOOK_BYTES = 64_000_000

# Values of a figure that `reveal whether` asks about. A card keeps a bit for each, in one number.
RULED_OUT = 60

# Faults shown. Nobody reads more, and seeking a hint for each is the slow part of a check.

SYNTAX_ERRORS = 30  # in one file
RULES_FAULTS = 100  # of names and types, in one run
CARD_FAULTS = 100  # in one run; the rest are counted

# Play

# Answers to one choice, and items in one list. The machine sets their room aside in advance.
MENU = 30_000
# Effects that happen at once, each inside the last. The rules in such a circle are compiled once for each.
AT_ONCE = 16
# Reactions that wait to run, and effects that last. Their queue is part of the position, which has a fixed size.
WAITING = 200
# Loop turns and calls between two choices. A stranger's game must not keep Etch busy for ever.
STEPS = 20_000_000
# Turns, and steps, of one `repeat` without a count or one chain of reactions, between two choices.
# An endless loop must end in a message that names it, before STEPS stops some line inside it.
LOOP_TURNS = 200_000
LOOP_STEPS = STEPS // 2
# Tries of whether two lists fit together, in one `splits`. Each is far slower than a usual step.
SPLITS = 1_000_000
# Choices in one game. Rules that never end it must not hang a simulation.
CHOICES = 20_000

# Commands

# Settings in one `etch sweep`. Ranges multiply, and each setting plays a whole simulation.
SWEEP = 400
# Cards in one print, copies included. It is built in memory, and more would fill a ream of paper.
PRINTED = 5_000
# Pixels in one picture that is read or written. A small file can unpack to gigabytes.
PIXELS = 50_000_000
