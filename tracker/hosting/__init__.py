"""Shows the GM's fight to players at their own terminals.

`table.py` keeps which fight the players are shown and who is present. `gm_table.py` is
the GM's side of that, and `seating.py` a player's. `ssh_host.py` serves seats over SSH,
`web/` serves them to browsers, and `feed.py` writes a file for those who only watch.
These processes share nothing but files.
"""
