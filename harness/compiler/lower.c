// Walks the graph, and makes the jobs of each node or folds it into another node's.
#include <stdlib.h>

#include "harness/compiler/passes.h"

static const weft_network_node *input_node(const weft_lowering *lowering, size_t which) {
    return &lowering->compilation->network->nodes[lowering->node->inputs[which]];
}

static weft_activation *input_of(const weft_lowering *lowering, size_t which) {
    return lowering->compilation->of_node[lowering->node->inputs[which]];
}

// The `pad` before a conv, if the conv's own padding can do its work; otherwise NULL.
static const weft_network_node *folded_pad(const weft_network *network,
                                           const weft_network_node *node) {
    if (node->op != WEFT_NETWORK_CONV || network->nodes[node->inputs[0]].op != WEFT_NETWORK_PAD)
        return NULL;
    const weft_network_node *pad = &network->nodes[node->inputs[0]];
    const int64_t *inner = network->nodes[pad->inputs[0]].shape.at;
    return pad->padding.fill == pad->zero_point && pad->shape.at[0] == inner[0] &&
                   pad->shape.at[3] == inner[3]
               ? pad
               : NULL;
}

static weft_activation *lower_product(const weft_lowering *lowering) {
    const weft_network *network = lowering->compilation->network;
    const weft_network_node *node = lowering->node, *pad = folded_pad(network, node);
    weft_step *step = weft_new_step(lowering);
    if (!step)
        return NULL;
    weft_conv *conv = &step->conv;
    *conv = node->layer.conv;
    step->problem.conv = conv;
    step->reads[WEFT_READ_INPUT] = lowering->compilation->of_node[(pad ? pad : node)->inputs[0]];
    const int64_t *image =
        pad ? network->nodes[pad->inputs[0]].shape.at : weft_tensor_shape(conv->input.tensor);
    for (int axis = 0; pad && axis < 2; axis++) {
        const int64_t before = pad->padding.before[1 + axis];
        conv->pad[axis] += before;
        conv->pad[2 + axis] += pad->shape.at[1 + axis] - image[1 + axis] - before;
    }
    if (!weft_shape_operand(lowering, &conv->input, 4, image, input_node(lowering, 0)->zero_point))
        return NULL;
    weft_pack_results(step);
    return weft_write_whole(lowering, step);
}

static weft_activation *lower_attention(const weft_lowering *lowering) {
    const weft_attention *own = &lowering->node->layer.attention;
    weft_activation *tiles =
        weft_tile_keys(lowering, input_of(lowering, WEFT_READ_VALUE),
                       weft_tensor_shape(own->value.tensor), own->value.zero_point);
    weft_step *step = tiles ? weft_new_step(lowering) : NULL;
    if (!step)
        return NULL;
    weft_attention *attention = &step->attention;
    *attention = *own;
    attention->query.tensor = attention->key.tensor = attention->value.tensor = NULL;
    step->problem.attention = attention;
    step->shape = lowering->node->shape;
    weft_operand *const operands[] = {&attention->query, &attention->key, &attention->value};
    const weft_operand *const models[] = {&own->query, &own->key, &own->value};
    for (size_t role = 0; role <= WEFT_READ_VALUE; role++) {
        step->reads[role] = role == WEFT_READ_VALUE ? tiles : input_of(lowering, role);
        if (!weft_shape_operand(lowering, operands[role], 3,
                                weft_tensor_shape(models[role]->tensor), models[role]->zero_point))
            return NULL;
    }
    return weft_write_whole(lowering, step);
}

// The conv that writes the tensor, if nothing but the present node reads it; otherwise NULL.
static weft_step *sole_writer(const weft_activation *tensor) {
    return tensor->uses == 1 && tensor->writer && tensor->writer->problem.conv ? tensor->writer
                                                                               : NULL;
}

static bool is_packed(const weft_step *step) {
    int64_t stride = 1;
    for (int rank = 2; rank >= 0; rank--) {
        stride *= step->shape.at[rank + 1];
        if (step->destination.strides[rank] != stride)
            return false;
    }
    return true;
}

// A copy of an input of the present node, in which runs of `run` bytes are images.
static weft_step *add_copy(const weft_lowering *lowering, weft_activation *input, int64_t run,
                           int32_t zero_point) {
    const int64_t channels = weft_copied_channels(run);
    const weft_made_conv made = weft_copy_of(
        input, (int64_t[]){1, input->size / run, run / channels, channels}, zero_point);
    weft_step *step = weft_add_conv(lowering, &made);
    return weft_write_whole(lowering, step) ? step : NULL;
}

