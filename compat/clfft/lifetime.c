/* The calls that begin and end the library's use, and a plan's. */
#include "clfft/devices.h"
#include "clfft/functions.h"
#include "clfft/handles.h"
#include "clfft/status.h"

/* Everything starts at its first use, and clFFT does not compare the caller's version either. */
clfftStatus clfftSetup(const clfftSetupData *setup) {
    (void)setup;
    return CLFFT_SUCCESS;
}

clfftStatus clfftTeardown(void) {
    handle_remove_all();
    devices_close();
    return CLFFT_SUCCESS;
}

clfftStatus clfftGetVersion(cl_uint *major, cl_uint *minor, cl_uint *patch) {
    TRY(require_pointers(major && minor && patch));
    *major = clfftVersionMajor;
    *minor = clfftVersionMinor;
    *patch = clfftVersionPatch;
    return CLFFT_SUCCESS;
}

clfftStatus clfftCreateDefaultPlan(clfftPlanHandle *handle, cl_context context, clfftDim dim,
                                   const size_t *lengths) {
    axis_list list;
    TRY(require_pointers(handle));
    TRY(read_lengths(dim, lengths, &list));
    plan_settings settings = default_settings(list);
    return handle_add(context, &settings, handle);
}

clfftStatus clfftCopyPlan(clfftPlanHandle *copy, cl_context context, clfftPlanHandle original) {
    plan_settings settings;
    TRY(handle_settings(original, &settings));
    TRY(require_pointers(copy));
    return handle_add(context, &settings, copy);
}

clfftStatus clfftDestroyPlan(clfftPlanHandle *handle) {
    TRY(require_pointers(handle));
    TRY(handle_remove(*handle));
    *handle = 0;
    return CLFFT_SUCCESS;
}
