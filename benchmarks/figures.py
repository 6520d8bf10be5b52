"""Reading, searching and mending the library's figures: python benchmarks/figures.py"""

from measuring import report, timed

from jigsawstudio.regions.whimsies.library.catalogue import entry_named, list_figures, search_figures
from jigsawstudio.regions.whimsies.library.entry import Source

COUNT, NECK = 60, 2.0


def cut_out(entries, size):
    return [entry.motif(seed).make_cuttable(size, NECK).polygon for seed, entry in enumerate(entries)]


def main():
    report("list the library", timed(list_figures), "s", 0.1)
    drawn, icons = ([e for e in list_figures() if e.source is source] for source in (Source.DRAWN, Source.ICON))
    report(f"load {COUNT} drawn figures", timed(cut_out, drawn[:COUNT], 40), "s", 0.3)
    report("search the library", timed(search_figures, "horse", "farm"), "s", 0.05)
    cut_out([drawn[-1], icons[-1]], 20)  # loads the triangulation and a font
    report("thicken a drawn figure to 25 mm", timed(cut_out, drawn[:COUNT], 25) / COUNT, "s", 0.05)
    report("read an icon and make it cuttable", timed(cut_out, icons[::18], 40) / len(icons[::18]), "s", 0.05)
    report("generate a dancer", timed(cut_out, [entry_named("dancer")] * COUNT, 40) / COUNT, "s", 0.05)


if __name__ == "__main__":
    main()
