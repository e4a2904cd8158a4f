"""Declare kinds, groups, card types and families of traits: the schema that card files must fit."""

from dataclasses import replace

from etchdsl import limits
from etchdsl.diagnostics import Place, nearest, suggest
from etchdsl.language import checked, syntax, types
from etchdsl.language.checker import grids, numbering, printing
from etchdsl.language.checker.scope import World
from etchdsl.language.grids import DIRECTION
from etchdsl.language.schema import OWN_FAMILY, CardSource, CardType, Field, Heading, TraitForm
from etchdsl.language.types import Base, Presence, Type
from etchdsl.sources import Sources

_EXTEND = "Rename one of them. To add to one in a used file, start the line with `extend`."
_WORDS = (Base.NUMBER, Base.FLAG, Base.KIND, Base.CARD, Base.UNKNOWN)


def declare_types(world: World) -> None:
    for declaration in world.declarations:
        _name_type(world, declaration)
    for family in filter(None, (trait.family for trait in world.declared(syntax.Trait))):
        _name_family(world, family)
    numbering.declare(world)
    for kind in world.declared(syntax.Kind):
        if kind.grid and not kind.extend:
            grids.declare(world, kind, kind.grid)
    for kind in world.declared(syntax.Kind):
        _members(world, kind)
    for declaration in world.declarations:
        match declaration:
            case syntax.Group() if declaration.name.text in world.schema.groups:
                _group(world, declaration)
            case syntax.Card(mode="" | "extend"):
                _card(world, declaration)
            case syntax.Trait(family=syntax.Name() as family):
                _trait_form(world, declaration, family.text)
            case syntax.Ability():
                _ability_form(world, declaration)
    for card in world.declared(syntax.Card):
        if card.mode == "change":
            _card(world, card)
    for card in world.declared(syntax.Card):
        for line in card.lines:
            if isinstance(line, syntax.Heading) and (named := world.schema.card_types.get(card.name.text)):
                _heading(world, named, line)
    for card_type in world.schema.card_types.values():
        _check_levels(world, card_type)
        if not card_type.sources:
            hint = f'Name their file: card {card_type.name} from "cards.yaml":'
            world.report.error(card_type.place, f"the {card_type.name} cards have no file", hint)
    printing.declare(world)


def _name_type(world: World, declaration: syntax.Node) -> None:
    match declaration:
        case syntax.Kind(extend=False, numbered=False, name=name):
            if world.enter(world.types, name, Type(Base.KIND, name.text), _EXTEND):
                world.schema.kinds[name.text] = []
        case syntax.Group(name=name):
            if world.enter(world.types, name, Type(Base.GROUP, name.text)):
                world.schema.groups[name.text] = {}
        case syntax.Card(mode="", name=name):
            if world.enter(world.types, name, Type(Base.CARD, name.text), _EXTEND):
                world.schema.card_types[name.text] = CardType(name.text, name.place, {}, [])


def _name_family(world: World, family: syntax.Name) -> None:
    type = world.types.setdefault(family.text, Type(Base.TRAIT, family.text))
    world.mention(family, "type")
    if type.base is not Base.TRAIT:
        world.error(family, f"`{family.text}` is already a type", "Give the family of traits its own name.")


def _members(world: World, source: syntax.Kind) -> None:
    kind = source.name.text
    if numbering.meant_by(world, source.name) or (not source.extend and kind not in world.schema.kinds):
        return
    members = world.find(world.schema.kinds, source.name, "kind")
    if members is None:
        return
    if source.extend and (source.grid or kind in world.rules.grids or (kind == DIRECTION and world.rules.grids)):
        world.error(source, "a grid and its directions cannot be extended", "Change the grid where it is declared.")
        return
    if source.teams:
        world.rules.teams = len(source.members)
    elif kind == "Team" and world.rules.teams:
        world.rules.teams += len(source.members)
    if source.ring:
        world.rules.rings.append(kind)
    for member in source.members:
        if isinstance(member, syntax.Span):
            world.error(member, f"the members of {kind} are not numbers", "Give this one a name.")
        elif kind in world.members.get(member.text, {}):
            world.error(member, f"{kind} already has a member `{member.text}`", "Take one out.")
        elif not world.reserved(member):
            world.members.setdefault(member.text, {})[kind] = len(members)
            members.append(member.text)
            world.mention(member, world.types[kind].home, world.types[kind])


