# It leaves libwefft to whoever links it, so that tests can use the static library.
add_library(wefft_compat_common STATIC log.c)
target_include_directories(wefft_compat_common PUBLIC
  ${PROJECT_SOURCE_DIR}/compat ${PROJECT_SOURCE_DIR}/include)
