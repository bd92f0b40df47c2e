/* Holds one tile as a dense box and applies each step by its definition. */
#include "plan/interpreter.h"

#include "base/integer.h"
#include "plan/split.h"
#include "plan/testing.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef long double complex value;

typedef struct tile {
    const wf_pass *pass;
    int64_t origin[WF_MAX_AXES];  /* the loop axes' coordinates */
    int64_t extents[WF_MAX_AXES]; /* 1 along loop axes */
    value *values;
} tile;

value unit_root(int64_t exponent, int64_t order) {
    long double angle = 2 * acosl(-1) * (long double)(exponent % order) / (long double)order;
    return cosl(angle) + I * sinl(angle);
}

static long double *scalar_at(const memory *array, int64_t offset) {
    assert_true(array->origin + offset >= 0 && array->origin + offset < array->count);
    return &array->scalars[array->origin + offset];
}

value load_element(const memories *slots, wf_slot slot, wf_format format, int64_t offset) {
    const memory *data = &slots->data[slot];
    long double parts[2] = {*scalar_at(data, format == WF_INTERLEAVED ? 2 * offset : offset), 0};
    if (format != WF_REAL)
        parts[1] = format == WF_SPLIT ? *scalar_at(&slots->imag[slot], offset)
                                      : *scalar_at(data, 2 * offset + 1);
    value element;
    memcpy(&element, parts, sizeof element); /* re + I * im would spread a NaN to both parts */
    return element;
}

void store_element(const memories *slots, wf_slot slot, wf_format format, int64_t offset,
                   value element) {
    const memory *data = &slots->data[slot];
    *scalar_at(data, format == WF_INTERLEAVED ? 2 * offset : offset) = creall(element);
    if (format == WF_INTERLEAVED)
        *scalar_at(data, 2 * offset + 1) = cimagl(element);
    if (format == WF_SPLIT)
        *scalar_at(&slots->imag[slot], offset) = cimagl(element);
}

static value chirp(int64_t j, int64_t n) {
    return conjl(unit_root(j * j, 2 * n));
}

static void define_spectrum(const wf_table *table, value *entries) {
    value *lags = test_calloc((size_t)table->length, sizeof *lags);
    value *roots = test_calloc((size_t)table->length, sizeof *roots);
    for (int64_t j = 1 - table->n; j < table->outputs; j++)
        lags[(j + table->length) % table->length] = conjl(chirp(j, table->n)) / table->length;
    for (int64_t j = 0; j < table->length; j++)
        roots[j] = conjl(unit_root(j, table->length));
    for (int64_t bin = 0; bin < table->length; bin++) {
        int64_t entry = 0, digits = bin;
        for (int i = 0; i < table->piece_count; digits /= table->pieces[i++])
            entry = entry * table->pieces[i] + digits % table->pieces[i];
        for (int64_t j = 0; j < table->length; j++)
            entries[entry] += lags[j] * roots[j * bin % table->length];
    }
    test_free(lags);
    test_free(roots);
}

value *define_table(const wf_table *table) {
    value *entries = test_calloc((size_t)table->length, sizeof *entries);
    if (table->kind == WF_CHIRP_SPECTRUM) {
        define_spectrum(table, entries);
        return entries;
    }
    for (int64_t j = 0; j < table->n; j++) {
        bool doubled = table->kind == WF_DOUBLED_CHIRP && j != 0 && 2 * j != table->n;
        entries[j] = chirp(j, table->n) * (doubled ? 2 : 1);
    }
    return entries;
}

static int64_t points_below(const tile *box, int axis) {
    int64_t count = 1;
    for (int i = 0; i < axis; i++)
        count *= box->extents[i];
    return count;
}

static int64_t point_count(const tile *box) {
    return points_below(box, box->pass->axis_count);
}

static int64_t evaluate(const tile *box, const wf_index *index, int64_t point) {
    int64_t sum = 0;
    for (int axis = 0; axis < box->pass->axis_count && box->extents[axis] > 0;
         point /= box->extents[axis++])
        sum += index->weight[axis] * (box->origin[axis] + point % box->extents[axis]);
    return sum;
}

static bool is_in_windows(const tile *box, const wf_view *view, int64_t point) {
    for (int i = 0; i < view->window_count; i++)
        if (evaluate(box, &view->windows[i].index, point) >= view->windows[i].length)
            return false;
    return true;
}

/* Whether this is the upper one of two conjugates that are both in the box. */
static bool is_duplicate(const tile *box, const wf_fold *fold, int64_t point) {
    wf_index half_axis = {{0}};
    half_axis.weight[fold->half_axis] = 1;
    int64_t half = evaluate(box, &half_axis, point);
    return 2 * evaluate(box, &fold->index, point) > fold->length &&
           (half == 0 || 2 * half == fold->half_length);
}

