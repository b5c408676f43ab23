"""The rules in brief, for the help screen."""

REFERENCE = (
    "Dice chain: d3 d4 d5 d6 d7 d8 d10 d12 d14 d16 d20 d24 d30.",
    "AC is 10 + Reflex + shields + bonuses. Meeting it hits; a natural 1 fumbles; "
    "the top face is a critical.",
    "The ratings of all pieces add up to steps on the chain: the Armor Die. "
    "Its roll comes off the damage.",
    "A soak of 1 damages a piece, as does a 2 with feeble armor on. "
    "A critical damages one before the soak.",
    "The defender picks the piece, feeble ones first, or gives up an ablative or a "
    "shield. Impervious lasts.",
    "The Fumble Die is a step below the Armor Die, plus one for a shield and for each "
    "two ablatives. On natural armor everything else costs double. "
    "Past d20 the wearer is immobilized.",
    "At 0 hit points level 0 is dead. "
    "Others can be healed in that round and one more for each level.",
    "A spell needs 10 + twice its level. A wizard loses it on 11 or less, and can "
    "spellburn for +1 a point. Each failure raises a cleric's disapproval.",
    "Luck adds 1 a point after any roll is seen. A halfling's adds 2, and can be lent.",
)
