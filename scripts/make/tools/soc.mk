# A RISC-V system that runs a network on Weft; docs/firmware.md explains it.
SOC := docs/examples/soc
SOC_ARRAY = $(or $(ARRAY),8x8)
SOC_BUILD = $(BUILD)/soc/$(SOC_ARRAY)
SOC_MODEL = $(DATA)/data/models/person_detect.tflite
SOC_SAMPLE = $(DATA)/data/models/person.bmp
SOC_IMAGE = $(or $(IMAGE),$(SOC_SAMPLE))
SOC_UART_BIT_CYCLES := 4
SOC_FIRMWARE := $(SOC)/start.S $(SOC)/firmware.c $(wildcard harness/firmware/*.c) golden/kernels/host_softmax.c
CROSS := riscv64-unknown-elf

.PHONY: soc soc-inputs

soc: soc-inputs $(SOC_BUILD)/firmware.hex $(SOC_BUILD)/Vsoc ## Classify a picture on a RISC-V system with Weft; needs DATA=folder [IMAGE=file.bmp] [ARRAY=8x8]
	$(SOC_BUILD)/Vsoc +firmware=$(SOC_BUILD)/firmware.hex

soc-inputs:
	@for file in $(call quote,$(SOC_MODEL)) $(call quote,$(SOC_SAMPLE)); do test -f "$$file" || \
	    { echo "There is no $$file: DATA must name a folder that holds data/models" >&2; exit 2; }; done
	@test -f $(call quote,$(SOC_IMAGE)) || { echo "IMAGE: there is no" $(call quote,$(SOC_IMAGE)) >&2; exit 2; }

# The importer needs a typical input. The sample ends with its pixels, from the bottom row up.
$(SOC_BUILD)/person.weft: $(WEFT) $(BUILD)/weft-import | soc-inputs
	@mkdir -p $(@D)
	@$(BUILD)/venv/import/bin/python -c 'import numpy, sys; \
	    numpy.save(sys.argv[2], numpy.fromfile(sys.argv[1], "int8")[-96 * 96:].reshape(96, 96, 1)[::-1])' \
	    $(call quote,$(SOC_SAMPLE)) $(@D)/sample.npy
	$(BUILD)/weft-import $(call quote,$(SOC_MODEL)) --input $(@D)/sample.npy --out $(@D)/network
	$(WEFT) compile $(@D)/network/network.yaml --array $(SOC_ARRAY) --out $@

# No libc is linked; libgcc has the 64-bit division with which the example prints.
$(SOC_BUILD)/firmware.hex: $(SOC_BUILD)/person.weft FORCE
	@scripts/install_packages.sh gcc-$(CROSS)
	@cat $(call quote,$(SOC_IMAGE)) >$(@D)/image.bmp
	$(CROSS)-gcc -march=rv32im -mabi=ilp32 -O2 -ffreestanding -nostdlib $(GOLDEN_FLAGS) \
	    -DPROGRAM='"$<"' -DIMAGE='"$(@D)/image.bmp"' -T $(SOC)/firmware.ld -Wl,--no-warn-rwx-segments \
	    $(SOC_FIRMWARE) -lgcc -o $(@:.hex=.elf)
	$(CROSS)-objcopy -O verilog $(@:.hex=.elf) $@

$(SOC_BUILD)/Vsoc: $(wildcard $(SOC)/soc* $(SOC)/*.cpp rtl/*.sv rtl/*/*.sv* rtl/*/*/*.sv*) \
        $(BUILD)/venv/picorv32/ready | soc-inputs
	@echo "Building the $(SOC_ARRAY) system"
	@mkdir -p $(@D)
	@core=$$($(BUILD)/venv/picorv32/bin/python -c \
	    'import pythondata_cpu_picorv32 as core; print(core.data_location)') && \
	verilator --cc --exe --build -Wall --assert -O3 --no-timing --timescale 1ns/1ns --top-module soc \
	    $(join -GRows= -GColumns=,$(subst x, ,$(SOC_ARRAY))) -GUartBitCycles=$(SOC_UART_BIT_CYCLES) \
	    -CFLAGS -DUART_BIT_CYCLES=$(SOC_UART_BIT_CYCLES) -MAKEFLAGS 'OPT_FAST=-O1 VM_PARALLEL_BUILDS=0' \
	    $(SOC)/soc.vlt -F rtl/weft.f $(wildcard $(SOC)/*.sv) "$$core/picorv32.v" $(abspath $(SOC)/bench.cpp) \
	    --Mdir $(@D)/verilated -o ../Vsoc >$(@D)/verilator.log
