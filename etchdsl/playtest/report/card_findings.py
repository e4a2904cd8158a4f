"""Findings about cards: those that decide games, and those that everyone or nobody picks."""

from collections.abc import Iterator

from etchdsl.diagnostics import counted
from etchdsl.playtest.estimates import RISK, rate
from etchdsl.playtest.report import weights
from etchdsl.playtest.report.counts import Role, Use, usual_rate
from etchdsl.playtest.report.finding import ENOUGH, Finding, Opinion, Rank, agrees, opinion_on_rate, second_opinion
from etchdsl.playtest.report.runs import Run
from etchdsl.playtest.report.study import Study
from etchdsl.playtest.report.weights import Weight
from etchdsl.playtest.wording import listed, percent, plain, points, quoted

ROLE_IN_USE = 0.15  # where the usual card is picked less, as in giving one up, none is a reject


def find(study: Study) -> Iterator[Finding]:
    towering = weights.towering(study.weights, study.inventory, study.rivals)
    for weight in towering:
        yield _towering(study, weight)
    clear = [weight for weight in study.weights if weight.fresh and weight.sure.clear]
    if heavy := [weight for weight in clear if weight not in towering][:3]:
        yield _heavy(study, heavy, beside_towering=bool(towering))
    for role, uses in study.main.counts.roles().items():
        yield from _picks(study, role, uses)


def weight_commands(study: Study, weight: Weight) -> tuple[str, ...]:
    """One deal, with the card as it stands and then weakened."""
    return study.opens(weight.example) + study.opens(weight.example, weight.weakened)


def _holder(study: Study) -> str:
    return "the seat that is offered it first" if study.rivals else f"the {study.bot} bot"


def _towering(study: Study, weight: Weight) -> Finding:
    card, worth = study.inventory.cards[weight.card], weight.worth
    usual = weights.usual_weight(weights.peers(weight, study.weights, study.inventory))
    claim = "is far stronger" if worth.value > 0 else "costs far more wins"
    headline = f"{card.title} {claim} than the other cards."
    detail = (
        f"In {counted(weight.deals, 'deal')}, {_holder(study)} won {percent(weight.with_it)},"
        f" against {percent(weight.weakened_wins)} with the card weakened. That is a swing of"
        f" {points(worth.value)}, where a typical card swings {points(usual)}."
    )

    def judge(bot: str, run: Run) -> Opinion | None:
        theirs = study.reweighed.get(weight.card, {}).get(bot)
        has_room = study.rivals or 0 < run.win_rate().value < 1
        if not theirs or not has_room:
            return None
        at_most = theirs.worth.high if worth.value > 0 else -theirs.worth.low
        if at_most < abs(worth.value) / 2:
            return Opinion(True, f"For the {bot} bot, the swing is only {points(theirs.worth.value)}.")
        return agrees(bot) if theirs.worth.verdict == worth.verdict else None

    commands = weight_commands(study, weight)
    opinion = second_opinion(study, judge, random_too=True)
    return Finding(Rank.TOWERING, "weights", headline, detail, commands, card.place, opinion)


def _heavy(study: Study, heavy: list[Weight], beside_towering: bool) -> Finding:
    names = listed([study.name_of(weight.card) for weight in heavy])
    costs = listed([f"{weight.worth.value * 100:.0f}" for weight in heavy]).replace("-", "−")
    are, each = ("are", "each") if len(heavy) > 1 else ("is", "it")
    cards = "other cards" if beside_towering else "cards"
    headline = f"{names} {are} among the {cards} that matter most."
    detail = f"Weakening {each} costs {_holder(study)} {costs} points of win rate."
    if not beside_towering:
        detail += " No card clearly towers over the rest."
    return Finding(Rank.WEIGHT, "weights", headline, detail, weight_commands(study, heavy[0]))


def _picks(study: Study, role: Role, uses: dict[str, Use]) -> Iterator[Finding]:
    usual, rejects, favourites = usual_rate(uses), [], []
    for card, use in uses.items():
        games = use.offered.games
        if games < ENOUGH:
            continue
        bounds = rate(round(use.rate * games), games, RISK / len(uses))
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
        figures = listed([percent(uses[card].rate) for card in named])
        prompt = quoted(study.inventory.menus[role.place].prompt)
        headline = f"{listed(titles, 4)} {are} {how} picked in {prompt}"
        detail = f"Offered as “{plain(role.name)}”, {they} {are} picked {figures} of the time"
        detail += f", and the usual card {percent(usual)}."
        key = role, cards[0]
        opinion = opinion_on_rate(study, ("picked", *key), ("offered", *key), f"picks {titles[0]}")
        commands = study.opens(uses[cards[0]].offered.first)
        yield Finding(Rank.CARD_USE, "cards", headline, detail, commands, role.place, opinion)
