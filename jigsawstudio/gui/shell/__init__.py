"""The frame of the window: menus, sections, bars and preferences."""
