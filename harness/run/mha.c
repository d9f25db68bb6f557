#include "harness/run/mha.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "harness/base/text.h"
#include "harness/run/progress.h"
#include "harness/workload/format.h"
#include "harness/workload/scale.h"

typedef struct {
    const weft_loaded_layer *loaded;
    const weft_cosim_settings *settings;
    weft_verdict *verdict;
    weft_cosim_values *values; // of the latest job
    weft_mha_summary *summary;
    weft_error *error;
    int64_t batch, tokens;
    weft_attention attention;
    weft_operand attended;
} block;

const char *weft_mha_job_name(int job) {
    static const char *const names[] = {"q", "k", "v", "attention", "output"};
    return names[job];
}

static int weights_of(int job) {
    return (int)weft_least(WEFT_MHA_WQ + job, WEFT_MHA_WZ);
}

// The layer's own tensors count once; what passes from job to job is no part of its bounds.
static void add_bytes(block *b, int job, const weft_verdict *part) {
    const int64_t *bytes = part->stored_bytes;
    int64_t *total = b->verdict->stored_bytes, *needed = b->verdict->needed_bytes;
    if (job == WEFT_MHA_Q) {
        b->summary->stored_bytes[WEFT_MHA_INPUT] = bytes[WEFT_REGION_INPUT];
        b->summary->formats[WEFT_MHA_INPUT] = part->input_format;
        needed[WEFT_REGION_INPUT] = part->needed_bytes[WEFT_REGION_INPUT];
    }
    if (job != WEFT_MHA_ATTENTION) {
        b->summary->stored_bytes[weights_of(job)] = bytes[WEFT_REGION_WEIGHT];
        b->summary->formats[weights_of(job)] = part->weight_format;
        needed[WEFT_REGION_WEIGHT] += part->needed_bytes[WEFT_REGION_WEIGHT];
    }
    needed[WEFT_REGION_MASK] += part->needed_bytes[WEFT_REGION_MASK];
    total[WEFT_REGION_MASK] += bytes[WEFT_REGION_MASK];
    total[WEFT_REGION_OUTPUT] = bytes[WEFT_REGION_OUTPUT];
}

static void add_verdict(block *b, int job, const weft_verdict *part) {
    weft_verdict *total = b->verdict;
    const weft_side *side = part->rtl.ran ? &part->rtl : &part->golden;
    b->summary->jobs[job].cycles =
        (weft_detail){side->finished, (int64_t)side->counters.value[WEFT_COUNTER_CYCLES]};
    weft_verdict_add(total, part, job == 0);
    add_bytes(b, job, part);
    if (part->accuracy.applies) {
        b->summary->jobs[job].lost =
            (weft_detail){b->loaded->mha.scales[job] == 0, part->accuracy.lost};
    }
    if (part->mismatch.kind != WEFT_MISMATCH_NONE) {
        total->mismatch = part->mismatch;
        snprintf(total->mismatch.message, sizeof total->mismatch.message, "in the %s job: %.*s",
                 weft_mha_job_name(job), (int)sizeof total->mismatch.message - 32,
                 part->mismatch.message);
    }
}

// Every job has files of its own: the last the layer's, and the others those behind their name.
// Points `*path`, unless it is NULL, at `*owned`, which the caller frees.
static bool name_for_job(const char **path, int job, char **owned, weft_error *error) {
    if (!*path || job == WEFT_MHA_OUTPUT)
        return true;
    const char *slash = strrchr(*path, '/');
    const int folder = slash ? (int)(slash + 1 - *path) : 0;
    *path = *owned = weft_text("%.*s%s-%s", folder, *path, weft_mha_job_name(job), *path + folder);
    return *owned || weft_fail_no_memory(error);
}

// False also after a mismatch.
static bool run_job(block *b, int job, weft_problem problem, weft_shape shape,
                    const weft_format formats[3]) {
    const weft_result layout = {.shape = shape, .is_row_major = true, .is_int8 = true};
    weft_cosim_values_free(b->values);
    if (!b->settings)
        return weft_golden_values(problem, &layout, &b->values->golden, &(weft_conv_summary){0},
                                  b->error);

    weft_cosim_settings settings = *b->settings;
    settings.request.input_format = formats[0];
    settings.request.weight_format = formats[1];
    settings.request.value_format = formats[2];
    // The layer's input is stored once, as its first job wants it.
    const bool *is_free = b->loaded->is_format_free;
    const bool is_between_free = weft_is_activation_format_free(&b->loaded->options);
    settings.request.is_format_free[WEFT_TARGET_INPUT] =
        job < WEFT_MHA_ATTENTION ? job == WEFT_MHA_Q && is_free[WEFT_MHA_INPUT] : is_between_free;
    settings.request.is_format_free[WEFT_TARGET_WEIGHT] =
        job == WEFT_MHA_ATTENTION ? is_between_free : is_free[weights_of(job)];
    settings.request.is_format_free[WEFT_TARGET_VALUE] = is_between_free;
    if (settings.meter) {
        settings.meter->job = job;
        settings.meter->jobs = WEFT_MHA_OUTPUT + 1;
    }
    char *wave_path = NULL, *export_path = NULL;
    weft_verdict verdict;
    const bool ok = name_for_job(&settings.simulation.wave_path, job, &wave_path, b->error) &&
                    name_for_job(&settings.export_path, job, &export_path, b->error) &&
                    weft_cosimulate(problem, &layout, &settings, &verdict, b->values, b->error);
    free(wave_path);
    free(export_path);
    if (ok)
        add_verdict(b, job, &verdict);
    return ok && verdict.mismatch.kind == WEFT_MISMATCH_NONE;
}

