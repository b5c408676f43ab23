"""What a game is written against. Nothing here does I/O or knows a particular game.

To write a game, read `docs/another-game.md`, and then these four modules:

    system      `RuleSystem`, the class to subclass: what the game shows and imports
    scene       `Game`, its base class with the rules; `Scene`, which a rule reads
    commands    `CommandSpec`, which declares a command
    params      `Param`, which declares one argument

A rule reads `state`, and yields `asks`, `events` and the sentences of `text`.
`common_commands` declares the commands that every game gets, and names the module that
holds each one's rule.

The d20 kit is optional. These modules hold rules that games with hit points and a d20
share, and a game gets them only by importing them:

    hit_points      a sheet with hit points, and its damage and healing
    initiative      one die plus a bonus
    saving_throws   a d20 against a difficulty class
    effect_keys     effects on attacks, damage, AC and saves
    routines        a weapon for each action, as in claw, claw, bite
"""
