find_file(CLFFT_HEADER clFFT.h)
find_library(CLFFT_LIBRARY clFFT)
find_file(OCLGRIND_DRIVER liboclgrind-rt-icd.so PATH_SUFFIXES lib/oclgrind lib lib64)
mark_as_advanced(CLFFT_HEADER CLFFT_LIBRARY OCLGRIND_DRIVER)

set(environment DROP_IN=$<TARGET_FILE:wefft_clfft> CC=${CMAKE_C_COMPILER})
if(CLFFT_HEADER AND CLFFT_LIBRARY AND OpenCL_LIBRARY)
  add_executable(clfft_pme_client pme_client.c)
  get_filename_component(real_headers ${CLFFT_HEADER} DIRECTORY)
  target_include_directories(clfft_pme_client SYSTEM PRIVATE ${real_headers})
  target_link_libraries(clfft_pme_client PRIVATE ${CLFFT_LIBRARY} ${OpenCL_LIBRARY})
  list(APPEND environment REAL_HEADER=${CLFFT_HEADER} REAL_LIBRARY=${CLFFT_LIBRARY}
    PME_CLIENT=$<TARGET_FILE:clfft_pme_client>)
endif()

# Oclgrind builds a kernel much sooner than PoCL, but runs nothing side by side. It lacks
# some of the operations that its optimiser makes.
if(OCLGRIND_DRIVER)
  set(simulator OCL_ICD_VENDORS=${OCLGRIND_DRIVER} OCLGRIND_BUILD_OPTIONS=-cl-opt-disable)
endif()

function(clfft_test name)
  add_test(NAME clfft_${name} COMMAND ${PROJECT_SOURCE_DIR}/tests/cli/run_pytest.sh ${WEFFT_PYTHON}
    ${CMAKE_CURRENT_SOURCE_DIR}/test_${name}.py)
  set_tests_properties(clfft_${name} PROPERTIES
    SKIP_RETURN_CODE 77 ENVIRONMENT "${environment};${ARGN}")
endfunction()

clfft_test(results ${simulator})
clfft_test(calls ${simulator})
clfft_test(linking ${simulator})
clfft_test(queues "POCL_DEVICES=pthread pthread")