// Takes the latest result as [batch, a, b, c], and gives it `shape` with a and b exchanged.
static bool regroup(const block *b, const int64_t inner[3], int ranks, const int64_t *shape,
                    weft_operand *operand) {
    const int32_t *values = b->values->rtl ? b->values->rtl : b->values->golden;
    weft_builder *builder = weft_builder_new(ranks, shape, NULL);
    weft_status status = builder ? WEFT_OK : WEFT_NO_MEMORY;
    for (int64_t row = 0; row < b->batch * inner[0] * inner[1] && status == WEFT_OK; row++) {
        const int64_t within = row % (inner[0] * inner[1]);
        const int64_t source = row - within + within % inner[0] * inner[1] + within / inner[0];
        status = weft_builder_append(builder, row * inner[2], &values[source * inner[2]],
                                     (size_t)inner[2]);
    }
    if (status == WEFT_OK)
        operand->tensor = weft_builder_finish(builder);
    else
        weft_builder_free(builder);
    return operand->tensor || weft_fail_no_memory(b->error);
}

static weft_format format_between_jobs(const block *b, const weft_operand *operand) {
    return weft_activation_format(operand, operand == &b->attention.value, &b->loaded->options);
}

// The scale at which the largest sum just fits. As for an operand, it may not lose most of real
// data.
static bool calibrate(const block *b, int job, const weft_conv *conv, weft_shape shape,
                      double sum_scale) {
    const int64_t size = weft_shape_size(&shape);
    int32_t *sums = NULL;
    if (!weft_golden_values((weft_problem){.conv = conv}, &(weft_result){.shape = shape}, &sums,
                            &(weft_conv_summary){0}, b->error)) {
        free(sums);
        return false;
    }
    int64_t outlier = 0;
    for (int64_t i = 0; i < size; i++)
        if (llabs(sums[i]) > llabs(sums[outlier]))
            outlier = i;
    const double sum = sums[outlier], largest = fmax(fabs(sum), 1);
    weft_quantisation counts = {.scale = largest * sum_scale / INT8_MAX};
    for (int64_t i = 0; i < size; i++) {
        counts.nonzeros += sums[i] != 0;
        counts.lost += sums[i] != 0 && 2 * INT8_MAX * fabs((double)sums[i]) < largest;
    }
    free(sums);
    b->summary->jobs[job].scale = counts.scale;
    b->summary->jobs[job].lost = WEFT_DETAIL(counts.lost);
    const weft_coordinate at = weft_shape_coordinate(&shape, outlier);
    return !b->loaded->has_measured_data || !weft_loses_most(&counts) ||
           weft_fail(b->error, WEFT_EXIT_BAD_INPUT,
                     "in the %s job, the outlier %g at %s sets the calibrated scale to %g, at "
                     "which %lld of the %lld non-zeros become zero; give a `%s`",
                     weft_mha_job_name(job), sum * sum_scale, weft_shape_print(&at).text,
                     counts.scale, (long long)counts.lost, (long long)counts.nonzeros,
                     weft_mha_scale_key(job));
}

static bool project(block *b, int job, const weft_operand *input, double input_scale,
                    weft_format input_format, int weights) {
    const weft_mha *mha = &b->loaded->mha;
    weft_conv conv = {.input = *input,
                      .weight = mha->operands[weights],
                      .stride = {1, 1},
                      .dilation = {1, 1},
                      .groups = 1};
    const int64_t outputs = weft_tensor_shape(conv.weight.tensor)[0];
    weft_shape shape = b->loaded->outline.result.shape;
    shape.at[shape.ranks - 1] = outputs;
    const double sum_scale = input_scale * mha->operand_scales[weights];
    double *scale = &b->summary->jobs[job].scale;
    *scale = mha->scales[job];
    if (*scale == 0 && !calibrate(b, job, &conv, shape, sum_scale))
        return false;

    int32_t multiplier, shift;
    if (!isnormal(*scale) || !weft_split_scale(sum_scale / *scale, &multiplier, &shift, b->error))
        return weft_fail(b->error, WEFT_EXIT_BAD_INPUT,
                         "%s: %g is out of range for sums with a scale of %g",
                         weft_mha_scale_key(job), *scale, sum_scale);
    int32_t *constants = calloc(2 * (size_t)outputs, sizeof *constants);
    if (!constants)
        return weft_fail_no_memory(b->error);
    conv.requant = (weft_requant){constants, constants + outputs, 0, INT8_MIN, INT8_MAX};
    for (int64_t output = 0; output < outputs; output++) {
        conv.requant.multiplier[output] = multiplier;
        conv.requant.shift[output] = shift;
    }
    const bool ok = run_job(b, job, (weft_problem){.conv = &conv}, shape,
                            (weft_format[3]){input_format, b->loaded->formats[weights]});
    free(constants);
    return ok;
}

