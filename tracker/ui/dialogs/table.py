"""The GM's dialog for the table: players, invitations, hosting and the feed."""

from collections import defaultdict
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from tracker.core.commands import Param
from tracker.core.errors import Refusal
from tracker.core.state import PARTY
from tracker.core.text import Line, Span, line
from tracker.core.values import read_name
from tracker.files.reading import read_text
from tracker.hosting.addresses import (
    EVERY_NETWORK,
    USUAL_WEB_PORT,
    Address,
    address_for_players,
    authorized_keys_line,
    free_port,
    link_to,
    listening_address,
    set_public_address,
    set_public_site,
    site_for_players,
    ssh_line,
    web_address,
)
from tracker.hosting.invitations import (
    Invitation,
    invite,
    invite_by_key,
    login_of,
    read_invitations,
    revoke,
)
from tracker.language.words import quote
from tracker.ui import actions
from tracker.ui.actions import key_words
from tracker.ui.dialogs.files import typed_path
from tracker.ui.dialogs.help import Help
from tracker.ui.screens.fight_view import FightLayer, FightView
from tracker.ui.toolkit.dialog import On, warning
from tracker.ui.toolkit.form import Form, Values
from tracker.ui.toolkit.layout import (
    beside,
    box,
    fit,
    padded,
    title,
    trimmed,
    widest,
    width_of,
    wrap_all,
)
from tracker.ui.toolkit.picker import RowList
from tracker.ui.toolkit.reader import KeyChoice
from tracker.ui.toolkit.stack import Handlers, Hints, cursor_handlers

# A link as a QR code, drawn in half blocks so that each module is square.


_BLOCKS = "█▄▀ "  # the ink is white, so a dark module is a gap
_MARGINS = (4, 3, 2)  # the standard asks for 4 modules, and phones manage with 2


def _qr_row(upper: list[bool], lower: list[bool]) -> Line:
    cells = zip(upper, lower, strict=True)
    return (Span("".join(_BLOCKS[top + 2 * low] for top, low in cells), "qr"),)


@lru_cache(maxsize=16)
def _qr_rows(link: str, width: int, height: int) -> list[Line]:
    """The rows of the code, or none if it does not fit."""
    import segno

    code = segno.make_qr(link)
    for margin in _MARGINS:
        modules = [list(map(bool, row)) for row in code.matrix_iter(border=margin)]
        if len(modules) <= min(width, 2 * height + 1):
            # The count is odd, so the bottom margin gains a row, or else loses one.
            return list(map(_qr_row, modules[::2], [*modules[1::2], modules[0]]))[
                :height
            ]
    return []


# The dialog


Welcome = Callable[[list[str]], object]  # called with the players that a form named

_STANDING_WIDTH = 12
_LEAST_LIST_HEIGHT = 4
_LEAST_LIST_WIDTH = 24
_WATCHER = "TV"
_REJOIN = "Players on ssh must then connect again."

_PUT_OUT = "is put out, and what they have stops working."


# The forms that the dialog opens


def _who_plays_form(screen: FightView, welcome: Welcome) -> Form:
    """A field for each character's player. With no characters, it invites someone."""
    cast = [who for who in screen.state.in_order() if who.side == PARTY or who.player]
    if not cast:
        return _new_player_form(screen, welcome)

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


def _new_player_form(screen: FightView, welcome: Welcome) -> Form:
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


def _key_form(screen: FightView, player: str) -> Form:
    def submit(values: Values) -> None:
        key = values["key"]
        is_pasted = " AAAA" in key
        invite_by_key(player, key if is_pasted else read_text(typed_path(key)))

    params = (Param("key", "paste it, or give its .pub file", required=True),)
    name = f"{player}'s public key, in place of a code"
    return Form(screen.stack, name, params, {}, submit)


def _open_to_network(
    screen: FightView, listen: Address, web: Address | None, *, offers_web: bool = False
) -> KeyChoice:
    def host(listen: Address, web: Address | None) -> Callable[[], None]:
        return partial(screen.gm_table.start_hosting, str(listen), str(web or ""))

    wide = [On("y", host(listen, web), "to ssh only" if offers_web else "opens it")]
    if offers_web:
        phones = Address(EVERY_NETWORK, free_port(web=True))
        wide.insert(0, On("w", host(listen, phones), "to phones and ssh"))
    near = host(Address(port=listen.port), web and Address(port=web.port))
    ports = f"port {listen.port}" + (f" or {web.port}" if web else "")
    return KeyChoice(
        screen.stack,
        "Open the table to the network?",
        f"Whoever can reach {ports} here can try to log in, and those whom you invite "
        "get a seat.",
        *wide,
        On("n", near, "this machine only"),
    )


