add_library(cufft_mock_cuda SHARED mock_cuda.c)
target_compile_options(cufft_mock_cuda PRIVATE -Wno-missing-prototypes)
target_link_libraries(cufft_mock_cuda PRIVATE wefft ${CMAKE_DL_LIBS})
set_target_properties(cufft_mock_cuda PROPERTIES
  OUTPUT_NAME cuda SOVERSION 1 C_VISIBILITY_PRESET default)

# Not a wefft_test: the drop-in must find the mock's functions, and not a static libwefft's.
add_executable(cufft_calls test_calls.c)
target_include_directories(cufft_calls PRIVATE ${PROJECT_SOURCE_DIR}/compat
  ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/tests ${CMOCKA_INCLUDE_DIR})
target_link_libraries(cufft_calls PRIVATE
  cufft_mock_cuda wefft_cufft ${CMOCKA_LIBRARY} m Threads::Threads)
add_test(NAME cufft_calls COMMAND cufft_calls)

add_test(NAME cufft_drop_in COMMAND ${PROJECT_SOURCE_DIR}/tests/cli/run_pytest.sh ${WEFFT_PYTHON}
  ${CMAKE_CURRENT_SOURCE_DIR}/test_drop_in.py)
set(environment DROP_IN=$<TARGET_FILE:wefft_cufft> MOCK_CUDA=$<TARGET_FILE:cufft_mock_cuda>
  CC=${CMAKE_C_COMPILER} TOOLKIT=${WEFFT_CUDA_HEADERS}/..)
set_tests_properties(cufft_drop_in PROPERTIES SKIP_RETURN_CODE 77 ENVIRONMENT "${environment}")

# Like the program, it has to lie one folder below the top of the tree to find the drop-in.
wefft_test(cufft_peers test_peers.c)
target_link_libraries(cufft_peers PRIVATE wefft_bench)
add_dependencies(cufft_peers wefft_cufft)
set_target_properties(cufft_peers PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
