#include "harness/sweep/axes.h"

#include "harness/base/text.h"
#include "harness/report/figures.h"

const char *weft_axis_name(const json_t *axes, size_t axis) {
    return weft_text_at(json_array_get(axes, axis), "option");
}

json_t *weft_axis_values(const json_t *axes, size_t axis) {
    return json_object_get(json_array_get(axes, axis), "values");
}

static int64_t length_of(const json_t *axes, size_t axis) {
    return (int64_t)json_array_size(weft_axis_values(axes, axis));
}

int64_t weft_axes_points(const json_t *axes) {
    int64_t points = json_array_size(axes) > 0 && json_array_size(axes) <= WEFT_MAX_AXES;
    for (size_t axis = 0; axis < json_array_size(axes); axis++) {
        points *= length_of(axes, axis);
        if (length_of(axes, axis) > WEFT_MAX_AXIS_VALUES || points > WEFT_MAX_POINTS)
            return 0;
    }
    return points;
}

int64_t weft_axis_stride(const json_t *axes, size_t axis) {
    int64_t stride = 1;
    while (++axis < json_array_size(axes))
        stride *= length_of(axes, axis);
    return stride;
}

size_t weft_axis_position(const json_t *axes, size_t axis, int64_t point) {
    return (size_t)(point / weft_axis_stride(axes, axis) % length_of(axes, axis));
}

json_t *weft_axis_value(const json_t *axes, size_t axis, int64_t point) {
    return json_array_get(weft_axis_values(axes, axis), weft_axis_position(axes, axis, point));
}

weft_point_name weft_name_point(const json_t *axes, int64_t point, size_t except) {
    weft_point_name name = {""};
    for (size_t axis = 0; axis < json_array_size(axes); axis++)
        if (axis != except)
            WEFT_APPEND(name.text, "%s%s=%s", *name.text ? " " : "", weft_axis_name(axes, axis),
                        weft_value_label(weft_axis_value(axes, axis, point)).text);
    return name;
}