def resolve_type(world: World, source: syntax.TypeName, is_parameter: bool = False) -> Type:
    hint = "Use number, flag, text or Player, or declare it with `kind`, `group` or `card`."
    if source.is_place and world.schema.card_types:
        hint = f"Name a card type: {', '.join(list(world.schema.card_types)[:12])}."
    type = world.find(world.types, source.name, "type", hint) or types.UNKNOWN
    if numbered := numbering.meant_by(world, source.name):
        type = numbered.type
    if source.form == "optional":
        return type.being(Presence.OPTIONAL)
    if source.form == "lists" and not is_parameter:
        return world.error(source, "a list of lists can only be passed in brackets", "Name it with `value`.").type
    return type.listed.in_a_list if source.form == "lists" else type.listed if source.form else type


def type_of(world: World, source: syntax.Field) -> Type:
    if source.again:
        world.report.error(source.again, "the rest of this line says otherwise", "Keep one of the two.")
    return resolve_type(world, source.type)


def literal_number(world: World, source: syntax.Expr | None, type: Type = types.NUMBER) -> int | None:
    if source and type.base not in (Base.NUMBER, Base.UNKNOWN):
        world.error(source, f"{type} has no bounds", "`at least` and `at most` are for numbers.")
        return None
    match source:
        case syntax.Number():
            return source.number
        case syntax.Unary(operator="-", operand=syntax.Number() as size):
            return -size.number
        case syntax.Name() if isinstance(named := numbering.named_number(world, source, type), checked.Const):
            world.mention(source, named.type.home)
            return named.value
        case syntax.Expr():
            world.error(source, "this must be a plain number", "Write it in digits.")
    return None


def bounds(world: World, source: syntax.Field, type: Type) -> tuple[int | None, int | None]:
    """A numbered kind supplies those that the line does not state."""
    least, most = literal_number(world, source.least, type), literal_number(world, source.most, type)
    if numbered := numbering.meant_by(world, source.type.name):
        least, most = numbered.numbers[0] if least is None else least, numbered.numbers[-1] if most is None else most
    if least is not None and most is not None and least > most:
        world.error(source, f"no number is at least {least} and at most {most}", "Change one of the bounds.")
        return None, None
    return least, most


def _field(world: World, source: syntax.Field) -> Field:
    type = type_of(world, source)
    if type.base is Base.PLAYER or source.type.is_place or source.visibility or source.stays or source.if_used:
        hint = "Things that change in play go in a `has` block, such as `each Player has:`."
        type = world.error(source, "a card cannot have this printed on it", hint).type
    least, most = bounds(world, source, type)
    default = _default(world, source.default, type) if source.default else None
    field = Field(source.name.text, type, source.name.place, least=least, most=most, default=default)
    _check_default(world, source, field)
    return field


def _field_of_a_card(world: World, source: syntax.Field, levelled: bool) -> Field:
    """To the rules and the card files, a picture is a text. A game's own type of that name comes first."""
    named = source.type.name
    is_picture = named.text == "picture" and named.text not in world.types
    if is_picture:
        source = replace(source, type=replace(source.type, name=replace(named, text=types.TEXT.name)))
    return replace(_field(world, source), levelled=levelled, is_picture=is_picture)


def _check_default(world: World, source: syntax.Field, field: Field, *notes: tuple[Place, str]) -> None:
    if isinstance(field.default, int):
        too_low = field.least is not None and field.default < field.least
        too_high = field.most is not None and field.default > field.most
        if too_low or too_high:
            world.error(source, "the default is outside the bounds", "Change one of them.", *notes)


def _default(world: World, source: syntax.Expr, type: Type) -> int | bool | str | None:
    match source, None if type.many else type.base:
        case _, Base.NUMBER:
            return literal_number(world, source, type)
        case syntax.Name(text="true" | "false" as word), Base.FLAG:
            return word == "true"
        case syntax.Text(raw=text), Base.TEXT:
            return text
        case syntax.Name(text=member) as name, Base.KIND:
            if member in world.schema.kinds[type.name]:
                world.mention(name, type.home)
                return member
            message = f"`{member}` is not {type}"
            world.error(name, message, suggest(member, world.schema.kinds[type.name]))
        case _, base if base is not Base.UNKNOWN:
            message = f"this cannot be the default for {type}"
            world.error(source, message, "A default is a plain number, flag, text or member.")
    return None


