# The units that all dataflows share get the narrowest bus here.
COVER_BUILD_ws := $(COVER_BUILD) --bus-width 32
