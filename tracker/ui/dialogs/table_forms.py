"""What the table's dialog asks: who plays whom, a player's key, and the addresses."""

from collections import defaultdict
from collections.abc import Callable

from tracker.core.commands import Param
from tracker.core.state import PARTY
from tracker.core.values import read_name
from tracker.files.reading import read_text
from tracker.language.words import quote
from tracker.table import hosting
from tracker.table.addresses import EVERY_NETWORK, Address
from tracker.table.invitations import invite_by_key
from tracker.ui.dialogs.choice import KeyChoice
from tracker.ui.dialogs.files import typed_path
from tracker.ui.dialogs.form import Form, Values
from tracker.ui.screens.fight_view import FightView

Welcome = Callable[[list[str]], object]  # is told of the players who were named


def who_plays_form(screen: FightView, welcome: Welcome) -> Form | None:
    """None if there is nobody to give."""
    cast = [who for who in screen.state.in_order() if who.side == PARTY or who.player]
    if not cast:
        return None

    def submit(values: Values) -> None:
        given = defaultdict[str, list[str]](list)
        for who in cast:
            if values[who.label] != who.player:
                given[read_name(values[who.label] or "none")].append(who.label)
        for player, labels in given.items():
            screen.run_verb("set", targets=labels, player=player)
        welcome([player for player in given if player.casefold() != "none"])

    help = "a player's name, or empty for the GM"
    params = [Param(who.label, help, label=who.name) for who in cast]
    players = {who.label: who.player for who in cast}
    return Form(screen.stack, "Who plays whom", params, players, submit)


def new_player_form(screen: FightView, welcome: Welcome) -> Form:
    def submit(values: Values) -> None:
        player = read_name(values["player"])
        if values["plays"]:
            targets = ",".join(values["plays"].replace(",", " ").split())
            screen.run(f"set {targets} player={quote(player)}")
        welcome([player])

    params = (
        Param("player", "the name that they log in with", required=True),
        Param("plays", "labels or groups; with none, they watch"),
    )
    marked = {"plays": ",".join(sorted(screen.roster.marks))}
    return Form(screen.stack, "Invite a player", params, marked, submit)


def key_form(screen: FightView, player: str) -> Form:
    def submit(values: Values) -> None:
        key = values["key"]
        is_pasted = " AAAA" in key
        invite_by_key(player, key if is_pasted else read_text(typed_path(key)))

    params = (Param("key", "paste it, or give its .pub file", required=True),)
    name = f"{player}'s public key, in place of a code"
    return Form(screen.stack, name, params, {}, submit)


def open_to_network(screen: FightView, wide: Address) -> KeyChoice:
    def host(address: Address) -> None:
        screen.gm_table.start_hosting(str(address))

    return KeyChoice(
        screen.stack,
        "Open the table to the network?",
        f"Whoever can reach port {wide.port} here can try to log in, and those whom "
        "you invite get a seat.",
        {
            "y": ("opens it", lambda: host(wide)),
            "n": ("this machine only", lambda: host(Address(port=wide.port))),
        },
    )


def how_to_host(screen: FightView) -> KeyChoice:
    return open_to_network(screen, Address(EVERY_NETWORK, hosting.free_port()))


def address_form(screen: FightView) -> Form:
    table = screen.gm_table
    listening = hosting.listening_address()

    def submit(values: Values) -> None:
        listen = Address.read(values["listen"])
        hosting.set_public_address(values["address"])
        if listen == listening:
            return
        if listen.is_this_machine_only:
            table.start_hosting(str(listen))
        else:
            screen.stack.push(open_to_network(screen, listen))

    params = (
        Param("address", "HOST[:PORT] of a router or tunnel", label="Players use"),
        Param("listen", "HOST:PORT on this machine", required=True, label="Listen on"),
    )
    given = {"address": table.record.public_address, "listen": str(listening)}
    return Form(screen.stack, "Addresses", params, given, submit)