def _address_form(screen: FightView) -> Form:
    table = screen.gm_table
    stored = table.stored
    before = (listening_address(), web_address() if stored.serves_web else None)

    def submit(values: Values) -> None:
        listen = Address.read(values["listen"])
        web = Address.read(values["web"], USUAL_WEB_PORT) if values["web"] else None
        set_public_address(values["address"])
        set_public_site(values["site"])
        if (listen, web) == before:
            return
        if listen.is_this_machine_only and (not web or web.is_this_machine_only):
            table.start_hosting(str(listen), str(web or ""))
        else:
            screen.stack.push(_open_to_network(screen, listen, web))

    params = (
        Param("address", "HOST[:PORT] of a router or tunnel", label="Players use"),
        Param("listen", "HOST:PORT on this machine", required=True, label="Listen on"),
        Param("site", "a proxy's address, as https://example.org", label="Links begin"),
        Param("web", "HOST:PORT on this machine, or empty for none", label="Page on"),
    )
    given = {
        "address": stored.public_address,
        "listen": str(before[0]),
        "site": stored.public_site,
        "web": str(before[1] or ""),
    }
    return Form(screen.stack, "Addresses", params, given, submit)


# The dialog


class _Player(NamedTuple):
    name: str
    plays: list[str]
    invitation: Invitation | None
    is_seated: bool

    @property
    def standing(self) -> Span:
        if self.is_seated:
            return Span("seated", "good")
        return Span("invited") if self.invitation else Span("not invited", "dim")


