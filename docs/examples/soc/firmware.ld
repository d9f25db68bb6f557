/* All lies in the one RAM. What the firmware and its stack leave of that is the arena. */
MEMORY { ram : ORIGIN = 0, LENGTH = 1M }
ENTRY(start)

board_weft = 0x40000000;
board_uart = 0x80000000;
board_exit = 0x80000004;

SECTIONS {
    .text : { *(.text.start) *(.text*) } >ram
    .rodata : { *(.rodata* .srodata*) } >ram
    .data : { *(.data* .sdata*) } >ram
    .bss : ALIGN(4) { zeros_start = .; *(.bss* .sbss*) . = ALIGN(4); zeros_end = .; } >ram
    .stack (NOLOAD) : ALIGN(16) { . += 16K; stack_top = .; } >ram
    arena_start = ALIGN(1024);
    arena_end = ORIGIN(ram) + LENGTH(ram);
}
