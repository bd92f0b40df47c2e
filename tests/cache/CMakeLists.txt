# These two need no cmocka: scripts/gpu-check.sh builds them on a GPU host.
add_library(hide_compilers MODULE hide_compilers.c)
target_link_libraries(hide_compilers PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(hide_compilers PROPERTIES C_VISIBILITY_PRESET default)
add_executable(plan_times plan_times.c)
target_link_libraries(plan_times PRIVATE wefft_test_samples wefft_cli_common)
if(NOT WEFFT_TESTS)
  return()
endif()

foreach(name test_disk_cache test_cached_plans)
  wefft_test(${name} ${name}.c)
  target_link_libraries(${name} PRIVATE wefft_test_samples)
endforeach()

add_library(idle_cuda SHARED idle_cuda.c)
target_include_directories(idle_cuda PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_compile_options(idle_cuda PRIVATE -Wno-missing-prototypes)
set_target_properties(idle_cuda PROPERTIES OUTPUT_NAME cuda SOVERSION 1 C_VISIBILITY_PRESET default
  LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/idle)

set(environment WEFFT=$<TARGET_FILE:wefft_cli> IDLE_CUDA=$<TARGET_FILE:idle_cuda>
  HIDE_COMPILERS=$<TARGET_FILE:hide_compilers> DROP_IN=$<TARGET_FILE:wefft_cufft>
  HIP_ON_CUDA=$<TARGET_FILE_DIR:hip_on_cuda>/..)
program_test(cache_precompile "${environment}" ${PROJECT_SOURCE_DIR}/tests/cli/run_pytest.sh
  ${WEFFT_PYTHON} ${CMAKE_CURRENT_SOURCE_DIR}/test_precompile.py)

# Oclgrind compiles fast enough for 32 processes on two cores.
find_program(WEFFT_OCLGRIND oclgrind)
if(WEFFT_OCLGRIND)
  program_test(cache_crowd "" ${WEFFT_OCLGRIND} --build-options -cl-opt-disable --num-threads 1
    ${CMAKE_CURRENT_SOURCE_DIR}/crowd.sh $<TARGET_FILE:wefft_cli> opencl c2c:f32:12,scale=0.5)
else()
  skipped_test(cache_crowd "oclgrind is not installed")
endif()
