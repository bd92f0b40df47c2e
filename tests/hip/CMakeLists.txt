# These two need no SDK and no cmocka: scripts/gpu-check.sh builds them on a GPU host. The library
# serves as both the runtime and the compiler, with ROCM_PATH set to this build folder.
add_library(hip_on_cuda SHARED hip_on_cuda.c)
target_include_directories(hip_on_cuda PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(hip_on_cuda PRIVATE -Wno-missing-prototypes)
target_link_libraries(hip_on_cuda PRIVATE wefft_static Threads::Threads)
set_target_properties(hip_on_cuda PROPERTIES OUTPUT_NAME amdhip64 SOVERSION 7
  C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/lib)
add_custom_command(TARGET hip_on_cuda POST_BUILD COMMAND ${CMAKE_COMMAND} -E create_symlink
  libamdhip64.so.7 ${CMAKE_CURRENT_BINARY_DIR}/lib/libhiprtc.so.7)
add_executable(test_hip_streams test_hip_streams.c)
target_link_libraries(test_hip_streams PRIVATE wefft_test_samples)
if(NOT WEFFT_TESTS)
  return()
endif()

program_test(test_hip_streams "" test_hip_streams)

find_path(WEFFT_HIP_HEADERS hip/hiprtc.h PATHS /opt/rocm/include)
if(WEFFT_HIP_HEADERS)
  wefft_test(test_hip_declarations test_hip_declarations.c)
  target_include_directories(test_hip_declarations SYSTEM PRIVATE ${WEFFT_HIP_HEADERS})
  target_compile_definitions(test_hip_declarations PRIVATE __HIP_PLATFORM_AMD__)
  target_compile_options(test_hip_declarations PRIVATE -Wno-deprecated-declarations)
else()
  skipped_test(test_hip_declarations "hip/hiprtc.h was not found")
endif()

add_executable(test_hiprtc test_hiprtc.c)
target_include_directories(test_hiprtc PRIVATE ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_hiprtc PRIVATE wefft_test_samples wefft_cli_common ${CMOCKA_LIBRARY})
set(WEFFT_ROCM_6 /opt/rocm CACHE PATH "The ROCm 6 whose hipRTC is tested")
foreach(architecture gfx90a gfx942 gfx1100)
  program_test(hiprtc_6_${architecture} ROCM_PATH=${WEFFT_ROCM_6}
    test_hiprtc hip:${architecture} "hipRTC 6.")
endforeach()
program_test(hiprtc_5_gfx90a ROCM_PATH= test_hiprtc hip:gfx90a "hipRTC 5.")

wefft_test(test_hip_loading test_hip_loading.c)
add_dependencies(test_hip_loading hip_on_cuda)
target_compile_definitions(test_hip_loading PRIVATE STAND_IN="$<TARGET_FILE:hip_on_cuda>")
set_tests_properties(test_hip_loading PROPERTIES ENVIRONMENT ROCM_PATH=${WEFFT_ROCM_6})

add_executable(test_amd_limits test_amd_limits.c)
target_link_libraries(test_amd_limits PRIVATE wefft_test_samples)
program_test(test_amd_limits OCLGRIND_LOCAL_MEM_SIZE=65600
  ${PROJECT_SOURCE_DIR}/tests/on_oclgrind.sh $<TARGET_FILE:test_amd_limits>)
