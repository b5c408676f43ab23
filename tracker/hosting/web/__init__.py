"""A seat in a browser.

`server.py` serves the page and admits whoever holds a link. Each open page gets a
process, `seat.py`, which turns taps into calls of a `Session` and says what to draw.
`prompts.py` words questions and commands as buttons. The page itself is in
`reports/page/assets`, beside the replay page whose code it shares.
"""
