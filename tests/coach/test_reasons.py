"""Each fact in a reason is worked out again, from the whole game and with the engine's own judge."""

import random
import re
from dataclasses import replace

import pytest
from django.utils import translation

from coach.reasons import Fact, Kind, Reason, reason, tricks
from coach.reasons.counting import Count
from coach.services.why import why, worded
from games.engine import Game, Rules, judge, view
from tests.coach.estimate.test_choices import turns_of, with_other_hidden_cards

FOUR = Rules.standard(4)
TABLES = [
    *(Rules.standard(2), Rules.standard(3), FOUR, Rules.standard(10)),
    replace(FOUR, open_discards=False, max_keep=1, target=None),
    replace(FOUR, max_keep=0, target=9),
    Rules(2, False, 7, 12),
    Rules(3, True, 5, None),
]
TAKING = {
    *(Kind.REACHES, Kind.FINISHES_FIRST, Kind.SURE, Kind.ALONE, Kind.LOWEST, Kind.SCARCE, Kind.TAKES),
    *(Kind.SCORES, Kind.FADES, Kind.LIKELY_CLASH, Kind.CLASH, Kind.KEPT, Kind.UNDERCUT, Kind.SELDOM),
    *(Kind.CHEAP, Kind.RIPENS, Kind.STAYS_ALONE, Kind.WAITS, Kind.PAIRED),
}
BLOCKING = {Kind.BLOCKS, Kind.BLOCKS_BY_CLASH, Kind.BLOCKS_BY_TAKING}


@pytest.fixture(autouse=True)
def _few_guesses(monkeypatch):
    monkeypatch.setattr(tricks, "_HANDS", 80)
    monkeypatch.setattr(tricks, "_DRAWS", 3)


