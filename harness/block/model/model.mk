# Builds a block's model.so from generated/, which Verilator has written. `model` is a link to this
# folder, and RUNTIME the start of the paths of the objects that all blocks share.
# A block is small, so most of the time goes to Verilator's headers and its runtime. Hence one unit
# for the design, the older standard's shorter headers, no garbage collection in the compiler, and
# no optimisation for the runtime, which hardly runs. Its two halves compile side by side.
MAKEFLAGS += --no-builtin-rules
INCLUDE := $(shell verilator --getenv VERILATOR_ROOT)/include
COMPILE := g++ -std=gnu++14 -c -pipe -w -fPIC -fvisibility=hidden -fcf-protection=none \
    -fno-stack-protector --param ggc-min-heapsize=500000 \
    -I'$(INCLUDE)' -I'$(INCLUDE)/vltstd' -include model/hooks.h
source_of = $(if $(filter runtime,$(1)),model/runtime.cpp,'$(INCLUDE)/$(1).cpp')

model.so: $(RUNTIME)-verilated.o $(RUNTIME)-runtime.o design.o
	g++ -shared -pthread -Wl,--no-undefined $^ -latomic -o $@

design.o:
	ls generated/*.cpp model/model.cpp | sed 's/.*/#include "&"/' >design.cpp
	$(COMPILE) -Og -Igenerated design.cpp -o $@

# Another block's build may be making the same object.
$(RUNTIME)-%.o:
	{ flock 9 && test -f $@ || { $(COMPILE) -O0 $(call source_of,$*) -o $*.o && mv $*.o $@; }; } 9>$@.lock
