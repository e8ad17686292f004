"""Invented names, written by a model. Any likeness to a real player or club is chance."""

CLUB_NAMES = (
    "Ashford", "Blackmoor", "Coldwater", "Dunmere", "Eastwick", "Foxhill", "Greyport", "Highcliff",
    "Ironbridge", "Kingsmead", "Longwood", "Millbrook", "Northgate", "Oakfield", "Redcastle", "Stonebay",
)  # fmt: skip
FOREIGN_CLUB_NAMES = ("Valmar", "Montalto", "Rheinau", "Portosul", "Belcourt", "Nordvik")

_STEMS = (
    "Al", "Bar", "Bel", "Bran", "Cal", "Car", "Cor", "Dal", "Dan", "Del", "Dor", "El", "Far", "Fen", "Gal",
    "Gar", "Hal", "Har", "Jan", "Kal", "Kar", "Kov", "Lan", "Lor", "Mal", "Mar", "Mor", "Nor", "Ol", "Pal",
    "Per", "Ram", "Ren", "Ros", "Sal", "Sol", "Tar", "Tor", "Val", "Ver",
)  # fmt: skip
_ENDINGS = (
    "ado", "ani", "ard", "berg", "by", "don", "ell", "en", "es", "etti", "ez", "ford", "ic", "ier", "in",
    "ino", "is", "ley", "man", "o", "ov", "sen", "ski", "son", "ton",
)  # fmt: skip
PLAYER_NAMES = tuple(stem + ending for stem in _STEMS for ending in _ENDINGS)
