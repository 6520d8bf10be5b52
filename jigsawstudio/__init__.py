"""Design jigsaw puzzles and export them for laser cutters and CNC routers."""
