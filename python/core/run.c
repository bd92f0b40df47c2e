/* Finds arrays in memory, moves them to and from a device, and executes plans. */
#include "core.h"

#include <wefft/pme.h>

/* ---- Finding arrays ---- */

static PyObject *place_at(void *address) {
    return Py_BuildValue("Ni", PyLong_FromVoidPtr(address), 0);
}

static PyObject *locate(PyObject *Py_UNUSED(module), PyObject *array) {
    wefft_buffer buffer;
    return to_place(array, &buffer) ? place_at(buffer.handle) : NULL;
}

/* DLPack's DLTensor, with which the contents of a "dltensor" capsule start. */
typedef struct dlpack_tensor {
    char *data;
    int32_t device_type, device_index, rank;
    uint8_t type_code, type_bits;
    uint16_t type_lanes;
    int64_t *shape, *strides;
    uint64_t byte_offset;
} dlpack_tensor;

static PyObject *read_dlpack(PyObject *Py_UNUSED(module), PyObject *capsule) {
    const dlpack_tensor *tensor = PyCapsule_GetPointer(capsule, "dltensor");
    if (!tensor)
        return NULL;
    int count = tensor->strides ? tensor->rank : 0;
    PyObject *strides = PyTuple_New(count);
    for (int i = 0; strides && i < count; i++) {
        PyObject *stride = PyLong_FromLongLong(tensor->strides[i]);
        if (!stride || PyTuple_SetItem(strides, i, stride))
            Py_CLEAR(strides);
    }
    if (!strides)
        return NULL;
    return Py_BuildValue("NN", place_at(tensor->data + tensor->byte_offset), strides);
}

/* ---- A device's memory ---- */

static PyObject *none_or_raise(wefft_status status) {
    return status == WEFFT_OK ? Py_NewRef(Py_None) : raise_status(status);
}

static PyObject *allocate(PyObject *Py_UNUSED(module), PyObject *args) {
    wefft_device *device;
    long long bytes;
    if (!PyArg_ParseTuple(args, "O&L", to_device, &device, &bytes))
        return NULL;
    wefft_buffer buffer;
    wefft_status status;
    WITHOUT_GIL(status = wefft_alloc(device, bytes, &buffer));
    return status == WEFFT_OK ? place_at(buffer.handle) : raise_status(status);
}

static PyObject *release(PyObject *Py_UNUSED(module), PyObject *args) {
    wefft_device *device;
    wefft_buffer buffer;
    if (!PyArg_ParseTuple(args, "O&O&", to_device, &device, to_place, &buffer))
        return NULL;
    WITHOUT_GIL(wefft_free(device, buffer));
    Py_RETURN_NONE;
}

static PyObject *transfer(PyObject *args, bool to_host) {
    wefft_device *device;
    wefft_buffer there, here;
    long long bytes;
    if (!PyArg_ParseTuple(args, "O&O&O&L", to_device, &device, to_place, &there, to_place, &here,
                          &bytes))
        return NULL;
    wefft_status status;
    WITHOUT_GIL(status = to_host ? wefft_download(device, here.handle, there, bytes)
                                 : wefft_upload(device, there, here.handle, bytes));
    return none_or_raise(status);
}

static PyObject *upload(PyObject *Py_UNUSED(module), PyObject *args) {
    return transfer(args, false);
}

static PyObject *download(PyObject *Py_UNUSED(module), PyObject *args) {
    return transfer(args, true);
}

static PyObject *wait_for_device(PyObject *Py_UNUSED(module), PyObject *capsule) {
    wefft_device *device;
    if (!to_device(capsule, &device))
        return NULL;
    wefft_status status;
    WITHOUT_GIL(status = wefft_wait(device, NULL));
    return none_or_raise(status);
}

/* ---- Execution ---- */

enum { THE_PLAN, IN, OUT, WORKSPACE, WORKSPACE_BYTES, SUMS, ARRAYS, STEP, QUEUE, EVENTS, COUNT };

