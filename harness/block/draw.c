// Draws a case: fibers that are weighted toward corners, or those of the user's tensors.
#include <stdlib.h>

#include "golden/fibertree/bits.h"
#include "harness/block/builtin.h"
#include "harness/block/tensors.h"

enum { LONG_FIBER = 4200, USUAL_SIZE = 1100, MAX_ITEMS = 48 };
// Some cases have many rounds, to fill a deep queue and to wrap a counter of fibers.
enum { LONG_CASE_PERIOD = 25, MANY_FIBERS = 300, MANY_ITEMS = 2200, SHORT_FIBER = 4 };

typedef enum { SPARSE, FULL, EMPTY, SKEWED, EQUAL, DISJOINT, BURSTS, PATTERNS } fiber_pattern;
static const char *const pattern_names[] = {"sparse", "full",     "empty", "skewed",
                                            "equal",  "disjoint", "bursts"};
typedef enum { ANY, SMALL, LIMITS, ONE_LIMIT, MAGNITUDES, STYLES } value_style;
static const char *const style_names[] = {"any", "small", "limits", "one limit", "magnitudes"};

typedef struct {
    const weft_user_block *block;
    weft_block_case *c;
    weft_random random;
    bool is_long; // it has many rounds, so its fibers are short
    value_style style;
    bool is_at_top[WEFT_MAX_STREAMS]; // for ONE_LIMIT

    // Of the round. Each stream takes some of the same points, so that their coordinates meet.
    fiber_pattern pattern;
    int64_t points[LONG_FIBER], point_count;
    uint64_t shared; // the seed of what streams must agree on
    int odd_one;     // the input that is empty or short
} drawing;

// Unlike weft_draw(), it takes any range.
static int64_t draw_between(weft_random *random, int64_t low, int64_t high) {
    const uint64_t bits = weft_hash_number(random->seed, random->draws++);
    const uint64_t span = (uint64_t)high - (uint64_t)low + 1;
    return (int64_t)((uint64_t)low + (span ? bits % span : bits));
}

// Each number of bits is as likely, and a third are within one of a power of two.
static int64_t draw_magnitude(weft_random *random, int64_t low, int64_t high) {
    const bool is_negative = low < 0 && (high <= 0 || weft_one_in(random, 2));
    const uint64_t most = is_negative ? ~(uint64_t)low : (uint64_t)weft_greatest(high, 0);
    const int64_t power = INT64_C(1) << weft_draw(random, 0, 63 - __builtin_clzll(most | 1));
    const int64_t size = weft_one_in(random, 3) ? power + weft_draw(random, -1, 1)
                                                : power + draw_between(random, 0, power - 1);
    return is_negative ? -size : size;
}

static int64_t draw_value(drawing *draw, int stream, const weft_stream_field *field) {
    weft_random *random = &draw->random;
    const int64_t low = field->low, high = field->high;
    const bool is_top = draw->style == ONE_LIMIT ? draw->is_at_top[stream] : weft_one_in(random, 2);
    int64_t value;
    if (draw->style == ANY)
        value = draw_between(random, low, high);
    else if (draw->style == SMALL)
        value = weft_draw(random, low < 0 ? -3 : 0, 3);
    else if (draw->style == MAGNITUDES || (draw->style == LIMITS && weft_one_in(random, 3)))
        value = draw_magnitude(random, low, high);
    else
        value = is_top || (low == 0 && field->traits & WEFT_FIELD_NONZERO) ? high : low;
    if (value < low || value > high)
        value = draw_between(random, low, high);
    return value != 0 || !(field->traits & WEFT_FIELD_NONZERO) ? value : high > 0 ? 1 : -1;
}

static void draw_fields(drawing *draw, weft_cell *cell) {
    const weft_stream *stream = &draw->block->streams[cell->stream];
    for (int field = 0; field < stream->field_count; field++)
        if (weft_is_drawn(&stream->fields[field], cell->is_head))
            cell->at[field] = draw_value(draw, cell->stream, &stream->fields[field]);
}

