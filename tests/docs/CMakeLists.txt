client_test(docs_code ${PROJECT_SOURCE_DIR}/tests/cli/run_pytest.sh ${WEFFT_PYTHON}
  ${CMAKE_CURRENT_SOURCE_DIR}/test_blocks.py)
set(python_path "")
if(TARGET wefft_python)
  set(python_path ${PROJECT_BINARY_DIR}/python)
endif()
set_property(TEST docs_code APPEND PROPERTY ENVIRONMENT
  WEFFT_PYTHON_PATH=${python_path} WEFFT_PYTHON_TORCH=${WEFFT_PYTHON_TORCH})