class TableDialog(FightLayer):
    """The state of hosting and sharing, above a list of the players."""

    table = actions.TABLE
    help_title = "The table"

    def __init__(self, screen: FightView) -> None:
        super().__init__(screen)
        self.gm_table = screen.gm_table
        self.list = RowList()
        self._reload()

    def begin(self) -> None:
        """Opens the form that names players, if the table has none yet."""
        known = any(player.plays or player.invitation for player in self._players())
        if not known and not self.gm_table.are_players_elsewhere:
            self.act("give")

    def _reload(self) -> None:
        self._invited = read_invitations()
        self._address = address_for_players()
        self._site = site_for_players() if self._serves_web else ""
        self._seen = (self.gm_table.stored, self.gm_table.host)

    def after_input(self) -> bool:
        self._reload()
        return False

    def tick(self) -> bool:
        if self._seen == (self.gm_table.stored, self.gm_table.host):
            return False
        self._reload()
        return True

    def _players(self) -> list[_Player]:
        cast = [who for who in self.screen.state.in_order() if who.player]
        invited = {each.player.casefold(): each for each in self._invited.values()}
        seated = {name.casefold() for name in self.gm_table.seated}
        names = [*self.gm_table.seated, *(each.player for each in invited.values())]
        spelled = {name.casefold(): name for name in names + [x.player for x in cast]}
        return [
            _Player(
                name=spelled[key],
                plays=[who.name for who in cast if who.player.casefold() == key],
                invitation=invited.get(key),
                is_seated=key in seated,
            )
            for key in sorted(spelled)
        ]

    def _need_player(self) -> _Player:
        if player := self.list.chosen(self._players()):
            return player
        raise Refusal(f"there are no players yet: {self.key_of('invite')} invites one")

    @property
    def _is_hosting(self) -> bool:
        return bool(self.gm_table.host or self.gm_table.stored.hosting)

    @property
    def _serves_web(self) -> bool:
        return self._is_hosting and self.gm_table.stored.serves_web

    # Inviting

    def _new_code(self, name: str, *, watches: bool = False) -> None:
        issued = invite(name, watches=watches)
        self.gm_table.issued[issued.invitation] = issued
        self._reload()

    def _point_at(self, names: list[str]) -> bool:
        """Moves the cursor to the first of these players. False if none is listed."""
        wanted = {name.casefold() for name in names}
        for at, player in enumerate(self._players()):
            if player.name.casefold() in wanted:
                self.list.at = at
                return True
        return False

    def _welcome(self, names: list[str]) -> None:
        """Invites any of these players who lack an invitation, and offers to host."""
        for name in names:
            known = self._invited.get(login_of(name))
            if not known or known.player.casefold() != name.casefold():
                self._new_code(name)
        if self._point_at(names) and not self._is_hosting:
            self._toggle_hosting()

    def _link(self, invitation: Invitation | None) -> str:
        """The invitation's link, if the page is served and this screen made it."""
        issued = invitation and self.gm_table.issued.get(invitation)
        return link_to(self._site, issued.link_secret) if issued and self._site else ""

    def _invitation_rows(self, invitation: Invitation) -> list[str]:
        rows = [] if invitation.watches else [ssh_line(invitation, self._address)]
        issued = self.gm_table.issued.get(invitation)
        if issued and issued.code:
            rows.append(f"Password: {issued.code}")
        return list(filter(None, (self._link(invitation), *rows)))

    # Keys

    def move(self, rows: int) -> None:
        self.list.move(rows, len(self._players()))

    def click(self, token: str) -> None:
        self.list.click(token)

    def wheel(self, rows: int, y: int) -> None:
        self.move(rows)

    def handlers(self) -> Handlers:
        push, screen = self.stack.push, self.screen
        table = self.gm_table
        return {
            **cursor_handlers(self.move),
            "send": self._send,
            "give": lambda: push(_who_plays_form(screen, self._welcome)),
            "invite": lambda: push(_new_player_form(screen, self._welcome)),
            "new_code": self._replace_code,
            "public_key": lambda: push(_key_form(screen, self._need_player().name)),
            "sshd_line": self._copy_sshd_line,
            "revoke": self._revoke,
            "host": self._toggle_hosting,
            "web": self._toggle_web,
            "watcher": self._invite_watcher,
            "addresses": lambda: push(_address_form(screen)),
            "feed": table.stop_sharing if table.feed else partial(screen.act, "share"),
            "bring": self._bring,
            "help": lambda: push(Help(self)),
            "back": self.close,
        }

    def _confirm(
        self, question: str, detail: str, act: Callable[[], object], hint: str
    ) -> None:
        self.stack.push(KeyChoice(self.stack, question, detail, On("y", act, hint)))

    def _send(self) -> None:
        player = self._need_player()
        if player.invitation is None:
            self._welcome([player.name])
        elif player.invitation.watches and not self._site:
            self._toggle_web()
        elif not self._invitation_rows(player.invitation):
            self._replace_code()
        elif not self._is_hosting and self._address.is_this_machine_only:
            self._toggle_hosting()  # hosting decides the address to send
        else:
            text = "\n".join(self._invitation_rows(player.invitation))
            if self.stack.copy(text, "invitation"):
                name = player.name
                self.stack.notice = f"Copied {name}'s invitation: send it to them."
            self.move(1)

    def _replace_code(self) -> None:
        player = self._need_player()
        if player.invitation is None:
            self._welcome([player.name])
        else:
            watches = player.invitation.watches
            replace = partial(self._new_code, player.name, watches=watches)
            self._confirm(
                "Make a new code?", f"{player.name} {_PUT_OUT}", replace, "yes"
            )

    def _copy_sshd_line(self) -> None:
        invitation = self._need_player().invitation
        if not invitation or not invitation.public_key:
            key = self.key_of("public_key")
            raise Refusal(f"that needs a public key: {key} takes it")
        self.stack.copy(authorized_keys_line(invitation), "authorized-key")

    def _revoke(self) -> None:
        player = self._need_player()
        if player.invitation is None:
            raise Refusal(f"{player.name} is not invited")
        detail = f"{player.name} {_PUT_OUT}"
        self._confirm(
            "Revoke the invitation?", detail, partial(revoke, player.name), "yes"
        )

    def _toggle_hosting(self) -> None:
        if not self._is_hosting:
            wide = Address(EVERY_NETWORK, free_port())
            self.stack.push(_open_to_network(self.screen, wide, None, offers_web=True))
            return
        detail = "Every seat closes. The invitations last."
        self._confirm("Stop hosting?", detail, self.gm_table.stop_hosting, "stops")

    def _toggle_web(self) -> None:
        """Starts the host again, with the page or without it."""
        listen = listening_address()
        if self._serves_web:
            stop = On("y", partial(self.gm_table.start_hosting, str(listen)), "stops")
            choice = KeyChoice(self.stack, "Stop serving phones?", _REJOIN, stop)
        else:
            if not self._is_hosting:
                listen = Address(EVERY_NETWORK, free_port())
            web = Address(EVERY_NETWORK, free_port(web=True))
            choice = _open_to_network(self.screen, listen, web)
            if self.gm_table.seated:
                choice.words += line(" ", _REJOIN)
        self.stack.push(choice)

    def _invite_watcher(self) -> None:
        if login_of(_WATCHER) not in self._invited:
            self._new_code(_WATCHER, watches=True)
        self._point_at([_WATCHER])
        if not self._serves_web:
            self._toggle_web()

    def _bring(self) -> None:
        self.gm_table.bring_here()
        self.stack.notice = f"The players now see {self.screen.fight.title}."

    # Drawing

    def _with_key(self, words: str, action: str, effect: str) -> Line:
        """A status and the key that changes it, such as `Not hosting.  h starts`."""
        return trimmed(line(words, "  ", *key_words(self.key_of(action), effect)))

    def _hosting_rows(self) -> list[Line]:
        host = self.gm_table.host
        if not self._is_hosting:
            return [self._with_key("Not hosting.", "host", "starts")]
        if not host:
            return [line("Starting to host…")]
        words = f"Hosting on {host.listen}. Players connect to {self._address}."
        if self._address.is_this_machine_only:
            words = f"Hosting on {host.listen}, for this machine only."
        page = self._with_key("No page for phones.", "web", "serves one")
        if host.web:
            page = self._with_key(f"The page is on {host.web}.", "web", "stops")
        fingerprint = Span(f"Host key {host.fingerprint}", "dim")
        return [self._with_key(words, "addresses", "changes"), line(fingerprint), page]

    def _status_rows(self) -> list[Line]:
        table = self.gm_table
        rows = self._hosting_rows()
        if table.feed:
            rows.append(self._with_key(f"Sharing to {table.feed}", "feed", "stops"))
        else:
            rows.append(self._with_key("No feed is shared.", "feed", "shares one"))
        if not table.is_here:
            words = "No fight is shown to the players."
            if table.other_fight:
                words = f"The players are at {table.other_fight}."
            rows.insert(0, self._with_key(words, "bring", "brings them here"))
        return rows

    def body(self, width: int, height: int) -> list[Line]:
        player = self.list.chosen(self._players())
        if not player or not (link := self._link(player.invitation)):
            return self._lists(self._status_rows(), width, height)
        code = _qr_rows(link, width - _LEAST_LIST_WIDTH, height)
        if not code or self.stack.ascii_only:
            lack = warning("A QR code needs Unicode and a larger window.")
            told = [lack] if self.stack.top is self else []
            return self._lists([*self._status_rows(), *told], width, height)
        side = width_of(code[0])
        scans = line(Span(player.name, "strong"), " scans this code. ↓ is the next.")
        lists = self._lists([scans, *self._status_rows()], width - side, height)
        return beside([*code, *[fit((), side)] * (height - len(code))], lists)

    def _lists(self, status_rows: list[Line], width: int, height: int) -> list[Line]:
        status = padded(wrap_all(status_rows, width - 4))
        top = min(len(status) + 2, height - _LEAST_LIST_HEIGHT)
        players = self._players()
        names = min(width // 3, widest(player.name for player in players))
        rows = [
            line(
                *fit(line(Span(player.name, "strong")), names + 2),
                *fit(line(player.standing), _STANDING_WIDTH),
                Span(", ".join(player.plays) or "watches", "party"),
            )
            for player in players
        ]
        rows = rows or [self._with_key("Nobody yet.", "invite", "invites a player")]
        return [
            *box(status, width, top, title("The table")),
            *self.list.draw(padded(rows), "Players", width, height - top),
        ]

    def footer(self, width: int) -> list[Line]:
        player = self.list.chosen(self._players())
        if player is None:
            return []
        if player.invitation is None:
            return [line(f"Enter invites {player.name}.")]
        sent = self._invitation_rows(player.invitation)
        if len(self._link(player.invitation)) >= width:
            sent = ["  ".join(sent[1:])]  # a long link's code needs all the room
        rows = [line(Span(row, "strong")) for row in sent]
        if player.invitation.public_key:
            effect = "copies a line for sshd"
            rows.append(self._with_key("By their key.", "sshd_line", effect))
        elif player.invitation not in self.gm_table.issued:
            secrets = "code and link are" if self._site else "code is"
            words = f"Their {secrets} not kept."
            rows.append(self._with_key(words, "new_code", "makes another"))
        return wrap_all(rows, width)

    def hints(self) -> Hints:
        host_key = self.key_of("host")
        hints = dict(super().hints())
        if self._is_hosting and host_key in hints:
            hints[host_key] = "stop"
        if not self.gm_table.is_here:
            hints = {self.key_of("bring"): "bring here", **hints}
        return list(hints.items())