// Neighbours, small gaps, gaps that spread over the whole range, or a power of two apart, so that
// only high bits tell them apart. They start at the low limit, end at the high one, or neither.
static void draw_points(drawing *draw, int64_t low, int64_t high) {
    weft_random *random = &draw->random;
    const int64_t most = draw->is_long              ? SHORT_FIBER
                         : weft_one_in(random, 100) ? LONG_FIBER
                                                    : WEFT_PICK(random, 4, 16, 40, 300);
    const int64_t wanted = most == LONG_FIBER ? most : weft_draw(random, 1, most);
    const int64_t count = draw->point_count = weft_least(wanted, high - low + 1);
    const int64_t room = count > 1 ? (high - low) / (count - 1) : 1;
    const int64_t spacing = draw->pattern == FULL ? 0 : weft_draw(random, 0, 3);
    const int64_t power = INT64_C(1) << weft_draw(random, 0, 63 - __builtin_clzll(room));
    draw->points[0] = 0;
    for (int64_t point = 1; point < count; point++)
        draw->points[point] =
            draw->points[point - 1] + (spacing == 0   ? 1
                                       : spacing == 1 ? weft_draw(random, 1, weft_least(room, 40))
                                       : spacing == 2 ? weft_draw(random, 1, room)
                                                      : power);
    const int64_t slack = high - low - draw->points[count - 1], anchor = weft_draw(random, 0, 3);
    const int64_t shift = anchor == 1 ? slack : anchor == 2 ? weft_draw(random, 0, slack) : 0;
    for (int64_t point = 0; point < count; point++)
        draw->points[point] += low + shift;
    if (anchor == 3 && draw->pattern != FULL)
        draw->points[count - 1] = high;
}

// `input` counts the inputs only.
static bool takes_point(drawing *draw, int input, int64_t point, int64_t percent) {
    const uint64_t shared = weft_hash_number(draw->shared, (uint64_t)point);
    switch (draw->pattern) {
    case FULL:
        return true;
    case EMPTY:
        return input != draw->odd_one && draw->shared % 3 != 0 && shared % 2;
    case SKEWED:
        return input != draw->odd_one || weft_draw(&draw->random, 0, draw->point_count) < 2;
    case EQUAL:
        return shared % 2;
    case DISJOINT:
        return shared % 2 == (uint64_t)input % 2;
    case BURSTS:
        return weft_hash_number(draw->shared + (uint64_t)input, (uint64_t)point / 7) % 2;
    default:
        return weft_draw(&draw->random, 1, 100) <= percent;
    }
}

static bool add_element(drawing *draw, int number, int64_t coordinate) {
    const weft_stream *stream = &draw->block->streams[number];
    weft_cell *cell = weft_block_case_add_cell(draw->c, number, false);
    if (!cell)
        return false;
    draw_fields(draw, cell);
    if (stream->coordinate >= 0)
        cell->at[stream->coordinate] = coordinate;
    return true;
}

static weft_cell *cell_at(const drawing *draw, int64_t position) {
    return (weft_cell *)draw->c->cells.items + position;
}

static int size_field(const weft_user_block *block) {
    return block->builtin && block->builtin->size
               ? weft_field_number_of(block->streams, block->builtin->size)
               : -1;
}

