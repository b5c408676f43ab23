import pytest

from tracker.hosting import addresses, gm_table


@pytest.fixture(autouse=True)
def started(monkeypatch):
    """The addresses on which the screen has asked for a host. No key starts one."""
    asked = []

    class PretendHost:
        status = None

        def __init__(self, listen, web):
            asked.append(f"{listen} {web}".strip())

        def poll(self):
            return self.status

        def terminate(self):
            self.status = 0

        def complaint(self):
            return ""

    monkeypatch.setattr(gm_table, "start_host", PretendHost)
    monkeypatch.setattr(
        "tracker.ui.dialogs.table.free_port", lambda web=False: 8222 if web else 2222
    )
    monkeypatch.setattr(addresses, "network_addresses", lambda: ["192.168.1.20"])
    monkeypatch.delenv("SSH_CONNECTION", raising=False)
    return asked
