"""Findings about cards: those that stand out, those that end games, and those that everyone or nobody picks."""

from collections.abc import Iterator

from etchdsl.playtest.estimates import rate
from etchdsl.playtest.report.counts import Use, usual_rate
from etchdsl.playtest.report.finding import ENOUGH, Finding, Rank, opinion_on_rate
from etchdsl.playtest.report.study import CLAIM_RISK, Study
from etchdsl.playtest.report.weights import Weight
from etchdsl.playtest.usage import Role
from etchdsl.playtest.wording import listed, percent, plain, points, quoted, roughly, swing

ROLE_IN_USE = 0.15  # where the usual card is picked less, as in giving one up, none is a reject
MOST_NAMED = 6
UNTRIED = 0.05  # of the games. A supply card that is taken in fewer cannot show its worth
VAGUE = 0.15  # a worth that could still be this large is not known


def find(study: Study) -> Iterator[Finding]:
    groups: dict[tuple[str, bool], list[Weight]] = {}
    for weight in sorted(study.weights, key=lambda weight: -abs(weight.worth.value)):
        if weight.stands_out:
            groups.setdefault((weight.factor.type, weight.worth.value > 0), []).append(weight)
    for group in groups.values():
        is_alone = group[1:] and not group[0].sure.overlaps(group[1].sure)
        yield from (_standing_out(study, part) for part in ([group[:1], group[1:]] if is_alone else [group]))
    if study.weights and not groups:
        reach = max(max(-weight.sure.low, weight.sure.high) for weight in study.weights)
        detail = (
            f"Probably none of the {len(study.weights)} lies more than {points(reach)} from the usual card of its kind."
        )
        headline = "The cards cannot be told apart."
        if reach > VAGUE:
            headline, detail = "These games are too few to rank the cards.", "A larger --games gives more."
        yield Finding(Rank.OVERVIEW, "weights", headline, detail)
    counts = study.main.counts
    supply = (weight.factor.card for weight in study.weights if weight.factor.is_in_supply and not weight.stands_out)
    if untried := [card for card in supply if counts.of("took", card).games < UNTRIED * study.main.games]:
        headline = f"The bots hardly ever take {listed(list(map(study.name_of, untried)), MOST_NAMED)}."
        yield Finding(Rank.CARD_USE, "weights", headline, "A card that needs a plan may be worth more to people.")
    yield from _undoing(study)
    roles = counts.roles()
    for role, uses in roles.items():
        yield from _picks(study, role, uses, CLAIM_RISK / len(roles) / len(uses))


def figures_that_matter(study: Study, card: str) -> list[Weight]:
    """The weightiest first."""
    own = (figure for figure in study.figures if figure.factor.card == card and figure.sure.clear)
    return sorted(own, key=lambda figure: -abs(figure.worth.value))


def _standing_out(study: Study, group: list[Weight]) -> Finding:
    """Cards of one type, on the same side of the usual."""
    first, counts, many = group[0].factor, study.main.counts, len(group) > 1
    helps, named = group[0].worth.value > 0, group[:MOST_NAMED]
    if study.rivals or any(counts.of("had", weight.factor.card).games for weight in group):
        claim = f"{'are' if many else 'is'} {'stronger' if helps else 'weaker'}"
    else:
        claim = f"{'make' if many else 'makes'} the game {'easier' if helps else 'harder'}"
    names = listed([study.name_of(weight.factor.card) for weight in group], MOST_NAMED)
    usual = first.kind if all(weight.factor.kind == first.kind for weight in group) else f"{first.type} of their kind"
    parts = []
    for weight in named:
        figures = [plain(figure.factor.figure) for figure in figures_that_matter(study, weight.factor.card)]
        through = f", through its {listed(figures)}" if figures else ""
        through += " for a seat that must take one as soon as it can" if weight.factor.is_pressed else ""
        parts.append(f"{study.name_of(weight.factor.card)} {swing(weight.worth)}{through}")
    example, place = counts.of("took", first.card), None if many else study.inventory.cards[first.card].place
    headline, detail = f"{names} {claim} than the usual {usual}.", f"In points of win rate: {'; '.join(parts)}."
    if first.is_in_supply and not helps:  # to a perfect player, no offer does harm
        headline = f"The bots do better if they never take {names}."
    commands = study.opens(example.first if example.games else None)
    return Finding(Rank.STANDS_OUT, "weights", headline, detail, commands, place)


def _undoing(study: Study) -> Iterator[Finding]:
    """The card at which most games are lost, if one clearly leads."""
    run, counts = study.main, list(study.main.counts.each("lost at"))
    losses = int((run.finished & ~run.drawn & (run.winners == 0)).sum())
    if len(counts) < 2:
        return
    ((record, card), most), ((_, next_card), second), *_ = sorted(counts, key=lambda each: (-each[1].games, each[0]))
    if run.counts.of("took", card).games:  # a player's own card is a victim, and no cause
        return
    if rate(most.games, most.games + second.games, CLAIM_RISK / len(counts)).low > 0.5:
        share, next_share = (roughly(rate(count.games, losses)) for count in (most, second))
        headline = f"{study.name_of(card)} ends more runs than any other card: {share} of losses."
        detail = f"It is in their last “{plain(record)}” record. Next is {study.name_of(next_card)}, with {next_share}."
        yield Finding(Rank.LOSSES, "records", headline, detail, study.opens(most.first))


def _picks(study: Study, role: Role, uses: dict[str, Use], risk: float) -> Iterator[Finding]:
    usual, rejects, favourites = usual_rate(uses), [], []
    # A bot that has learnt may have a whim for one of several cards that are all the same.
    faces = {card.id: repr(card.faces) for card in study.inventory.cards.values()}
    twins: dict[str, dict[str, Use]] = {}
    for card, use in uses.items():
        twins.setdefault(faces[card], {})[card] = use
    for card, use in uses.items():
        pooled, bounds = usual_rate(twins[faces[card]]), use.picked.out_of(use.offered, risk)
        if use.offered.games < ENOUGH or abs(pooled - usual) < abs(pooled - use.rate):
            continue
        if usual >= ROLE_IN_USE and use.rate < usual / 8 and bounds.high < usual:
            rejects.append(card)
        if use.rate > max(0.95, 1.5 * usual) and bounds.low > usual:
            favourites.append(card)
    rejects.sort(key=lambda card: uses[card].rate)
    favourites.sort(key=lambda card: -uses[card].rate)
    for cards, how in ((rejects, "hardly ever"), (favourites, "nearly always")):
        if not cards:
            continue
        titles = [study.name_of(card) for card in cards]
        they, are = ("they", "are") if len(cards) > 1 else ("it", "is")
        named = cards if len(cards) <= 4 else cards[:3]
        figures = listed([roughly(uses[card].picked.out_of(uses[card].offered)) for card in named])
        prompt = quoted(study.inventory.menus[role.place].prompt)
        headline = f"{listed(titles, 4)} {are} {how} picked in {prompt}"
        detail = f"Offered as “{plain(role.name)}”, {they} {are} picked {figures} of the time"
        detail += f", and the usual card {percent(usual)}."
        key = role, cards[0]
        opinion = opinion_on_rate(study, ("picked", *key), ("offered", *key), f"picks {titles[0]}")
        commands = study.opens(uses[cards[0]].offered.first)
        yield Finding(Rank.CARD_USE, "cards", headline, detail, commands, role.place, opinion)
