/* Reports the release of cuFFT whose interface this is, since programs choose features by it. */
#include "cufft/functions.h"
#include "cufft/result.h"

cufftResult cufftGetVersion(int *version) {
    if (!version)
        return REFUSE(CUFFT_INVALID_VALUE, "the pointer to the version is NULL");
    *version = 1000 * CUFFT_VER_MAJOR + 100 * CUFFT_VER_MINOR + CUFFT_VER_PATCH;
    return CUFFT_SUCCESS;
}

cufftResult cufftGetProperty(libraryPropertyType property, int *value) {
    static const int parts[] = {[MAJOR_VERSION] = CUFFT_VER_MAJOR,
                                [MINOR_VERSION] = CUFFT_VER_MINOR,
                                [PATCH_LEVEL] = CUFFT_VER_PATCH};
    if ((unsigned)property > PATCH_LEVEL)
        return REFUSE(CUFFT_INVALID_TYPE, "library property %d is unknown", (int)property);
    if (!value)
        return REFUSE(CUFFT_INVALID_VALUE, "the pointer to the property's value is NULL");
    *value = parts[property];
    return CUFFT_SUCCESS;
}
