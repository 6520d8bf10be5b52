"""The painted views against the window's targets. Times are wall-clock, so run it on a quiet machine."""

import time

import numpy as np
from window import at_rest, fresh, report, show, studio, timed, until

from jigsawstudio.gui.picture.painting import View
from jigsawstudio.gui.picture.views import Views
from jigsawstudio.gui.timers import timer
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.gallery import gallery_asset


def measure(window, pieces):
    views, canvas, beats = window.findChild(Views), window.canvas, []
    heart = timer(window, 1, lambda: beats.append(time.perf_counter()), repeat=True)
    heart.start()
    show(window, fresh("classic", pieces).but(picture=Picture(file=gallery_asset("harbour"))))
    for view in list(View)[1:]:
        views.choose(View.LINES)
        canvas.fit()
        at_rest(window)
        beats[:] = [time.perf_counter()]
        views.choose(view)
        until(lambda: views.backdrop.current)
        name, gaps = f"{pieces:,} pieces, {view}", np.diff([*beats, time.perf_counter()])
        report(f"{name}: longest stall in {gaps.sum():.2f} s of painting", 1000 * gaps.max(), 50)
        if pieces <= 2000:
            frames = [timed(lambda: canvas.zoom_by(1.07)) for _ in range(20)]
            frames += [timed(lambda way=way: canvas.pan_by(12 * way, 7 * way)) for way in [1] * 30 + [-1] * 30]
            report(f"{name}: zoom and pan, 95th percentile", np.percentile(frames, 95), 16.7)
    heart.stop()


if __name__ == "__main__":
    with studio() as window:
        for count in (2000, 10_000):
            measure(window, count)
