// Generated from rtl/registers.toml by `make registers`. Do not edit.
// The cycles that each pipeline of the hardware takes.
// clang-format off
#ifndef WEFT_JOB_LATENCIES_H
#define WEFT_JOB_LATENCIES_H

enum {
    WEFT_CLEARING_CYCLES = 3, // The core's clock runs on for these after a job, a reset or a write to a register
    WEFT_DESCRIPTOR_TAKE_CYCLES = 1, // A list: from the take of a descriptor until the registers hold it
    WEFT_JOB_GAP_CYCLES = 4, // A list: from that take to the job's first cycle
    WEFT_RAM_QUEUE_CYCLES = 2, // A queue in a RAM: from an item's entry to its head
    WEFT_GEOMETRY_CYCLES = 39, // The block walker: from one block of a conv to the next
    WEFT_ATTENTION_STEP_CYCLES = 4, // The attention walker: from one step to the next
    WEFT_BOX_SETUP_CYCLES = 4, // The box walker: before a box's first run
    WEFT_DECODER_CYCLES = 1, // From a piece's decoding to its mask and values
    WEFT_EXPANDER_CYCLES = 1, // From there to the write of its line
    WEFT_BUFFER_WRITE_CYCLES = 1, // From that write until the word can be read
    WEFT_BUFFER_READ_CYCLES = 2, // An operand buffer: from the end of a fetch to its words
    WEFT_FILL_CYCLES = 3, // From a piece's decoding until it can be read
    WEFT_MAC_CYCLES = 1, // From the clock edge that takes two operands to their product or sum
    WEFT_DRAIN_CYCLES = 1, // From the drain's step to the sums
    WEFT_MERGE_CYCLES = 1, // From those to their totals, with the bias and the partial sums
    WEFT_REQUANTISER_CYCLES = 2, // From those to the results
    WEFT_OUTPUT_BUFFER_CYCLES = 2, // From a strip's last result to the packer
    WEFT_ENCODER_OFFER_CYCLES = 2, // From a beat that the packer has completed to the encoder
    WEFT_TABLE_START_CYCLES = 4, // Before the finisher asks for its table, so that a list's next descriptor goes first
    WEFT_FINISHER_QUEUE_CYCLES = 2, // From a beat that the packer has completed to the finisher's first step
    WEFT_FINISHER_CYCLES = 4, // From its last step until it is complete again
    WEFT_WRITE_QUEUE_CYCLES = 1, // From a complete beat or burst to the head of the write port's queue
    WEFT_RESULT_CYCLES = 4, // From the drain's step to the results
    WEFT_STRIP_CYCLES = 6, // From a strip's last step to the packer
    WEFT_SCORE_WRITE_CYCLES = 2, // From a strip's last drained score until softmax can start on it
    WEFT_SCORE_CYCLES = 3, // The same from the drain's step
    WEFT_SOFTMAX_QUERY_CYCLES = 8, // Softmax: from one query of a job to the next
    WEFT_SOFTMAX_TAIL_CYCLES = 15, // What a softmax job takes besides
    WEFT_SOFTMAX_PROBABILITY_CYCLES = 21, // From a softmax job's start to its first query's probabilities
    WEFT_WRITE_BACK_CYCLES = 3, // From the drain's step until its partial sums can be read
    WEFT_SKIP_AHEAD_LAG = 2, // The feeder: slices that enter before one's look-ahead takes effect
    WEFT_OS_QUEUE_CYCLES = 1, // `os`: from a buffer's words to the window queues' outputs
    WEFT_OS_SELECT_CYCLES = 0, // `os`: registers between a PE's operand selection and its MAC
    WEFT_OS_WINDOW_CYCLES = 3, // `os`: from the end of a fetch to the PEs
    WEFT_WS_SPLIT_CYCLES = 2, // `ws`: from a part's cut until it can be dealt
    WEFT_WS_TURN_CYCLES = 2, // `ws`: from the stepper to the PEs
    WEFT_WS_ADD_CYCLES = 1, // `ws`: from a column's products to its accumulator
    WEFT_WS_SUM_CYCLES = 2, // `ws`: from a turn to its accumulator
    WEFT_CARTESIAN_PATCH_CYCLES = 2, // `cartesian`: from the end of a gather to its first step
    WEFT_CARTESIAN_ELEMENT_CYCLES = 3, // `cartesian`: from a step's issue to its elements
    WEFT_CARTESIAN_QUEUE_CYCLES = 1, // `cartesian`: from those to the head of a PE's queue
    WEFT_CARTESIAN_ADD_CYCLES = 1, // `cartesian`: from a product to its accumulator
    WEFT_CARTESIAN_UNLOAD_CYCLES = 2, // `cartesian`: from the unloader's read of a bank to the sum
    WEFT_CARTESIAN_STEP_CYCLES = 4, // `cartesian`: from a step's issue to the PEs
    WEFT_CARTESIAN_SUM_CYCLES = 2, // `cartesian`: from a grant to its accumulator
    WEFT_LOCKSTEP_STEP_CYCLES = 1, // `lockstep`: from a step's issue to the PEs
};

#endif
