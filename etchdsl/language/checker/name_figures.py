"""A card's name lies nowhere, so what is done to one of its copies does not change its figures."""

from etchdsl.language import checked
from etchdsl.language.checker.copies import goes_by_faces
from etchdsl.language.schema import Field
from etchdsl.language.types import Type


def by_name(rules: checked.Rules, card_type: Type, field: Field) -> checked.Value | None:
    """The figure with just the changes that hold for all copies alike. None if there are no others."""
    changed, grants = rules.changed_fields.get(field), rules.grants.get(card_type.name)
    changes = changed.changes if changed else []
    shared = [change for change in changes if _holds_for_all_copies(rules, change)]
    if field.type.many or (shared == changes and not (grants and grants.model)):
        return None
    card = checked.Variable("card", card_type)
    value = checked.Value(f"{card_type.name}.{field.name} of any copy", field.place, [card])
    value.formula = checked.Figure(field.place, field.type, checked.Local(field.place, card.type, card), field, True)
    value.changes = shared
    return value


def _holds_for_all_copies(rules: checked.Rules, change: checked.Change) -> bool:
    (card,), assign = change.parameters, change.assign
    if card is change.trait.this:  # it takes the copy to be in force
        forces = (force.formula for force in rules.standing_forces if rules.covers(force, change.trait))
        if not any(isinstance(cards, checked.Apply) and cards.operator == "every" for cards in forces):
            return False
    formulas = filter(None, [change.condition, assign.amount, assign.floor, assign.ceiling])
    return all(goes_by_faces(formula, card) for formula in formulas)
