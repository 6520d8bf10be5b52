"""The painted views against the window's targets. Times are wall-clock, so run it on a quiet machine."""

from functools import partial

import numpy as np
from measuring import fresh, report
from studio import FRAME, STALL, at_rest, frame, longest_stall, pan_frames, show, studio

from jigsawstudio.gui.features.picture.painting import View
from jigsawstudio.gui.features.picture.views import Views
from jigsawstudio.model.picture import Picture
from jigsawstudio.pictures.gallery import gallery_asset


def measure(window, pieces):
    views, canvas = window.findChild(Views), window.canvas
    show(window, fresh("classic", pieces, picture=Picture(file=gallery_asset("harbour"))))
    for view in list(View)[1:]:
        views.choose(View.LINES)
        canvas.fit()
        at_rest(window)
        name = f"{pieces:,} pieces, {view}"
        report(f"{name}: longest stall", longest_stall(window, partial(views.choose, view)), "ms", STALL)
        if pieces <= 2000:
            frames = [frame(canvas.zoom_by, 1.07) for _ in range(20)] + pan_frames(canvas)
            report(f"{name}: zoom and pan, 95th percentile", np.percentile(frames, 95), "ms", FRAME)


if __name__ == "__main__":
    with studio() as window:
        for count in (2000, 10_000):
            measure(window, count)