// The coordinates of the fiber whose head is the case's last cell.
static void bound_coordinates(drawing *draw, const weft_stream *stream, int64_t *low,
                              int64_t *high) {
    const weft_user_block *block = draw->block;
    *low = stream->coordinate < 0 ? 0 : stream->fields[stream->coordinate].low;
    *high = stream->coordinate < 0 ? LONG_FIBER : stream->fields[stream->coordinate].high;
    for (int other = 0; other < block->stream_count; other++)
        if (block->streams[other].tensor.path)
            *high = weft_greatest(weft_least(*high, block->streams[other].tensor.size - 1), *low);
    const int size = size_field(block);
    if (size < 0)
        return;
    const weft_stream_field *field = &stream->fields[size];
    const int64_t most = draw->is_long ? 8 : WEFT_PICK(&draw->random, 8, 70, 300, USUAL_SIZE);
    int64_t *value = &cell_at(draw, draw->c->cells.length - 1)->at[size];
    *value = weft_draw(&draw->random, field->low, weft_least(field->high, field->low + most - 1));
    if (!draw->is_long && weft_one_in(&draw->random, 100))
        *value = field->high;
    *high = *value - 1;
}

// Inputs may differ in their coordinates' limits, and each must reach its own in some rounds.
static void draw_shared_points(drawing *draw, const weft_stream *first, int64_t low, int64_t high) {
    const weft_stream *end = draw->block->streams + draw->block->stream_count;
    weft_random choice = weft_random_stream(draw->shared, "limits");
    int seen = 1;
    for (const weft_stream *other = first + 1; other < end; other++)
        if (other->is_input && other->framing && weft_one_in(&choice, ++seen))
            bound_coordinates(draw, other, &low, &high);
    draw_points(draw, low, high);
}

static bool draw_elements(drawing *draw, int number, int input) {
    const weft_user_block *block = draw->block;
    const weft_stream *stream = &block->streams[number];
    const int64_t head = draw->c->cells.length - 1;
    int64_t length = 0, low = 0, high = 0;
    if (stream->framing) {
        bound_coordinates(draw, stream, &low, &high);
        if (draw->point_count == 0)
            draw_shared_points(draw, stream, low, high);
    }
    const int64_t percent = WEFT_PICK(&draw->random, 10, 30, 50, 70, 90);
    int64_t next = low;
    for (int64_t point = 0; point < draw->point_count && length < stream->max_length; point++) {
        // A narrower port gets the low bits, which a block that drops the others takes for a match.
        const int64_t coordinate = draw->points[point] % (high + 1);
        if ((stream->coordinate >= 0 && coordinate < next) ||
            !takes_point(draw, input, point, percent))
            continue;
        next = coordinate + 1;
        if (!add_element(draw, number, coordinate))
            return false;
        length++;
    }
    if (length < stream->min_length && draw->point_count > 0) {
        const int64_t point = draw->points[weft_draw(&draw->random, 0, draw->point_count - 1)];
        if (!add_element(draw, number, weft_least(weft_greatest(point, low), high)))
            return false;
        length++;
    }
    if (block->builtin && block->builtin->mend)
        draw->c->cells.length =
            head + 1 + block->builtin->mend(block, cell_at(draw, head), length, &draw->random);
    return true;
}

static bool copy_elements(drawing *draw, int number, int64_t round) {
    const weft_stream *stream = &draw->block->streams[number];
    const weft_tensor_fiber fiber = weft_tensor_fiber_of(draw->block, number, round);
    const int size = size_field(draw->block);
    weft_cell *head = cell_at(draw, draw->c->cells.length - 1);
    if (size >= 0)
        head->at[size] = weft_greatest(stream->fields[size].low, stream->tensor.size);
    for (const weft_entry *entry = fiber.first; entry < fiber.first + fiber.length; entry++) {
        if (!add_element(draw, number, entry->index % stream->tensor.size))
            return false;
        cell_at(draw, draw->c->cells.length - 1)->at[stream->payload] = (int64_t)entry->value;
    }
    return true;
}

