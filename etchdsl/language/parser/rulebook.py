"""Lines that read well in a rulebook, and how Etch says each.

`habits` describes the form of the table.
"""

_ANYWHERE = "steps menu trait example"  # a step may follow the colon of an answer or of a reaction
_STEP = r"(?:^|: )"
_THING = r"\w+(?: \( [^()]* \))?(?: \. \w+)*"
_SIZE = "Etch asks how many there are with `count`"

RULEBOOK = (
    # Choices
    (
        "menu",
        r'^""(?: as \w+)? (if|when|unless|only if|where) ',
        "an answer cannot have its condition on this line",
        'End the line with a colon. Indent below it `require CONDITION "Why not."`, and then the steps.',
    ),
    (
        "menu",
        r'^"".* : (require) ',
        "`require` needs a line of its own",
        "Break the line after the colon. Indent the `require` below the answer, and the steps after it.",
    ),
    (
        _ANYWHERE,
        rf"{_STEP}choose (?:up to )?(?:\w+ )?\w+ (in|of|among) (?!.*\bfrom\b)",
        "a choice is made `from` a list",
        'Write `choose NAME from LIST "Question?"`.',
    ),
    (
        "",
        r"(?:\b(?:from|in|for|to)|[=(]) ((?:all |each |every |any )?(?:the )?other players?)\b",
        "Etch has no word for the other players",
        "Write `every Player where it is not player`.",
    ),
    (
        "",
        rf"\b(?P<list>(?:every )?{_THING}) (except(?: for)?|excluding|apart from|other than|but not) "
        rf"(?:the )?(?P<item>(?:top of )?{_THING})",
        "a list is narrowed with `where`",
        "Write `$list where it is not $item`. To leave out several, write `is not in`.",
    ),
    # Examples
    (
        "example",
        r"^(?:answer|expect offered|expect refused) (?:.* )?(seat \( (?P<seat>\d+) \))",
        "an answer is given in plain words, not as a formula",
        'Write the seat\'s number alone, `$seat`, or `"Player $seat"`.',
    ),
    (
        "example",
        rf"^expect (?P<zone>{_THING}) (?:is|are) (?P<card>\w+) (,) ",
        "`expect` asks about one card at a time",
        "Write `expect $card is in $zone`, and a line like it for each of the others.",
    ),
    ("example", rf"^expect (?P<who>{_THING}) (wins|won)$", "Etch asks who won with `.won`", "Write `expect $who.won`."),
    # Numbers
    (
        "steps menu example",
        rf"{_STEP}(multiply) (?P<name>{_THING}) by (?P<by>{_THING})$",
        "only a trait's change can `multiply`",
        "In a step, write `set $name to $name * $by`.",
    ),
    (
        "steps menu example",
        rf"{_STEP}(divide) (?P<name>{_THING}) by (?P<by>{_THING})$",
        "only a trait's change can `divide`",
        "In a step, write `set $name to $name / $by`.",
    ),
    (
        "steps menu example",
        rf"{_STEP}(multiply|divide|double|halve) (?P<name>{_THING})(?:$| by )",
        "a step multiplies or divides with `set`",
        "Write `set $name to $name * 2` or `set $name to $name / 2`, with brackets around a longer amount.",
    ),
    (
        _ANYWHERE,
        rf"{_STEP}(?:increase|reduce) (?P<name>{_THING}) (to) (?!.*\bby\b)",
        "`increase` and `reduce` say by how much",
        "Write `by` and the difference, or `set $name to ...`.",
    ),
    (
        _ANYWHERE,
        rf"{_STEP}(?:increase|reduce) {_THING} by \w+ (for each|for every|per) ",
        "an amount cannot end in a loop",
        "Multiply instead, as in `by 2 * count(hand)`, or put the step under `for each NAME in LIST:`.",
    ),
    (
        _ANYWHERE,
        rf"{_STEP}(pay|spend|lose(?= \d)|score|earn) \w",
        "Etch changes a number with `increase` and `reduce`",
        "Write `increase NAME by AMOUNT` or `reduce NAME by AMOUNT`.",
    ),
    (
        _ANYWHERE,
        rf"{_STEP}roll ((?:a|an|one|two|the|\d+) \w+)$",
        "a roll needs a name and a range",
        "Write `roll result from 1 to 6`, with a line for each die.",
    ),
    ("", r"\b(an? random|random) (?!from\b|is\b|in\b|to\b|by\b)\w", "chance is a step", "Write `roll NAME from LIST`."),
    # Moving cards
    (
        _ANYWHERE,
        rf"{_STEP}shuffle (?P<cards>{_THING}) ((?:back )?(?:into|in|with)) (?:the )?(?P<pile>{_THING})$",
        "`shuffle` does not move cards",
        "Write two steps: `put $cards in $pile`, and then `shuffle $pile`.",
    ),
    (
        _ANYWHERE,
        rf"{_STEP}shuffle {_THING} (and|,) ",
        "`shuffle` takes one pile",
        "Give each pile a `shuffle` of its own. To mix them, first `put` one in the other.",
    ),
    (
        _ANYWHERE,
        rf"{_STEP}(swap|exchange|trade) (?P<one>{_THING}) (?:and|with|for|,) (?P<other>{_THING})$",
        "Etch swaps in three steps",
        "Write `let kept = $one`, `put $other in $one` and `put kept in $other`. For counters, use `set`.",
    ),
    (
        _ANYWHERE,
        rf"{_STEP}(swap|exchange) \w",
        "Etch swaps in three steps",
        "Write `let kept = hand`, `put other.hand in hand` and `put kept in other.hand`.",
    ),
    (
        _ANYWHERE,
        rf"{_STEP}put .+ ((?:on|at|to|in) (?:the )?bottom(?: of)?|beneath|below) (?:the )?(?P<pile>{_THING})$",
        "a card goes to the bottom with `under`",
        "Write `under $pile`.",
    ),
    (
        _ANYWHERE,
        rf"{_STEP}put .+ (on (?:the )?top of|into|onto|back in) (?:the )?(?P<zone>{_THING})$",
        "`put` says `in` for every kind of place",
        "Write `in $zone`. In a pile, that is on top.",
    ),
    (
        "",
        r"\b((?:the )?top (?P<count>\w+) cards? (?:of|from)) (?:the )?(?P<pile>\w+)",
        "`top` needs no word for the cards",
        "Write `top $count of $pile`.",
    ),
    (
        "",
        r"\b(the top card (?:of|from)|top card from) (?:the )?(?P<pile>\w+)",
        "`top` needs no word for the card",
        "Write `top of $pile`.",
    ),
    (
        _ANYWHERE,
        rf"{_STEP}put ((?P<count>\d+) (?:cards? )?(?:from|of)) (?:the )?(?P<pile>\w+)",
        "this does not say which cards",
        "Write `top $count of $pile`, or let a player `choose` them first.",
    ),
    (
        _ANYWHERE,
        rf"{_STEP}put (all) \w",
        "Etch does not say `all` here",
        "For all the cards of a type, write `every TYPE`. For all those in a zone, write the zone's name alone.",
    ),
    (
        _ANYWHERE,
        rf"{_STEP}put (?!(?:the|an?|top|every|my|your|their)\b)"
        rf"((?P<count>(?!\d){_THING}(?: [-+*/] \w+)?|\d+ [-+*/] \w+))"
        r" (?P<card>(?!in\b|of\b|from\b)[^\W\d]\w*) (?:in|under) ",
        "in `put`, a formula for the number of copies needs brackets",
        "Write `put ($count) $card in ...`. If these are two things to move, put a comma between them.",
    ),
    (
        "",
        r"\b(face (?:- )?(?:up|down)|faceup|facedown)$",
        "the place decides who sees a card",
        "Declare the place `visible`, `visible to owner` or `hidden`. To show a card where it lies, `reveal` it.",
    ),
    (
        _ANYWHERE,
        rf"{_STEP}(flip|turn over|look at|peek at) \w",
        "cards are shown with `reveal`",
        "Write `reveal CARDS` or `reveal CARDS to player`. To turn a card up for good, `put` it in a visible place.",
    ),
    (
        _ANYWHERE,
        rf"{_STEP}(give|pass|steal|remove|trash|return(?= .* to )) \w",
        "cards are moved with `put`",
        "Write `put CARDS in ZONE`, as in `put card in other.hand`. A procedure of your own takes brackets: `give(2)`.",
    ),
    (
        "card",
        r"^\w+ : (deck|stack|hand|row|set) of\b",
        "a place for cards is a `pile`, a `line` or a `zone`",
        "A pile has a top, a line has a front, and a zone has no order. One is `deck: pile of Card`.",
    ),
    # Turns and endings
    (
        _ANYWHERE,
        rf"{_STEP}(end (?:the )?game|game over|{_THING} (?:wins|loses))\b",
        "a game ends with `win`, `lose` or `tie`",
        'Write `win for PLAYER "Why."`, `lose "Why."` or `tie "Why."`.',
    ),
    (
        _ANYWHERE,
        rf"{_STEP}(end (?:the |your )?(?:turn|round|phase))$",
        "a phase ends by itself, after its last step",
        "To leave it early, write `finish`.",
    ),
    (
        _ANYWHERE,
        r"(?:^|: |\bto |= )(?:skip )?(?:the )?((?:next|previous) player)\b",
        "the next player is `after(player)`, and the previous one `before(player)`",
        "To pass the turn, write `set player to after(player)`.",
    ),
    (
        "steps",
        r"^((?:for )?(?:each|every) player) (?!in\b|has\b)(?::|(?!\w+ (?:turn|secret)\b)\w+s\b)",
        "this does not say in what order the players act",
        "Write `each player in turn:` or `each player in secret:`, and indent the steps below it.",
    ),
    ("steps", r"^repeat (forever)\b", "an endless loop needs no word for it", "Write `repeat:`. `stop` leaves it."),
    # Questions
    (
        "",
        rf"(?P<list>{_THING}) (contains|includes|holds) (?P<item>{_THING})",
        "Etch names the item first",
        "Write `$item is in $list`.",
    ),
    (
        "",
        rf"\b((?:the )?(?:number|count|size) of(?: cards in)?) (?:the )?(?P<list>{_THING})",
        _SIZE,
        "Write `count($list)`.",
    ),
    ("", rf"\b((?:there are )?no cards (?:left )?in) (?:the )?(?P<list>{_THING})", _SIZE, "Write `count($list) is 0`."),
    ("", r"\b(has (?:\d+|no) cards?)\b", _SIZE, "Name the zone, as in `count(hand) is 0` or `count(other.hand) > 2`."),
    (
        "",
        rf"(?P<it>{_THING}) (is between) (?P<low>\w+) and (?P<high>\w+)",
        "Etch has no `between`",
        "Write `$it is in $low to $high`, which counts both ends.",
    ),
    (
        "",
        rf"(?<!for )\b(any|all|every|some) (?P<item>\w+) in (?P<list>{_THING}) (?:is|are|has|have|[<>])",
        "a question about the items of a list goes in brackets",
        "Write `any(CONDITION for each $item in $list)`, or the same with `all`.",
    ),
    (
        "",
        rf"(?<!put )\b(every \w+ in) (?P<list>{_THING})",
        "a zone's name alone stands for all its cards",
        "Write `$list`.",
    ),
    (
        "",
        rf"(?<!with )\b((?:the )?(?P<best>highest|lowest) \w+ (?:in|of|from)) (?P<list>{_THING})",
        "the list comes first, and then what to compare",
        "Write `$list with $best it.FIELD`.",
    ),
    (
        "",
        r"\w (matches) \w",
        "Etch has no `matches`",
        "Say what must be the same, as in `card.color is other.color`.",
    ),
    (
        "",
        r"\w \. (?P<value>\w+) (\() (?!\))",
        "a value with brackets cannot follow a dot",
        "Give it a parameter for whose it is, `value $value(who: Player, ...)`, and write `$value(other, ...)`.",
    ),
    (
        "file",
        r"^score (?P<best>highest|lowest) (?P<what>\w+)(?: wins)?$",
        "`score` gives the formula first",
        "Write `score $what, $best wins`.",
    ),
    ("file", r"^(?P<name>\w+) :$", "a block of steps starts with `phase` or `to`", "Write `phase $name:`."),
)
