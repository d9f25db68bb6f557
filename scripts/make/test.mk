# Each tests/FOLDER/test_NAME.c is a program of its own, named FOLDER/NAME.
# They start in this order, the slowest first.
TEST_FOLDERS := e2e harness golden
TEST_SOURCES := $(filter-out $(SKIP),$(foreach folder,$(TEST_FOLDERS),$(sort $(wildcard tests/$(folder)/test_*.c))))
TEST_HELPERS := $(filter-out $(TEST_SOURCES),$(call sources,tests))
CHECK_LIBRARIES := -lcheck_pic -lsubunit -lrt -pthread

SLOWEST := tests/harness/test_timing.c
ALL_SUITES := $(subst /test_,/,$(patsubst tests/%.c,%,$(filter $(SLOWEST),$(TEST_SOURCES)) \
                                                      $(filter-out $(SLOWEST),$(TEST_SOURCES))))
SUITES := $(if $(SUITE),$(filter $(SUITE) $(addsuffix /%,$(SUITE)),$(ALL_SUITES)),$(ALL_SUITES))
UNKNOWN_SUITES := $(filter-out $(TEST_FOLDERS) $(ALL_SUITES),$(SUITE))
ifneq ($(and $(filter test,$(MAKECMDGOALS)),$(UNKNOWN_SUITES)),)
$(error no suite matches '$(UNKNOWN_SUITES)'; there are: $(ALL_SUITES))
endif

helper_objects = $(call objects,$(filter tests/$(1)/%,$(TEST_HELPERS)))

# $(1) is the folder; $(2) the libraries that its tests may use.
define test_folder
$(BUILD)/tests/$(1).a: $(call helper_objects,$(1))
$(addprefix $(BUILD)/tests/,$(filter $(1)/%,$(ALL_SUITES))): $(BUILD)/tests/$(1)/%: \
        $(BUILD)/objects/tests/$(1)/test_%.o $(call helper_objects,support) $(BUILD)/tests/$(1).a $(2)
	@mkdir -p $$(@D)
	@$$(CC) $$(CFLAGS) $$(LDFLAGS) $$^ $$(CHECK_LIBRARIES) $$(LIBRARIES) $$(TEST_LDFLAGS) -o $$@
endef
$(eval $(call test_folder,golden,$(GOLDEN_LIBRARY)))
$(eval $(call test_folder,harness,$(HARNESS_LIBRARY) $(GOLDEN_LIBRARY)))
$(eval $(call test_folder,e2e,$(HARNESS_LIBRARY) $(GOLDEN_LIBRARY)))

.PHONY: test
test: $(addprefix $(BUILD)/tests/,$(SUITES)) $(if $(filter e2e/%,$(SUITES)),$(WEFT)) ## Run the tests [DATA=folder] [SUITE='golden e2e/waves']
	@$(if $(DATA),DATA=$(call quote,$(DATA))) scripts/run_tests.sh $(addprefix $(BUILD)/tests/,$(SUITES))
