/* Converts between Python's objects and the library's. */
#include "core.h"

#include <wefft/planewave.h>
#include <wefft/rz.h>

static const char *const NAMES[] = {[DEVICE] = "wefft_device",
                                    [PLAN] = "wefft_plan",
                                    [PLANEWAVE_BASIS] = "wefft_planewave_basis",
                                    [RZ_BASIS] = "wefft_rz_basis"};

PyObject *raise_status(wefft_status status) {
    PyObject *type = PyExc_RuntimeError;
    if (status == WEFFT_ERROR_INVALID || status == WEFFT_ERROR_UNSUPPORTED)
        type = PyExc_ValueError;
    else if (status == WEFFT_ERROR_OUT_OF_MEMORY)
        type = PyExc_MemoryError;
    return PyErr_Format(type, "%s", wefft_last_error());
}

static void destroy(handle_kind kind, void *handle) {
    switch (kind) {
    case DEVICE:
        wefft_device_close(handle);
        break;
    case PLAN:
        wefft_plan_destroy(handle);
        break;
    case PLANEWAVE_BASIS:
        wefft_planewave_basis_destroy(handle);
        break;
    case RZ_BASIS:
        wefft_rz_basis_destroy(handle);
        break;
    }
}

/* This may wait for a GPU, whose work may be waiting for a callback into Python. */
static void destroy_capsule(PyObject *capsule) {
    const char *name = PyCapsule_GetName(capsule);
    void *handle = PyCapsule_GetPointer(capsule, name);
    for (handle_kind kind = DEVICE; kind <= RZ_BASIS; kind++)
        if (name == NAMES[kind])
            WITHOUT_GIL(destroy(kind, handle));
}

PyObject *wrap_handle(wefft_status status, handle_kind kind, void *handle) {
    if (status != WEFFT_OK)
        return raise_status(status);
    PyObject *capsule = PyCapsule_New(handle, NAMES[kind], destroy_capsule);
    if (!capsule)
        destroy(kind, handle);
    return capsule;
}

void *unwrap_handle(PyObject *capsule, handle_kind kind) {
    return PyCapsule_GetPointer(capsule, NAMES[kind]);
}

int to_device(PyObject *capsule, wefft_device **device) {
    *device = unwrap_handle(capsule, DEVICE);
    return *device != NULL;
}

int to_place(PyObject *place, wefft_buffer *buffer) {
    *buffer = (wefft_buffer){0};
    if (place == Py_None)
        return true;
    if (!PyTuple_CheckExact(place)) {
        Py_buffer view;
        if (PyObject_GetBuffer(place, &view, PyBUF_STRIDES))
            return false;
        buffer->handle = view.buf;
        PyBuffer_Release(&view);
        return true;
    }
    PyObject *offset = PyTuple_GetItem(place, 1);
    if (!offset)
        return false;
    buffer->handle = PyLong_AsVoidPtr(PyTuple_GetItem(place, 0));
    buffer->offset = PyLong_AsLongLong(offset);
    return !PyErr_Occurred();
}

int to_integers(PyObject *tuple, int64_t *values) {
    Py_ssize_t count = PyTuple_Size(tuple);
    if (count > WEFFT_MAX_RANK)
        PyErr_Format(PyExc_ValueError, "there are %zd axes, and the most is %d", count,
                     WEFFT_MAX_RANK);
    for (Py_ssize_t i = 0; i < count && !PyErr_Occurred(); i++)
        values[i] = PyLong_AsLongLong(PyTuple_GetItem(tuple, i));
    return !PyErr_Occurred();
}
