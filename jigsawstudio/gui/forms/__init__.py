"""Fields for typed values, and forms that are built from settings structs."""
