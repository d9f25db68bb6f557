# Runs of a workload: as a table, as a page, and as waveforms.
.PHONY: sim report waves

WORKLOAD ?= tests/workloads/suite.yaml
WAVE_FLAG = $(if $(filter-out 0,$(WAVES)),--wave waves/$(basename $(notdir $(firstword $(WORKLOAD)))).vcd)

sim: $(WEFT) ## Co-simulate the built-in suite [WORKLOAD=file] [ARGS='--mode gate'] [WAVES=1]
	@$(if $(WAVE_FLAG),mkdir -p waves)
	$(WEFT) run $(WORKLOAD) $(WAVE_FLAG) $(ARGS)

REPORT_JSON = $(or $(JSON),$(BUILD)/report.json)
HTML ?= $(BUILD)/report.html

# A run that mismatches still gets its page, and then fails the target.
report: $(WEFT) ## Draw a run as build/report.html [WORKLOAD=file] [ARGS=flags] [VARY=mode=gate,skip] [JSON=file]
	@status=0; \
	$(if $(JSON),,rm -f $(REPORT_JSON); \
	    $(WEFT) $(if $(VARY),sweep $(addprefix --vary ,$(VARY)),run) $(WORKLOAD) $(ARGS) \
	        --json $(REPORT_JSON) || status=$$?; [ -f $(REPORT_JSON) ] || exit $$status;) \
	$(WEFT) report $(call quote,$(REPORT_JSON)) --html $(call quote,$(HTML)) && \
	    echo Open $(call quote,$(HTML)) in a browser. && exit $$status

waves: $(WEFT) ## Trace a small layer in each mode, to waves/MODE.fst [ARGS=flags]
	@for mode in dense gate skip; do \
	    $(WEFT) run tests/workloads/waves.yaml --mode $$mode --wave waves/$$mode.fst $(ARGS) \
	        >$(BUILD)/waves.txt || { cat $(BUILD)/waves.txt; exit 1; }; \
	    [ $$mode != dense ] || head -n 2 $(BUILD)/waves.txt; \
	    sed -n 3p $(BUILD)/waves.txt; \
	done
	@echo; echo 'Open a trace with one of these; waves/README.md explains the signals.'
	@printf '  gtkwave waves/%s.fst waves/gating.gtkw --script waves/focus.tcl\n' dense gate skip
