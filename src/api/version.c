/* The version, which the build passes in. */
#include <wefft/wefft.h>

const char *wefft_version(void) {
    return WEFFT_VERSION_STRING;
}
