if(NOT TARGET wefft_python)
  return()
endif()
set(WEFFT_PYTHON_TORCH ${WEFFT_PYTHON} CACHE STRING "The Python, with PyTorch, for its tests")

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(environment PYTHONPATH=${PROJECT_BINARY_DIR}/python)

function(python_test subject python)
  program_test(python_${subject} "${environment}"
    ${PROJECT_SOURCE_DIR}/tests/cli/run_pytest.sh ${python} ${here}/test_${subject}.py)
endfunction()

foreach(subject against_scipy faults jax opencl public_names solvers)
  python_test(${subject} ${WEFFT_PYTHON})
endforeach()
python_test(torch ${WEFFT_PYTHON_TORCH})

program_test(python_behind_scipy "${environment}" ${WEFFT_PYTHON} -B ${here}/behind_scipy.py)
program_test(python_install "" ${here}/install.sh ${WEFFT_PYTHON} ${PROJECT_VERSION})