/* What an execution's arguments point to. */
typedef struct storage {
    wefft_buffer *arrays;
    void **events;
    void *done;
    wefft_pme_step step;
} storage;

/* Room for as many items as the tuple has. NULL if that is none, or with an exception. */
static void *room_for(PyObject *tuple, size_t item_bytes, int *count) {
    *count = (int)PyTuple_Size(tuple);
    if (*count <= 0)
        return NULL;
    void *room = PyMem_Calloc((size_t)*count, item_bytes);
    return room ? room : PyErr_NoMemory();
}

static bool read_arrays(PyObject *tuple, storage *kept, wefft_args *args) {
    args->arrays = kept->arrays = room_for(tuple, sizeof *kept->arrays, &args->array_count);
    for (int i = 0; kept->arrays && i < args->array_count; i++)
        if (!to_place(PyTuple_GetItem(tuple, i), &kept->arrays[i]))
            return false;
    return !PyErr_Occurred();
}

static bool read_events(PyObject *tuple, storage *kept, wefft_args *args) {
    if (tuple == Py_None)
        return true;
    args->done_event = &kept->done;
    args->wait_events = kept->events = room_for(tuple, sizeof *kept->events, &args->wait_count);
    for (int i = 0; kept->events && i < args->wait_count; i++)
        kept->events[i] = PyLong_AsVoidPtr(PyTuple_GetItem(tuple, i));
    return !PyErr_Occurred();
}

static bool read_step(PyObject *tuple, wefft_pme_step *step) {
    double *a = step->cell[0], *b = step->cell[1], *c = step->cell[2];
    return tuple == Py_None ||
           PyArg_ParseTuple(tuple, "ddddddddddd", a, a + 1, a + 2, b, b + 1, b + 2, c, c + 1, c + 2,
                            &step->beta, &step->prefactor);
}

static bool read_arguments(PyObject *const *given, storage *kept, wefft_args *args) {
    args->workspace_bytes = PyLong_AsLongLong(given[WORKSPACE_BYTES]);
    args->queue = PyLong_AsVoidPtr(given[QUEUE]);
    return !PyErr_Occurred() && to_place(given[IN], &args->in) &&
           to_place(given[OUT], &args->out) && to_place(given[WORKSPACE], &args->workspace) &&
           to_place(given[SUMS], &args->sums) && read_arrays(given[ARRAYS], kept, args) &&
           read_step(given[STEP], &kept->step) && read_events(given[EVENTS], kept, args);
}

static PyObject *execute(PyObject *Py_UNUSED(module), PyObject *const *given, Py_ssize_t count) {
    if (count != COUNT)
        return PyErr_Format(PyExc_TypeError, "execute takes %d arguments", COUNT);
    const wefft_plan *plan = unwrap_handle(given[THE_PLAN], PLAN);
    wefft_args args = {WEFFT_ARGS_INIT};
    storage kept = {.step = {WEFFT_PME_STEP_INIT}};
    PyObject *result = NULL;
    if (plan && read_arguments(given, &kept, &args)) {
        bool is_pme = given[STEP] != Py_None;
        wefft_status status;
        WITHOUT_GIL(status = is_pme ? wefft_pme_execute(plan, &kept.step, &args)
                                    : wefft_execute(plan, &args));
        result = status == WEFFT_OK ? PyLong_FromVoidPtr(kept.done) : raise_status(status);
    }
    PyMem_Free(kept.arrays);
    PyMem_Free(kept.events);
    return result;
}

PyMethodDef run_functions[] = {
    {"locate", locate, METH_O, NULL},
    {"read_dlpack", read_dlpack, METH_O, NULL},
    {"allocate", allocate, METH_VARARGS, NULL},
    {"release", release, METH_VARARGS, NULL},
    {"upload", upload, METH_VARARGS, NULL},
    {"download", download, METH_VARARGS, NULL},
    {"wait", wait_for_device, METH_O, NULL},
    {"execute", (PyCFunction)(void (*)(void))execute, METH_FASTCALL, NULL},
    {0}};