/* False if the view leaves the point out. */
static bool locate(const tile *box, const wf_view *view, int64_t point, bool storing,
                   int64_t *offset) {
    if (view->by_ops || !is_in_windows(box, view, point))
        return false;
    *offset = evaluate(box, &view->offset, point);
    const wf_fold *fold = &view->fold;
    if (fold->length == 0)
        return true;
    int64_t k = evaluate(box, &fold->index, point);
    *offset += fold->stride * wf_min(k, fold->length - k);
    return !(storing && is_duplicate(box, fold, point));
}

/* Fills in the point's index and offset. False if it is no part of the problem. */
static bool place_point(const tile *box, const wf_step *step, int64_t point, wefft_span *span) {
    const wf_pass *pass = box->pass;
    const wf_op *op = wf_op_of(pass, step);
    const wf_op_site *site = &pass->sites[op->place];
    span->offset = evaluate(box, &step->index, point);
    for (int axis = 0; axis < site->rank; axis++) {
        int64_t index = evaluate(box, &site->indices[axis], point);
        if (index >= site->extents[axis])
            return false;
        if (axis == site->folded) {
            index = wf_min(index, site->extents[axis] - index);
            span->offset += index * op->strides[axis];
        }
        span->index[axis] = (int)index + op->origin[axis];
    }
    return op->place == WEFFT_AT_SPECTRUM ||
           is_in_windows(box, op->place == WEFFT_AT_LOAD ? &pass->source : &pass->destination,
                         point);
}

static value run_op(const tile *box, const wf_step *step, const memories *slots, int64_t point) {
    const wf_op *op = wf_op_of(box->pass, step);
    const wf_op_site *site = &box->pass->sites[op->place];
    double re = (double)creall(box->values[point]);
    double im = site->real ? 0 : (double)cimagl(box->values[point]);
    double sums[WEFFT_MAX_SUMS] = {0}, parameters[WEFFT_MAX_PARAMETERS] = {0};
    void *arrays[WEFFT_MAX_ARRAYS] = {NULL};
    for (int i = 0; i < op->code.arrays; i++)
        arrays[i] = slots->arrays[op->arrays[i]];
    for (int i = 0; i < op->code.parameters; i++)
        parameters[i] = slots->parameters[op->first_parameter + i];
    wefft_span span = {.rows = 1,
                       .count = 1,
                       .pitch = 1,
                       .re = &re,
                       .im = &im,
                       .sums = sums,
                       .shape = op->shape,
                       .settings = op->settings,
                       .parameters = parameters,
                       .arrays = arrays};
    bool duplicate =
        site->folded >= 0 && is_duplicate(box,
                                          &(wf_fold){.length = site->extents[site->folded],
                                                     .index = site->indices[site->folded],
                                                     .half_axis = site->half_axis,
                                                     .half_length = site->half_length},
                                          point);
    if (!place_point(box, step, point, &span) || (duplicate && op->place == WEFFT_AT_STORE))
        return 0;
    op->code.loops[0][1](&span);
    for (int i = 0; i < op->code.sums && !duplicate; i++)
        slots->sums[op->first_sum + i] += sums[i];
    return site->real ? re : re + I * im;
}

static value line_input(const wf_step *step, const value *line, int64_t stride, int64_t j) {
    if (step->kind == WF_DFT)
        return line[j * stride];
    if (step->kind == WF_DFT_FROM_REAL || j == 0 || 2 * j == step->length)
        return creall(line[j * stride]);
    return 2 * j < step->length ? line[j * stride] : conjl(line[(step->length - j) * stride]);
}

static void run_along_axis(tile *box, const wf_step *step) {
    int64_t before = box->extents[step->axis], after = wf_extent_after(step);
    if (step->kind != WF_RESIZE)
        assert_int_equal(before,
                         step->kind == WF_DFT_TO_REAL ? step->length / 2 + 1 : step->length);
    int64_t stride = points_below(box, step->axis), lines = point_count(box) / before;
    value *results = test_calloc((size_t)(lines * after), sizeof *results);
    value *roots = test_calloc((size_t)step->length, sizeof *roots);
    for (int64_t j = 0; j < step->length; j++)
        roots[j] = unit_root(step->sign * j, step->length);
    for (int64_t line = 0; stride > 0 && line < lines; line++) {
        const value *in = box->values + line % stride + line / stride * stride * before;
        value *out = results + line % stride + line / stride * stride * after;
        for (int64_t k = 0; k < after; k++) {
            if (step->kind == WF_RESIZE)
                out[k * stride] = k < before ? in[k * stride] : 0;
            for (int64_t j = 0; step->kind != WF_RESIZE && j < step->length; j++)
                out[k * stride] += line_input(step, in, stride, j) * roots[j * k % step->length];
        }
    }
    test_free(roots);
    test_free(box->values);
    box->values = results;
    box->extents[step->axis] = after;
}

