/* What the files of wefft._core share. python/wefft/_core.pyi describes its functions. */
#ifndef WEFFT_PYTHON_CORE_H
#define WEFFT_PYTHON_CORE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include <stdbool.h>
#include <wefft/wefft.h>

/* Other threads run meanwhile, so the statement must not touch a Python object. */
#define WITHOUT_GIL(statement)                                                                     \
    do {                                                                                           \
        PyThreadState *thread_ = PyEval_SaveThread();                                              \
        statement;                                                                                 \
        PyEval_RestoreThread(thread_);                                                             \
    } while (0)

/* Raises the exception for a status, with the library's message. Returns NULL. */
PyObject *raise_status(wefft_status status);

/* ---- handles.c: the library's objects, each owned by a capsule ---- */

typedef enum handle_kind { DEVICE, PLAN, PLANEWAVE_BASIS, RZ_BASIS } handle_kind;

/* The capsule for what a call has made, or else that call's exception. */
PyObject *wrap_handle(wefft_status status, handle_kind kind, void *handle);

/* NULL, with an exception, if the object is anything else. */
void *unwrap_handle(PyObject *capsule, handle_kind kind);

/* Converters for "O&". A place is None, (handle, offset), or an array with the buffer protocol,
 * which the caller keeps alive. Integers fill up to WEFFT_MAX_RANK values. */
int to_device(PyObject *capsule, wefft_device **device);
int to_place(PyObject *place, wefft_buffer *buffer);
int to_integers(PyObject *tuple, int64_t *values);

extern PyMethodDef plan_functions[], run_functions[];

#endif
