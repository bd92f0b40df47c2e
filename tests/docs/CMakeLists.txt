client_test(docs_code ${PROJECT_SOURCE_DIR}/tests/cli/run_pytest.sh ${WEFFT_PYTHON}
  ${CMAKE_CURRENT_SOURCE_DIR}/test_blocks.py)
