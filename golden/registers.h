// Generated from rtl/registers.toml by `make registers`. Do not edit.
// clang-format off
#ifndef WEFT_REGISTERS_H
#define WEFT_REGISTERS_H

#include <stdint.h>

enum {
    WEFT_DESCRIPTOR_VERSION = 2, // What the register `version` reads
    WEFT_DESCRIPTOR_BYTES = 256, // From one descriptor of a list to the next
    WEFT_BASE_ALIGNMENT = 1024, // A list's two bases are multiples of this, so they move no burst's bounds
    WEFT_WINDOW = 32, // The coordinates of a slot of a buffer, and of a slice; the default `IntersectWindow`
    WEFT_WINDOW_DEPTH = 8, // The default `IntersectDepth`: windows that a PE may run ahead of the slowest
    WEFT_MIN_WINDOW = 4, // The least `IntersectWindow`
    WEFT_MAX_WINDOW = 128, // The greatest `IntersectWindow`
    WEFT_BUS_BYTES = 16, // The default `BusBytes`: bytes in an AXI beat
    WEFT_MIN_BUS_BYTES = 4, // The least `BusBytes`
    WEFT_MAX_BUS_BYTES = 64, // The greatest `BusBytes`
    WEFT_BURST_BEATS = 16, // A burst never crosses a multiple of this many beats
    WEFT_BUFFER_BYTES = 32768, // The default `BufferBytes`: bytes in one half of the input buffer, and of the weight buffer
    WEFT_MIN_BUFFER_BYTES = 4096, // The least `BufferBytes`
    WEFT_MAX_BUFFER_BYTES = 65536, // The greatest `BufferBytes`
    WEFT_MAX_BOX_BYTES = 64512, // No box ends later: coordinates have 16 bits, and a run is decoded with up to a segment on each side
    WEFT_MAX_LINE_BYTES = 128, // The loader writes an operand in lines of 4 beats, but at least a slice and at most this
    WEFT_SHORT_LINE_BYTES = 16, // It writes constants, masks and scores in lines of this many bytes
    WEFT_BLOCK_FILTERS = 128, // Filters whose constants one half of the constant buffer holds
    WEFT_STRIP_BYTES = 256, // Result bytes for one pixel in the output buffer; a strip with more than half of them takes both halves
    WEFT_CHUNK = 128, // Coordinates behind one pointer of the bitmask format
    WEFT_SEGMENT = 512, // Coordinates behind one pointer of the csr and rle formats
    WEFT_ENTRIES = 6, // Entries in a group of the rle format
    WEFT_BLOCK_QUEUE = 4, // Blocks that the block walker may run ahead of any consumer
    WEFT_RUN_QUEUE = 8, // Runs in each of the loader's two queues; twice as many on a bus of 512 bits
    WEFT_READ_QUEUE = 64, // Beats requested and not yet decoded
    WEFT_DECODE_RING = 4, // Beats that the decoder sees at once, at the least
    WEFT_DECODE_BYTES = 64, // Bytes that the decoder sees at once, at the least
    WEFT_WRITE_QUEUE = 16, // Beats opened and not yet sent
    WEFT_WRITE_BURST_BEATS = 8, // A write burst never crosses a multiple of this many beats, so one is gathered while another is sent
    WEFT_ENCODER_QUEUE = 4, // Beats opened and not yet taken by the encoder
    WEFT_FINISHER_QUEUE = 4, // Beats opened and not yet finished, at the least
    WEFT_FINISHER_BYTES = 64, // Their bytes, at the least
    WEFT_FINISHER_LANES = 2, // Results in a step of the finisher
    WEFT_TABLE_ENTRIES = 256, // Bytes in the finisher's table
    WEFT_WRITE_BURSTS = 32, // Write bursts that may await their response
    WEFT_BLOCK_STRIPS = 8, // Strips of queries in a block of attention
    WEFT_FACTOR_STRIPS = 4, // Strips whose factors softmax keeps for the drain
    WEFT_SKIP_AHEAD_SLICES = 31, // Slices after the one being fetched that the feeder can tell to be empty
    WEFT_WS_SLICES = 5, // `ws`: slices of 32 coordinates in a window
    WEFT_WS_STRIPS = 4, // `ws`: strips in a band, and so the cycles for which a weight stays
    WEFT_WS_FILTERS = 32, // `ws`: filters in a block
    WEFT_ACCUMULATORS = 2048, // `cartesian`: sums that the banks hold together
    WEFT_MAX_BANKS = 1024, // `cartesian`: the most accumulator banks of a build
    WEFT_PATCH_FETCHES = 16, // `cartesian`: fetches in a patch
    WEFT_PATCH_CHANNELS = 8, // `cartesian`: channels in a patch
    WEFT_STEP_DEPTH = 8, // `cartesian`: steps that may be issued and not finished
};

