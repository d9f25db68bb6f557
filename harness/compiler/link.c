// Gives every tensor and every job's region its address, and writes the program's file.
#include <stdlib.h>
#include <string.h>

#include "golden/fibertree/bits.h"
#include "harness/compiler/passes.h"
#include "harness/driver/program_file.h"

// What a job alone writes and reads.
static const weft_region_kind scratch_regions[] = {WEFT_REGION_SCORES, WEFT_REGION_STAGING};
enum { SCRATCH_REGIONS = sizeof scratch_regions / sizeof *scratch_regions };

static int64_t whole_beats(const weft_compilation *compilation, int64_t bytes) {
    return weft_divide_up(bytes, compilation->array.bus_bytes) * compilation->array.bus_bytes;
}

static bool is_constant(const weft_activation *tensor) {
    return tensor->is_given && tensor->node->op == WEFT_NETWORK_CONSTANT;
}

// The tensors' lifetimes come first, and then those of each job's scratch regions.
static void find_lifetimes(const weft_compilation *compilation, weft_lifetime *lifetimes) {
    const int64_t jobs = compilation->steps.length;
    weft_lifetime *scratch = lifetimes + compilation->tensors.length;
    for (int64_t position = jobs; position-- > 0;) {
        const weft_job *job = &compilation->jobs[position];
        weft_activation *tensor = weft_step_at(compilation, position)->destination.tensor;
        tensor->first_written = position;
        if (tensor->format != WEFT_FORMAT_DENSE) // it has room for any values
            tensor->bytes = job->regions[WEFT_REGION_OUTPUT].bytes;
        for (int i = 0; i < SCRATCH_REGIONS; i++) {
            const bool is_used =
                scratch_regions[i] != WEFT_REGION_STAGING || job->descriptor.stage_results;
            const int64_t bytes = is_used ? job->regions[scratch_regions[i]].bytes : 0;
            scratch[position * SCRATCH_REGIONS + i] =
                (weft_lifetime){position, position, .bytes = whole_beats(compilation, bytes)};
        }
    }
    for (int64_t index = 0; index < compilation->tensors.length; index++) {
        weft_activation *tensor = weft_activation_at(compilation, index);
        if (tensor->format == WEFT_FORMAT_DENSE)
            tensor->bytes = (uint32_t)tensor->size;
        lifetimes[index] = (weft_lifetime){
            tensor->first_written, tensor->is_output ? jobs : tensor->last_read,
            .bytes = is_constant(tensor) ? 0 : whole_beats(compilation, tensor->bytes)};
    }
}

static bool lay_out_arena(weft_compilation *compilation) {
    const int64_t tensors = compilation->tensors.length, jobs = compilation->steps.length;
    const size_t count = (size_t)(tensors + jobs * SCRATCH_REGIONS);
    weft_lifetime *lifetimes = calloc(count, sizeof *lifetimes);
    if (!lifetimes)
        return false;
    find_lifetimes(compilation, lifetimes);
    compilation->arena_bytes = weft_place_lifetimes(lifetimes, count);
    for (int64_t index = 0; index < tensors; index++)
        weft_activation_at(compilation, index)->address =
            WEFT_IN_ARENA | (uint32_t)lifetimes[index].offset;
    for (int64_t index = 0; index < jobs * SCRATCH_REGIONS; index++) {
        const weft_lifetime *lifetime = &lifetimes[tensors + index];
        weft_job *job = &compilation->jobs[index / SCRATCH_REGIONS];
        const weft_region_kind kind = scratch_regions[index % SCRATCH_REGIONS];
        weft_job_move(job, kind, WEFT_IN_ARENA | (uint32_t)lifetime->offset);
        if (lifetime->bytes == 0)
            job->regions[kind].bytes = 0;
    }
    free(lifetimes);
    return compilation->arena_bytes >= 0;
}

static bool add_constant(const weft_compilation *compilation, weft_vector *constants,
                         const void *data, int64_t bytes, uint32_t *address) {
    const int64_t offset = constants->length;
    *address = bytes > 0 ? (uint32_t)offset : 0;
    if (bytes > 0 && !weft_vector_extend(constants, offset + whole_beats(compilation, bytes), 1))
        return false;
    if (bytes > 0)
        memcpy((uint8_t *)constants->items + offset, data, (size_t)bytes);
    return true;
}