// `round` numbers those of the tensors.
static bool draw_round(drawing *draw, int64_t round) {
    const weft_user_block *block = draw->block;
    int inputs = 0;
    for (int number = 0; number < block->stream_count; number++) {
        const weft_stream *stream = &block->streams[number];
        inputs += stream->is_input;
        if (stream->tensor.path &&
            weft_tensor_fiber_of(block, number, round).length < stream->min_length)
            return true;
    }
    draw->point_count = 0;
    draw->shared = (uint64_t)draw_between(&draw->random, INT64_MIN, INT64_MAX);
    draw->odd_one = (int)weft_draw(&draw->random, 0, weft_greatest(inputs - 1, 0));
    for (int number = 0, input = 0; number < block->stream_count; number++) {
        const weft_stream *stream = &block->streams[number];
        if (!stream->is_input)
            continue;
        weft_cell *head = weft_block_case_add_cell(draw->c, number, true);
        if (!head)
            return false;
        draw_fields(draw, head);
        if (!(stream->tensor.path ? copy_elements(draw, number, round)
                                  : draw_elements(draw, number, input)))
            return false;
        input++;
    }
    return true;
}

static weft_block_stalls draw_stalls(const weft_user_block *block, weft_random *random) {
    weft_block_stalls stalls = {.seed = (uint64_t)weft_draw(random, 1, 999999), .has_noise = true};
    stalls.longest = (int)WEFT_PICK(random, 1, 2, 8, WEFT_LONGEST_STALL);
    const bool waits = weft_one_in(random, 6) && block->waits_for_valid;
    for (int number = 0; number < block->stream_count; number++) {
        const weft_stream *stream = &block->streams[number];
        const int percent = (int)WEFT_PICK(random, 0, 0, 10, 30, 50, 70, 90);
        stalls.percent[number] = stream->is_input || stream->ready.width ? percent : 0;
        stalls.waits_for_valid |= waits && !stream->is_input && stream->ready.width;
    }
    return stalls;
}

static bool has_input_fibers(const weft_user_block *block) {
    for (int stream = 0; stream < block->stream_count; stream++)
        if (block->streams[stream].is_input && block->streams[stream].framing)
            return true;
    return false;
}

static bool draw_rounds(drawing *draw, int64_t number) {
    weft_random *random = &draw->random;
    const bool has_fibers = has_input_fibers(draw->block);
    const fiber_pattern usual = (fiber_pattern)WEFT_PICK(
        random, SPARSE, SPARSE, SPARSE, FULL, EMPTY, SKEWED, SKEWED, EQUAL, DISJOINT, BURSTS);
    const value_style style = (value_style)weft_draw(random, 0, STYLES - 1);
    int64_t first = 0, count = weft_draw(random, 1, has_fibers ? 6 : MAX_ITEMS);
    const bool has_tensors = weft_tensor_rounds(draw->block, number, &first, &count);
    draw->is_long = !has_tensors && (number + 1) % LONG_CASE_PERIOD == 0;
    if (draw->is_long)
        count = weft_draw(random, count, has_fibers ? MANY_FIBERS : MANY_ITEMS);
    draw->c->fibers = has_tensors ? "tensor" : has_fibers ? pattern_names[usual] : "none";
    draw->c->values = has_tensors ? "tensor" : style_names[style];
    for (int64_t round = 0; round < count; round++) {
        const bool strays = round > 0 && weft_one_in(random, 4);
        draw->pattern = strays ? (fiber_pattern)weft_draw(random, 0, PATTERNS - 1) : usual;
        draw->style = strays ? (value_style)weft_draw(random, 0, STYLES - 1) : style;
        for (int stream = 0; stream < WEFT_MAX_STREAMS; stream++)
            draw->is_at_top[stream] = weft_one_in(random, 2);
        if (!draw_round(draw, first + round))
            return false;
    }
    return true;
}

bool weft_draw_block_case(const weft_user_block *block, uint64_t seed, int64_t number,
                          weft_block_case *c) {
    seed = weft_hash_number(seed, (uint64_t)number);
    weft_random stalls = weft_random_stream(seed, "stalls");
    *c = (weft_block_case){.stalls = draw_stalls(block, &stalls)};
    drawing draw = {.block = block, .c = c, .random = weft_random_stream(seed, "fibers")};
    return draw_rounds(&draw, number);
}
