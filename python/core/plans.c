/* Makes plans and bases. Every plan takes its workspace from the caller. */
#include "core.h"

#include <wefft/convolution.h>
#include <wefft/op.h>
#include <wefft/planewave.h>
#include <wefft/pme.h>
#include <wefft/rz.h>

WEFFT_DEFINE_CODE(copy, 0, 0, 0, (void)re;)

static PyObject *wrap_plan(wefft_status status, wefft_plan *plan) {
    PyObject *capsule = wrap_handle(status, PLAN, plan);
    if (!capsule)
        return NULL;
    return Py_BuildValue("NL", capsule, (long long)wefft_plan_workspace_bytes(plan));
}

static PyObject *plan_problem(PyObject *Py_UNUSED(module), PyObject *args, PyObject *keywords) {
    static char *names[] = {"device",     "kind",        "precision", "shape", "batch_axes",
                            "in_strides", "out_strides", "scale",     "flags", "direction",
                            "r2r_kind",   "in_shape",    "out_shape", NULL};
    wefft_problem problem = {WEFFT_PROBLEM_INIT};
    wefft_device *device;
    PyObject *shape;
    wefft_r2r_kind r2r_kind = 0;
    if (!PyArg_ParseTupleAndKeywords(
            args, keywords, "O&iiOIO&O&d|IiiO&O&", names, to_device, &device, &problem.kind,
            &problem.precision, &shape, &problem.batch_axes, to_integers, problem.in_strides,
            to_integers, problem.out_strides, &problem.scale, &problem.flags, &problem.direction,
            &r2r_kind, to_integers, problem.in_shape, to_integers, problem.out_shape) ||
        !to_integers(shape, problem.shape))
        return NULL;
    problem.rank = (int)PyTuple_Size(shape);
    problem.flags |= WEFFT_CALLER_WORKSPACE;
    for (int axis = 0; axis < problem.rank; axis++)
        problem.r2r_kinds[axis] = problem.batch_axes >> axis & 1 ? 0 : r2r_kind;

    const wefft_op multiply = {WEFFT_OP_INIT, .place = WEFFT_AT_SPECTRUM, .kind = WEFFT_MULTIPLY};
    const wefft_op move = {WEFFT_OP_INIT, .code = &copy};
    if (problem.kind == WEFFT_C2C2C || problem.kind == WEFFT_R2C2R)
        problem.ops = &multiply;
    else if (problem.batch_axes == (1U << problem.rank) - 1)
        problem.ops = &move;
    problem.op_count = problem.ops != NULL;

    wefft_plan *plan;
    wefft_status status;
    WITHOUT_GIL(status = wefft_plan_create(device, &problem, &plan));
    return wrap_plan(status, plan);
}

static PyObject *padded_length(PyObject *Py_UNUSED(module), PyObject *args) {
    long long least;
    if (!PyArg_ParseTuple(args, "L", &least))
        return NULL;
    return PyLong_FromLongLong(wefft_next_fast_length(least));
}

static PyObject *plan_pme(PyObject *Py_UNUSED(module), PyObject *args) {
    wefft_pme_problem problem = {WEFFT_PME_PROBLEM_INIT, .flags = WEFFT_CALLER_WORKSPACE};
    wefft_device *device;
    if (!PyArg_ParseTuple(args, "O&i(LLL)i", to_device, &device, &problem.precision,
                          &problem.shape[0], &problem.shape[1], &problem.shape[2], &problem.order))
        return NULL;
    wefft_plan *plan;
    wefft_status status;
    WITHOUT_GIL(status = wefft_pme_plan_create(device, &problem, &plan));
    return wrap_plan(status, plan);
}

static PyObject *planewave_basis(PyObject *Py_UNUSED(module), PyObject *args) {
    wefft_planewave_map map = {WEFFT_PLANEWAVE_MAP_INIT};
    wefft_device *device;
    wefft_buffer index, mirror;
    if (!PyArg_ParseTuple(args, "O&i(LLL)LO&O&", to_device, &device, &map.rank, &map.shape[0],
                          &map.shape[1], &map.shape[2], &map.count, to_place, &index, to_place,
                          &mirror))
        return NULL;
    map.index = index.handle;
    map.mirror = mirror.handle;
    wefft_planewave_basis *basis;
    wefft_status status;
    WITHOUT_GIL(status = wefft_planewave_basis_create(device, &map, &basis));
    return wrap_handle(status, PLANEWAVE_BASIS, basis);
}

