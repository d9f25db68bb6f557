# limits-sums would take it millions of cycles.
COVER_FILES_cartesian := limits limits-blocks limits-cartesian
