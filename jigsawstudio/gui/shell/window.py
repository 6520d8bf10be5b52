"""The frame that features plug into. What fills it is listed in `features`."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QDockWidget, QFileDialog, QMainWindow, QMessageBox, QStackedWidget, QWidget

from jigsawstudio.gui.canvas.tool import Tool
from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.document.document import Document
from jigsawstudio.gui.document.layouts import Layouts
from jigsawstudio.gui.shell.accordion import Accordion, Section
from jigsawstudio.gui.shell.actions import Action, Menus
from jigsawstudio.gui.shell.banner import Banner
from jigsawstudio.gui.shell.preferences import Preferences
from jigsawstudio.gui.shell.stage import Stage
from jigsawstudio.gui.shell.top_bar import TopBar
from jigsawstudio.gui.tasks.kernels import Kernels
from jigsawstudio.gui.tasks.timers import timer
from jigsawstudio.gui.tasks.worker import Worker
from jigsawstudio.gui.widgets.controls import action_button, column, label, primary_button, row, tool_button
from jigsawstudio.model.errors import InputError
from jigsawstudio.model.puzzle import FaultsRemain, Puzzle

Place = tuple[float, float]
_USUAL_SIZE = QSize(1366, 740)
_IDLE_MILLISECONDS = 150


class MainWindow(QMainWindow):
    closing = Signal()
    complained = Signal(object)

    def __init__(self, puzzle: Puzzle) -> None:
        super().__init__()
        self.preferences = Preferences(self)
        self.document = Document(puzzle, self)
        self.kernels, self.layouts = Kernels(), Layouts()
        self.document.worker.prepare = self.kernels.wait
        self.files = Worker(self, newest_wins=False)
        self.workers = [self.document.worker, self.files]
        self.menus = Menus(self)
        self.canvas = Canvas(self.document)
        self.canvas.holds.append(lambda: not self.kernels.ready)
        self.stage = Stage(self.canvas, self.preferences)
        self.accordion = Accordion()
        self.openers: dict[str, Callable[[Path], object]] = {}
        """By the suffix of the files that they open."""
        self.may_close: Callable[[], bool] = lambda: True
        self._drops: dict[str, Callable[[str, Place], object]] = {}
        self._docks: list[QDockWidget] = []
        self._put_away: list[QWidget] = []
        self._chores: list[Callable[[], object]] = []
        self._idle = timer(self, _IDLE_MILLISECONDS, self._do_chore)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.stage)
        self.setCentralWidget(self._pages)
        self.banner = Banner(self._pages)
        self._top = TopBar()
        self.top_bar = self._top.line
        self.addToolBar(self._top)
        self.add_panel("Design", self.accordion, Qt.DockWidgetArea.LeftDockWidgetArea)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)
        self.setAcceptDrops(True)
        self.resize(_USUAL_SIZE)
        self._tools = QActionGroup(self)
        self.canvas.tool = self.canvas.default_tool = Tool(self)
        self.add_tool(self.canvas.tool, default=True)
        self.canvas.tool_changed.connect(lambda: self.action(f"tool-{self.canvas.tool.name}").setChecked(True))
        self.canvas.set_tool(None)
        self.preferences.theme_changed.connect(self.canvas.restyle)
        self.document.refused.connect(self.complain)
        self.document.may_drop_pins = self._ask_about_pins
        self.document.design_changed.connect(self.banner.dismiss_trouble)
        self.files.failed.connect(self.complain)

    def add_section(self, title: str, widget: QWidget) -> Section:
        section = self.accordion.section(title)
        section.add(widget)
        return section

    def open_section(self, title: str) -> None:
        self.accordion.open(title)

    def add_action(self, entry: Action) -> QAction:
        action = self.menus.add(entry, self.attempt)
        if entry.primary:
            self._top.corner.addWidget(primary_button(action, entry.icon))
        return action

    def action(self, id: str) -> QAction:
        return self.menus.actions[id]

    def add_tool(self, tool: Tool, default: bool = False) -> None:
        entry = Action(
            f"tool-{tool.name}",
            "Tools",
            tool.title,
            lambda _: self.canvas.set_tool(tool),
            tool.shortcut,
            tool.icon,
            group="tools",
            checkable=True,
        )
        action = self._tools.addAction(self.add_action(entry))
        self.stage.tools.insertWidget(0 if default else -1, action_button(action))
        if default:
            self.canvas.default_tool = tool
            self.canvas.set_tool(tool)

    def add_view_control(self, widget: QWidget) -> None:
        self.stage.view_controls.insertWidget(0, widget)

    def add_bar(self, widget: QWidget) -> None:
        self.stage.add_bar(widget)

    def add_panel(self, title: str, widget: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        """A dock with no title bar, which stays in its place."""
        dock = self._dock(title, widget, area)
        dock.setTitleBarWidget(column())
        return dock

    def add_dock(self, title: str, widget: QWidget) -> QDockWidget:
        """A dock that the user can close and move. It starts hidden, in a tab beside the panel on the right."""
        area = Qt.DockWidgetArea.RightDockWidgetArea
        beside = [dock for dock in self._docks if self.dockWidgetArea(dock) == area]
        dock = self._dock(title, widget, area)
        if beside:
            self.tabifyDockWidget(beside[0], dock)
        bar = row(label(title, "title"), None, tool_button("close", "Close", dock.close))
        bar.setContentsMargins(10, 5, 6, 0)
        dock.setTitleBarWidget(bar)
        dock.hide()
        dock.toggleViewAction().triggered.connect(dock.raise_)
        return dock

    def show_page(self, page: QWidget | None) -> None:
        """Fill the window with `page`, or go back to the studio."""
        if page is None:
            for widget in self._put_away:
                widget.show()
            self._put_away = []
        elif self.in_studio:
            self.canvas.abort_drag()
            around = (self._top, self.statusBar(), self.menuBar(), *self._docks)
            self._put_away = [widget for widget in around if not widget.isHidden()]
            for widget in self._put_away:
                widget.hide()
        if page is not None and self._pages.indexOf(page) < 0:
            self._pages.addWidget(page)
        self._pages.setCurrentWidget(page or self.stage)
        (page or self.canvas).setFocus()

    @property
    def in_studio(self) -> bool:
        return self._pages.currentWidget() is self.stage

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self.workers)

    def when_idle(self, chore: Callable[[], object]) -> None:
        """For building ahead what would stall the window at its first use. Chores are done one at a time."""
        self._chores.append(chore)
        self._idle.start()

    def new_worker(self, kernels: bool = False, newest_wins: bool = True) -> Worker:
        """Its errors show in the window. Work that needs `kernels` waits while they are first compiled."""
        worker = Worker(self, newest_wins)
        worker.prepare = self.kernels.wait if kernels else None
        worker.failed.connect(self.complain)
        self.workers.append(worker)
        return worker

    def add_opener(self, suffixes: Sequence[str], handler: Callable[[Path], object]) -> None:
        self.openers |= dict.fromkeys(suffixes, handler)

    def add_drop(self, mime_type: str, handler: Callable[[str, Place], object]) -> None:
        self._drops[mime_type] = handler

    def open_path(self, path: Path) -> None:
        if opener := self.openers.get(path.suffix.lower()):
            self.attempt(opener, path)
        else:
            self.complain(InputError(f"cannot open {path.name}: the studio reads {', '.join(self.openers)}"))

    def ask_open_path(self, title: str, suffixes: Sequence[str]) -> Path | None:
        return self._chosen(QFileDialog.getOpenFileName(self, title, str(self._folder), _filter(suffixes))[0])

    def ask_save_path(self, title: str, name: str, suffixes: Sequence[str]) -> Path | None:
        path = self._chosen(QFileDialog.getSaveFileName(self, title, str(self._folder / name), _filter(suffixes))[0])
        if path is None or path.suffix.lower() in suffixes:
            return path
        path = path.with_name(path.name + suffixes[0])
        return path if not path.exists() or self.ask(f"Replace {path.name}?", "It exists already.", "Replace") else None

    def ask(self, question: str, detail: str, *choices: str) -> str | None:
        """The choice made, or None for Cancel. The first is the default."""
        box = QMessageBox(QMessageBox.Icon.NoIcon, "Jigsaw Studio", question, QMessageBox.StandardButton.Cancel, self)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setInformativeText(detail)
        roles = (QMessageBox.ButtonRole.AcceptRole, QMessageBox.ButtonRole.DestructiveRole)
        buttons = {box.addButton(choice, roles[index > 0]): choice for index, choice in enumerate(choices)}
        box.setDefaultButton(next(iter(buttons)))
        box.exec()
        box.deleteLater()
        return next((choice for button, choice in buttons.items() if button is box.clickedButton()), None)

    def attempt(self, handler: Callable[..., object], *arguments: object) -> None:
        try:
            handler(*arguments)
        except (InputError, FaultsRemain) as error:
            self.complain(error)

    def say(self, text: str) -> None:
        self.banner.tell(text, trouble=False)

    def complain(self, error: Exception) -> None:
        expected = isinstance(error, InputError | FaultsRemain)
        self.banner.tell(str(error) if expected else f"Something went wrong; your work is as it was. {error!r}", True)
        self.complained.emit(error)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        data = event.mimeData()
        if self.in_studio and (any(map(data.hasFormat, self._drops)) or any(url.isLocalFile() for url in data.urls())):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        data, viewport = event.mimeData(), self.canvas.viewport()
        position = viewport.mapFrom(self, event.position())
        place = self.canvas.place_at(position) if viewport.rect().contains(position.toPoint()) else None
        event.acceptProposedAction()
        for mime_type, handler in self._drops.items():
            if data.hasFormat(mime_type) and place:
                self.attempt(handler, bytes(data.data(mime_type).data()).decode(), place)
        for url in data.urls():
            self.open_path(Path(url.toLocalFile()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.may_close():
            event.ignore()
            return
        self.closing.emit()
        self.document.history.blockSignals(True)  # it would report its own end to views that are gone
        self.hide()
        for worker in self.workers:
            worker.close()

    def _do_chore(self) -> None:
        if self.isVisible() and not self.busy and QApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self._chores.pop(0)()
        if self._chores:
            self._idle.start()

    def _dock(self, title: str, widget: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title, self)
        self._docks.append(dock)
        dock.setObjectName(title)
        dock.setWidget(widget)
        self.addDockWidget(area, dock)
        self.menus.place(dock.toggleViewAction(), "View", "panels")
        return dock

    @property
    def _folder(self) -> Path:
        return Path(str(self.preferences.store.value("folder", str(Path.home()))))

    def _chosen(self, name: str) -> Path | None:
        if not name:
            return None
        self.preferences.store.setValue("folder", str(Path(name).parent))
        return Path(name)

    def _ask_about_pins(self) -> bool:
        detail = "This change makes the whole cut again, so pinned seams cannot stay. Undo brings them back."
        return bool(self.ask("Drop your hand edits?", detail, "Drop edits"))


def _filter(suffixes: Sequence[str]) -> str:
    patterns = " ".join(f"*{spelling}" for suffix in suffixes for spelling in (suffix, suffix.upper()))
    return f"{', '.join(suffix[1:].upper() for suffix in suffixes)} ({patterns})"
