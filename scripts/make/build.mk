# The golden library, the harness library and the command.
CFLAGS ?= -O2 -g
WARNINGS ?= -Wall -Wextra -Werror
GOLDEN_FLAGS := -std=c11 $(WARNINGS) -I.
SOURCE_DIR := $(CURDIR)
CACHE_DIR := $(abspath $(BUILD))/models
HOSTED_FLAGS := $(GOLDEN_FLAGS) -D_GNU_SOURCE -DWEFT_SOURCE_DIR='"$(SOURCE_DIR)"' \
                -DWEFT_CACHE_DIR='"$(CACHE_DIR)"' -DWEFT_PROGRAM='"$(abspath $(WEFT))"'
# At -O2, GCC would leave scalar any loop whose length it does not know.
flags_for = $(if $(filter golden/%,$(1)),$(GOLDEN_FLAGS) -ftree-vectorize,$(HOSTED_FLAGS)) \
            $(if $(filter harness/sim/cache.c,$(1)),$(ROLL_DIGEST))
# A cached model depends on the code that rolled it.
ROLL_SOURCES := $(sort $(wildcard harness/sim/roll/*))
ROLL_DIGEST = -DWEFT_ROLL_DIGEST='"$(firstword $(shell cat $(ROLL_SOURCES) | cksum))"'
LIBRARIES := -lyaml -ljansson -lzip -lz -lcsv -lexpat -ldl -lm

# SKIP holds patterns of sources to leave out, such as 'harness/sim/%', while they don't compile.
sources = $(filter-out $(SKIP),$(sort $(wildcard $(1)/*.c $(1)/*/*.c $(1)/*/*/*.c)))
objects = $(patsubst %.c,$(BUILD)/objects/%.o,$(1))

MAIN_SOURCE := harness/cli/main.c
GOLDEN_SOURCES := $(call sources,golden)
HARNESS_SOURCES := $(filter-out $(MAIN_SOURCE),$(call sources,harness))
GOLDEN_LIBRARY := $(BUILD)/libweft_golden.a
HARNESS_LIBRARY := $(BUILD)/libweft_harness.a

.PHONY: golden FORCE
golden: $(GOLDEN_LIBRARY) ## Build only the golden model, build/libweft_golden.a

# These files change only when their text does, so new flags or a removed source cause a rebuild.
quote = '$(subst ','\'',$(1))'
record = mkdir -p $(@D) && echo $(call quote,$(1)) | cmp -s - $@ || echo $(call quote,$(1)) >$@
$(BUILD)/flags.txt: FORCE | $(AFTER_DEPS)
	@$(call record,$(CC) $(HOSTED_FLAGS) $(CPPFLAGS) $(CFLAGS) $(LDFLAGS))
$(BUILD)/sources.txt: FORCE
	@$(call record,$(GOLDEN_SOURCES) $(HARNESS_SOURCES) $(TEST_HELPERS))

$(BUILD)/objects/%.o: %.c $(BUILD)/flags.txt
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(call flags_for,$<) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

$(call objects,harness/sim/cache.c): $(ROLL_SOURCES)

# Appends, because `ar r` would keep only one of two objects with the same file name.
$(BUILD)/%.a: $(BUILD)/sources.txt | $(AFTER_DEPS)
	@mkdir -p $(@D) && rm -f $@
	@$(AR) qcs $@ $(filter %.o,$^)

$(GOLDEN_LIBRARY): $(call objects,$(GOLDEN_SOURCES))
$(HARNESS_LIBRARY): $(call objects,$(HARNESS_SOURCES))

# An outside engine's rules may call any function of the golden model.
$(WEFT): $(call objects,$(MAIN_SOURCE)) $(HARNESS_LIBRARY) $(GOLDEN_LIBRARY)
	@echo "LD $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) $(filter-out $(GOLDEN_LIBRARY),$^) -rdynamic \
	    -Wl,--whole-archive $(GOLDEN_LIBRARY) -Wl,--no-whole-archive $(LIBRARIES) -o $@

-include $(wildcard $(BUILD)/objects/*/*.d $(BUILD)/objects/*/*/*.d $(BUILD)/objects/*/*/*/*.d)
