"""Listing, searching and naming the figures of every source."""

import difflib
import re
from collections.abc import Iterable
from contextlib import suppress

from jigsawstudio.model.errors import InputError
from jigsawstudio.model.settings import choose
from jigsawstudio.regions.whimsies.library.drawn import list_drawn
from jigsawstudio.regions.whimsies.library.entry import Entry
from jigsawstudio.regions.whimsies.library.families import list_families
from jigsawstudio.regions.whimsies.library.glyphs import glyph_named, is_glyph_name, search_glyphs
from jigsawstudio.regions.whimsies.library.icons import list_icons
from jigsawstudio.regions.whimsies.library.user import list_user_figures

_OTHER_THEME_NAMES = {"horses": "farm", "horses and farm": "farm"}


def list_figures(theme: str | None = None) -> list[Entry]:
    """Every entry, or those of a theme, in the order of `Source`. Raises InputError for an unknown theme."""
    entries = [*list_user_figures(), *list_drawn(), *list_families(), *list_icons()]
    if not theme:
        return entries
    themes = _themes_of(entries)
    theme = choose("theme", theme if theme in themes else _OTHER_THEME_NAMES.get(theme.lower(), theme), themes)
    in_theme = (entry for entry in entries if theme in entry.themes)
    sources = list(dict.fromkeys(entry.source for entry in entries))
    return sorted(in_theme, key=lambda entry: (sources.index(entry.source), entry.themes[0] != theme))


def list_themes() -> list[str]:
    """The names of the themes, in alphabetical order."""
    return _themes_of(list_figures())


def search_figures(query: str, theme: str | None = None) -> list[Entry]:
    """The entries in which every word of `query` starts a word of the name, the themes or the search words.

    Those that have the whole words in their titles come first. An empty query finds everything. Without a theme, the
    glyphs of installed fonts are found too: the one that `query` is, or those whose Unicode names have its words.
    """
    entries, wanted = list_figures(theme), _split_words(query)
    if not query.strip():
        return entries
    ranks = {entry: _rank_match(entry, wanted) for entry in entries} if wanted else {}
    found = sorted((entry for entry, rank in ranks.items() if rank is not None), key=lambda entry: ranks[entry] or 0)
    if theme:
        return found
    if not is_glyph_name(query):
        return found + search_glyphs(wanted)
    with suppress(InputError):
        found.insert(0, glyph_named(query))
    return found


def entry_named(name: str) -> Entry:
    """The entry that `name` spells, whatever its case and separators. Raises InputError, with a hint, for none."""
    if is_glyph_name(name):
        return glyph_named(name)
    spelling = _spell_plainly(name)
    by_spelling: dict[str, Entry] = {}
    for list_source in (list_drawn, list_families, list_icons, list_user_figures):
        by_spelling |= {_spell_plainly(entry.name): entry for entry in list_source()}
        if spelling in by_spelling:
            return by_spelling[spelling]
    close = [by_spelling[other] for other in difflib.get_close_matches(spelling, by_spelling, 1, 0.7)]
    hint = f"did you mean {close[0].name}?" if close else "look for one with `jigsawstudio whimsies --search`"
    raise InputError(f"unknown whimsy {name!r}: {hint}")


def _themes_of(entries: Iterable[Entry]) -> list[str]:
    return sorted({theme for entry in entries for theme in entry.themes})


def _spell_plainly(name: str) -> str:
    return "".join(_split_words(name))


def _split_words(text: str) -> list[str]:
    return re.findall(r"[^\W_]+", text.casefold())


def _rank_match(entry: Entry, wanted: list[str]) -> int | None:
    """0 for whole words of the title, 1 for whole words anywhere, 2 for the starts of words, or None."""
    title = _split_words(entry.title)
    words = [*title, *_split_words(" ".join([entry.name, entry.words, *entry.themes]))]
    for rank, among in enumerate((title, words)):
        if all(word in among or word.removesuffix("s") in among or f"{word}s" in among for word in wanted):
            return rank
    return 2 if all(any(word.startswith(start) for word in words) for start in wanted) else None
