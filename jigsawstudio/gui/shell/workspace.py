"""The places in the window that features fill."""

from functools import partial

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QAction, QActionGroup
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStackedWidget, QWidget

from jigsawstudio.gui.canvas.tool import Tool
from jigsawstudio.gui.canvas.view import Canvas
from jigsawstudio.gui.services.actions import Action, Actions
from jigsawstudio.gui.services.units import Units
from jigsawstudio.gui.shell.accordion import Accordion, Section
from jigsawstudio.gui.shell.canvas_area import CanvasArea
from jigsawstudio.gui.shell.top_bar import TopBar
from jigsawstudio.gui.widgets.controls import column, label, primary_button, row, tool_button


class Workspace(QObject):
    launched = Signal()
    """The window is on screen for the first time."""
    close_requested = Signal(object)
    """Carries the QCloseEvent. Whoever ignores it keeps the window open."""
    closing = Signal()
    """The last moment at which tasks can be submitted."""
    closed = Signal()
    """Every task has ended."""

    def __init__(self, window: QMainWindow, canvas: Canvas, units: Units, actions: Actions) -> None:
        super().__init__(window)
        self._window, self._canvas, self._actions = window, canvas, actions
        self.canvas_area, self.accordion = CanvasArea(canvas, units), Accordion()
        self.pages = QStackedWidget()
        self.pages.addWidget(self.canvas_area)
        window.setCentralWidget(self.pages)
        self._top = TopBar()
        self.top_bar = self._top.line
        window.addToolBar(self._top)
        self._docks: list[QDockWidget] = []
        self._hidden_for_page: list[QWidget] = []
        self.add_panel("design", "Design", self.accordion, Qt.DockWidgetArea.LeftDockWidgetArea)
        self.tools: dict[str, Tool] = {}
        self._tool_actions = QActionGroup(self)
        self.add_tool(canvas.pan_tool, default=True)
        canvas.tool_changed.connect(self._check_active_tool)
        self._check_active_tool()

    @property
    def in_studio(self) -> bool:
        return self.pages.currentWidget() is self.canvas_area

    def add_section(self, id: str, title: str, widget: QWidget) -> Section:
        """Put the widget at the end of a section on the left, which is made if its id is new."""
        section = self.accordion.sections.get(id) or self.accordion.add(id, title)
        section.add(widget)
        return section

    def open_section(self, id: str) -> None:
        self.accordion.open(id)

    def add_primary_button(self, action: QAction, icon: str) -> None:
        self._top.corner.addWidget(primary_button(action, icon))

    def add_tool(self, tool: Tool, default: bool = False) -> None:
        """Give the tool its button, and an action with the id `tool-<name>`."""
        self.tools[tool.name] = tool
        entry = Action(
            f"tool-{tool.name}",
            "tools",
            tool.title,
            lambda _: self._canvas.set_tool(tool),
            tool.shortcut,
            tool.icon,
            group="tools",
            checkable=True,
        )
        action = self._tool_actions.addAction(self._actions.add(entry))
        if tool.has_button:
            self.canvas_area.add_tool(action, first=default)
        else:
            action.toggled.connect(partial(self.canvas_area.show_tool, action))
        if default:
            self._canvas.set_default_tool(tool)

    def add_view_control(self, widget: QWidget) -> None:
        self.canvas_area.view_controls.insertWidget(0, widget)

    def add_bar(self, widget: QWidget) -> None:
        """A bar along the bottom of the canvas. Its owner shows and hides it."""
        self.canvas_area.add_bar(widget)

    def add_status(self, widget: QWidget) -> None:
        self._window.statusBar().addPermanentWidget(widget)

    def add_panel(self, id: str, title: str, widget: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        """A dock with no title bar, which stays in its place."""
        dock = self._make_dock(id, title, widget, area)
        dock.setTitleBarWidget(column())
        return dock

    def add_dock(self, id: str, title: str, widget: QWidget) -> QDockWidget:
        """A dock that the user can close and move. It starts hidden, in a tab beside the panel on the right."""
        area = Qt.DockWidgetArea.RightDockWidgetArea
        beside = [dock for dock in self._docks if self._window.dockWidgetArea(dock) == area]
        dock = self._make_dock(id, title, widget, area)
        if beside:
            self._window.tabifyDockWidget(beside[0], dock)
        bar = row(label(title, "title"), None, tool_button("close", "Close", dock.close))
        bar.setContentsMargins(10, 5, 6, 0)
        dock.setTitleBarWidget(bar)
        dock.hide()
        dock.toggleViewAction().triggered.connect(dock.raise_)
        return dock

    def show_page(self, page: QWidget | None) -> None:
        """Fill the window with `page`, or go back to the studio."""
        if page is None:
            for widget in self._hidden_for_page:
                widget.show()
            self._hidden_for_page = []
        elif self.in_studio:
            self._canvas.abort_drag()
            around = (self._top, self._window.statusBar(), self._window.menuBar(), *self._docks)
            self._hidden_for_page = [widget for widget in around if not widget.isHidden()]
            for widget in self._hidden_for_page:
                widget.hide()
        if page is not None and self.pages.indexOf(page) < 0:
            self.pages.addWidget(page)
        self.pages.setCurrentWidget(page or self.canvas_area)
        (page or self._canvas).setFocus()

    def show_title(self, name: str, modified: bool) -> None:
        self._window.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – Jigsaw Studio")
        self._window.setWindowModified(modified)

    def request_close(self) -> None:
        self._window.close()

    def _check_active_tool(self) -> None:
        self._actions[f"tool-{self._canvas.tool.name}"].setChecked(True)

    def _make_dock(self, id: str, title: str, widget: QWidget, area: Qt.DockWidgetArea) -> QDockWidget:
        dock = QDockWidget(title, self._window)
        self._docks.append(dock)
        dock.setObjectName(id)
        dock.setWidget(widget)
        self._window.addDockWidget(area, dock)
        self._actions.place(dock.toggleViewAction(), "view", "panels")
        return dock
