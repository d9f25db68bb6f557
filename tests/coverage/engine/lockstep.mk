# The units that all dataflows share get the widest bus here.
COVER_BUILD_lockstep := $(COVER_BUILD) --bus-width 512
# It skips no zeros, so the other files would take it millions of cycles.
COVER_FILES_lockstep := limits-blocks
