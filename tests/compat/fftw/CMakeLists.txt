find_file(FFTW_HEADER fftw3.h)
find_library(FFTW_LIBRARY fftw3)
if(NOT FFTW_HEADER OR NOT FFTW_LIBRARY)
  add_test(NAME fftw COMMAND sh -c "echo 'skipped: the tests of the FFTW drop-in need FFTW'; exit 77")
  set_tests_properties(fftw PROPERTIES SKIP_RETURN_CODE 77)
  return()
endif()
get_filename_component(real_headers ${FFTW_HEADER} DIRECTORY)
get_filename_component(real_folder ${FFTW_LIBRARY} DIRECTORY)
set(drop_in_folder $<TARGET_FILE_DIR:wefft_fftw3>)

function(wefft_fftw_test name library definitions)
  set(test test_${library}_${name})
  wefft_test(${test} test_${name}.c library.c ${ARGN})
  target_include_directories(${test} SYSTEM PRIVATE ${real_headers})
  target_compile_definitions(${test} PRIVATE ${definitions}
    REAL_LIBRARY="${real_folder}/lib${library}.so.3" DROP_IN_FOLDER="${drop_in_folder}")
  add_dependencies(${test} wefft_${library}_threads wefft_${library}_omp)
endfunction()

wefft_fftw_test(differential fftw3 "" calls.c scenario.c)
wefft_fftw_test(differential fftw3f SINGLE_PRECISION calls.c scenario.c)
wefft_fftw_test(rules fftw3 "")
wefft_fftw_test(rules fftw3f SINGLE_PRECISION)
wefft_fftw_test(wisdom fftw3 "")
wefft_fftw_test(wisdom fftw3f SINGLE_PRECISION)

add_test(NAME fftw_exports COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports.sh
  ${CMAKE_C_COMPILER} ${FFTW_HEADER} ${real_folder} ${drop_in_folder})

foreach(client client foreign_client)
  add_executable(fftw_${client} ${client}.c)
  target_include_directories(fftw_${client} SYSTEM PRIVATE ${real_headers})
  target_link_libraries(fftw_${client} PRIVATE
    ${real_folder}/libfftw3_threads.so.3 ${FFTW_LIBRARY} ${CMAKE_DL_LIBS})
endforeach()
add_test(NAME fftw_loading COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/loading.sh
  $<TARGET_FILE:fftw_client> $<TARGET_FILE:fftw_foreign_client> ${real_folder} ${drop_in_folder})