def positions(rules, rng, games):
    """A game, a seat, and two different moves of that seat."""
    for _ in range(games):
        played = turns_of(rules, rng.randbytes(32).hex())
        for game, _moves in played[:: 1 + len(played) // 30] + played[-2:] * 2:
            seat = rng.randrange(rules.players)
            hand = game.hands[seat]
            keeps = {tuple(card for card in hand if rng.random() < 0.5)[: rules.max_keep] for _ in range(6)}
            moves = sorted(keeps if game.phase == "keep" else set(hand))
            if len(moves) > 1:
                yield game, seat, *rng.sample(moves, 2)


class Truth:
    """What the facts should be, with every card known."""

    def __init__(self, game, seat, guessed):
        self.game, self.seat, self.guessed, rules = game, seat, guessed, game.rules
        self.keeping = game.phase == "keep"
        self.last = rules.tricks(game.round + self.keeping) == 1
        self.mine = game.scores[seat]
        self.best = max(score for other, score in enumerate(game.scores) if other != seat)
        self.hidden = [card for other, hand in enumerate(game.hands) if other != seat for card in hand]
        if self.keeping:
            self.hidden += [*game.pot, *game.hands[seat]]
        elif not rules.open_discards:
            self.hidden += game.rounds[-1].surplus

    def copies(self, card, move):
        return self.hidden.count(card) - (move.count(card) if self.keeping else 0)

    def lower(self, card):
        return sum(each < card for each in self.hidden)

    def often(self, card, happens, at=0):
        """Among the guessed tricks, with `card` in the seat's place."""
        rows = (self.guessed[at].cards.argmax(0) + 1).T.tolist()
        played = [
            judge([*row[: self.seat], card, *row[self.seat + 1 :]], self.game.rules.players) for row in rows
        ]
        return sum(map(happens, played)) / len(played)

    def takes(self, card, at=0):
        return self.often(card, lambda trick: trick.winner == self.seat, at)

    def rival_wins(self, trick):
        if trick.winner in (None, self.seat):
            return False
        return self.game.scores[trick.winner] + trick.removed >= (
            self.mine + 1 if self.last else self.game.rules.target
        )

    def leader_takes(self, trick):
        return trick.winner not in (None, self.seat) and self.game.scores[trick.winner] == self.best


def told(chance):
    return pytest.approx(chance, abs=0.0501)


def check(fact, move, truth, better_card):
    kind, card, number, game = fact.kind, fact.card, fact.number, truth.game
    hand, target = game.hands[truth.seat], game.rules.target
    if kind in BLOCKING:
        assert fact.last == truth.last
        assert number == (truth.mine - truth.best + 1 if truth.last else target - truth.best)
    if kind is Kind.DENIES:
        assert number == truth.best > truth.mine and game.scores.count(number) == 1
    if card is None:
        assert truth.keeping
        return
    assert card in hand
    if kind in TAKING:
        assert fact.chance == told(truth.takes(card))
    if kind in (Kind.SURE, Kind.ALONE, Kind.STAYS_ALONE, Kind.CORNERS):
        assert truth.copies(card, move) == 0
    if kind in (Kind.SURE, Kind.LOWEST):
        assert truth.lower(card) == 0
    if kind in (Kind.SCARCE, Kind.CLASH, Kind.LIKELY_CLASH, Kind.HOARDS):
        assert number == truth.copies(card, move) > 0
    if kind in (Kind.UNDERCUT, Kind.DUMPS):
        assert number == truth.lower(card) > 0
    match kind:
        case Kind.LIKELY_CLASH:
            assert truth.often(card, lambda trick: trick.cards.count(card) > 1) > 0.5
        case Kind.KEPT:
            rivals = [other for other in range(game.rules.players) if other != truth.seat]
            kept = [game.rounds[-2].kept[other].count(card) for other in rivals]
            held = [game.hands[other].count(card) for other in rivals]
            assert 0 < number <= sum(map(min, kept, held))
        case Kind.REACHES:
            assert number == target - truth.mine <= card
        case Kind.SHORT:
            assert number == target - truth.mine - card > 0
        case Kind.FINISHES_FIRST:
            assert truth.last and truth.mine + card >= truth.best
        case Kind.BEHIND | Kind.TIES:
            assert truth.last and number == truth.best - truth.mine - card >= 0
            assert (number == 0) == (kind is Kind.TIES)
        case Kind.AVERAGES:
            assert fact.points == told(card * truth.takes(card))
        case Kind.LETS_WIN | Kind.LETS_SCORE:
            happens = truth.rival_wins if kind is Kind.LETS_WIN else truth.leader_takes
            assert fact.chance == told(truth.often(card, happens)) and fact.chance > fact.other
            assert better_card is None or fact.other == told(truth.often(better_card, happens))
        case Kind.RIPENS | Kind.STAYS_ALONE:
            assert fact.other == told(truth.takes(card, 1))
            assert fact.other > fact.chance if kind is Kind.RIPENS else game.tricks_left > 1
        case Kind.FADES:
            assert fact.chance > fact.other == told(truth.takes(card, 2))
        case Kind.LASTS:
            assert (fact.chance, fact.other) == (told(truth.takes(card, 1)), told(truth.takes(number, 2)))
            assert fact.chance > fact.other and number == better_card
        case Kind.SPARE:
            assert hand.count(card) > 1
        case Kind.TWIN | Kind.HOARDS | Kind.CORNERS:
            assert move.count(card) > 1
        case Kind.PAIRED:
            assert 1 < number == hand.count(card) <= (game.rules.max_keep or number)
        case Kind.WAITS:
            assert card < better_card


@pytest.fixture
def guessed(monkeypatch):
    """The tricks looked at: this one, the next after the better card, and after the other."""
    made, start = [], tricks.Tricks.__init__
    monkeypatch.setattr(
        tricks.Tricks, "__init__", lambda self, *args: made.append(self) or start(self, *args)
    )
    return made


def test_every_fact_is_true_and_speaks_for_the_better_move(guessed):
    kinds = set()
    for rules in TABLES:
        for game, seat, move, better in positions(rules, random.Random(1), 1 if rules.players > 4 else 3):
            guessed.clear()
            _better, merit, flaw = found = reason(view(game, seat), move, better)
            truth = Truth(game, seat, guessed)
            for row in (guessed[0].cards.sum(1).T).tolist():
                assert sum(row) == rules.hands - 1
                assert all(copies <= truth.hidden.count(card) for card, copies in enumerate(row, 1))
            better_card = merit and merit.card if truth.keeping else better
            for fact, own, other in ((merit, better, move), (flaw, move, better)):
                if fact is None:
                    continue
                kinds.add(fact.kind)
                check(fact, own, truth, better_card)
                if not truth.keeping:
                    assert fact.card == (other if fact.kind is Kind.SAVES else own)
                elif fact.card:
                    assert own.count(fact.card) > other.count(fact.card)
            if flaw and flaw.kind is Kind.CHEAP:
                assert merit.card * merit.chance > flaw.card * flaw.chance
            elif flaw and flaw.kind is Kind.AVERAGES:
                assert merit.points > flaw.points
            elif merit and flaw and {merit.kind, flaw.kind} <= TAKING:
                assert merit.chance > flaw.chance, found
    assert len(kinds) >= len(Kind) * 2 / 3, set(Kind) - kinds


def test_a_hints_facts_are_true_too(guessed):
    for game, seat, _move, better in positions(FOUR, random.Random(3), 2):
        guessed.clear()
        if merit := reason(view(game, seat), None, better).merit:
            check(merit, better, Truth(game, seat, guessed), None)


@pytest.mark.parametrize("rules", [TABLES[0], TABLES[4]])
def test_hidden_cards_have_no_bearing(rules):
    rng = random.Random(2)
    for game, seat, move, better in positions(rules, rng, 1):
        other = with_other_hidden_cards(game, seat, rng)
        for made in (move, None):
            assert why(view(game, seat), made, better) == why(view(other, seat), made, better)


def test_a_rival_who_has_forfeited_is_no_threat():
    seen = view(Game.start(FOUR, "ab" * 32), 0) | {"scores": (3, 19, 8, 2)}
    assert (Count(seen).rival_needs, Count(seen).leader) == (2, 1)
    assert (Count(seen, [1]).rival_needs, Count(seen, [1]).leader) == (13, 2)
    for card in set(seen["hand"]):
        assert "rival" not in why(seen, None, card, [1])


@pytest.mark.parametrize("language", ["en", "sr-latn"])
def test_every_kind_of_fact_has_words(language):
    with translation.override(language):
        for kind in Kind:
            better = (4, 4) if kind in (Kind.HOARDS, Kind.CORNERS, Kind.TWIN) else 4
            for move in {better, (4, 4)}:
                words = worded(Reason(move, Fact(kind, 4, 2, 0.3, 0.05, 1.2)))
                assert re.fullmatch(r"(Better|Bolje) [^%:]+: [^%]+\.", words)
                assert ("Bolje" in words) == (language != "en")


def test_the_words_decline_and_count():
    found = Reason(3, Fact(Kind.ALONE, 3, chance=0.6), Fact(Kind.LIKELY_CLASH, 1, 2, 0.1))
    assert worded(found) == (
        "Better to play the 3: no other hand holds one, so it can't clash, and it takes the trick about 6 "
        "times in 10. With two aces unseen, the ace is likely to clash, and takes the trick "
        "about 1 time in 10."
    )
    with translation.override("sr-latn"):
        assert worded(found) == (
            "Bolje je igrati trojku: niko drugi nema tu kartu, pa nema sudara, a štih nosi otprilike 6 "
            "puta od 10. Ostali mogu da imaju dva keca, pa se kec najčešće sudara i nosi štih "
            "otprilike 1 put od 10."
        )


def test_the_card_to_discard_is_named_before_the_new_one():
    found = Reason((2,), Fact(Kind.TAKES, None, chance=0.1), Fact(Kind.UNDERCUT, 6, 16))
    assert worded(found) == (
        "Better to keep the 2: with 16 lower cards in the game, the 6 takes the trick very rarely. "
        "A new card takes the next trick about 1 time in 10."
    )


@pytest.mark.parametrize("kind", sorted(BLOCKING, key=str))
@pytest.mark.parametrize("better", [5, (5,)])
def test_a_block_in_the_last_trick_is_about_the_lead_and_not_the_target(kind, better):
    early, last = (worded(Reason(better, Fact(kind, 5, 2, last=last))) for last in (False, True))
    assert "only 2 points from winning" in early
    assert "only 2 points to take the lead" in last and "from winning" not in last
