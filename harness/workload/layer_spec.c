// The keys that every layer has.

#include "harness/workload/limit.h"
#include "harness/workload/operators/table.h"

bool weft_options_parse(const weft_field *field, weft_options *options, weft_error *error) {
    const char *names[WEFT_OPTION_COUNT + 1];
    weft_field fields[WEFT_OPTION_COUNT];
    weft_option_names(names);
    if (!weft_field_split(field, names, fields, error))
        return false;
    for (int i = 0; i < WEFT_OPTION_COUNT; i++) {
        const char *text = NULL;
        if (!weft_field_text(&fields[i], &text, error))
            return false;
        if (text && !weft_options_set(options, names[i], text, error)) {
            weft_field line = *field; // the message already names the option
            line.line = fields[i].line;
            return weft_field_blame(&line, error);
        }
    }
    return true;
}

// The op comes first, because it says which keys there are.
static bool parse_op(weft_layer_spec *spec, weft_error *error) {
    weft_field field;
    int op = 0; // its parser asks for the key, if that is missing
    if (!weft_field_find(&spec->field, "op", &field, error) ||
        !weft_field_choice(&field, weft_layer_op_names, &op, error))
        return false;
    spec->op = (weft_layer_op)op;
    spec->layer.op = weft_layer_op_names[op];
    return true;
}

bool weft_layer_spec_tensor(const weft_workload *workload, const weft_field *field, weft_role role,
                            weft_layer_spec *spec, weft_error *error) {
    weft_tensor_spec *tensor = &spec->tensors[role];
    if (!weft_tensor_spec_parse(workload, field, role, tensor, error))
        return false;
    if (tensor->kind != WEFT_SOURCE_LAYER)
        return true;

    _Static_assert((int)WEFT_ROLE_COUNT <= (int)WEFT_MAX_DEPENDENCIES, "one for each tensor");
    weft_layer *layer = &spec->layer;
    for (size_t i = 0; i < layer->dependency_count; i++)
        if (layer->dependencies[i] == tensor->layer)
            return true;
    layer->dependencies[layer->dependency_count++] = tensor->layer;
    return true;
}

bool weft_layer_spec_operands(const weft_workload *workload, const weft_field *fields,
                              weft_layer_spec *spec, weft_error *error) {
    for (int operand = 0; operand < weft_layer_operators[spec->op].operand_count; operand++)
        if (!weft_field_require(&fields[operand], error) ||
            !weft_layer_spec_tensor(workload, &fields[operand], (weft_role)operand, spec, error))
            return false;
    return true;
}

bool weft_layer_spec_parse(const weft_workload *workload, const weft_field *field,
                           weft_layer_spec *spec, weft_error *error) {
    weft_field name;
    if (!weft_field_find(field, "name", &name, error) ||
        !weft_field_name(&name, &spec->layer.name, error))
        return false;
    spec->field = *field;
    spec->field.layer = spec->layer.name;
    return parse_op(spec, error) && weft_layer_operators[spec->op].parse(workload, spec, error);
}
