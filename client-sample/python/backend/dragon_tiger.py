"""The rules of Dragon Tiger. Each side gets one card, the higher card wins, and aces are low."""

import secrets

RANKS = "A23456789TJQK"
SHOE = [rank + suit for rank in RANKS for suit in "CDHS"] * 8


def deal() -> str:
    """Returns the dragon's card and the tiger's from a fresh shoe, such as "KH 7S"."""
    return " ".join(secrets.SystemRandom().sample(SHOE, 2))


def payout(result: str, zone: str, stake: int) -> int:
    """Returns the cents that a player gets back for their stake in a zone, the stake included."""
    dragon_card, tiger_card = result.split()
    dragon = RANKS.index(dragon_card[0]) + 1
    tiger = RANKS.index(tiger_card[0]) + 1

    if zone == "":
        # These chips lay outside every zone, so they were not a bet.
        return stake
    if zone in ("dragon", "tiger") and dragon == tiger:
        # A tie takes half of the stake, and an odd cent goes to the house.
        return stake // 2
    wins, odds = {
        "dragon": (dragon > tiger, 1),
        "tiger": (tiger > dragon, 1),
        "tie": (dragon == tiger, 8),
        "suited tie": (dragon_card == tiger_card, 50),
        "dragon big": (dragon > 7, 1),
        "dragon small": (dragon < 7, 1),
        "tiger big": (tiger > 7, 1),
        "tiger small": (tiger < 7, 1),
    }[zone]
    return stake * (odds + 1) if wins else 0