static PyObject *plan_planewave(PyObject *Py_UNUSED(module), PyObject *args) {
    wefft_planewave_problem problem = {WEFFT_PLANEWAVE_PROBLEM_INIT,
                                       .flags = WEFFT_CALLER_WORKSPACE};
    PyObject *capsule;
    int real_grid;
    if (!PyArg_ParseTuple(args, "OiipLd", &capsule, &problem.kind, &problem.precision, &real_grid,
                          &problem.batch, &problem.scale))
        return NULL;
    wefft_planewave_basis *basis = unwrap_handle(capsule, PLANEWAVE_BASIS);
    if (!basis)
        return NULL;
    problem.real_grid = real_grid;
    wefft_plan *plan;
    wefft_status status;
    WITHOUT_GIL(status = wefft_planewave_plan_create(basis, &problem, &plan));
    return wrap_plan(status, plan);
}

static int to_rz_grid(PyObject *tuple, wefft_rz_grid *grid) {
    *grid = (wefft_rz_grid){WEFFT_RZ_GRID_INIT};
    return PyArg_ParseTuple(tuple, "iLLdi", &grid->precision, &grid->nr, &grid->nz, &grid->radius,
                            &grid->modes);
}

static PyObject *rz_basis(PyObject *Py_UNUSED(module), PyObject *args) {
    wefft_device *device;
    wefft_rz_grid grid;
    if (!PyArg_ParseTuple(args, "O&O&", to_device, &device, to_rz_grid, &grid))
        return NULL;
    wefft_rz_basis *basis;
    wefft_status status;
    WITHOUT_GIL(status = wefft_rz_basis_create(device, &grid, &basis));
    return wrap_handle(status, RZ_BASIS, basis);
}

static PyObject *rz_wavenumbers(PyObject *Py_UNUSED(module), PyObject *args) {
    wefft_rz_grid grid;
    wefft_buffer kr;
    if (!PyArg_ParseTuple(args, "O&O&", to_rz_grid, &grid, to_place, &kr))
        return NULL;
    wefft_status status;
    WITHOUT_GIL(status = wefft_rz_wavenumbers(&grid, kr.handle, NULL));
    return status == WEFFT_OK ? Py_NewRef(Py_None) : raise_status(status);
}

static PyObject *plan_rz(PyObject *Py_UNUSED(module), PyObject *args) {
    wefft_rz_problem problem = {WEFFT_RZ_PROBLEM_INIT, .flags = WEFFT_CALLER_WORKSPACE};
    PyObject *capsule;
    int are_vectors;
    if (!PyArg_ParseTuple(args, "Oiip", &capsule, &problem.direction, &problem.field_count,
                          &are_vectors))
        return NULL;
    const wefft_rz_basis *basis = unwrap_handle(capsule, RZ_BASIS);
    if (!basis)
        return NULL;
    wefft_rz_field *fields = PyMem_Calloc((size_t)problem.field_count, sizeof *fields);
    if (!fields)
        return PyErr_NoMemory();
    for (int i = 0; are_vectors && i < problem.field_count; i++)
        fields[i].component = i % 2 ? WEFFT_RZ_AZIMUTHAL : WEFFT_RZ_RADIAL;
    problem.fields = fields;
    wefft_plan *plan;
    wefft_status status;
    WITHOUT_GIL(status = wefft_rz_plan_create(basis, &problem, &plan));
    PyMem_Free(fields);
    return wrap_plan(status, plan);
}

PyMethodDef plan_functions[] = {
    {"plan_problem", (PyCFunction)(void (*)(void))plan_problem, METH_VARARGS | METH_KEYWORDS, NULL},
    {"padded_length", padded_length, METH_VARARGS, NULL},
    {"plan_pme", plan_pme, METH_VARARGS, NULL},
    {"planewave_basis", planewave_basis, METH_VARARGS, NULL},
    {"plan_planewave", plan_planewave, METH_VARARGS, NULL},
    {"rz_basis", rz_basis, METH_VARARGS, NULL},
    {"rz_wavenumbers", rz_wavenumbers, METH_VARARGS, NULL},
    {"plan_rz", plan_rz, METH_VARARGS, NULL},
    {0}};
