// The points of a sweep that no other beats in cycles, energy and area at once.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "harness/energy/area.h"
#include "harness/page/page.h"
#include "harness/page/plot.h"

enum { MOST_DRAWN = 2000, MOST_LISTED = 100, COLOURS = 8 };
enum { CYCLES, ENERGY, AREA, COST_COUNT };

typedef struct {
    int64_t point;
    int64_t work; // equal for points that run the same tensors
    double costs[COST_COUNT];
    bool is_on_front;
} design;

static const weft_scale scales[COST_COUNT] = {
    {"cycles", INFINITY, -INFINITY, true, weft_short_label},
    {"energy", INFINITY, -INFINITY, true, weft_energy_label},
    {"area", INFINITY, -INFINITY, true, weft_area_label},
};

static int64_t work_of(const json_t *axes, int64_t point) {
    int64_t work = 0;
    for (size_t axis = 0; axis < json_array_size(axes); axis++) {
        const char *name = weft_axis_name(axes, axis);
        if (strstr(name, "density") || strcmp(name, "seed") == 0)
            work = work * (int64_t)json_array_size(weft_axis_values(axes, axis)) +
                   (int64_t)weft_axis_position(axes, axis, point);
    }
    return work;
}

// Those that passed and have all three costs.
static size_t read_designs(const weft_shard_file *sweep, const json_t *axes, design *designs) {
    size_t count = 0;
    for (size_t index = 0; index < json_array_size(sweep->entries); index++) {
        const json_t *entry = json_array_get(sweep->entries, index);
        const weft_figures total = weft_figures_of_all(json_object_get(entry, "layers"));
        const int64_t point = weft_integer_at(entry, "point");
        design one = {point, work_of(axes, point), {total.cycles, total.energy, total.area}, false};
        bool is_whole = weft_has_passed(entry);
        for (int cost = 0; cost < COST_COUNT; cost++)
            is_whole = is_whole && one.costs[cost] > 1e-9 && one.costs[cost] < 1e30;
        if (is_whole)
            designs[count++] = one;
    }
    return count;
}

static int compare_designs(const void *a, const void *b) {
    const design *first = a, *second = b;
    if (first->work != second->work)
        return first->work < second->work ? -1 : 1;
    for (int cost = 0; cost < COST_COUNT; cost++)
        if (first->costs[cost] != second->costs[cost])
            return first->costs[cost] < second->costs[cost] ? -1 : 1;
    return (first->point > second->point) - (first->point < second->point);
}

// In sorted order only an earlier design can beat one, and then so does one of the front. Of equal
// designs the first stands for all. Moves the front to the start, and returns its length.
static size_t find_front(design *designs, size_t count) {
    qsort(designs, count, sizeof *designs, compare_designs);
    size_t length = 0;
    for (size_t index = 0; index < count; index++) {
        design one = designs[index];
        one.is_on_front = true;
        for (size_t at = length; one.is_on_front && at > 0 && designs[at - 1].work == one.work;
             at--)
            one.is_on_front = one.costs[ENERGY] < designs[at - 1].costs[ENERGY] ||
                              one.costs[AREA] < designs[at - 1].costs[AREA];
        if (one.is_on_front) {
            designs[index] = designs[length];
            designs[length++] = one;
        }
    }
    return length;
}

// Along densities and seeds alone, each point is a front of its own.
static bool has_rivals(const design *designs, size_t count, size_t length) {
    for (size_t index = 1; index < length; index++)
        if (designs[index].work == designs[index - 1].work)
            return true;
    return length < count;
}

static void write_plot(FILE *stream, const json_t *axes, const design *designs, size_t count,
                       int cost) {
    weft_plot plot = {.stream = stream, .x = scales[CYCLES], .y = scales[cost], .height = 300};
    for (const design *one = designs; one < designs + count; one++) {
        weft_scale_include(&plot.x, one->costs[CYCLES]);
        weft_scale_include(&plot.y, one->costs[cost]);
    }
    weft_plot_begin(&plot, cost == ENERGY ? "energy against cycles" : "area against cycles");
    for (size_t index = count; index-- > 0;) { // the front last, on top
        const design *one = &designs[index];
        const double x = weft_plot_x(&plot, one->costs[CYCLES]);
        const double y = weft_plot_y(&plot, one->costs[cost]);
        weft_html(stream,
                  "<circle class='dot c%d' cx='%.1f' cy='%.1f' r='%d'><title>%s</title></circle>",
                  one->is_on_front ? (int)(one->work % COLOURS) : COLOURS, x, y,
                  one->is_on_front ? 5 : 3, weft_name_point(axes, one->point, SIZE_MAX).text);
        if (one->is_on_front && index < MOST_LISTED)
            weft_html(stream, "<text class='tag' x='%.1f' y='%.1f'>%zu</text>", x + 6, y - 5,
                      index + 1);
    }
    weft_plot_end(&plot);
}

static void write_list(FILE *stream, const json_t *axes, const design *front, size_t length) {
    fputs("<div class='wide'><table><tr><th></th><th>On the front</th><th class='n'>Cycles</th>"
          "<th class='n'>Energy</th><th class='n'>Area</th></tr>\n",
          stream);
    for (size_t index = 0; index < length && index < MOST_LISTED; index++) {
        weft_html(stream, "<tr><td><i class='swatch c%d'></i>%zu</td><td class='name'>%s</td>",
                  (int)(front[index].work % COLOURS), index + 1,
                  weft_name_point(axes, front[index].point, SIZE_MAX).text);
        for (int cost = 0; cost < COST_COUNT; cost++)
            weft_html(stream, "<td class='n'>%s</td>",
                      scales[cost].label(front[index].costs[cost]).text);
        fputs("</tr>\n", stream);
    }
    fputs("</table></div>", stream);
}

bool weft_page_pareto(FILE *stream, const weft_page *page) {
    const json_t *axes = json_object_get(page->file.common, "axes");
    design *designs = calloc(json_array_size(page->file.entries) + 1, sizeof *designs);
    if (!designs)
        return false;
    const size_t count = read_designs(&page->file, axes, designs);
    const size_t length = find_front(designs, count);
    if (has_rivals(designs, count, length)) {
        const size_t drawn = count < MOST_DRAWN ? count : MOST_DRAWN;
        weft_html_section(stream, "pareto", "Pareto front");
        fputs("<div class='pair'>\n", stream);
        write_plot(stream, axes, designs, drawn, ENERGY);
        write_plot(stream, axes, designs, drawn, AREA);
        fputs("</div>", stream);
        write_list(stream, axes, designs, length);
        weft_html(stream, "<p class='caption'>%zu of %zu points are on the front.", length, count);
        if (drawn < count || length > MOST_LISTED)
            weft_html(stream, " <b>At most %d are drawn, and %d listed.</b>", MOST_DRAWN,
                      MOST_LISTED);
        fputs("</p>", stream);
        weft_html_caption(
            stream, "A grey point is beaten or equalled in cycles, energy and area by another "
                    "that has the same densities and seed. Cycles and energy, which includes "
                    "DRAM's, are the layers' sum. Energy and area are estimates. The area is "
                    "on " WEFT_MEASURED_PROCESS
                    ", whatever the process of the energy table, and memory bandwidth costs none.");
    }
    free(designs);
    return true;
}