typedef enum {
    WEFT_OP_CONV,
    WEFT_OP_ATTENTION,
    WEFT_OP_COUNT,
} weft_op;

#define WEFT_OP_NAMES(X) \
    X("conv") \
    X("attention")

typedef enum {
    WEFT_DATAFLOW_OS,
    WEFT_DATAFLOW_WS,
    WEFT_DATAFLOW_CARTESIAN,
    WEFT_DATAFLOW_LOCKSTEP,
    WEFT_DATAFLOW_COUNT,
} weft_dataflow;

#define WEFT_DATAFLOW_NAMES(X) \
    X("os") \
    X("ws") \
    X("cartesian") \
    X("lockstep")

typedef enum {
    WEFT_MASK_NONE,
    WEFT_MASK_CAUSAL,
    WEFT_MASK_TENSOR,
    WEFT_MASK_COUNT,
} weft_mask;

#define WEFT_MASK_NAMES(X) \
    X("none") \
    X("causal") \
    X("tensor")

typedef enum {
    WEFT_MODE_DENSE,
    WEFT_MODE_GATE,
    WEFT_MODE_SKIP,
    WEFT_MODE_COUNT,
} weft_mode;

#define WEFT_MODE_NAMES(X) \
    X("dense") \
    X("gate") \
    X("skip")

typedef enum {
    WEFT_FORMAT_DENSE,
    WEFT_FORMAT_BITMASK,
    WEFT_FORMAT_CSR,
    WEFT_FORMAT_RLE,
    WEFT_FORMAT_TWO_OF_FOUR,
    WEFT_FORMAT_COUNT,
} weft_format;

#define WEFT_FORMAT_NAMES(X) \
    X("dense") \
    X("bitmask") \
    X("csr") \
    X("rle") \
    X("2:4")

typedef enum {
    WEFT_SPLIT_EQUAL,
    WEFT_SPLIT_UNIFORM,
    WEFT_SPLIT_COUNT,
} weft_split;

#define WEFT_SPLIT_NAMES(X) \
    X("equal") \
    X("uniform")

typedef enum {
    WEFT_REDUCER_SUM,
    WEFT_REDUCER_MAX,
    WEFT_REDUCER_COUNT,
} weft_reducer;

#define WEFT_REDUCER_NAMES(X) \
    X("sum") \
    X("max")

typedef enum {
    WEFT_OUTCOME_OK,
    WEFT_OUTCOME_BAD_DESCRIPTOR,
    WEFT_OUTCOME_BUS_ERROR,
    WEFT_OUTCOME_BAD_DATA,
    WEFT_OUTCOME_ABORTED,
    WEFT_OUTCOME_COUNT,
} weft_outcome;

#define WEFT_OUTCOME_NAMES(X) \
    X("ok") \
    X("bad_descriptor") \
    X("bus_error") \
    X("bad_data") \
    X("aborted")

typedef enum {
    WEFT_PE_STATE_USEFUL,
    WEFT_PE_STATE_WASTED,
    WEFT_PE_STATE_GATED,
    WEFT_PE_STATE_STARVED,
    WEFT_PE_STATE_BLOCKED,
    WEFT_PE_STATE_IMBALANCE,
    WEFT_PE_STATE_CONFLICT,
    WEFT_PE_STATE_TAIL,
    WEFT_PE_STATE_CONTROL,
    WEFT_PE_STATE_COUNT,
} weft_pe_state;

#define WEFT_PE_STATE_NAMES(X) \
    X("useful") \
    X("wasted") \
    X("gated") \
    X("starved") \
    X("blocked") \
    X("imbalance") \
    X("conflict") \
    X("tail") \
    X("control")

