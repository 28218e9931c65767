/* The version that a program can check at run time. */
#include "check.h"

int arcway_test_version(void) {
    char text[40];
    snprintf(text, sizeof text, "%d.%d.%d", ARCWAY_VERSION_MAJOR, ARCWAY_VERSION_MINOR,
             ARCWAY_VERSION_PATCH);
    CHECK(strcmp(arcway_version_string(), text) == 0);
    CHECK(arcway_version() == ARCWAY_VERSION);
    CHECK_OK(arcway_version_check(ARCWAY_VERSION));
    CHECK_FAILS(arcway_version_check(ARCWAY_VERSION + 1), ARCWAY_STATUS_INVALID_ARGUMENT, text);
    CHECK_FAILS(arcway_version_check(99002003), ARCWAY_STATUS_INVALID_ARGUMENT, "99.2.3");
    return failures;
}
