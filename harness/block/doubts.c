#include "harness/block/doubts.h"

#include "harness/block/trial.h"

enum { RESET_TRIALS = 8 }; // a block that is held in reset may pass one by chance

void weft_warn_of_unchecked_fields(const weft_user_block *block, const uint32_t *carried) {
    for (int number = 0; number < block->stream_count; number++) {
        const weft_stream *stream = &block->streams[number];
        for (int field = 0; !stream->is_input && field < stream->field_count; field++)
            if (stream->fields[field].wire.width > 0 && !(carried[number] >> field & 1))
                fprintf(stderr,
                        "warning: %s.%s was never compared, as the reference gave it no value\n",
                        stream->name, stream->fields[field].name);
    }
}

static bool passes(const weft_user_block *block, uint64_t seed, int64_t number) {
    weft_block_case c;
    weft_block_outcome outcome;
    const bool ok =
        weft_draw_block_case(block, seed, number, &c) &&
        weft_block_try(&(weft_block_tester){.block = block}, &c, &outcome, &(weft_error){0}) &&
        !outcome.failure.verdict;
    weft_vector_free(&c.cells);
    return ok;
}

void weft_question_reset_level(const weft_user_block *block, uint64_t seed, int64_t failed) {
    weft_user_block other = *block;
    other.reset_level = !block->reset_level;
    bool all_pass = block->reset.width > 0;
    for (int trial = 0; all_pass && trial < RESET_TRIALS; trial++)
        all_pass = passes(&other, seed, failed + trial);
    if (all_pass)
        fprintf(stderr, "note: the first failure passes with `active: %d`; is `reset` right?\n",
                other.reset_level);
}
