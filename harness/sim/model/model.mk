# Builds model.so in a folder that holds a copy of the sources, so that every path is a plain word.
# build.c gives ROWS, COLUMNS, DATAFLOW, BANKS, SIZES (the other parameters, as flags), TRACED,
# COVERED and PROBED (0 or 1), ENGINE (flags for an outside one), UNITS, OPTIMISE, SOURCES and
# RUNTIME, the start of the paths of the objects that all models share. Verilator's own makefile
# would need Python. An include that the copy lacks is found in original_rtl, a link to the RTL's own
# folder.
# --skip-identical makes Verilator list the files that it read.
MAKEFLAGS += --no-builtin-rules
HERE := harness/sim/model
INCLUDE := $(shell verilator --getenv VERILATOR_ROOT)/include

# sim/roll needs one caller for each function, and the same statements in each instance.
# MODDUP: of two modules with one name, Verilator would take the first, and miss an edit to the other.
VERILATOR_FLAGS := --cc --prefix Vweft --Mdir generated --top-module weft_sim_top \
    -Irtl -Ioriginal_rtl $(ENGINE) --skip-identical \
    -GRows=$(ROWS) -GColumns=$(COLUMNS) -GDataflow=$(DATAFLOW) -GBanks=$(BANKS) $(SIZES) \
    --assert --x-initial unique -O3 -fno-combine -fno-merge-cond-motion \
    --no-timing --timescale-override 1ns/1ns --no-decoration \
    --output-split 5000 --output-split-cfuncs 4000 \
    -Wno-fatal -Wno-lint -Wno-style -Werror-USERERROR -Werror-USERFATAL -Werror-MODDUP
VERILATE := verilator
RUNTIME_PARTS := verilated verilated_threads
ifeq ($(TRACED),1)
# Only newer Verilators heed the width, and would leave out the windows and other wide signals.
VERILATOR_FLAGS += --trace --trace-structs --no-trace-params --trace-max-width 1048576 \
    --trace-max-array 64
RUNTIME_PARTS += verilated_vcd_c
TRACE_OBJECTS := trace.o slow_trace.o
endif
ifeq ($(PROBED),1)
VERILATE := sh harness/sim/probes/fit.sh verilator
endif
ifeq ($(COVERED),1)
# Verilator would move a branch's count away from the assignments that decide the branch.
VERILATOR_FLAGS += --coverage-line --coverage-toggle -fno-split -fno-reorder
COVERED_FLAG := '-DWEFT_COVERED="$(basename $(notdir $(CURDIR)))"'
endif
RUNTIME_OBJECTS := $(RUNTIME_PARTS:%=$(RUNTIME)-%.o)

COMPILE := g++ -std=gnu++17 -c -pipe -w -fPIC -fvisibility=hidden -fcf-protection=none \
    -fno-stack-protector -I. -I'$(INCLUDE)' -I'$(INCLUDE)/vltstd' -include $(HERE)/hooks.h
COMPILE_MODEL := $(COMPILE) -Igenerated -DVM_TRACE=$(TRACED) -DWEFT_ROWS=$(ROWS) \
    -DWEFT_COLUMNS=$(COLUMNS) $(COVERED_FLAG)
# OPTIMISE may name these. The second runs a little slower, and compiles in three quarters the time.
FOR_SPEED := -O2 -fno-tree-pta
FOR_DEBUGGING := -O1 -ftree-slp-vectorize -fpeephole2 -fstrict-aliasing -fexpensive-optimizations \
    -fno-tree-pta
# The folder's name without its hash, which stays the same from edit to edit.
KIND := $(shell basename "$$PWD" | sed 's/-[^-]*$$//')
FAST_UNITS := $(addprefix fast,$(shell seq $(UNITS)))

model.so: $(FAST_UNITS:%=%.o) slow.o $(TRACE_OBJECTS) $(RUNTIME_OBJECTS)
	g++ -shared -pthread -Wl,--no-undefined $^ -latomic -o $@

.PHONY: verilated
verilated: generated $(RUNTIME_OBJECTS)

# A copy of the RTL whose counters the list's monitor does not fit still runs single jobs.
generated:
	$(VERILATE) $(VERILATOR_FLAGS) $(SOURCES) 2>first.log; status=$$?; \
	if grep -q '^%Error.*weft_list_monitor' first.log; then \
	    $(VERILATE) $(VERILATOR_FLAGS) $(filter-out %/weft_list_monitor.sv,$(SOURCES)); \
	else cat first.log >&2; exit $$status; fi
ifeq ($(COVERED),1)
	sh $(HERE)/fold_coverage.sh generated/*.cpp
endif

# Reading Verilator's headers takes longer than compiling a small file, so files are compiled in a
# few units. Those that run every cycle are dealt out by size, and the last unit takes the
# wrapper; the others need no optimisation. What writes traces stands apart, as few edits change it.
COMPILE_UNIT = sh $(HERE)/compile.sh $(basename $@) $(RUNTIME)-$(KIND) $(COMPILE_MODEL)

$(FAST_UNITS:%=%.o): fast%.o: generated
	{ ls -S generated/*.cpp | grep -Ev '__(Slow|Syms|Trace)' | sed -n '$*~$(UNITS)p'; \
	    $(if $(filter $(UNITS),$*),echo $(HERE)/model.cpp;) } | $(COMPILE_UNIT) $(OPTIMISE)

slow.o: generated
	ls generated/*.cpp | grep -E '__(Slow|Syms)' | grep -v __Trace | $(COMPILE_UNIT) -O0

trace.o: generated
	ls generated/*__Trace*.cpp | grep -v __Slow | $(COMPILE_UNIT) $(OPTIMISE)

slow_trace.o: generated
	ls generated/*__Trace*.cpp | grep __Slow | $(COMPILE_UNIT) -O0

# Another model's build may be making the same object.
$(RUNTIME)-%.o:
	{ flock 9 && test -f $@ || { $(COMPILE) -O1 '$(INCLUDE)/$*.cpp' -o $*.o && mv $*.o $@; }; } 9>$@.lock
