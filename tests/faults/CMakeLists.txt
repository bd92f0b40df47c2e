# These two need no cmocka, for scripts/gpu-check.sh.
add_executable(test_thresholds test_thresholds.c)
target_link_libraries(test_thresholds PRIVATE wefft_test_samples wefft_commands)
add_executable(test_large test_large.c)
target_compile_options(test_large PRIVATE -Wno-overlength-strings) # the text of its op
target_link_libraries(test_large PRIVATE wefft_solver_harness)
if(NOT WEFFT_TESTS)
  return()
endif()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
add_skippable_test(faults_large_scaled_down ${here}/large.sh $<TARGET_FILE:test_large> cpu small)

add_executable(test_invariants test_invariants.c fenced.c subjects.c)
target_link_libraries(test_invariants PRIVATE wefft_solver_harness wefft_simulated_device)
find_path(WEFFT_FFTW_HEADERS fftw3.h)
if(WEFFT_FFTW_HEADERS)
  target_compile_definitions(test_invariants PRIVATE HAS_FFTW_HEADER)
  target_include_directories(test_invariants SYSTEM PRIVATE ${WEFFT_FFTW_HEADERS})
  target_link_libraries(test_invariants PRIVATE wefft_fftw3 wefft_fftw3f)
endif()
add_skippable_test(faults_invariants test_invariants cpu)
add_skippable_test(faults_invariants_simulated test_invariants simulated r2c dct2 to-list)
add_skippable_test(faults_thresholds test_thresholds cpu)

wefft_test(faults_limits test_limits.c)
target_link_libraries(faults_limits PRIVATE wefft_commands)

# Problems on which other libraries have gone wrong.
set(hard_cases c2c:f64:3146 c2c:f64:3718 c2c:f64:4394 c2r:f32:512x510,inplace
  r2c:f32:8,batch=3,istrides=9/1 c2r:f64:8,batch=3,ostrides=9/1 c2c:f32:8,batch=0
  c2c:f32:1x11,batch=3 r2c:f32:1x11,batch=3 r2c:f32:5x1 r2c:f32:5x2 r2c:f32:5x3
  c2r:f32:5x1 c2r:f32:5x2 c2r:f32:5x3
  c2c:f32:4,batch=65535 c2c:f32:4,batch=65536 c2c:f32:4,batch=65537)
add_test(NAME faults_cases COMMAND wefft_cli verify --device cpu --jobs 1
  ${hard_cases} r2c:f64:100x128x90 c2r:f32:300000x5,batch=3)
add_skippable_test(faults_cases_opencl
  ${here}/../cli/verify_opencl.sh $<TARGET_FILE:wefft_cli> --jobs 1 ${hard_cases})