typedef enum {
    WEFT_COUNTER_CYCLES,
    WEFT_COUNTER_PE_CYCLES_USEFUL,
    WEFT_COUNTER_PE_CYCLES_WASTED,
    WEFT_COUNTER_PE_CYCLES_GATED,
    WEFT_COUNTER_PE_CYCLES_STARVED,
    WEFT_COUNTER_PE_CYCLES_BLOCKED,
    WEFT_COUNTER_PE_CYCLES_IMBALANCE,
    WEFT_COUNTER_PE_CYCLES_CONFLICT,
    WEFT_COUNTER_PE_CYCLES_TAIL,
    WEFT_COUNTER_PE_CYCLES_CONTROL,
    WEFT_COUNTER_BYTES_READ,
    WEFT_COUNTER_BYTES_WRITTEN,
    WEFT_COUNTER_BYTES_METADATA,
    WEFT_COUNTER_BYTES_PARTIAL,
    WEFT_COUNTER_BUFFER_BYTES_READ,
    WEFT_COUNTER_BUFFER_BYTES_WRITTEN,
    WEFT_COUNTER_INTERSECTIONS,
    WEFT_COUNTER_BUSY_CYCLES_DRAIN,
    WEFT_COUNTER_BUSY_CYCLES_PACKER,
    WEFT_COUNTER_BUSY_CYCLES_DECODER,
    WEFT_COUNTER_COUNT,
} weft_counter;

#define WEFT_COUNTER_NAMES(X) \
    X("cycles") \
    X("pe_cycles.useful") \
    X("pe_cycles.wasted") \
    X("pe_cycles.gated") \
    X("pe_cycles.starved") \
    X("pe_cycles.blocked") \
    X("pe_cycles.imbalance") \
    X("pe_cycles.conflict") \
    X("pe_cycles.tail") \
    X("pe_cycles.control") \
    X("bytes.read") \
    X("bytes.written") \
    X("bytes.metadata") \
    X("bytes.partial") \
    X("buffer_bytes.read") \
    X("buffer_bytes.written") \
    X("intersections") \
    X("busy_cycles.drain") \
    X("busy_cycles.packer") \
    X("busy_cycles.decoder")

enum {
    WEFT_REG_IDENTITY = 0x000,
    WEFT_REG_ARRAY = 0x004,
    WEFT_REG_START = 0x008,
    WEFT_REG_STATUS = 0x00c,
    WEFT_REG_INTERRUPT_ENABLE = 0x010,
    WEFT_REG_VERSION = 0x014,
    WEFT_REG_BUFFER_BYTES = 0x018,
    WEFT_REG_BUS_BYTES = 0x01c,
    WEFT_REG_ENGINE_SIZES = 0x020,
    WEFT_REG_ABORT = 0x024,
    WEFT_REG_POSITION = 0x028,
    WEFT_REG_START_LIST = 0x02c,
    WEFT_REG_LIST_ADDRESS = 0x030,
    WEFT_REG_LIST_LENGTH = 0x034,
    WEFT_REG_CONSTANT_BASE = 0x038,
    WEFT_REG_ARENA_BASE = 0x03c,
    WEFT_REG_COUNTERS = 0x800, // 8 bytes each
};

enum {
    WEFT_IDENTITY = 0x57454654,
    WEFT_STATUS_BUSY = 0x1,
    WEFT_STATUS_DONE = 0x2,
    WEFT_STATUS_OUTCOME_MASK = 0x70,
    WEFT_STATUS_OUTCOME_SHIFT = 0x4,
};

