// What start.S and firmware.ld give the firmware. soc.sv has the same addresses.
#ifndef SOC_BOARD_H
#define SOC_BOARD_H

#include <stdint.h>

extern volatile uint32_t board_weft[], board_uart;

extern const uint8_t program_start[], program_end[], image_start[], image_end[];
extern uint8_t arena_start[], arena_end[];

void board_wait_for_interrupt(void);

#endif
