"""A GM and players at one fight, each with a screen, on a clock that the test turns."""

from tests.support.keys import Keys
from tracker.hosting.seating import Seating
from tracker.ui.screens.seat import Lobby, seat_stack

PHONE = (40, 16)


class SeatKeys(Keys):
    def __init__(self, saves, path, player, size=(80, 24)):
        self.size = size
        self.bells = 0
        self.seating = Seating(player, path)
        self.stack = seat_stack(saves)
        self.stack.on_bell = self._ring
        self.stack.push(Lobby(self.stack, self.seating))
        self.stack.tick()
        self.stack.tick()

    def _ring(self):
        self.bells += 1

    @property
    def screen(self):
        return self.stack.layers[0].seat

    @property
    def words(self):
        """The whole frame as one line, however it was wrapped."""
        return " ".join(self.text.replace("│", " ").split())


class Table:
    def __init__(self, saves, path):
        self.saves = saves
        self.path = path
        self.now = 0.0
        self.people = []

    def _admit(self, person):
        person.stack.stray_keys.clock = lambda: self.now
        self.people.append(person)
        return person

    def gm(self):
        return self._admit(Keys(self.saves, self.path))

    def seat(self, player, size=(80, 24)):
        return self._admit(SeatKeys(self.saves, self.path, player, size))

    def wait(self, seconds=5.0):
        """Every screen looks at the fight, and then that much time passes."""
        for passing in (seconds, 0):
            for person in self.people:
                person.stack.tick()
            self.now += passing

    def leave(self, person):
        self.people.remove(person)
        person.stack.quit()
        if isinstance(person, SeatKeys):
            person.seating.close()

    def close(self):
        for person in self.people[:]:
            self.leave(person)