static bool project_heads(block *b, int job, int64_t heads, weft_operand *operand) {
    const weft_mha *mha = &b->loaded->mha;
    const int weights = WEFT_MHA_WQ + job;
    const int64_t size = weft_tensor_shape(mha->operands[weights].tensor)[0] / heads;
    return project(b, job, &mha->operands[WEFT_MHA_INPUT], mha->operand_scales[WEFT_MHA_INPUT],
                   b->summary->formats[WEFT_MHA_INPUT], weights) &&
           regroup(b, (int64_t[]){b->tokens, heads, size}, 3,
                   (int64_t[]){b->batch * heads, b->tokens, size}, operand);
}

// A mean of many values is far smaller than they are, and in V's scale would lose its precision.
static bool choose_gain(block *b) {
    weft_mha_job *jobs = b->summary->jobs;
    const double given = b->loaded->mha.scales[WEFT_MHA_ATTENTION];
    weft_accuracy exact = {0};
    if (given == 0 && !weft_measure_accuracy(&b->attention, NULL, &exact, b->error))
        return false;
    b->attention.gain =
        weft_nearest_gain(given > 0 ? jobs[WEFT_MHA_V].scale / given : INT8_MAX / exact.largest);
    jobs[WEFT_MHA_ATTENTION].scale = jobs[WEFT_MHA_V].scale / weft_gain_value(b->attention.gain);
    return true;
}

static bool attend(block *b) {
    weft_attention *attention = &b->attention;
    const weft_mha_job *jobs = b->summary->jobs;
    const int64_t heads = b->loaded->mha.heads;
    const int64_t size = weft_tensor_shape(attention->value.tensor)[2];
    b->summary->logit_scale = weft_scale_logits(
        attention, jobs[WEFT_MHA_Q].scale, jobs[WEFT_MHA_K].scale, b->loaded->wants_unit_logits);
    return choose_gain(b) &&
           run_job(b, WEFT_MHA_ATTENTION, (weft_problem){.attention = attention},
                   (weft_shape){4, {b->batch, heads, b->tokens, size}},
                   (weft_format[3]){format_between_jobs(b, &attention->query),
                                    format_between_jobs(b, &attention->key),
                                    format_between_jobs(b, &attention->value)}) &&
           regroup(b, (int64_t[]){heads, b->tokens, size}, 4,
                   (int64_t[]){b->batch, b->tokens, 1, heads * size}, &b->attended);
}

bool weft_cosimulate_mha(const weft_loaded_layer *loaded, const weft_cosim_settings *settings,
                         weft_verdict *verdict, weft_cosim_values *values,
                         weft_mha_summary *summary, weft_error *error) {
    const weft_mha *mha = &loaded->mha;
    const int64_t *input = weft_tensor_shape(mha->operands[WEFT_MHA_INPUT].tensor);
    *verdict = (weft_verdict){0};
    *values = (weft_cosim_values){0};
    *summary = (weft_mha_summary){0};
    memcpy(summary->formats, loaded->formats, sizeof summary->formats);
    block b = {loaded,
               settings,
               verdict,
               values,
               summary,
               error,
               .batch = input[0],
               .tokens = input[1],
               .attention = loaded->attention};

    const bool reached_output = project_heads(&b, WEFT_MHA_Q, mha->heads, &b.attention.query) &&
                                project_heads(&b, WEFT_MHA_K, mha->key_heads, &b.attention.key) &&
                                project_heads(&b, WEFT_MHA_V, mha->key_heads, &b.attention.value) &&
                                attend(&b);
    const bool passed =
        reached_output &&
        project(&b, WEFT_MHA_OUTPUT, &b.attended, summary->jobs[WEFT_MHA_ATTENTION].scale,
                format_between_jobs(&b, &b.attended), WEFT_MHA_WZ);
    if (!reached_output) {
        weft_cosim_values_free(values);
        verdict->rtl.finished = verdict->golden.finished = false; // the sums lack some jobs
    }
    weft_tensor_free(b.attention.query.tensor);
    weft_tensor_free(b.attention.key.tensor);
    weft_tensor_free(b.attention.value.tensor);
    weft_tensor_free(b.attended.tensor);
    return passed || verdict->mismatch.kind != WEFT_MISMATCH_NONE;
}
