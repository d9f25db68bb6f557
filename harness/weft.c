#include "harness/weft.h"

#include <string.h>

#include "golden/job/dataflow.h"
#include "harness/workload/format.h"

static weft_status check_range(void *context, const int64_t *indices, const int32_t *values,
                               size_t count) {
    (void)indices;
    const weft_operand *operand = context;
    const int64_t least = operand->is_unsigned ? 0 : INT8_MIN;
    for (size_t i = 0; i < count; i++) {
        const int64_t stored = (int64_t)values[i] + operand->zero_point;
        if (stored < least || stored > least + UINT8_MAX)
            return WEFT_INVALID;
    }
    return WEFT_OK;
}

static bool check_operand(const char *name, weft_operand operand, weft_error *error) {
    const int64_t size = weft_tensor_size(operand.tensor);
    return (check_range(&operand, NULL, &(int32_t){0}, 1) == WEFT_OK &&
            weft_tensor_scan(operand.tensor, 0, size, check_range, &operand) == WEFT_OK) ||
           weft_fail(error, WEFT_EXIT_BAD_INPUT,
                     "%s: the zero point, or a value with it, is not %s", name,
                     operand.is_unsigned ? "uint8" : "int8");
}

static bool read_conv(weft_problem problem, const weft_options *options, weft_job_request *request,
                      weft_result *layout, weft_error *error) {
    const weft_conv *conv = problem.conv;
    if (!conv->input.tensor || !conv->weight.tensor || !weft_conv_is_valid(conv))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "the layer fails weft_conv_is_valid()");
    if (!check_operand("input", conv->input, error) ||
        !check_operand("weight", conv->weight, error))
        return false;
    if (options->format == WEFT_FORMAT_TWO_OF_FOUR &&
        weft_first_crowded_group(conv->weight.tensor) >= 0)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "weight: not 2:4");
    request->input_format = weft_activation_format(&conv->input, false, options);
    request->weight_format = options->format == WEFT_FORMAT_AUTO
                                 ? weft_smallest_format(conv->weight.tensor)
                                 : (weft_format)options->format;
    request->is_format_free[WEFT_TARGET_INPUT] = weft_is_activation_format_free(options);
    request->is_format_free[WEFT_TARGET_WEIGHT] = options->format == WEFT_FORMAT_AUTO;
    *layout = (weft_result){.shape.ranks = 4,
                            .is_row_major = true,
                            .is_int8 = conv->requant.multiplier != NULL,
                            .zero_point = conv->requant.zero_point};
    weft_conv_output_shape(conv, layout->shape.at);
    return true;
}

static bool read_attention(weft_problem problem, const weft_options *options,
                           weft_job_request *request, weft_result *layout, weft_error *error) {
    const weft_attention *attention = problem.attention;
    const weft_operand query = attention->query, key = attention->key, value = attention->value;
    if (!query.tensor || !key.tensor || !value.tensor || !weft_attention_is_valid(attention))
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "the layer fails weft_attention_is_valid()");
    if (!check_operand("query", query, error) || !check_operand("key", key, error) ||
        !check_operand("value", value, error))
        return false;
    request->input_format = weft_activation_format(&query, false, options);
    request->weight_format = weft_activation_format(&key, false, options);
    request->value_format = weft_activation_format(&value, true, options);
    memset(request->is_format_free, weft_is_activation_format_free(options),
           sizeof request->is_format_free);
    const int64_t *queries = weft_tensor_shape(query.tensor);
    *layout =
        (weft_result){.shape = {3, {queries[0], queries[1], weft_tensor_shape(value.tensor)[2]}},
                      .is_row_major = true,
                      .is_int8 = true,
                      .zero_point = value.zero_point};
    return true;
}

#define ROW(code, name) [code] = read_##name,
static bool (*const readers[])(weft_problem problem, const weft_options *options,
                               weft_job_request *request, weft_result *layout,
                               weft_error *error) = {WEFT_OPERATORS(ROW)};

static bool read_problem(weft_problem problem, const weft_options *given,
                         weft_cosim_settings *settings, weft_result *layout, weft_error *error) {
    weft_options options = weft_options_default();
    weft_options_override(&options, given);
    *settings = weft_cosim_settings_of(&options);
    if (!weft_options_check(&options, error))
        return false;
    if (weft_problem_count(problem) != 1)
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "a problem is either a conv or attention");
#define NAME(name) name,
    static const char *const names[] = {WEFT_OP_NAMES(NAME)};
    const weft_op op = weft_op_of(problem);
    if (!weft_limits_of(options.dataflow)->runs[op])
        return weft_fail(error, WEFT_EXIT_BAD_INPUT, "%s runs only in the %s dataflow", names[op],
                         weft_dataflows_running(op).text);
    return readers[op](problem, &options, &settings->request, layout, error) &&
           (weft_shape_check(&layout->shape, error) || weft_fail_at(error, "the result"));
}

bool weft_run(weft_problem problem, const weft_options *options, weft_sides sides, int32_t *output,
              weft_verdict *verdict, weft_error *error) {
    weft_cosim_settings settings;
    weft_result layout = {0};
    if (!read_problem(problem, options, &settings, &layout, error))
        return false;
    settings.with_golden = sides != WEFT_ON_RTL;
    if (sides != WEFT_ON_GOLDEN) {
        settings.model =
            weft_model_open(&(weft_model_spec){.array = settings.request.array}, error);
        if (!settings.model)
            return false;
    }
    weft_cosim_values values;
    const bool ok = weft_cosimulate(problem, &layout, &settings, verdict, &values, error);
    const int32_t *result = values.rtl ? values.rtl : values.golden;
    if (ok && output && result)
        memcpy(output, result, (size_t)weft_shape_size(&layout.shape) * sizeof *output);
    weft_cosim_values_free(&values);
    weft_model_close(settings.model);
    return ok;
}

bool weft_prepare(weft_problem problem, const weft_options *options, weft_job *job,
                  weft_error *error) {
    weft_cosim_settings settings;
    *job = (weft_job){0};
    return read_problem(problem, options, &settings, &(weft_result){0}, error) &&
           weft_job_plan(problem, &settings.request, job, error) &&
           weft_job_load(job, problem, error);
}
