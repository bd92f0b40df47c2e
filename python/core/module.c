/* The module wefft._core, and its functions that open devices. */
#include "core.h"

static PyObject *open_device(PyObject *Py_UNUSED(module), PyObject *args) {
    const char *name;
    if (!PyArg_ParseTuple(args, "s", &name))
        return NULL;
    wefft_device *device;
    wefft_status status;
    WITHOUT_GIL(status = wefft_device_open(name, &device));
    return wrap_handle(status, DEVICE, device);
}

static PyObject *open_cpu(PyObject *Py_UNUSED(module), PyObject *args) {
    wefft_cpu_options options = {WEFFT_CPU_OPTIONS_INIT};
    if (!PyArg_ParseTuple(args, "i", &options.threads))
        return NULL;
    wefft_device *device;
    wefft_status status = wefft_device_open_cpu(&options, &device);
    return wrap_handle(status, DEVICE, device);
}

static int to_pointer(PyObject *number, void **pointer) {
    *pointer = PyLong_AsVoidPtr(number);
    return !PyErr_Occurred();
}

static PyObject *adopt_opencl(PyObject *Py_UNUSED(module), PyObject *args) {
    void *context, *device_id;
    if (!PyArg_ParseTuple(args, "O&O&", to_pointer, &context, to_pointer, &device_id))
        return NULL;
    wefft_device *device;
    wefft_status status;
    WITHOUT_GIL(status = wefft_device_adopt_opencl(context, device_id, &device));
    return wrap_handle(status, DEVICE, device);
}

static PyObject *describe_device(PyObject *Py_UNUSED(module), PyObject *capsule) {
    wefft_device *device;
    if (!to_device(capsule, &device))
        return NULL;
    return Py_BuildValue("sN", wefft_device_name(device),
                         PyUnicode_FromFormat("%s", wefft_device_description(device)));
}

static PyMethodDef device_functions[] = {{"open_device", open_device, METH_VARARGS, NULL},
                                         {"open_cpu", open_cpu, METH_VARARGS, NULL},
                                         {"adopt_opencl", adopt_opencl, METH_VARARGS, NULL},
                                         {"describe_device", describe_device, METH_O, NULL},
                                         {0}};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "wefft._core",
                                 .m_methods = device_functions};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void) {
    PyObject *module = PyModule_Create(&definition);
    if (module && (PyModule_AddFunctions(module, plan_functions) ||
                   PyModule_AddFunctions(module, run_functions) ||
                   PyModule_AddStringConstant(module, "version", wefft_version())))
        Py_CLEAR(module);
    return module;
}
