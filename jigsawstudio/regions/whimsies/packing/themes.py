"""The figures that a theme offers to the packer."""

import re

import numpy as np

from jigsawstudio.geometry import rng
from jigsawstudio.regions.whimsies.library.catalogue import list_figures, list_themes, search_figures
from jigsawstudio.regions.whimsies.library.entry import Entry, Source

_OWN_SOURCES = (Source.USER, Source.DRAWN, Source.GENERATED)
_OTHER_SOURCES = (Source.ICON, Source.GLYPH)


def list_theme(words: str, seed: int, wanted: int) -> list[Entry]:
    """The different figures of some themes or search words, shuffled by `seed`. No words mean all of the studio's own.

    Icons come last, and only as far as the others are fewer than `wanted`. Raises InputError for an unknown word.
    """
    entries = list(dict.fromkeys(entry for term in _split_terms(words) for entry in _find_entries(term)))
    entries = entries or [entry for entry in list_figures() if entry.source is not Source.USER]
    order = np.argsort(rng.uniform(seed, "theme", np.arange(len(entries))))
    own = [entries[index] for index in order if entries[index].source in _OWN_SOURCES]
    # The icons of a search come best match first. Those of no theme are in no useful order.
    icons = [
        entry for entry in (entries if words else map(entries.__getitem__, order)) if entry.source in _OTHER_SOURCES
    ]
    return own + icons[: max(wanted - len(own), 0)]


def _split_terms(words: str) -> list[str]:
    """Commas, spaces and "and" all part terms, except within the name of a theme."""
    themes = {theme.casefold(): theme for theme in list_themes()} if words.strip() else {}
    terms = []
    for phrase in re.split(r"[,;+]", words.casefold()):
        parts = [phrase.strip()] if phrase.strip() in themes else phrase.split()
        terms += [themes.get(part, part) for part in parts if part not in ("and", "&")]
    return terms


def _find_entries(term: str) -> list[Entry]:
    # Listing an unknown theme raises the error that names the nearest known one.
    return list_figures(term) if term in list_themes() else search_figures(term) or list_figures(term)