typedef struct {
    uint32_t op; // A matmul is a conv with H = M, C = K and a 1x1 filter. Attention has Q as its input and K as its weights, and of the fields from `has_bias` to `weight_bank_shift` uses only those that name it
    uint32_t mode; // What a zero operand does
    uint32_t input_address; // The input `[N, H, W, C]`; all addresses are multiples of a beat, unless they say otherwise
    uint32_t weight_address; // The weights `[M, R, S, C/groups]`
    uint32_t bias_address; // int32 `[M]`
    uint32_t multiplier_address; // int32 `[M]`
    uint32_t shift_address; // int32 `[M]`, each from -31 to 31
    uint32_t output_address; // The result `[N, P, Q, M]`; at any byte if `output_format` is dense
    uint32_t input_format; // How the input lies in memory
    uint32_t weight_format; // How the weights lie in memory
    uint32_t input_zero_point; // As the byte that stands for it
    uint32_t weight_zero_point; // As the byte that stands for it
    uint32_t input_unsigned; // uint8, not int8
    uint32_t weight_unsigned; // uint8, not int8
    uint32_t has_bias; // Add a bias
    uint32_t requantise; // Write int8, not int32
    uint32_t output_zero_point; // int8
    uint32_t clamp_low; // int8
    uint32_t clamp_high; // int8
    uint32_t batch; // N
    uint32_t height; // H
    uint32_t width; // W
    uint32_t groups; // Groups
    uint32_t channels; // Input channels in a group
    uint32_t filters; // Filters in a group
    uint32_t filter_height; // R
    uint32_t filter_width; // S
    uint32_t output_height; // P
    uint32_t output_width; // Q
    uint32_t stride_height; // Input lines from one output line to the next
    uint32_t stride_width; // Input pixels from one output pixel to the next
    uint32_t dilation_height; // Input lines from one filter line to the next
    uint32_t dilation_width; // Input pixels from one filter tap to the next
    uint32_t pad_top; // The bottom padding follows from P
    uint32_t pad_left; // The right padding follows from Q
    uint32_t input_stride_0; // Coordinates in memory from one image to the next
    uint32_t input_stride_1; // The same for lines
    uint32_t input_stride_2; // The same for pixels
    uint32_t weight_stride_0; // Coordinates in memory from one filter to the next
    uint32_t weight_stride_1; // The same for filter lines
    uint32_t weight_stride_2; // The same for taps
    uint32_t output_stride_0; // Bytes in memory from one image to the next
    uint32_t output_stride_1; // The same for lines
    uint32_t output_stride_2; // The same for pixels
    uint32_t block_batch; // Images in a block
    uint32_t block_height; // Output lines in a block
    uint32_t block_width; // Output pixels in a line of a block
    uint32_t block_groups; // Groups in a block; several only if they are whole
    uint32_t block_filters; // Filters of one group in a block
    uint32_t block_filter_height; // Filter lines in a block
    uint32_t block_filter_width; // Taps of a filter line in a block
    uint32_t block_channels; // Channels of one group in a block
    uint32_t weights_outer; // Walk all pixel blocks for each filter block, not the reverse
    uint32_t input_pitch_0; // Coordinates in the buffer from one image to the next
    uint32_t input_pitch_1; // The same for lines; attention: for queries
    uint32_t input_pitch_2; // The same for pixels
    uint32_t weight_pitch_0; // Coordinates in the buffer from one filter to the next; attention: from key to key
    uint32_t weight_pitch_1; // The same for filter lines
    uint32_t weight_pitch_2; // The same for taps
    uint32_t input_bank_shift; // Which address bits choose the bank; attention too
    uint32_t weight_bank_shift; // The same for the weight buffer; attention too
    uint32_t value_address; // Attention, as all below: V, in tiles of 32 keys
    uint32_t value_format; // How V lies in memory
    uint32_t value_zero_point; // As the byte that stands for it; read as int8, it is the result's too
    uint32_t value_unsigned; // uint8, not int8
    uint32_t mask_address; // A tensor mask, with its summaries
    uint32_t score_address; // Room for 128 bytes for each tile of keys and query of a block
    uint32_t key_heads; // G, times the batch
    uint32_t heads_per_key_head; // H / G
    uint32_t queries; // P
    uint32_t keys; // M
    uint32_t key_size; // E, at most 256
    uint32_t value_size; // F, at most 256
    uint32_t mask; // Which keys a query sees
    uint32_t window; // Under a causal mask, a query's last keys that stay; 0 for all
    uint32_t three_passes; // Not one
    uint32_t spill_scores; // Three passes keep their scores in memory, not on chip
    uint32_t block_queries; // Queries in a block; at most 8 for each PE row
    uint32_t logit_multiplier; // score * this >> `logit_shift` is a logit in base 2, with 16 fraction bits
    uint32_t logit_shift; // At least 2
    uint32_t cutoff; // Keys more than this many powers of two below the maximum are dropped
    uint32_t gain_fraction; // The result is multiplied by (1 + this / 256) * 2^`gain_shift`
    uint32_t gain_shift; // With both 0, the result has the scale of V
    uint32_t split; // `ws` alone: how a filter's weights are dealt to the PE rows
    uint32_t output_format; // Any op, as the three below: dense, or for an int8 result bitmask or rle
    uint32_t image_address; // Where a compressed result goes
    uint32_t result_count; // The coordinates of a compressed result
    uint32_t stage_results; // The blocks do not give the results in order, so write them dense to `output_address` first and compress them from there
    uint32_t phases_height; // `cartesian` alone, as the next four: `stride_height` / g, where g is its greatest common divisor with `dilation_height`
    uint32_t phases_width; // The same for the width
    uint32_t reach_height; // `dilation_height` / g
    uint32_t reach_width; // The same for the width
    uint32_t sum_pitch; // Accumulators from one filter to the next; at least a block's pixels
    uint32_t mask_stride; // A tensor mask, as the next three: bytes from one mask to the next; 0 if all heads share one
    uint32_t mask_bytes; // Bytes of all masks. After the last, the next heads take the first again
    uint32_t heads_per_mask; // Consecutive query heads that share a mask
    uint32_t mask_has_one_query; // A mask holds the words of one query, which stand for all
    uint32_t block_heads; // Attention: if above 1, a block has all the queries of this many heads of one key head, which `block_queries` must hold. They share one tensor mask or, with `heads_per_mask` 1, take consecutive ones
    uint32_t reduction; // Conv, as all below: `max` keeps the greatest product. It needs weights of 0 or 1, no bias, and the least `input_zero_point` of the input's type
    uint32_t adds_residual; // Add a tensor to the int8 result, with the twelve fields below
    uint32_t residual_address; // Dense int8 with the result's strides, and at the same byte of a beat as `output_address`
    uint32_t own_zero_point; // int8; the requantised result loses it
    uint32_t own_multiplier; // It is then multiplied by 2^20, and by this / 2^31
    uint32_t own_shift; // And shifted right by this
    uint32_t residual_zero_point; // The same three for the residual
    uint32_t residual_multiplier; // As `own_multiplier`
    uint32_t residual_shift; // As `own_shift`
    uint32_t total_multiplier; // The sum of the two is multiplied by this / 2^31
    uint32_t total_shift; // And shifted right by this
    uint32_t total_zero_point; // int8; it is added then
    uint32_t total_clamp_low; // int8
    uint32_t total_clamp_high; // int8
    uint32_t has_table; // Last of all, replace each int8 result by its entry of a table
    uint32_t table_address; // 256 bytes; the entry of v is at v + 128
    uint32_t final_zero_point; // After an addition or a table, the int8 that a compressed result leaves out
} weft_descriptor;

