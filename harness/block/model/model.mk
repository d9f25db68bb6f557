# Builds a block's model.so from generated/, which Verilator has written. `model` is a link to this
# folder, and RUNTIME the path of the object that all blocks share.
# A block is small, so most of the time goes to Verilator's headers and its runtime. Hence one unit
# for each, side by side, and no optimisation for the runtime, which hardly runs.
MAKEFLAGS += --no-builtin-rules
INCLUDE := $(shell verilator --getenv VERILATOR_ROOT)/include
COMPILE := g++ -std=gnu++17 -c -pipe -w -fPIC -fvisibility=hidden -fcf-protection=none \
    -fno-stack-protector -I'$(INCLUDE)' -I'$(INCLUDE)/vltstd' -include model/hooks.h

model.so: $(RUNTIME) design.o
	g++ -shared -pthread -Wl,--no-undefined $^ -latomic -o $@

design.o:
	ls generated/*.cpp model/model.cpp | sed 's/.*/#include "&"/' >design.cpp
	$(COMPILE) -Og -Igenerated design.cpp -o $@

# Another block's build may be making the same object.
$(RUNTIME):
	{ flock 9 && test -f $@ || { $(COMPILE) -O0 model/runtime.cpp -o runtime.o && mv runtime.o $@; }; } 9>$@.lock