static weft_step *copy_input(const weft_lowering *lowering, size_t which) {
    weft_activation *input = input_of(lowering, which);
    return add_copy(lowering, input, input->size, input_node(lowering, which)->zero_point);
}

static bool can_add(const weft_step *step) {
    return step && !step->conv.addition && !step->conv.lookup && is_packed(step);
}

// Nothing reads its result yet, so it may run after the residual is written.
static void move_to_the_end(const weft_lowering *lowering, weft_step *step) {
    weft_step **steps = lowering->compilation->steps.items;
    const int64_t last = lowering->compilation->steps.length - 1;
    int64_t position = last;
    while (steps[position] != step)
        position--;
    if (position > 0 && position < last && steps[position - 1]->node == step->node)
        step->node = lowering->node; // a layer's jobs follow one another
    for (; position < last; position++)
        steps[position] = steps[position + 1];
    steps[last] = step;
}

// The finisher's time hides best behind the conv with more work.
static weft_activation *lower_add(const weft_lowering *lowering) {
    weft_step *const writers[] = {sole_writer(input_of(lowering, 0)),
                                  sole_writer(input_of(lowering, 1))};
    const size_t own = can_add(writers[1]) &&
                       (!can_add(writers[0]) || weft_conv_dense_macs(&writers[1]->conv) >
                                                    weft_conv_dense_macs(&writers[0]->conv));
    weft_step *step = can_add(writers[own]) ? writers[own] : copy_input(lowering, own);
    if (!step)
        return NULL;
    move_to_the_end(lowering, step);

    const weft_addition *addition = &lowering->node->addition;
    step->addition = *addition;
    step->addition.inputs[0] = addition->inputs[own];
    step->addition.inputs[1] = addition->inputs[!own];
    step->conv.addition = &step->addition;
    step->reads[WEFT_READ_RESIDUAL] = input_of(lowering, !own);
    step->conv.final_zero_point = lowering->node->zero_point;
    step->fused[WEFT_FUSED_ADD] = lowering->node;
    return step->destination.tensor;
}

static void apply_lookup(weft_step *step, const weft_lookup *lookup) {
    if (weft_lookup_is_identity(lookup))
        return;
    if (step->conv.lookup)
        weft_lookup_run(lookup, step->lookup.entries, WEFT_LOOKUP_ENTRIES, step->lookup.entries);
    else
        step->lookup = *lookup;
    step->conv.lookup = &step->lookup;
}

static weft_activation *lower_table(const weft_lowering *lowering) {
    weft_activation *input = input_of(lowering, 0);
    if (weft_lookup_is_identity(lowering->node->lookups))
        return input;
    weft_step *step = sole_writer(input) ? input->writer : copy_input(lowering, 0);
    if (!step)
        return NULL;
    apply_lookup(step, lowering->node->lookups);
    step->conv.final_zero_point = lowering->node->zero_point;
    step->fused[WEFT_FUSED_TABLE] = lowering->node;
    return step->destination.tensor;
}

// Whether a job's strides can leave gaps between runs of this length. A residual has none.
static bool can_spread(const weft_step *step, int64_t run) {
    if (!step || step->conv.addition || !is_packed(step))
        return false;
    const int64_t *strides = step->destination.strides;
    return run == strides[0] || run == strides[1] || run == strides[2] ||
           run == weft_shape_size(&step->shape);
}

static weft_activation *lower_concat(const weft_lowering *lowering) {
    const weft_network_node *node = lowering->node;
    weft_activation *result = weft_new_activation(lowering, weft_shape_size(&node->shape));
    int64_t runs = 1, offset = 0;
    for (int rank = 0; rank < node->axis; rank++)
        runs *= node->shape.at[rank];
    for (size_t which = 0; result && which < node->input_count; which++) {
        weft_activation *input = input_of(lowering, which);
        const int64_t run = input->size / runs;
        weft_step *step =
            can_spread(sole_writer(input), run)
                ? input->writer
                : add_copy(lowering, input, run, input_node(lowering, which)->zero_point);
        if (!step)
            return NULL;
        apply_lookup(step, &node->lookups[which]);
        step->fused[WEFT_FUSED_CONCAT] = node;
        weft_destination *destination = &step->destination;
        *destination->tensor = (weft_activation){0}; // no longer in memory
        destination->tensor = result;
        destination->offset = offset;
        for (int rank = 0; rank < 3; rank++)
            if (destination->strides[rank] >= run)
                destination->strides[rank] =
                    destination->strides[rank] / run * (result->size / runs);
        offset += run;
    }
    return result;
}

static weft_activation *lower_given(const weft_lowering *lowering) {
    weft_activation *tensor =
        weft_new_activation(lowering, weft_shape_size(&lowering->node->shape));
    if (tensor)
        tensor->is_given = true;
    return tensor;
}

