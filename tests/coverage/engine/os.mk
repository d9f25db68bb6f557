# It alone runs attention.
COVER_CASES_os := 200
COVER_FILES_os := $(COVER_FILES) limits-attention