def _group(world: World, source: syntax.Group) -> None:
    groups = world.schema.groups
    for line in source.fields:
        field = _field(world, line)
        inner = field.type.name
        later = field.type.base is Base.GROUP and (inner == source.name.text or not groups[inner])
        if later or field.type.base is Base.TRAIT:
            hint = "A group may hold only groups that are declared above it. Traits go on the card itself."
            field.type = world.error(line.type, f"this group cannot hold {field.type}", hint).type
        depth = 1 + world.group_depths.get(field.type.name, 0)
        if depth > limits.NESTING:
            message = f"groups are nested deeper than the limit of {limits.NESTING}"
            field.type, depth = world.error(line.type, message, "Put the inner fields in an outer group.").type, 1
        world.group_depths[source.name.text] = max(depth, world.group_depths.get(source.name.text, 0))
        world.enter(groups[source.name.text], line.name, field)


def _card(world: World, source: syntax.Card) -> None:
    if not source.mode and source.name.text not in world.schema.card_types:
        return
    card_type = world.find(world.schema.card_types, source.name, "card type")
    if card_type is None:
        return
    if source.path:
        file = Sources.beside(source.place.file, source.path.raw)
        tab = source.tab.raw if source.tab else None
        card_type.sources.append(CardSource(file, tab, source.mode == "change", source.path.place))
    take_field = _change_field if source.mode == "change" else _card_field
    for line in source.lines:
        match line:
            case syntax.Field():
                take_field(world, card_type, line, False)
            case syntax.Levels():
                levels = range(line.first, line.last + 1)
                if not 1 <= len(levels) <= limits.LEVELS:
                    message = f"a card has 1 to {limits.LEVELS} levels"
                    world.error(line, message, "Write the lowest level first.")
                    levels = range(1, 2)
                elif card_type.levels not in (None, levels):
                    message = f"{card_type.name} already has other levels"
                    world.error(line, message, "Use the same levels each time.")
                card_type.levels = card_type.levels or levels
                for field in line.fields:
                    take_field(world, card_type, field, True)
            case syntax.Copies(each=int(each)):
                if not 1 <= each <= limits.COPIES:
                    message = f"a card has 1 to {limits.COPIES:,} copies"
                    world.error(line, message, "Use a number in that range.")
                card_type.copies_each = min(each, limits.COPIES) or 1
            case syntax.Copies() if (line.column or "").strip().lower() in ("id", "name"):
                world.error(line, "that column names the cards, so it cannot count them", "Head the counts `Copies`.")
            case syntax.Copies():
                card_type.copies_column, card_type.copies_if_blank = line.column, line.otherwise
    for line in source.lines:
        if isinstance(line, syntax.Without):
            _leave_out(world, card_type, line)


def _leave_out(world: World, card_type: CardType, source: syntax.Without) -> None:
    if not (field := world.find(card_type.fields, source.field, f"field of {card_type.name}")):
        return
    type = field.type
    if type.many or field.levelled or type.base not in (Base.NUMBER, Base.KIND, Base.UNKNOWN):
        hint = "Name a field that holds one number or one member of a kind, at every level."
        world.error(source.field, f"cards cannot be left out by their `{field.name}`", hint)
        return
    for figure in source.figures:
        if isinstance(figure, syntax.Name):
            world.mention(figure, type.home)
        if isinstance(figure, syntax.Span) and type.base is Base.NUMBER and figure.first <= figure.last:
            card_type.left_out += ((field.name, range(figure.first, figure.last + 1)),)
        elif isinstance(figure, syntax.Name) and (number := type.number(figure.text)) is not None:
            card_type.left_out += ((field.name, range(number, number + 1)),)
        elif isinstance(figure, syntax.Name) and world.member(figure.text, type) is not None:
            card_type.left_out += ((field.name, [figure.text]),)
        elif type.base is not Base.UNKNOWN:
            words = world.quote(figure)
            known = world.schema.kinds.get(type.name) or list(dict(type.names))
            hint = suggest(words, known, "" if type.base is Base.KIND else "Write numbers, with the lowest first.")
            world.error(figure, f"no card's {field.name} can be `{words}`", hint)


def _check_levels(world: World, card_type: CardType) -> None:
    for word in ("level", "levels"):
        if card_type.levels and (field := card_type.fields.pop(word, None)):
            message = f"`{word}` is a reserved word on a card with levels"
            world.report.error(field.place, message, "Take this line out, or use another word.")


