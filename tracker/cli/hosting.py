"""The sub-commands for the players: `invite`, `bring`, `share` and `host`."""

import asyncio
import time
from argparse import Namespace
from functools import partial
from pathlib import Path

from tracker.cli.output import saves_of, show, show_json
from tracker.core.errors import Refusal
from tracker.fight import Fight
from tracker.files.reading import read_text
from tracker.hosting.addresses import (
    USUAL_WEB_PORT,
    Address,
    address_for_players,
    authorized_keys_line,
    link_to,
    listening_address,
    players_address,
    set_public_address,
    set_public_site,
    site_for_players,
    ssh_line,
    web_address,
)
from tracker.hosting.admission import Limits
from tracker.hosting.feed import POLL_SECONDS, FeedWriter, how_to_follow
from tracker.hosting.invitations import Issued, invite, invite_by_key, revoke
from tracker.hosting.table import (
    Attendee,
    bring_table_to,
    read_table,
    running_host,
    stop_hosting,
    write_table,
)
from tracker.operating_system.processes import stop_on_signals
from tracker.operating_system.terminals import HAS_PSEUDO_TERMINALS

_SECONDS_TO_STOP = 3
_TO_OPEN = "tracker host --listen 0.0.0.0:2222"
_TO_OPEN_WEB = f"tracker host --web 0.0.0.0:{USUAL_WEB_PORT}"


def _revoke(options: Namespace) -> None:
    invitation = revoke(options.player)
    if options.json:
        show_json({"player": invitation.player, "code": None, "link": None})
        return
    show([f"{invitation.player} is no longer invited."])
    if invitation.public_key:
        show(["If their line is in an authorized_keys file, take it out too."])


def _advice(address: Address) -> list[str]:
    """Returns the host's fingerprint, and a hint if players cannot connect yet."""
    host = running_host()
    advice = [f"Host key: {host.fingerprint}"] if host else []
    if address.is_this_machine_only:
        advice.append(
            f"That address works on this machine only. For others: {_TO_OPEN}"
        )
    elif not host:
        listen = listening_address()
        advice.append(f"Nothing is hosted yet: tracker host --listen {listen}")
    return advice


def _link_advice() -> list[str]:
    host = running_host()
    if not (host and host.web):
        return [f"The link needs the page: tracker host --web {web_address()}"]
    if web_address().is_this_machine_only and not read_table().public_site:
        return [f"The link works on this machine only. For others: {_TO_OPEN_WEB}"]
    return []


def run_invite(options: Namespace) -> None:
    if options.revoke:
        _revoke(options)
        return
    if options.key and options.watch:
        raise Refusal("--watch makes a link, which takes no key: leave one out")
    if options.address is not None:
        set_public_address(options.address)
    if options.site is not None:
        set_public_site(options.site)
    if options.key:
        issued = Issued(invite_by_key(options.player, read_text(options.key)))
    else:
        issued = invite(options.player, watches=options.watch)
    invitation = issued.invitation
    address = address_for_players()
    ssh = None if invitation.watches else ssh_line(invitation, address)
    secret = issued.link_secret
    link = link_to(site_for_players(), secret) if secret else None
    code = issued.code or None
    fields = {"player": invitation.player, "code": code, "ssh": ssh, "link": link}
    rows = [f"Send {invitation.player} this:", f"  {ssh or link}"]
    if code:
        rows += [f"  Password: {code}", f"  Or in a browser: {link}"]
    if ssh:
        rows += _advice(address)
    if link:
        rows += _link_advice()
    else:
        forced = authorized_keys_line(invitation)
        fields["authorized_keys"] = forced
        rows += [
            "Or, for this server's own sshd, add to ~/.ssh/authorized_keys:",
            forced,
        ]
    if options.json:
        show_json(fields)
    else:
        show(rows)


def _fight_to_show(options: Namespace) -> Path:
    path = saves_of(options).existing(options.fight)
    Fight(path, writable=False).close()  # refuses a damaged save now
    return path


def _where_players_are() -> str:
    fight = Path(read_table().fight)
    if fight.is_file():
        return f"The players are at {fight.stem}."
    return "No fight is shown to the players: tracker bring FIGHT shows one."


def run_bring(options: Namespace) -> None:
    bring_table_to(_fight_to_show(options))
    show([_where_players_are()])


def run_share(options: Namespace) -> None:
    feed = Path(options.feed)
    # The first version may take seconds, in which a signal ends the program as usual.
    writer = FeedWriter(saves_of(options).existing(options.fight), feed)
    stop = stop_on_signals()
    show([f"Sharing until stopped. {how_to_follow(feed)}"])
    writer.run(iter(partial(stop.wait, POLL_SECONDS), True))


def _page_rows(web: str) -> list[str]:
    rows = [f"The page is served at http://{web}"]
    if site_for_players() != f"http://{web}":
        rows.append(f"Players' links begin {site_for_players()}")
    return rows


def _announce(fight: Path | None, host: Attendee) -> None:
    """Once the host is listening, brings the table to `fight` and says how to join."""
    if fight:
        bring_table_to(fight)
    stored = read_table()
    write_table(stored.hosted_on(host.listen, host.web))
    reach = players_address(Address.read(host.listen), stored.public_address)
    where = "on this machine " if reach.is_this_machine_only else ""
    show(
        [
            f"Hosting on {host.listen} with the host key {host.fingerprint}",
            f"Players {where}run: ssh -p {reach.port} NAME@{reach.host}",
            *(_page_rows(host.web) if host.web else ()),
            "tracker invite NAME makes their password and link. Ctrl+C stops hosting.",
            _where_players_are(),
        ]
    )
    if not HAS_PSEUDO_TERMINALS:
        show(["Over ssh, players get line mode: its screen needs a host on Unix."])


def run_host(options: Namespace) -> None:
    if options.stop:
        stopped = stop_hosting()
        deadline = time.monotonic() + _SECONDS_TO_STOP
        while running_host() and time.monotonic() < deadline:  # so its port is free
            time.sleep(0.02)
        show(["Hosting has stopped." if stopped else "Nothing was being hosted."])
        return
    address = Address.read(options.listen) if options.listen else Address()
    web = Address.read(options.web, USUAL_WEB_PORT) if options.web else None
    fight = _fight_to_show(options) if options.fight else None
    stop = stop_on_signals()
    from tracker.hosting.ssh_host import Host  # asyncssh is slow to load

    host = Host(Limits(), ends_when_idle=options.until_idle)
    asyncio.run(host.serve(address, stop, partial(_announce, fight), web))