static void run_pointwise(tile *box, const wf_step *step, const wf_pass_list *list,
                          const memories *slots, value *const *tables) {
    for (int64_t point = 0; point < point_count(box); point++) {
        value *element = &box->values[point];
        int64_t index = evaluate(box, &step->index, point);
        if (step->kind == WF_TWIDDLE) {
            *element *=
                unit_root(step->sign * index * evaluate(box, &step->other, point), step->length);
        } else if (step->kind == WF_MULTIPLY) {
            assert_in_range(index, 0, list->tables[step->table].length - 1);
            value entry = tables[step->table][index];
            *element *= step->sign > 0 ? conjl(entry) : entry;
        } else if (step->kind == WF_OP) {
            *element = run_op(box, step, slots, point);
        } else if (step->kind == WF_SCALE) {
            *element *= list->scale;
        } else if (index == 0 || 2 * index == step->length) {
            *element = creall(*element);
        } else if (2 * index > step->length) {
            *element = conjl(*element);
        }
    }
}

static void run_tile(const wf_pass_list *list, const wf_pass *pass, const memories *slots,
                     value *const *tables, int64_t number) {
    tile box = {.pass = pass};
    for (int axis = 0; axis < pass->axis_count; axis++) {
        bool in_tile = wf_is_tile_axis(pass, axis);
        box.extents[axis] = in_tile ? pass->extents[axis] : 1;
        box.origin[axis] = in_tile ? 0 : number % pass->extents[axis];
        number /= in_tile ? 1 : pass->extents[axis];
    }
    box.values = test_calloc((size_t)point_count(&box), sizeof *box.values);
    const wf_view *from = &pass->source, *to = &pass->destination;
    int64_t offset;
    for (int64_t point = 0; point < point_count(&box); point++)
        if (locate(&box, from, point, false, &offset))
            box.values[point] = load_element(slots, from->slot, from->format, offset);
    for (int i = 0; i < pass->step_count; i++) {
        if (pass->steps[i].axis >= 0)
            run_along_axis(&box, &pass->steps[i]);
        else
            run_pointwise(&box, &pass->steps[i], list, slots, tables);
    }
    for (int64_t point = 0; point < point_count(&box); point++)
        if (locate(&box, to, point, true, &offset))
            store_element(slots, to->slot, to->format, offset, box.values[point]);
    test_free(box.values);
}

void interpret_pass(const wf_pass_list *list, const wf_pass *pass, const memories *slots,
                    bool backwards) {
    value **tables = test_calloc((size_t)list->table_count + 1, sizeof(value *));
    for (int i = 0; i < pass->step_count; i++) {
        int table = pass->steps[i].table;
        if (pass->steps[i].kind == WF_MULTIPLY && !tables[table])
            tables[table] = define_table(&list->tables[table]);
    }
    int64_t count = wf_tile_count(pass);
    for (int64_t i = 0; i < count; i++)
        run_tile(list, pass, slots, tables, backwards ? count - 1 - i : i);
    for (int i = 0; i < list->table_count; i++)
        if (tables[i])
            test_free(tables[i]);
    test_free(tables);
}

memory poisoned_memory(int64_t count, int64_t origin) {
    memory array = {test_calloc((size_t)count + 1, sizeof(long double)), count, origin};
    for (int64_t i = 0; i < count; i++)
        array.scalars[i] = NAN;
    return array;
}

void split_at_random(wf_pass *pass, int64_t (*choose)(int64_t)) {
    static wf_pass split;
    bool seen[WF_MAX_AXES] = {false};
    int axis_count = pass->axis_count;
    for (int i = 0; i < pass->step_count; i++) {
        wf_step step = pass->steps[i];
        if (step.kind != WF_DFT || step.axis >= axis_count || seen[step.axis])
            continue;
        seen[step.axis] = true;
        int radices[WF_MAX_AXES] = {1}, count = 1;
        for (int64_t rest = step.length; rest > 1; rest /= wf_smallest_factor(rest)) {
            if (radices[count - 1] > 1 && choose(2))
                radices[count++] = 1;
            radices[count - 1] *= (int)wf_smallest_factor(rest);
        }
        if (wf_split_axis(pass, step.axis, radices, count, &split))
            *pass = split;
    }
}