def _heading(world: World, card_type: CardType, source: syntax.Heading) -> None:
    path = tuple(step.text for step in source.path)
    if path not in (("id",), ("name",), ("level",) if card_type.levels else ()):
        fields, owner = card_type.fields, card_type.name
        hint = 'A new field needs its type too: `hp from "Health": number`.'
        for step in source.path:
            if not (field := world.find(fields, step, f"field of {owner}", hint)):
                return
            fields, owner = {} if field.type.many else world.schema.groups.get(field.type.name, {}), f"`{field.name}`"
    card_type.headings += (Heading(source.text.raw, path, source.place),)


def _card_field(world: World, card_type: CardType, source: syntax.Field, levelled: bool) -> None:
    if source.name.text in ("id", "name", "owner"):
        hint = 'Every card has an id, a name and an owner. Use another word, as in `holder from "Owner": text`.'
        world.error(source.name, f"`{source.name.text}` is a reserved word on a card", hint)
    else:
        world.enter(card_type.fields, source.name, _field_of_a_card(world, source, levelled))


def _change_field(world: World, card_type: CardType, source: syntax.Field, levelled: bool) -> None:
    """The earlier default stays unless there is a new one, since cards that exist may rest on it."""
    hint = f"To add a field, write it under `extend card {card_type.name}:`."
    earlier = world.find(card_type.fields, source.name, f"field of {card_type.name}", hint)
    field = _field_of_a_card(world, source, levelled)
    if earlier is None or Base.UNKNOWN in (earlier.type.base, field.type.base):
        return
    old, new = earlier.type, field.type
    note = earlier.place, "it is declared here"
    if old.name != new.name or (old.many != new.many and old.base is not Base.TRAIT):
        message = f"`{field.name}` is {old}, and cannot become {new}"
        hint = "Change only its bounds, its default or whether it is optional. For another type, add a field."
        world.error(source.type, message, hint, note)
        return
    field.type = new._replace(names=new.names or old.names)
    if field.default is None:
        field.default = earlier.default
        _check_default(world, source, field, note)
    if new.optional:
        field.optional_in = earlier.optional_in if old.optional else source.place.file
    field.levelled |= earlier.levelled
    field.is_picture |= earlier.is_picture
    world.mention(source.name, field)
    card_type.fields[field.name] = field


def _trait_form(world: World, source: syntax.Trait, family: str) -> None:
    parameters: dict[str, Field] = {}
    for line in source.parameters:
        field = _field(world, line)
        if line.type.form or field.type.base not in _WORDS:
            message = "a card cannot write this after the trait's name"
            hint = "Use a number, a flag, a kind or a card."
            field.type = world.error(line.type, message, hint).type
        world.reserved(line.name)
        world.enter(parameters, line.name, field)
    form = TraitForm(source.name.text, family, list(parameters.values()), printed_text(source), source.name.place)
    world.schema.traits.setdefault(form.name, form)


def _ability_form(world: World, source: syntax.Ability) -> None:
    form = TraitForm(source.name.text, OWN_FAMILY, [], printed_text(source), source.card.place, source.card.text)
    world.schema.traits.setdefault(form.name, form)


def printed_text(source: syntax.Trait | syntax.Ability) -> str:
    return " ".join(clause.raw for clause in source.clauses if isinstance(clause, syntax.Text))


def carriers_of(world: World, family: syntax.Name) -> list[Type]:
    """The card types that have a field for this family of traits. After a fault, one unknown type."""
    fields = [(name, field) for name, card in world.schema.card_types.items() for field in card.fields.values()]
    carriers = list(dict.fromkeys(name for name, field in fields if field.type.name == family.text))
    if carriers:
        return [world.types[name] for name in carriers]
    if any(field.type.base is Base.UNKNOWN for _, field in fields):
        return [types.UNKNOWN]  # the family is probably misspelt there, which is already reported
    families = [field.type.name for _, field in fields if field.type.base is Base.TRAIT]
    if meant := nearest(family.text, families):  # the cards that have these traits are not at fault
        for form in world.schema.traits.values():
            form.family = meant if form.family == family.text else form.family
    hint = suggest(family.text, families, f"Give a card type a field for them: `abilities: list of {family.text}`.")
    return [world.error(family, f"no card has a field for `{family.text}` traits", hint).type]
