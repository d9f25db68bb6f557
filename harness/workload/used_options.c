// Which options act on a layer, so that its report says what happened.
#include <math.h>

#include "golden/job/dataflow.h"
#include "harness/workload/operators/table.h"

static bool draws_from_seed(const weft_layer_spec *spec) {
    for (int role = 0; role < WEFT_ROLE_COUNT; role++)
        if (spec->tensors[role].kind == WEFT_SOURCE_GENERATED && spec->tensors[role].seed < 0)
            return true;
    return false;
}

// Only generated operands take a density, and an N:M pattern caps it.
static void settle_density(const weft_layer_spec *spec, int first_role, int end_role,
                           bool *is_given, double *density) {
    double most = -1;
    for (int role = first_role; role < end_role; role++) {
        const weft_tensor_spec *tensor = &spec->tensors[role];
        const bool is_capped = tensor->pattern == WEFT_PATTERN_N_OF_M;
        if (tensor->kind == WEFT_SOURCE_GENERATED)
            most = fmax(most, is_capped ? (double)tensor->kept / tensor->group : 1);
    }
    *is_given = *is_given && most >= 0;
    if (*is_given)
        *density = fmin(*density, most);
}

// A tensor's own format beats the option, and 2:4 leaves all but weights `auto`.
static void settle_format(const weft_layer_spec *spec, weft_options *options) {
    const weft_layer_operator *op = &weft_layer_operators[spec->op];
    bool is_taken = !op->problem; // by what passes between its jobs
    bool is_taken_by_weights = false;
    for (int role = 0; role < op->operand_count; role++) {
        if (spec->tensors[role].has_format)
            continue;
        is_taken = true;
        is_taken_by_weights |= op->operands[role].kind == WEFT_IS_WEIGHT;
    }
    options->given[WEFT_OPTION_FORMAT] = is_taken;
    if (options->format == WEFT_FORMAT_TWO_OF_FOUR && !is_taken_by_weights)
        options->format = WEFT_FORMAT_AUTO;
}

weft_options weft_options_in_effect(const weft_options *options, bool has_passes, bool with_rtl) {
    weft_options used = *options;
    bool *given = used.given;
    used.mode = weft_mode_in_effect(used.dataflow, used.mode);
    used.banks = weft_options_hardware(&used).banks;
    given[WEFT_OPTION_BANKS] = true;
    for (weft_option option = 0; option < WEFT_OPTION_COUNT; option++)
        given[option] &= weft_dataflow_heeds(used.dataflow, option);
    given[WEFT_OPTION_PASSES] = has_passes;
    if (!with_rtl) {
        used.back_pressure = 0;
        used.disturbance = WEFT_DISTURBANCE_NONE;
    }
    return used;
}

weft_options weft_workload_used_options(const weft_workload *workload, size_t index,
                                        const weft_options *flags, bool with_rtl) {
    const weft_layer_spec *spec = &workload->layers[index];
    const weft_options asked = weft_layer_options(&spec->layer, flags);
    weft_options used =
        weft_options_in_effect(&asked, weft_layer_operators[spec->op].has_passes, with_rtl);
    bool *given = used.given;
    settle_format(spec, &used);
    if (!weft_layer_operators[spec->op].always_int8 && !spec->has_requant)
        used.output_format = WEFT_FORMAT_DENSE;
    settle_density(spec, WEFT_ROLE_INPUT, WEFT_ROLE_WEIGHT, &given[WEFT_OPTION_INPUT_DENSITY],
                   &used.input_density);
    settle_density(spec, WEFT_ROLE_WEIGHT, WEFT_MAX_OPERANDS, &given[WEFT_OPTION_WEIGHT_DENSITY],
                   &used.weight_density);
    given[WEFT_OPTION_SEED] = draws_from_seed(spec) || used.blocking == WEFT_BLOCKING_RANDOM ||
                              used.back_pressure > 0 || used.disturbance != WEFT_DISTURBANCE_NONE;
    return used;
}
