"""The preview of a post, which copies the post and marks it as sent."""

from tracker.core.text import Line, Span, line, plural
from tracker.reports.post import FORMATS, Post, post_maker
from tracker.ui.screens.fight_view import FightView
from tracker.ui.toolkit.clipboard import write_copy
from tracker.ui.toolkit.dialog import SIDEWAYS, TABS, Keys, On, following, steps
from tracker.ui.toolkit.layout import wrap
from tracker.ui.toolkit.reader import Reader

_UNSURE = "Asked the terminal to copy; it may not have. Try pasting it."


class PostPreview(Reader):
    """Shows the post as of the moment that it was opened.

    Later play waits for the next post, so the mark always matches what was copied.
    """

    page_hint = ""

    def __init__(self, screen: FightView) -> None:
        super().__init__(screen.stack, "Post")
        self.screen = screen
        self.fight = screen.fight
        remembered = self.fight.post_format
        self.format = remembered if remembered in FORMATS else "text"
        self.back = 0  # how many posts back this one starts
        self.parts = [""]
        self.copied: set[int] = set()
        self.at = 0
        self._is_unsure = False  # true if the terminal may not have copied the message
        self._read_the_fight()

    def _hidden(self) -> set[str]:
        state = self.fight.state
        return {label for label in state.order if state.anyone(label).hidden}

    def _read_the_fight(self) -> None:
        self._left_out = self._hidden()
        self.load(post_maker(self.fight, back=self.back), self._write)

    def fight_changed(self) -> None:
        if self._hidden() - self._left_out:
            self._read_the_fight()
            self.stack.notice = "Someone has been hidden, so the post was made again."

    def _write(self, post: Post) -> None:
        self.post = post
        self.parts = post.parts(self.format)
        self.copied = set()
        self._show(0)

    def _next_format(self, step: int) -> None:
        self.format = following(list(FORMATS), self.format, step)
        self._write(self.post)

    def _next_message(self, step: int) -> None:
        self._show(self.at + step)

    def _show(self, at: int) -> None:
        self.at = at % len(self.parts)
        self._is_unsure = False
        self.name = f"Post as {FORMATS[self.format].title}"
        if len(self.parts) > 1:
            self.name += f", message {self.at + 1} of {len(self.parts)}"
        if self.back:
            self.name += f", from {plural(self.back, 'post')} back"
        self.turn_to(lambda _: [line(row) for row in self.parts[self.at].split("\n")])

    def _copy(self) -> None:
        if self.stack.copy(self.parts[self.at], "post"):
            self._count_as_copied()
            return
        self.stack.notice = ""
        self._is_unsure = True

    def _count_as_copied(self) -> None:
        self.copied.add(self.at)
        left = [at for at in range(len(self.parts)) if at not in self.copied]
        if left:
            self.stack.notice = (
                f"Copied message {self.at + 1}. Paste it; Enter copies this one."
            )
            self._show(left[0])
        else:
            self._mark("Copied.")

    def _write_file(self) -> None:
        path = write_copy("\n\n".join(self.parts), "post")
        self._mark(f"Wrote {path}.")

    def _mark(self, done: str) -> None:
        self.stack.notice = ""
        self.close()
        if self.fight.read_only:
            self.screen.tell(f"{done} The save is read-only, so the mark stays.")
            return
        self.fight.mark_posted(self.post.reaches, self.format)
        self.screen.tell(f"{done} Marked: the next post starts from here.")

    def _go_back(self) -> None:
        """Starts one post earlier. After the first post, wraps round to the latest."""
        self.back = (self.back + 1) % (self.fight.posts_made + 1)
        self._read_the_fight()

    def keys(self) -> Keys:
        is_last = len(self.copied | {self.at}) == len(self.parts)
        copies = "copy and mark" if is_last else "copy"
        usual = [
            On(f"enter {self.screen.key_of('post_news')}", self._copy, copies),
            *steps(TABS, self._next_format, "format"),
            *steps(SIDEWAYS, self._next_message, "message" if self.parts[1:] else ""),
            On("b", self._go_back, "a post back" if self.fight.posts_made else ""),
            On("w ctrl+s", self._write_file),
            *super().keys(),
        ]
        if not self._is_unsure:
            return usual
        pasted = "it pasted: mark" if is_last else "it pasted: next"
        return [
            On("y", self._count_as_copied, pasted),
            On("w", self._write_file, "write a file and mark"),
            *(on._replace(hint="") for on in usual),
        ]

    def cancel_hint(self) -> str:
        return "leave the mark" if self._is_unsure else "close"

    def floating_height(self, width: int, most: int) -> int:
        return 0  # a post may be copied off the screen, so no secret shows around it

    def footer(self, width: int) -> list[Line]:
        if self._is_unsure:
            return wrap(line(Span(_UNSURE, "warn")), width)
        choices = [
            Span(f" {format.title} ", "marked" if name == self.format else "dim")
            for name, format in FORMATS.items()
        ]
        return [line(*choices, Span("  Only what the players may see.", "dim"))]
