# Libraries that stand in for other FFT libraries. They use only wefft's public interface.

# wefft_drop_in(target folder file version sources...): lib<file>.so.<version> in lib/wefft/<folder>
# of the build and install trees, where the loader looks only when asked. It finds libwefft
# relative to itself, so both trees can be moved.
function(wefft_drop_in target folder file version)
  add_library(${target} SHARED ${ARGN})
  target_link_libraries(${target} PRIVATE wefft wefft_compat_common)
  set_target_properties(${target} PROPERTIES
    OUTPUT_NAME ${file} SOVERSION ${version}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/wefft/${folder}
    BUILD_RPATH_USE_ORIGIN ON INSTALL_RPATH "$ORIGIN/../..")
  install(TARGETS ${target} LIBRARY DESTINATION lib/wefft/${folder})
endfunction()

add_subdirectory(common)
add_subdirectory(fftw)
add_subdirectory(cufft)
add_subdirectory(clfft)
