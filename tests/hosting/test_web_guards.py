"""Letting no one else in: the host in this process, and aiohttp as the page."""

import asyncio
import json
import shutil
from base64 import urlsafe_b64decode
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from threading import Event

import aiohttp
import pytest

from tracker.cli.main import main
from tracker.hosting.addresses import Address
from tracker.hosting.admission import Limits
from tracker.hosting.invitations import invite, read_invitations, revoke
from tracker.hosting.ssh_host import Host
from tracker.hosting.table import bring_table_to, table_folder

MADE_BY_1_1 = Path(__file__).parents[1] / "formats/1.1-invitations.json"
ITS_CODE = "7133-5617-7795-3236"


class Page:
    def __init__(self, socket):
        self.socket = socket
        self.frame = {}

    async def until(self, key):
        """The value of `key` in the next message that has it."""
        async with asyncio.timeout(60):
            while True:
                message = await self.socket.receive_json()
                self.frame = message.get("frame", self.frame)
                if key in message:
                    return message[key]

    async def type(self, text):
        ticket = self.frame.get("ticket", "")
        await self.socket.send_json({"do": "line", "text": text, "ticket": ticket})
        return await self.until("reply")

    async def is_closed(self):
        async with asyncio.timeout(60):
            async for _ in self.socket:
                pass
        return self.socket.closed


class Site(AsyncExitStack):
    async def start(self, **limits):
        stop = Event()
        announced = asyncio.Queue()
        # These clients answer pings only while they read, unlike a browser.
        host = Host(Limits(look_every=0.05, keep_alive=600, **limits))
        anywhere = Address(port=0)
        serving = asyncio.create_task(
            host.serve(anywhere, stop, announced.put_nowait, web=anywhere)
        )
        self.push_async_callback(lambda: stop.set() or serving)
        self.address = Address.read((await asyncio.wait_for(announced.get(), 60)).web)
        self.client = await self.enter_async_context(
            aiohttp.ClientSession(f"http://{self.address}")
        )

    async def connect(self, secret, **options):
        socket = await self.client.ws_connect("/seat", **options)
        await socket.send_str(secret)
        return Page(socket)

    async def seat(self, player, watches=False, **options):
        issued = invite(player, watches=watches)
        page = await self.connect(issued.link_secret, **options)
        await page.until("frame")
        return page

    async def raw(self):
        reader, writer = await asyncio.open_connection(*self.address)
        self.callback(writer.close)
        return reader, writer


@pytest.fixture
async def site(ambush):
    bring_table_to(ambush.path)
    async with Site() as site:
        yield site


def test_a_link_holds_128_bits_and_only_its_hash_is_kept(capsys):
    main(["invite", "ann", "--json"])
    site, secret = json.loads(capsys.readouterr().out)["link"].split("#")
    assert site == "http://127.0.0.1:8222/"
    assert len(urlsafe_b64decode(f"{secret}==")) == 16
    stored = [path.read_text() for path in table_folder().glob("*.json")]
    assert stored and secret not in "".join(stored)
    main(["invite", "tv", "--watch", "--json", "--site=HTTPS://example.org/table/"])
    watcher = json.loads(capsys.readouterr().out)
    assert watcher["link"].startswith("https://example.org/table/#")
    assert watcher["code"] is watcher["ssh"] is None
    assert main(["invite", "tv", "--site=ftp://example.org"]) == 1


async def test_without_a_link_the_server_tells_nothing(site, capfd):
    table_folder().mkdir(exist_ok=True)
    shutil.copy(MADE_BY_1_1, table_folder() / "invitations.json")
    invite("bob")
    ann = read_invitations()["ann"]
    assert ann.accepts(ITS_CODE) and not ann.link_hash
    await site.start(first_delay=0.01)

    response = await site.client.get("/")
    page = await response.text()
    assert "ambush" not in page and "Meg" not in page and len(page) < 100_000
    policy = response.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy and not response.cookies
    assert response.headers["Referrer-Policy"] == "no-referrer"
    for path in ("/seat", "/page.css", "/invitations.json", "/%2e%2e/host_key"):
        assert (await site.client.get(path)).status == 404
    assert (await site.client.post("/", data="say hello")).status == 404

    hashes = (ann.code_hash, read_invitations()["bob"].link_hash)
    for guess in ("", "ann", ITS_CODE, *hashes):
        stranger = await site.connect(guess)
        assert "does not work" in await stranger.until("ended")
        assert not stranger.frame and await stranger.is_closed()

    reader, writer = await site.raw()
    writer.write(b"\x16\x03 not HTTP\r\n\r\n")
    assert b" 400 " in await reader.read()
    assert capfd.readouterr().err == ""


async def test_revoking_or_replacing_ends_a_page(site):
    await site.start()
    behind_a_proxy = {
        "Host": "table.example.org",
        "Origin": "https://table.example.org",
    }
    ann, bob = await site.seat("ann", headers=behind_a_proxy), await site.seat("bob")
    revoke("ann")
    assert "ended or replaced" in await ann.until("ended") and await ann.is_closed()
    assert await bob.type("say still here") == {}
    invite("bob")
    assert await bob.until("ended") and await bob.is_closed()


async def test_a_watcher_sees_what_all_players_do_and_does_nothing(site, ambush):
    ambush.do("set lurker player=tv")
    await site.start()
    tv = await site.seat("tv", watches=True)
    assert await tv.type("say hello") == {"refused": "this link only watches"}
    ambush.do("say the bridge falls")
    shown = json.dumps(await tv.until("frame"))
    assert "the bridge falls" in shown and "Meg" in shown and "Lurker" not in shown
    assert not read_invitations()["tv"].accepts("")


async def test_bad_input_and_floods_hold_up_only_their_page(site, ambush):
    await site.start()
    ann, bob = await site.seat("ann"), await site.seat("bob")
    for bad in (
        "",
        "[]",
        '{"do": "undo"}',
        '{"do":"line","ticket":"","text":"\\ud800"}',
    ):
        await bob.socket.send_str(bad)
        assert "not understood" in (await bob.until("reply"))["refused"]
    assert "4,096" in (await bob.type("say " + "x" * 5000))["refused"]
    assert "only the GM" in (await bob.type("undo"))["refused"]
    with suppress(ConnectionError):
        for _ in range(3_000):  # and bob reads no reply
            await bob.socket.send_str('{"do": "line", "text": "help", "ticket": ""}')
    assert await ann.type("say still here") == {}
    await ann.socket.send_str("x" * 50_000)
    assert await ann.is_closed()
    assert ambush.do("history 1").text[0].endswith("still here")


async def test_idle_connections_make_way_and_a_full_table_refuses(site):
    await site.start(connections=1, waiting_per_address=2)
    idlers = [await site.raw() for _ in range(3)]
    assert await asyncio.wait_for(idlers[0][0].read(), 60) == b""
    issued = invite("ann")
    ann = await site.connect(issued.link_secret)
    await ann.until("frame")
    surplus = await site.connect(issued.link_secret)
    assert await surplus.until("notice") == "The table is full."
    assert await ann.type("say still here") == {}