// X(field, offset, bits)
#define WEFT_DESCRIPTOR_FIELDS(X) \
    X(op, 0x100, 2) \
    X(mode, 0x104, 2) \
    X(input_address, 0x108, 32) \
    X(weight_address, 0x10c, 32) \
    X(bias_address, 0x110, 32) \
    X(multiplier_address, 0x114, 32) \
    X(shift_address, 0x118, 32) \
    X(output_address, 0x11c, 32) \
    X(input_format, 0x120, 3) \
    X(weight_format, 0x124, 3) \
    X(input_zero_point, 0x128, 8) \
    X(weight_zero_point, 0x12c, 8) \
    X(input_unsigned, 0x130, 1) \
    X(weight_unsigned, 0x134, 1) \
    X(has_bias, 0x138, 1) \
    X(requantise, 0x13c, 1) \
    X(output_zero_point, 0x140, 8) \
    X(clamp_low, 0x144, 8) \
    X(clamp_high, 0x148, 8) \
    X(batch, 0x14c, 24) \
    X(height, 0x150, 24) \
    X(width, 0x154, 24) \
    X(groups, 0x158, 24) \
    X(channels, 0x15c, 24) \
    X(filters, 0x160, 24) \
    X(filter_height, 0x164, 24) \
    X(filter_width, 0x168, 24) \
    X(output_height, 0x16c, 24) \
    X(output_width, 0x170, 24) \
    X(stride_height, 0x174, 16) \
    X(stride_width, 0x178, 16) \
    X(dilation_height, 0x17c, 16) \
    X(dilation_width, 0x180, 16) \
    X(pad_top, 0x184, 16) \
    X(pad_left, 0x188, 16) \
    X(input_stride_0, 0x18c, 32) \
    X(input_stride_1, 0x190, 32) \
    X(input_stride_2, 0x194, 32) \
    X(weight_stride_0, 0x198, 32) \
    X(weight_stride_1, 0x19c, 32) \
    X(weight_stride_2, 0x1a0, 32) \
    X(output_stride_0, 0x1a4, 32) \
    X(output_stride_1, 0x1a8, 32) \
    X(output_stride_2, 0x1ac, 32) \
    X(block_batch, 0x1b0, 16) \
    X(block_height, 0x1b4, 16) \
    X(block_width, 0x1b8, 16) \
    X(block_groups, 0x1bc, 16) \
    X(block_filters, 0x1c0, 16) \
    X(block_filter_height, 0x1c4, 16) \
    X(block_filter_width, 0x1c8, 16) \
    X(block_channels, 0x1cc, 16) \
    X(weights_outer, 0x1d0, 1) \
    X(input_pitch_0, 0x1d4, 16) \
    X(input_pitch_1, 0x1d8, 16) \
    X(input_pitch_2, 0x1dc, 16) \
    X(weight_pitch_0, 0x1e0, 16) \
    X(weight_pitch_1, 0x1e4, 16) \
    X(weight_pitch_2, 0x1e8, 16) \
    X(input_bank_shift, 0x1ec, 4) \
    X(weight_bank_shift, 0x1f0, 4) \
    X(value_address, 0x1f4, 32) \
    X(value_format, 0x1f8, 3) \
    X(value_zero_point, 0x1fc, 8) \
    X(value_unsigned, 0x200, 1) \
    X(mask_address, 0x204, 32) \
    X(score_address, 0x208, 32) \
    X(key_heads, 0x20c, 24) \
    X(heads_per_key_head, 0x210, 24) \
    X(queries, 0x214, 24) \
    X(keys, 0x218, 24) \
    X(key_size, 0x21c, 9) \
    X(value_size, 0x220, 9) \
    X(mask, 0x224, 2) \
    X(window, 0x228, 24) \
    X(three_passes, 0x22c, 1) \
    X(spill_scores, 0x230, 1) \
    X(block_queries, 0x234, 8) \
    X(logit_multiplier, 0x238, 24) \
    X(logit_shift, 0x23c, 6) \
    X(cutoff, 0x240, 5) \
    X(gain_fraction, 0x244, 8) \
    X(gain_shift, 0x248, 3) \
    X(split, 0x24c, 1) \
    X(output_format, 0x250, 3) \
    X(image_address, 0x254, 32) \
    X(result_count, 0x258, 32) \
    X(stage_results, 0x25c, 1) \
    X(phases_height, 0x260, 16) \
    X(phases_width, 0x264, 16) \
    X(reach_height, 0x268, 16) \
    X(reach_width, 0x26c, 16) \
    X(sum_pitch, 0x270, 12) \
    X(mask_stride, 0x274, 32) \
    X(mask_bytes, 0x278, 32) \
    X(heads_per_mask, 0x27c, 24) \
    X(mask_has_one_query, 0x280, 1) \
    X(block_heads, 0x284, 8) \
    X(reduction, 0x288, 1) \
    X(adds_residual, 0x28c, 1) \
    X(residual_address, 0x290, 32) \
    X(own_zero_point, 0x294, 8) \
    X(own_multiplier, 0x298, 31) \
    X(own_shift, 0x29c, 5) \
    X(residual_zero_point, 0x2a0, 8) \
    X(residual_multiplier, 0x2a4, 31) \
    X(residual_shift, 0x2a8, 5) \
    X(total_multiplier, 0x2ac, 31) \
    X(total_shift, 0x2b0, 5) \
    X(total_zero_point, 0x2b4, 8) \
    X(total_clamp_low, 0x2b8, 8) \
    X(total_clamp_high, 0x2bc, 8) \
    X(has_table, 0x2c0, 1) \
    X(table_address, 0x2c4, 32) \
    X(final_zero_point, 0x2c8, 8)

#endif
