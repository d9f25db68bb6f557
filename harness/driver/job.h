// A job is what a host hands to the accelerator: a descriptor, and tensors in memory.
#ifndef WEFT_DRIVER_JOB_H
#define WEFT_DRIVER_JOB_H

#include "golden/job/descriptor.h"
#include "harness/base/error.h"

typedef enum {
    WEFT_REGION_INPUT,
    WEFT_REGION_WEIGHT,
    WEFT_REGION_BIAS,
    WEFT_REGION_MULTIPLIER,
    WEFT_REGION_SHIFT,
    WEFT_REGION_VALUE, // of attention, whose input is Q and whose weight is K
    WEFT_REGION_MASK,
    WEFT_REGION_RESIDUAL,
    WEFT_REGION_TABLE,
    WEFT_REGION_SCORES,  // written, then read
    WEFT_REGION_STAGING, // a result before it is compressed; written, then read
    WEFT_REGION_OUTPUT,  // written, and never read; a compressed result may not fill it
    WEFT_REGION_COUNT,
} weft_region_kind;

typedef struct {
    uint32_t address; // a multiple of a beat; regions have gaps between them
    uint32_t bytes;   // as stored, before bus alignment; 0 if the job has no such tensor
    uint8_t *data;    // NULL until weft_job_load(); then padded to whole beats
} weft_region;

typedef struct {
    weft_descriptor descriptor;
    weft_array array;
    weft_region regions[WEFT_REGION_COUNT];
} weft_job;

// A conv's block then has at most so many pixels and filters, and more than two
// thirds of that. 0 leaves it to the planner. A wish that no block meets is bad input.
typedef struct {
    int64_t pixels, filters;
} weft_block_wish;

typedef struct {
    weft_array array;
    weft_memory_timing memory;
    int64_t plan_bandwidth; // what the planner takes the memory to have; 0 for all of the bus
    weft_mode mode;
    weft_format input_format, weight_format, value_format;
    // For each operand: the format above is the smallest, and the planner may take a faster one.
    // The descriptor has its choice.
    bool is_format_free[WEFT_TARGET_COUNT];
    weft_format output_format; // an int32 result is dense whatever this says
    weft_split split;
    weft_block_wish wish;
    bool has_random_blocking; // in place of the planner's; the tensors' addresses are drawn too
    uint64_t blocking_seed;
} weft_job_request;

// The memory that a plan is made for.
weft_memory_timing weft_planned_memory(const weft_job_request *request);

const char *weft_region_name(weft_region_kind kind);

// Places the tensors and picks the block sizes. A layer past the registers' limits is bad input.
bool weft_job_plan(weft_problem problem, const weft_job_request *request, weft_job *job,
                   weft_error *error);
// Gives a region of a planned job another address, in the descriptor too.
void weft_job_move(weft_job *job, weft_region_kind kind, uint32_t address);
// Makes the memory images, and fills the output region with a pattern.
bool weft_job_load(weft_job *job, weft_problem problem, weft_error *error);
// Decodes the output region into output[N][P][Q][M], or attention's output[H][P][F].
void weft_job_read_output(const weft_job *job, int32_t *output);
// The little-endian uint32 there; bytes past the region read as 0.
uint32_t weft_region_field(const weft_region *region, int64_t offset);
void weft_job_free(weft_job *job);

#endif