static const weft_activation *tensor_in(const weft_step *step, weft_region_kind kind) {
    return kind == WEFT_REGION_INPUT      ? step->reads[WEFT_READ_INPUT]
           : kind == WEFT_REGION_WEIGHT   ? step->reads[WEFT_READ_KEY]
           : kind == WEFT_REGION_VALUE    ? step->reads[WEFT_READ_VALUE]
           : kind == WEFT_REGION_RESIDUAL ? step->reads[WEFT_READ_RESIDUAL]
                                          : NULL;
}

static bool place_job(const weft_compilation *compilation, int64_t position, weft_vector *constants,
                      weft_error *error) {
    const weft_step *step = weft_step_at(compilation, position);
    weft_job *job = &compilation->jobs[position];
    bool ok = weft_job_load(job, step->problem, error);
    for (weft_region_kind kind = 0; ok && kind < WEFT_REGION_COUNT; kind++) {
        const weft_region *region = &job->regions[kind];
        uint32_t address = region->address;
        if (tensor_in(step, kind))
            address = tensor_in(step, kind)->address;
        else if (kind == WEFT_REGION_OUTPUT)
            address = step->destination.tensor->address + (uint32_t)step->destination.offset;
        else if (kind != WEFT_REGION_SCORES && kind != WEFT_REGION_STAGING)
            ok = add_constant(compilation, constants, region->data, region->bytes, &address) ||
                 weft_fail_no_memory(error);
        weft_job_move(job, kind, address);
    }
    weft_job_free(job);
    return ok;
}

static weft_program_port port_of(const weft_compilation *compilation, const weft_network_port *port,
                                 const weft_activation *tensor) {
    const weft_network_node *node = &compilation->network->nodes[port->node];
    const bool has_softmax = node->op == WEFT_NETWORK_SOFTMAX;
    return (weft_program_port){tensor->address & ~WEFT_IN_ARENA,
                               tensor->bytes,
                               (float)node->scale,
                               node->zero_point,
                               has_softmax ? (uint32_t)node->shape.at[node->shape.ranks - 1] : 0,
                               node->softmax};
}

static bool write_file(weft_compilation *compilation, const weft_vector *constants,
                       weft_error *error) {
    const weft_network *network = compilation->network;
    weft_program_port *inputs =
        calloc(network->input_count + network->output_count, sizeof *inputs);
    if (!inputs)
        return weft_fail_no_memory(error);
    weft_program_port *outputs = inputs + network->input_count;
    for (size_t port = 0; port < network->input_count; port++)
        inputs[port] = port_of(compilation, &network->inputs[port],
                               compilation->of_node[network->inputs[port].node]);
    for (size_t port = 0; port < network->output_count; port++)
        outputs[port] = port_of(compilation, &network->outputs[port], compilation->outputs[port]);
    const weft_program_parts parts = {.array = compilation->array,
                                      .jobs = compilation->jobs,
                                      .job_count = compilation->steps.length,
                                      .constants = constants->items,
                                      .constant_bytes = constants->length,
                                      .arena_bytes = compilation->arena_bytes,
                                      .inputs = inputs,
                                      .outputs = outputs,
                                      .input_count = (int64_t)network->input_count,
                                      .output_count = (int64_t)network->output_count};
    compilation->file = weft_program_file_make(&parts, error);
    free(inputs);
    return compilation->file || weft_fail_at(error, "%s", network->path);
}

bool weft_link(weft_compilation *compilation, weft_error *error) {
    weft_vector constants = {0};
    bool ok = lay_out_arena(compilation);
    for (int64_t index = 0; ok && index < compilation->tensors.length; index++) {
        weft_activation *tensor = weft_activation_at(compilation, index);
        ok = !is_constant(tensor) ||
             add_constant(compilation, &constants, tensor->values, tensor->size, &tensor->address);
    }
    ok = ok || weft_fail_no_memory(error);
    for (int64_t position = 0; ok && position < compilation->steps.length; position++)
        ok = place_job(compilation, position, &constants, error);
    ok = ok && write_file(compilation, &constants, error);
    weft_vector_free(&constants);
    return ok;
}
