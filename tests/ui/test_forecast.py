from tests.support.screen import playing

CAMP = ("add Ann hp=10 side=party init_mod=-50", "weapon Ann axe damage=1")
MUTANTS = ("add Mutant count=3 hp=2", "weapon Mutant club damage=2")


async def test_two_fewer_mutants_and_an_evening_from_a_prepared_fight(saves, new_fight):
    camp = new_fight(*CAMP, "start", system="plain", name="camp")
    den = new_fight(
        "add Rat hp=3", "weapon Rat bite damage=2", system="plain", name="den"
    )
    ford = new_fight(*MUTANTS, system="plain", name="ford")
    saved = [each.path.read_bytes() for each in (camp, den, ford)]
    async with playing(saves, ford.path) as gm:
        await gm.press("S")
        assert "Party of  camp" in gm.text
        assert "Seed" not in gm.text and "Within" not in gm.text
        await gm.press("<pagedown>", "5", "<enter>")
        await gm.wait_for("Hopeless. The party wins 0%")
        await gm.press("t", "<down>")
        assert "two fewer Mutant" in gm.text
        await gm.press("<enter>")
        await gm.wait_for("0%  remove m2,m3")
        assert "Easy      100%" in gm.text

        await gm.press("t", "remove nobody", "<enter>")
        assert "is refused" in gm.text
        await gm.press("<escape>", "f", "<enter>")
        await gm.wait_for("0%    0%  den")
        assert "Easy" not in gm.text
        await gm.press("r")
        await gm.wait_for("Easy      100%")
        await gm.press("<escape>")
        assert "Simulation" not in gm.text
    assert [each.path.read_bytes() for each in (camp, den, ford)] == saved