static weft_activation *lower_node(const weft_lowering *lowering) {
    const weft_network_node *node = lowering->node;
    switch (node->op) {
    case WEFT_NETWORK_CONV:
    case WEFT_NETWORK_MATMUL:
        return lower_product(lowering);
    case WEFT_NETWORK_ATTENTION:
        return lower_attention(lowering);
    case WEFT_NETWORK_ADD:
        return lower_add(lowering);
    case WEFT_NETWORK_MAX_POOL:
    case WEFT_NETWORK_AVERAGE_POOL:
    case WEFT_NETWORK_MEAN:
        return weft_lower_pooling(lowering, input_of(lowering, 0));
    case WEFT_NETWORK_TABLE:
        return lower_table(lowering);
    case WEFT_NETWORK_CONCAT:
        return lower_concat(lowering);
    case WEFT_NETWORK_PAD:
        return weft_lower_pad(lowering, input_of(lowering, 0), &input_node(lowering, 0)->shape);
    case WEFT_NETWORK_TRANSPOSE:
        return weft_transpose(lowering, input_of(lowering, 0), &input_node(lowering, 0)->shape,
                              &node->order, node->zero_point);
    case WEFT_NETWORK_RESHAPE:
    case WEFT_NETWORK_SOFTMAX: // the driver's, as it reads the output
        return input_of(lowering, 0);
    default:
        return lower_given(lowering);
    }
}

// How often each node is named by outputs, and by the nodes that those need.
static void count_uses(const weft_network *network, size_t *uses) {
    for (size_t port = 0; port < network->output_count; port++)
        uses[network->outputs[port].node]++;
    for (size_t index = network->node_count; index-- > 0;) {
        const weft_network_node *node = &network->nodes[index], *pad = folded_pad(network, node);
        for (size_t which = 0; uses[index] > 0 && which < node->input_count; which++)
            uses[(pad ? pad : node)->inputs[which]]++;
    }
}

static bool lower_and_note(const weft_lowering *lowering, size_t index, size_t uses) {
    const weft_network_node *node = lowering->node;
    weft_activation *tensor = lower_node(lowering);
    if (!tensor)
        return false;
    // One that the node took over, or that it only renames, had it as a user.
    tensor->uses += uses - (tensor->uses > 0);
    if (node->op != WEFT_NETWORK_SOFTMAX && !(tensor->is_given && tensor->node))
        tensor->node = node;
    lowering->compilation->of_node[index] = tensor;
    return true;
}

// An output lies in the arena, and a list is never empty.
static bool keep_output(weft_lowering *lowering, size_t port) {
    const weft_compilation *compilation = lowering->compilation;
    const size_t index = compilation->network->outputs[port].node;
    weft_activation **tensor = &compilation->outputs[port];
    *tensor = compilation->of_node[index];
    if ((*tensor)->is_given) {
        lowering->node = &compilation->network->nodes[index];
        const weft_step *step =
            add_copy(lowering, *tensor, (*tensor)->size, (*tensor)->node->zero_point);
        if (!step)
            return false;
        step->destination.tensor->node = (*tensor)->node;
        *tensor = step->destination.tensor;
    }
    (*tensor)->is_output = true;
    return true;
}

bool weft_lower(weft_compilation *compilation, weft_error *error) {
    const weft_network *network = compilation->network;
    size_t *uses = calloc(network->node_count, sizeof *uses);
    compilation->of_node = calloc(network->node_count, sizeof(weft_activation *));
    compilation->outputs = calloc(network->output_count, sizeof(weft_activation *));
    if (!uses || !compilation->of_node || !compilation->outputs) {
        free(uses);
        return weft_fail_no_memory(error);
    }
    count_uses(network, uses);
    weft_lowering lowering = {compilation, network->nodes, error};
    bool ok = true;
    for (size_t index = 0; ok && index < network->node_count; index++) {
        lowering.node = &network->nodes[index];
        ok = (uses[index] == 0 && lowering.node->op != WEFT_NETWORK_INPUT) ||
             lower_and_note(&lowering, index, uses[index]);
    }
    free(uses);
    for (size_t port = 0; ok && port < network->output_count; port++)
        ok = keep_output(&lowering, port);
    for (int64_t position = 0; ok && position < compilation->steps.length; position++) {
        const weft_step *step = weft_step_at(compilation, position);
        if (step->problem.conv && !is_packed(step)) // so it can't be compressed
            step->destination.tensor->writer = NULL;
        for (weft_read read = 0; read < WEFT_READ_COUNT; read++)
            if (step->reads[read])
                step->reads[read]->last_read = position;
    }
    return ok || weft_blame_node(network, lowering.node, error);
}
