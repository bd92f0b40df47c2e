find_path(CMOCKA_INCLUDE_DIR cmocka.h REQUIRED)
find_library(CMOCKA_LIBRARY cmocka REQUIRED)
set(WEFFT_PYTHON python3 CACHE STRING "The Python, with NumPy, SciPy and pytest, for the tests")

# wefft_test(name sources...): a cmocka program that can reach the library's internals.
# It exits with 77, after saying why, where it has to be skipped.
function(wefft_test name)
  add_executable(${name} ${ARGN})
  target_include_directories(${name} PRIVATE
    ${PROJECT_SOURCE_DIR}/src ${PROJECT_SOURCE_DIR}/tests ${CMOCKA_INCLUDE_DIR})
  target_link_libraries(${name} PRIVATE wefft_static ${CMOCKA_LIBRARY} m Threads::Threads)
  add_test(NAME ${name} COMMAND ${name})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# No test reads or leaves a cache on disk, unless it names one of its own.
set(no_disk_cache ${CMAKE_CURRENT_BINARY_DIR}/no_disk_cache.cmake)
file(WRITE ${no_disk_cache} "set(ENV{WEFFT_CACHE} off)\n")
set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${no_disk_cache})

foreach(part plan cpu gpu api abi ops solvers cli bench compat mpi hip cache fuzz faults stress
    fortran python package docs)
  add_subdirectory(${part})
endforeach()
if(WEFFT_SANITIZE)
  add_subdirectory(sanitized)
endif()
