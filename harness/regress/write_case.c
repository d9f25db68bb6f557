// A case as workload text. What has its default is left out, so that a shrunk case is short.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "harness/base/random.h"
#include "harness/regress/case.h"

typedef int64_t constant_drawer(const weft_case *c, weft_random *random);

static void write_options(FILE *file, const weft_options *options) {
    const weft_options defaults = weft_options_default();
    fprintf(file, "options:\n");
    for (weft_option option = 0; option < WEFT_OPTION_COUNT; option++) {
        const weft_option_value value = weft_options_get(options, option);
        if (options->given[option] &&
            (option == WEFT_OPTION_ARRAY ||
             (option == WEFT_OPTION_BANDWIDTH && options->bus_width != defaults.bus_width) ||
             strcmp(value.text, weft_options_get(&defaults, option).text) != 0))
            fprintf(file, strchr(value.text, ':') ? "  %s: '%s'\n" : "  %s: %s\n",
                    weft_option_describe(option)->name, value.text);
    }
}

static void write_list(FILE *file, const char *key, const int64_t *numbers, int count,
                       int64_t usual) {
    bool is_usual = true;
    for (int index = 0; index < count; index++)
        is_usual = is_usual && numbers[index] == usual;
    if (is_usual)
        return;
    fprintf(file, "    %s: %s", key, count > 1 ? "[" : "");
    for (int index = 0; index < count; index++)
        fprintf(file, "%s%" PRId64, index ? ", " : "", numbers[index]);
    fputs(count > 1 ? "]\n" : "\n", file);
}

static int64_t draw_bias(const weft_case *c, weft_random *random) {
    if (c->bias == WEFT_CONSTANTS_EXTREME)
        return WEFT_PICK(random, INT32_MIN, INT32_MIN + 20000, -1, 0, INT32_MAX - 20000, INT32_MAX);
    return c->bias == WEFT_CONSTANTS_ALIKE ? 1 : weft_draw(random, -50000, 50000);
}

// Powers of two make the ties that rounding must break, and their neighbours just miss them.
static int64_t draw_multiplier(const weft_case *c, weft_random *random) {
    if (c->requant == WEFT_CONSTANTS_EXTREME)
        return WEFT_PICK(random, INT32_MIN, -(1 << 30), -1, 0, 1, 1 << 30, INT32_MAX);
    if (c->requant == WEFT_CONSTANTS_ALIKE)
        return 1 << 30;
    return weft_one_in(random, 3) ? (1 << 30) + WEFT_PICK(random, -1, 1)
                                  : weft_draw(random, 1 << 30, INT32_MAX);
}

static int64_t draw_shift(const weft_case *c, weft_random *random) {
    if (c->requant == WEFT_CONSTANTS_EXTREME)
        return WEFT_PICK(random, -31, -30, -24, -c->right_shift, -1, 0, 1, 7, 30, 31);
    return -c->right_shift + (c->requant == WEFT_CONSTANTS_ALIKE ? 0 : weft_draw(random, -2, 2));
}

static void write_constants(FILE *file, const weft_case *c, const char *key,
                            constant_drawer *draw) {
    const uint64_t seed = weft_hash_text((uint64_t)c->constant_seed, key);
    fprintf(file, "%s: [", key);
    for (int64_t group = 0; group < c->size[WEFT_SIZE_GROUPS]; group++) {
        const uint64_t group_seed = weft_hash_number(seed, group + c->origin[WEFT_SIZE_GROUPS]);
        for (int64_t filter = 0; filter < c->size[WEFT_SIZE_FILTERS]; filter++) {
            weft_random random = {group_seed, filter + c->origin[WEFT_SIZE_FILTERS]};
            fprintf(file, "%s%" PRId64, group + filter ? ", " : "", draw(c, &random));
        }
    }
    fputs("]\n", file);
}

void weft_write_conv_keys(FILE *file, const weft_case *c) {
    write_list(file, "groups", &c->size[WEFT_SIZE_GROUPS], 1, 1);
    write_list(file, "stride", c->stride, 2, 1);
    write_list(file, "dilation", c->dilation, 2, 1);
    write_list(file, "pad", c->pad, 4, 0);
    if (c->bias)
        write_constants(file, c, "    bias", draw_bias);
    if (!c->requant)
        return;
    fputs("    requant:\n", file);
    write_constants(file, c, "      multiplier", draw_multiplier);
    write_constants(file, c, "      shift", draw_shift);
    write_list(file, "  zero_point", &c->output_zero_point, 1, 0);
    if (c->clamp_margin[0] || c->clamp_margin[1])
        fprintf(file, "      clamp: [%" PRId64 ", %" PRId64 "]\n", INT8_MIN + c->clamp_margin[0],
                INT8_MAX - c->clamp_margin[1]);
}

void weft_write_attention_keys(FILE *file, const weft_case *c) {
    if (weft_case_forms[c->op].projects)
        fprintf(file, "    heads: %" PRId64 "\n    kv_heads: %" PRId64 "\n",
                c->size[WEFT_SIZE_GROUPS] * c->size[WEFT_SIZE_SHARERS], c->size[WEFT_SIZE_GROUPS]);
    if (c->right_shift)
        fprintf(file, "    scale: %.3g\n", ldexp(1, -(int)c->right_shift));
    if (c->mask == WEFT_MASK_TENSOR) {
        const weft_operand_form form = weft_case_mask_form(c);
        weft_case_write_tensor(file, c, &form, &c->allowed);
    } else if (c->mask == WEFT_MASK_CAUSAL) {
        fputs("    mask: causal\n", file);
        write_list(file, "window", &c->window, 1, 0);
    }
}

void weft_case_write(FILE *file, const weft_case *c) {
    const weft_case_form *form = &weft_case_forms[c->op];
    fputs(c->is_network ? "network: 1\n" : "", file);
    write_options(file, &c->options);
    if (c->is_network) {
        weft_write_graph(file, &c->graph, &c->options);
        return;
    }
    fprintf(file, "layers:\n  - name: case\n    op: %s\n", weft_layer_op_names[c->op]);
    for (int operand = 0; operand < WEFT_CASE_OPERANDS && form->operands[operand].key; operand++)
        weft_case_write_tensor(file, c, &form->operands[operand], &c->operands[operand]);
    form->family->write_keys(file, c);
}
