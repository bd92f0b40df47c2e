# These tests need no cmocka, which a GPU host may lack, so they can be built without WEFFT_TESTS.
set(examples ${PROJECT_SOURCE_DIR}/examples)
add_library(wefft_solver_harness STATIC
  arrays.c harness.c ${PROJECT_SOURCE_DIR}/cli/verify/accuracy.c
  ${PROJECT_SOURCE_DIR}/cli/verify/reference_r2r.c)
target_include_directories(wefft_solver_harness PUBLIC ${examples})
target_compile_definitions(wefft_solver_harness PRIVATE
  DEFAULT_DATA_FOLDER="${PROJECT_SOURCE_DIR}/../shared/data")
target_link_libraries(wefft_solver_harness PUBLIC wefft_test_samples wefft_cli_common)

function(add_skippable_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# solver_test(name cpu_cases oclgrind_cases sources...): a program with the command line of harness.h.
function(solver_test name cpu_cases oclgrind_cases)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE wefft_solver_harness)
  add_skippable_test(${name}_fixed ${name} cpu)
  add_skippable_test(${name}_random ${name} cpu ${cpu_cases} 1 4000)
  add_skippable_test(${name}_oclgrind
    ${PROJECT_SOURCE_DIR}/tests/on_oclgrind.sh $<TARGET_FILE:${name}> opencl ${oclgrind_cases} 1 300)
  if(WEFFT_TESTS)
    target_link_libraries(${name} PRIVATE wefft_simulated_device)
    add_skippable_test(${name}_simulated ${name} simulated 2 4002 5000)
  endif()
endfunction()

solver_test(test_pme 200 6 test_pme.c pme_reference.c
  ${examples}/ewald/mesh.c ${examples}/ewald/system.c ${examples}/ewald/water.c)
solver_test(test_convolve 200 8 test_convolve.c)
solver_test(test_planewave 150 5 test_planewave.c planewave_check.c planewave_draw.c)
solver_test(test_rz 100 2 test_rz.c rz_reference.c)

if(WEFFT_TESTS)
  target_sources(test_rz PRIVATE mock_blas.c)
  set_target_properties(test_rz PROPERTIES ENABLE_EXPORTS ON)
  foreach(function wf_blas_open wf_open_library wf_loaded_library wf_cuda_enter wf_cuda_leave)
    target_link_options(test_rz PRIVATE LINKER:--wrap=${function})
  endforeach()

  add_skippable_test(test_rz_mock_blas test_rz simulated 6 8 8000)
  add_skippable_test(test_rz_python ${PROJECT_SOURCE_DIR}/tests/cli/run_pytest.sh ${WEFFT_PYTHON}
    ${CMAKE_CURRENT_SOURCE_DIR}/test_rz.py)
  set_tests_properties(test_rz_python PROPERTIES ENVIRONMENT
    "LIBWEFFT=$<TARGET_FILE:wefft>;WEFFT=$<TARGET_FILE:wefft_cli>;RZ_PSATD=$<TARGET_FILE:rz_psatd>")
endif()

# Each example checks its own result.
foreach(name ewald hartree heat_op open_poisson)
  add_skippable_test(example_${name} ${name} cpu)
endforeach()
add_skippable_test(example_heat_op_oclgrind
  ${PROJECT_SOURCE_DIR}/tests/on_oclgrind.sh $<TARGET_FILE:heat_op> opencl)
add_skippable_test(example_rz_psatd rz_psatd cpu 100)
add_skippable_test(example_water_files
  ${CMAKE_CURRENT_SOURCE_DIR}/water_files.sh $<TARGET_FILE:ewald>)

add_skippable_test(headers_in_cpp ${CMAKE_CURRENT_SOURCE_DIR}/headers_in_cpp.sh)
