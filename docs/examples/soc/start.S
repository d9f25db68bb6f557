// The core starts here. PROGRAM and IMAGE name the two files that the firmware holds.
    .section .text.start
    .globl start
start:
    la sp, stack_top
    la t0, zeros_start
    la t1, zeros_end
1:  bgeu t0, t1, 2f
    sw zero, 0(t0)
    addi t0, t0, 4
    j 1b
2:  call main
    la t0, board_exit
    sw a0, 0(t0)
3:  j 3b

// PicoRV32's `waitirq`. Interrupts stay masked, so it only wakes, and needs no handler.
    .text
    .globl board_wait_for_interrupt
board_wait_for_interrupt:
    .insn r CUSTOM_0, 4, 4, zero, zero, zero
    ret

    .section .rodata
    .globl program_start, program_end, image_start, image_end
    .balign 1024
program_start:
    .incbin PROGRAM
program_end:
image_start:
    .incbin IMAGE
image_end:
